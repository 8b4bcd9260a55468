// Dice and counters.

import { classes, html, texts, useRef } from "gameserv";

const t = texts("boards");

/** The pips of each face, as places in a square of nine. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** They tumble whenever `roll` has a new value. @param {{values: any[], roll?: unknown}} props */
export function Dice({ values, roll }) {
  const last = useRef(roll);
  last.current = roll ?? last.current;
  if (values.length === 0) return null;
  return html`<span key=${last.current} role="img" aria-label=${t("dice", { values })}
    class=${classes("ui-dice", last.current != null && "rolled")}>
    ${values.map(
      (value) => html`<svg viewBox="0 0 12 12">
        <rect x=".3" y=".3" width="11.4" height="11.4" rx="2.4" />
        ${
          PIPS[value]?.map(
            (at) =>
              html`<circle cx=${3 + 3 * (at % 3)} cy=${3 + 3 * Math.floor(at / 3)} r="1.1" />`,
          ) ?? html`<text x="6" y="8.4">${value}</text>`
        }
      </svg>`,
    )}
  </span>`;
}

/** A row of amounts, such as resources. Each flashes when it changes.
 * @param {{label: string, items: {label: string, count: number, icon?: any, class?: string}[]}} props
 */
export const Counters = ({ label, items }) =>
  html`<ul class="ui-counters" aria-label=${label}>
    ${items.map(
      (item) => html`<li class=${item.class}>
        <span aria-hidden="true">${item.icon}</span> ${item.label} <b key=${item.count}>${item.count}</b>
      </li>`,
    )}
  </ul>`;
