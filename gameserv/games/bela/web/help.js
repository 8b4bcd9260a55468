// How to play, for somebody who has never taken a trick.

import { html, texts } from "gameserv";
import { BelaCard, Spread } from "./cards.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("bela");

/** A row of cards, each above its label. @param {{cards: string, labels: any[], takes?: string}} props */
const Labelled = ({ cards, labels, takes }) => html`<span class="bela-picture">
  ${cards.split(" ").map(
    (card, place) => html`<span>
      <${BelaCard} card=${card} class=${card === takes ? "takes" : ""} /><small>${labels[place]}</small>
    </span>`,
  )}
</span>`;

/** @param {string} cards @param {string} takes */
function trick(cards, takes) {
  const labels = cards
    .split(" ")
    .map((card, place) => (card === takes ? t("help.wins") : place === 0 && t("review.leads")));
  return html`<${Labelled} cards=${cards} labels=${labels} takes=${takes} />`;
}

/** @param {[string, number][]} examples */
const declarations = (examples) => html`<span class="bela-picture">
  ${examples.map(
    ([cards, points]) =>
      html`<span><${Spread} cards=${cards.split(" ")} /><small>${points}</small></span>`,
  )}
</span>`;

/** @param {string} name @param {() => any} [picture] */
const step = (name, picture) => () => html`${t(`help.${name}`)}${picture?.()}`;

const Declaring = step("declarations", () =>
  declarations([
    ["S8 S9 SX", 20],
    ["HJ CJ SJ DJ", 200],
  ]),
);

/** @type {((props: TableProps) => any)[]} */
export const howToPlay = [
  step("aim"),
  step("trick", () => trick("SK SA S7 DA", "SA")),
  step("lead"),
  step(
    "order",
    () =>
      html`<${Labelled} cards="SA SX SK SQ SJ S9 S8 S7" labels=${[11, 10, 4, 3, 2, 0, 0, 0]} />`,
  ),
  step("trumps", () => trick("SA S8 H7 SX", "H7")),
  step(
    "trump_order",
    () =>
      html`<${Labelled} cards="HJ H9 HA HX HK HQ H8 H7" labels=${[20, 14, 11, 10, 4, 3, 0, 0]} />`,
  ),
  step("duties"),
  step("calling"),
  ({ state }) => (state.options.declarations ? Declaring() : t("help.no_declarations")),
  step("three"),
  ({ state: { options } }) =>
    `${t("help.stiglja")} ${t(options.deals ? "help.deals" : `help.${options.ending}`)}`,
  step("learning"),
];
