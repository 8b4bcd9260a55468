import { html } from "../lib/html.js";
import { t } from "../texts.js";

/** Names are not unique, so the start of the id goes with each.
 * @param {{of: {id: string, name: string, bot?: boolean}}} props
 */
export const Name = ({ of: { id, name, bot } }) =>
  html`<bdi>${name}</bdi> <span class="tag">#${id.slice(0, 4)}${bot && ` · ${t("tag.bot")}`}</span>`;

/** The same as plain text. @param {{id: string, name: string}} of */
export const nameWithTag = ({ id, name }) => `${name} #${id.slice(0, 4)}`;
