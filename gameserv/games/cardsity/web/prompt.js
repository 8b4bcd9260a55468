// The dark card of a round.

import { classes, html, texts } from "gameserv";

const t = texts("cardsity");
const LONG_TEXT = 140;

/** @param {string[]} parts */
export const isLong = (...parts) => parts.join("").length > LONG_TEXT;

/** A prompt with these cards in its blanks, or after it if it has none.
 * @param {{prompt: {text: string, blanks: number}, cards: string[]}} props
 */
export function Filled({ prompt, cards }) {
  const pieces = prompt.text.split(/_{4,}/);
  while (pieces.length <= prompt.blanks) pieces.push(`${pieces.pop()} `, "");
  return pieces.map((piece, index) => {
    if (index === 0) return piece;
    const card = cards[index - 1];
    if (card === undefined) {
      return html`<span class="blank" role="img" aria-label=${t("blank")} />${piece}`;
    }
    // The prompt has its own full stop.
    return html`<mark><bdi>${piece.trim() ? card.replace(/([^.])\.$/, "$1") : card}</bdi></mark>${piece}`;
  });
}

/** @param {{state: import("gameserv/types").State, cards: string[]}} props */
export const PromptCard = ({ state: { view, options }, cards }) =>
  html`<section aria-label=${t("prompt")} tabindex="0"
    class=${classes("prompt-card scrolls", isLong(view.prompt.text, ...cards) && "long")}>
    <small>${t("round", { round: view.round, rounds: options.max_rounds })}</small>
    <p><${Filled} prompt=${view.prompt} cards=${cards} /></p>
  </section>`;
