// One side's animal in its habitat, and what its parts scored.

import { classes, html, texts } from "gameserv";
import { GAPS, HABITATS, PARTS } from "./art.js";

const t = texts("booth");
const HABITAT_UNKNOWN = ["GameWaiting", "GameJoining", "GameInstructions", "GameBiomePicking"];
const QUESTION_MARK_Y = [58, 122];

/** @param {any} view @param {boolean} over */
export const isScored = (view, over) => over || ["GameScoring", "GameWinner"].includes(view.phase);

/** @param {any} side @returns {number} */
export const total = (side) =>
  side.slots.reduce((/** @type {number} */ sum, /** @type {any} */ slot) => sum + slot.score, 0);

/** @param {{view: any, side: any, over: boolean}} props */
export function Picture({ view, side, over }) {
  const known = over || !HABITAT_UNKNOWN.includes(view.phase);
  const words = [
    known ? t(`habitat.${view.habitat}`) : t("no_habitat"),
    ...side.slots.map((/** @type {any} */ { part, covered }) =>
      covered ? t("covered") : part && t(`part.${part}`),
    ),
  ];
  return html`<svg viewBox="0 0 200 200" role="img" aria-label=${words.filter(Boolean).join(", ")}>
    <g stroke="none">
      ${known ? HABITATS[view.habitat]() : html`<${Curtain} drawing=${view.phase === "GameBiomePicking"} />`}
    </g>
    ${side.joined && [2, 1, 0].map((slot) => html`<${Slot} slot=${slot} ...${side.slots[slot]} />`)}
  </svg>`;
}

/** @param {{slot: number, part: string | null, spoiled: boolean, covered: boolean}} props */
const Slot = ({ slot, part, spoiled, covered }) =>
  part
    ? html`<g key=${part} class="part">${PARTS[part]()}</g>`
    : html`<path class=${classes("gap", spoiled && "spoiled", covered && "covered")} d=${GAPS[slot]} />
      ${covered && slot < 2 && html`<text x="100" y=${QUESTION_MARK_Y[slot]}>?</text>`}`;

/** @param {{drawing: boolean}} props */
const Curtain = ({ drawing }) =>
  html`<path fill="#fbe6c2" d="M0 0h200v200H0z" />
    <path fill="#f4cf9b" d="M20 0h20v200H20zM60 0h20v200H60zM100 0h20v200h-20zM140 0h20v200h-20zM180 0h20v200h-20z" />
    <path fill="#d9432f" d=${`M0 0h200v6${"a10 10 0 0 1-20 0".repeat(10)}z`} />
    ${
      drawing &&
      Object.values(HABITATS).map(
        (draw, index) => html`<g class="spinning" style=${{ "--step": index }}>${draw()}</g>`,
      )
    }`;

/** @param {{side: any}} props */
export const Points = ({ side }) => html`<dl>
  ${side.slots.map(
    (/** @type {any} */ { part, score }, /** @type {number} */ slot) =>
      html`<div><dt>${t(part ? `part.${part}` : `empty.${slot}`)}</dt><dd>${score}</dd></div>`,
  )}
  <div class="total"><dt>${t("total")}</dt><dd>${t("points", { count: total(side) })}</dd></div>
</dl>`;
