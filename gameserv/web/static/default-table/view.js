// Draws a view: facts, grids, hands, lists, tables and maps.

import { Card, classes, Grid, Hand, html, texts } from "gameserv";
import { faceOf, isRecord, isScalar, partOf } from "./layout.js";

/** @import { Choice } from "./commands.js" */
/** @import { Part } from "./layout.js" */
/** @import { Wording } from "./wording.js" */

const COLOURS = "red blue green yellow orange purple black white grey".split(" ");

const t = texts("default-table");

/**
 * @typedef {{words: Wording, taps?: Choice[], onTap?: (choice: Choice) => void}} Drawing
 */

/**
 * @param {{parts: Part[], words: Wording, taps: Record<string, Choice[]>,
 *   onTap: (choice: Choice) => void}} props
 */
export function Fields({ parts, words, taps, onTap }) {
  const facts = parts.filter((part) => part.kind === "fact");
  return html`${
    facts.length > 0 &&
    html`<dl class="plain-facts">
      ${facts.map(
        ({ name, value }) => html`<div key=${name} class=${tint(value)}>
          <dt>${words.field(name)}</dt><dd>${words.value(value, name)}</dd>
        </div>`,
      )}
    </dl>`
  }
  ${parts
    .filter((part) => part.kind !== "fact")
    .map(
      (part) => html`<section key=${part.name} class=${`plain-${part.kind}`}>
        <h2 class=${classes(part.name === "board" && "unseen")}>${words.field(part.name)}</h2>
        <${Value} part=${part} words=${words} taps=${taps[part.name]} onTap=${onTap} />
      </section>`,
    )}`;
}

/** @param {Drawing & {part: Part}} props @returns {any} */
function Value(props) {
  const { words, part } = props;
  const { name, value, kind } = part;
  if (kind === "grid") return html`<${Board} ...${props} />`;
  if (isScalar(value)) return words.value(value, name);
  if (Object.keys(value).length === 0) return words.value(null);
  if (kind === "hand") return html`<${Cards} ...${props} />`;
  /** @param {string} field @param {any} inner */
  const nested = (field, inner) => html`<${Value} part=${partOf(field, inner)} words=${words} />`;

  if (isRecord(value)) {
    return html`<dl class=${Object.values(value).every(isScalar) ? "plain-facts" : "plain-map"}>
      ${Object.entries(value).map(
        ([key, inner]) => html`<div class=${tint(key) ?? tint(inner)}>
          <dt>${words.key(key, name, value)}</dt>
          <dd>${nested(isScalar(inner) && /^\d+$/.test(key) ? "" : key, inner)}</dd>
        </div>`,
      )}
    </dl>`;
  }
  const columns = Object.keys(value[0] ?? {});
  const fits = (/** @type {any} */ row) => isRecord(row) && `${Object.keys(row)}` === `${columns}`;
  if (value.every(fits) && columns.length <= 5) {
    return html`<table>
      <thead><tr>${columns.map((column) => html`<th>${words.field(column)}</th>`)}</tr></thead>
      <tbody>
        ${value.map(
          (/** @type {any} */ row) =>
            html`<tr>${columns.map((c) => html`<td class=${tint(row[c])}>${nested(c, row[c])}</td>`)}</tr>`,
        )}
      </tbody>
    </table>`;
  }
  const isShort = (/** @type {any} */ item) =>
    isScalar(item) || (Array.isArray(item) && item.every(isScalar));
  return html`<ul class="plain-list">
    ${value.map(
      (/** @type {any} */ item) =>
        html`<li class=${tint(item)}>${isShort(item) ? words.value(item, name) : nested(name, item)}</li>`,
    )}
  </ul>`;
}

/** @param {Drawing & {part: Part}} props */
function Board({ part: { name, items = [], columns = 1 }, words, taps = [], onTap }) {
  const cells = items.map((item) => describe(item, words));
  const longest = Math.max(1, ...cells.map((cell) => [...cell.face].length));
  const style = { "--rows": Math.ceil(items.length / columns), "--letters": longest };
  return html`<div class="plain-board" style=${{ ...style, "--columns": columns }}>
    <${Grid} columns=${columns} label=${words.field(name)} class=${classes(longest > 3 && "wordy")}>
      ${cells.map(({ face, note, marks, label }, index) => {
        const place = { row: Math.floor(index / columns) + 1, column: (index % columns) + 1 };
        return html`<button type="button" class=${marks} aria-disabled=${!taps[index]}
          aria-label=${t("cell", { ...place, cell: label || t("empty") })}
          onClick=${() => taps[index] && onTap?.(taps[index])}>
          <span>${face}</span> ${note && html`<small>${note}</small>`}
        </button>`;
      })}
    <//>
  </div>`;
}

/** @param {Drawing & {part: Part}} props */
function Cards({ part: { name, items = [] }, words, taps = [], onTap }) {
  const cards = items.map((item) => describe(item, words));
  const wordy = cards.some((card) => card.face.length > 4);
  return html`<${Hand} label=${words.field(name)} wrap class=${classes(wordy && "wordy")}>
    ${cards.map(
      ({ face, note, marks, label }, index) => html`<${Card} label=${label || t("hidden")}
        class=${marks} faceDown=${items[index] === null} playable=${Boolean(taps[index])}
        onClick=${taps[index] && (() => onTap?.(taps[index]))}>
        <span>${face}</span> ${note && html`<small>${note}</small>`}
      <//>`,
    )}
  <//>`;
}

/** A record's first field is its face, a true field marks it, and the others are a note.
 * @param {any} item @param {Wording} words
 */
function describe(item, words) {
  const blank = [null, "", " ", ".", false].includes(faceOf(item));
  const face = blank ? "" : faceOf(item) === true ? "●" : words.value(faceOf(item));
  const others = isRecord(item) ? Object.entries(item).slice(1) : [];
  const flags = others.filter(([, value]) => value === true).map(([name]) => words.field(name));
  const note = others
    .filter(([, value]) => value !== null && typeof value !== "boolean")
    .map(([name, value]) => words.value(value, name))
    .join(" ");
  const colour = (isRecord(item) ? Object.values(item).reverse() : [item]).map(tint).find(Boolean);
  const label = [face, note, ...flags].filter(Boolean).join(", ");
  return { face, note, label, marks: classes(colour, flags.length > 0 && "marked") };
}

/** @param {unknown} value */
const tint = (value) =>
  COLOURS.includes(/** @type {any} */ (value)) ? `tint ${value}` : undefined;
