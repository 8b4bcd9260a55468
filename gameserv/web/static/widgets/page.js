// The small parts that every page shares.

import { useEffect } from "preact/hooks";
import { home, root } from "../client.js";
import { useChoice } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { recall, remember } from "../lib/remembered.js";
import { t } from "../texts.js";
import { Icon, IconButton } from "./icons.js";

const LANGUAGES = { en: "English", hr: "Hrvatski" };

export const Logo = () =>
  html`<a class="logo" href=${home.href} aria-label=${t("all_games")}>
    <img src=${new URL("web/icon.svg", root).href} alt="" width="32" height="32" />
  </a>`;

/** @param {{game: import("../types.js").GameInfo}} props */
export function Picture({ game }) {
  const path = game.has_table ? `web/games/${game.name}/picture.svg` : "web/icon.svg";
  return html`<img class="picture" src=${new URL(path, root).href} alt="" />`;
}

/** A page with one thing to say, and a way on.
 * @param {{title: string, children: any}} props
 */
export const MessagePage = ({ title, children }) =>
  html`<main class="gate panel stack">
    <h1>${title}</h1>
    ${children}
    <a class="button" href=${home.href}>${t("see_all_games")}</a>
  </main>`;

/** From the server's operator. @param {{announcement?: {text: string, seconds_left: number}}} props */
export function Announcement({ announcement }) {
  const [closed, close] = useChoice(/** @type {boolean} */ (false), announcement?.text);
  useEffect(() => {
    const timer = setTimeout(() => close(true), 1000 * (announcement?.seconds_left ?? 0));
    return () => clearTimeout(timer);
  }, [announcement]);
  if (closed || !announcement?.text) return null;
  return html`<section class="room-notice">
    <p role="status"><b>${t("announcement")}</b> <bdi>${announcement.text}</bdi></p>
    <${IconButton} icon="close" label=${t("dismiss")} onClick=${() => close(true)} />
  </section>`;
}

export function LanguageMenu() {
  /** @param {any} event */
  function choose({ target }) {
    remember("language", target.value);
    location.reload();
  }
  return html`<label class="language">
    <${Icon} name="globe" />
    <select aria-label=${t("language")} value=${recall("language", "")} onChange=${choose}>
      <option value="">${t("language.automatic")}</option>
      ${Object.entries(LANGUAGES).map(
        ([tag, name]) => html`<option value=${tag} lang=${tag}>${name}</option>`,
      )}
    </select>
  </label>`;
}
