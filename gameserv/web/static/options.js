// A game's options as form fields, made from their JSON Schema.

import { html, words } from "./ui.js";

/** @import { FieldProps, GameInfo, TableModule } from "./types.js" */

/** @param {GameInfo} game */
export const defaultOptions = (game) =>
  Object.fromEntries(
    Object.entries(game.options.properties).map(([key, schema]) => [key, schema.default]),
  );

/**
 * @param {{game: GameInfo, table: TableModule, values: Record<string, any>,
 *   onChange: (values: Record<string, any>) => void, room?: FieldProps["room"]}} props
 */
export const OptionFields = ({ game, table, values, onChange, room }) =>
  Object.entries(game.options.properties).map(([key, schema]) => {
    const Own = table.fields?.[key];
    if (Own === null) return null;
    return html`<${Own ?? Field}
      key=${key}
      name=${key}
      schema=${schema}
      room=${room}
      value=${values[key]}
      onChange=${(/** @type {any} */ value) => onChange({ ...values, [key]: value })}
    />`;
  });

/** @param {FieldProps & {name: string, schema: any}} props */
function Field({ name, schema: whole, value, onChange }) {
  const kinds = whole.anyOf ?? [whole];
  const schema = { ...whole, ...kinds.find((/** @type {any} */ kind) => kind.type !== "null") };
  const optional = kinds.some((/** @type {any} */ kind) => kind.type === "null");
  const label = html`<span>${words(name)}<small>${schema.description}</small></span>`;
  /** @param {(target: HTMLInputElement) => unknown} read */
  const report = (read) => (/** @type {any} */ event) => onChange(read(event.target));

  if (schema.type === "boolean") {
    return html`<label class="option">
      ${label}<input type="checkbox" checked=${value} onChange=${report((box) => box.checked)} />
    </label>`;
  }
  if (schema.enum) {
    const choices = optional ? [null, ...schema.enum] : schema.enum;
    return html`<label class="option">
      ${label}
      <select value=${choices.indexOf(value)} onChange=${report((box) => choices[+box.value])}>
        ${choices.map(
          (/** @type {unknown} */ choice, /** @type {number} */ index) =>
            html`<option value=${index}>${words(choice ?? "auto")}</option>`,
        )}
      </select>
    </label>`;
  }
  if (schema.type === "integer" || schema.type === "number") {
    // Left uncontrolled, so that a half-typed "0." is not rewritten.
    return html`<label class="option">
      ${label}
      <input
        type="number"
        defaultValue=${value}
        min=${schema.minimum}
        max=${schema.maximum}
        step=${schema.type === "integer" ? 1 : "any"}
        required=${!optional}
        placeholder="None"
        onInput=${report((box) => (box.value === "" ? null : box.valueAsNumber))}
      />
    </label>`;
  }
  if (schema.type !== "string") return null;
  return html`<label class="option">
    ${label}
    <input type="text" value=${value} maxlength=${schema.maxLength}
      onInput=${report((box) => box.value)} />
  </label>`;
}
