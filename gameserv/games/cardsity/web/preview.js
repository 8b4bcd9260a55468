// Every card that was read, for the host to check and to move between the colours.

import { html, texts, useState } from "gameserv";
import { exampleInWords } from "./problems.js";

/** @typedef {import("./editor.js").Choice} Choice */

const t = texts("cardsity");
const PAGE = 100;

/** @param {{read: any, choice: Choice, choose: (choice: Choice) => void}} props */
export function Preview({ read, choice, choose }) {
  const { packs, moved } = choice;
  /** @type {{type: string, text: string, packs: number[]}[]} */
  const taken = read.cards.filter(
    (/** @type {any} */ card) => packs.length === 0 || packs.some((n) => card.packs.includes(n)),
  );
  /** Moved cards come first, where the host sees them arrive. @param {string} colour */
  const cardsOf = (colour) =>
    taken
      .filter(({ type, text }) => (moved.get(text) ?? type) === colour)
      .sort((a, b) => +(a.type === colour) - +(b.type === colour))
      .map(({ text }) => text);
  const [black, white] = [cardsOf("black"), cardsOf("white")];
  /** @type {Record<string, number>} */
  const held = { few_prompts: black.length, few_answers: white.length };
  const warnings = read.warnings.filter(
    (/** @type {any} */ { code, count }) => !(held[code] >= count),
  );
  /** @param {string} colour */
  const moveTo = (colour) => (/** @type {string} */ text) =>
    choose({ ...choice, moved: new Map(moved).set(text, colour) });
  /** @param {number} number */
  const toggle = (number) =>
    choose({
      ...choice,
      packs: packs.includes(number) ? packs.filter((each) => each !== number) : [...packs, number],
    });

  return html`<p role="status">
      ${t("deck.prompts", { count: black.length })}, ${t("deck.answers", { count: white.length })}
    </p>
    ${warnings.map(
      (/** @type {any} */ { code, count, examples }) => html`<div class="problem">
        ${t(`deck.warning.${code}`, { count })}
        <ul>${examples.map((/** @type {string} */ each) => html`<li><bdi>${exampleInWords(each)}</bdi></li>`)}</ul>
      </div>`,
    )}
    ${
      read.packs.length > 1 &&
      html`<details>
        <summary>${t("deck.packs", { count: read.packs.length })}</summary>
        ${read.packs.map(
          (/** @type {any} */ { number, name }) => html`<label class="option">
            <bdi>${name}</bdi>
            <input type="checkbox" checked=${packs.includes(number)} onChange=${() => toggle(number)} />
          </label>`,
        )}
      </details>`
    }
    <p class="quiet">${t("deck.move")}</p>
    <div class="deck-cards">
      <${Column} title=${t("deck.black")} kind="prompt-card" cards=${black} onMove=${moveTo("white")} />
      <${Column} title=${t("deck.white")} kind="white-card" cards=${white} onMove=${moveTo("black")} />
    </div>`;
}

/** @param {{title: string, kind: string, cards: string[], onMove: (text: string) => void}} props */
function Column({ title, kind, cards, onMove }) {
  const [shown, show] = useState(PAGE);
  /** The second tap of a double tap would move the next card too. @param {string} text */
  const card = (text) => html`<button type="button" class=${kind}
    onClick=${(/** @type {MouseEvent} */ event) => event.detail < 2 && onMove(text)}><bdi>${text}</bdi></button>`;
  return html`<div role="group" aria-label=${title}>
    <b aria-hidden="true">${title}</b>
    ${cards.slice(0, shown).map(card)}
    ${cards.length > shown && html`<button type="button" onClick=${() => show(2 * shown)}>${t("deck.more")}</button>`}
  </div>`;
}
