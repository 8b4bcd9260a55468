// The controls for a `Range` and a `Pick`.

import { html, texts } from "gameserv";

/** @import { FieldChoice } from "../types.js" */
/** @import { Wording } from "./wording.js" */

const t = texts("default-table");

/**
 * @typedef {object} Choosing
 * @property {string} name
 * @property {FieldChoice} choice
 * @property {any} held a number, or the places of the picked items
 * @property {(held: any) => void} onChange
 * @property {Wording} words
 */

/** Where only one selection is possible, it is made. @param {FieldChoice} choice */
export const atFirst = ({ items, low }) =>
  items ? (items.length === low ? [...items.keys()] : []) : low;

/** The field's value, or undefined while it is incomplete. @param {FieldChoice} choice @param {any} held */
export function chosenValue({ items, low, high }, held) {
  const size = items ? held.length : held;
  if (!(Number.isInteger(size) && low <= size && size <= high)) return undefined;
  return items ? held.map((/** @type {number} */ place) => items[place]) : held;
}

/** @param {Choosing} props */
export const ChoiceField = (props) => (props.choice.items ? Items(props) : Amount(props));

/** @param {Choosing} props */
function Amount({ name, choice: { low, high }, held, onChange, words }) {
  const input = (/** @type {string} */ type) => html`<input type=${type} min=${low} max=${high}
    aria-label=${t("range", { field: words.field(name), low, high })} value=${held} required
    onInput=${(/** @type {any} */ { target }) => onChange(target.value && Number(target.value))} />`;
  return html`<div class="field plain-amount">
    <span>${t("range", { field: words.field(name), low, high })}</span>
    ${input("range")}${input("number")}
  </div>`;
}

/** @param {Choosing} props */
function Items({ name, choice: { items = [], low, high }, held, onChange, words }) {
  /** @param {number} place */
  const toggle = (place) =>
    onChange(
      held.includes(place)
        ? held.filter((/** @type {number} */ each) => each !== place)
        : [...held, place].slice(-high),
    );
  const values = { field: words.field(name), low, high };
  return html`<fieldset class="plain-pick">
    <legend>${t(low === high ? "pick" : "pick_between", values)}</legend>
    ${items.map(
      (item, place) => html`<button type="button" aria-pressed=${held.includes(place)}
        onClick=${() => toggle(place)}>${words.value(item, name)}</button>`,
    )}
  </fieldset>`;
}
