// Final standings for a large screen.

import { html } from "../lib/html.js";
import { formatNumber, t } from "../texts.js";
import { ScaleToFit } from "./scale.js";

/** @typedef {{name: string, rank: number | null, score?: any, note?: string}} Row */

const STEPS = 3;
const MOST_ON_A_STEP = 3;
/** More could not be read from a sofa. */
const MOST_ROWS = 33;

/** The first three ranks on steps, and the others below. It fills the box that it is in.
 * @param {{rows: Row[]}} props best first; a `rank` is null if nobody won
 */
export function Podium({ rows }) {
  const steps = stepsOf(rows);
  const others = rows.slice(steps.flat().length, MOST_ROWS);
  const unlisted = rows.length - MOST_ROWS;
  return html`<${ScaleToFit} most=${1.6} class="ui-podium" role="group" aria-label=${t("standings")}>
    ${
      steps.length > 0 &&
      html`<ol class="ui-podium-steps">
        ${steps.map(
          (step) => html`<li data-rank=${step[0].rank}>
            ${step.map((row) => html`<p><${Entry} ...${row} /></p>`)}
            <span class="ui-podium-step">${step[0].rank}</span>
          </li>`,
        )}
      </ol>`
    }
    ${
      others.length > 0 &&
      html`<ul class="ui-podium-others">
        ${others.map((row) => html`<li>${row.rank && html`<span>${row.rank}.</span>`}<${Entry} ...${row} /></li>`)}
      </ul>`
    }
    ${unlisted > 0 && html`<p>${t("players.more", { count: unlisted })}</p>`}
  <//>`;
}

/** Rows that tie share a step, or else all go below. @param {Row[]} rows */
function stepsOf(rows) {
  const steps = [];
  for (let rank = 1; rank <= STEPS; rank++) {
    const step = rows.filter((row) => row.rank === rank);
    if (step.length > MOST_ON_A_STEP) break;
    if (step.length > 0) steps.push(step);
  }
  return steps;
}

/** @param {Row} row */
const Entry = ({ name, score, note }) =>
  html`<bdi>${name}</bdi>
    ${note && html`<small>${note}</small>`}
    ${score != null && html`<b>${typeof score === "number" ? formatNumber(score) : score}</b>`}`;
