// The server's own name and words.

import { site } from "../client.js";
import { html } from "../lib/html.js";
import { LanguageMenu, Logo } from "../widgets/page.js";

/** @param {{children?: any}} props */
export const SiteBar = ({ children }) =>
  html`<header class="bar site-bar">
    <${Logo} /><strong>${site.name}</strong>${children}<${LanguageMenu} />
  </header>`;

export const Welcome = () => site.welcome && html`<p class="site-welcome">${site.welcome}</p>`;
