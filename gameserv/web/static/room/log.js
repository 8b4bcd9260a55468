// The game's log: what this viewer has learnt of each move.

import { useEffect } from "preact/hooks";
import { html } from "../lib/html.js";
import { t } from "../texts.js";

/** @import { RoomContext } from "../types.js" */

const MOST_SPOKEN = 3;

/** Newest first, so that nobody has to scroll. What a stand-in saw is marked.
 * @param {{room: RoomContext}} props */
export function Log({ room: { state, tableProps } }) {
  const { log, logText } = tableProps;
  const lines = log.map(({ seq, entry }, index) => ({ index, seq, text: logText(entry) }));
  const [from, to] = state.you?.missed ?? [0, 0];
  const shown = lines.filter(({ text }) => text).reverse();
  if (shown.length === 0) return html`<p class="quiet">${t("log.empty")}</p>`;
  return html`<ol class="game-log scrolls" reversed tabindex="0" aria-label=${t("log")}>
    ${shown.map(({ index, seq, text }) => html`<li key=${index}>${from < seq && seq <= to ? html`<mark>${text}</mark>` : text}</li>`)}
  </ol>`;
}

/** Reads each new line to screen readers. @param {RoomContext} room */
export function useSpokenLog({ tableProps: { news, logText, announce } }) {
  useEffect(() => {
    // A table's prompt is read too, and may say the same.
    const prompt = document.querySelector(".table-box [role=status]")?.textContent ?? "";
    const texts = news.map(({ entry }) => logText(entry)).filter((text) => !prompt.includes(text));
    if (texts.length > 0) announce(texts.slice(-MOST_SPOKEN).join(" "));
  }, [news]);
}
