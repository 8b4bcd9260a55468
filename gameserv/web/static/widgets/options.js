// A game's options as form fields.

import { useLayoutEffect, useRef } from "preact/hooks";
import { html, words } from "../lib/html.js";
import { constrained, defaultOptions, schemasOf } from "../lib/options.js";
import { duration } from "../lib/time.js";
import { formatNumber, t, texts } from "../texts.js";
import { Option } from "./forms.js";

/** @import { FieldProps, GameInfo, Options, TableModule, Translate } from "../types.js" */

/**
 * @param {{game: GameInfo, table: TableModule, values: Options,
 *   onChange: (values: Options) => void, only?: (key: string) => boolean,
 *   room?: FieldProps["room"]}} props
 */
export const OptionFields = ({ game, table, values, onChange, only = () => true, room }) =>
  schemasOf(game, table, values)
    .filter(([key, schema]) => only(key) && !schema.hidden)
    .map(
      ([key, schema]) => html`<${table.fields?.[key] ?? Field} key=${key} name=${key}
        schema=${schema} gameTexts=${texts(game.name)} room=${room} options=${values}
        value=${values[key]}
        onChange=${(/** @type {any} */ value) =>
          onChange(constrained(game, table, { ...values, [key]: value }, key))} />`,
    );

/** An option's own texts, and the names of its values.
 * @param {string} name @param {Translate} gameTexts
 */
function wordsFor(name, gameTexts) {
  /** @param {string} suffix */
  const own = (suffix) =>
    gameTexts.has(`option.${name}${suffix}`) ? gameTexts(`option.${name}${suffix}`) : undefined;
  const inFigures = name.endsWith("seconds") ? duration : formatNumber;
  /** @param {unknown} choice */
  const nameOf = (choice) =>
    own(`.${choice}`) ??
    (typeof choice === "number" ? inFigures(choice) : words(choice ?? t("option.none")));
  return { own, nameOf };
}

/** Some options and their values in one line.
 * @param {GameInfo} game @param {Options} options @param {string[]} names
 */
export const optionsInWords = (game, options, names) =>
  names
    .map((name) => {
      const { own, nameOf } = wordsFor(name, texts(game.name));
      const [label, value] = [own("") ?? words(name), options[name]];
      if (value === true) return label;
      if (Array.isArray(value)) return `${label}: ${value.length}`;
      return `${label}: ${value === false ? t("option.off") : nameOf(value)}`;
    })
    .join(" · ");

/** What a player agrees to by joining: whether it is rated, and every unusual option.
 * @param {GameInfo} game @param {{rated: boolean, options: Options | null}} room
 */
export function termsInWords(game, { rated, options }) {
  const usual = defaultOptions(game);
  const unusual = Object.keys(options ?? {}).filter(
    (name) => JSON.stringify(options?.[name]) !== JSON.stringify(usual[name]),
  );
  const line = [t(rated ? "rated" : "unrated"), optionsInWords(game, options ?? {}, unusual)];
  return line.filter(Boolean).join(" · ");
}

/** @param {FieldProps & {name: string, schema: any, gameTexts: Translate}} props */
function Field({ name, schema, gameTexts, value, onChange }) {
  const { own, nameOf } = wordsFor(name, gameTexts);
  const Control = controlFor(schema);
  if (!Control) return null;
  return html`<${Option} label=${own("") ?? words(name)}
    help=${own("") ? own(".help") : schema.description}>
    <${Control} schema=${schema} value=${value} onChange=${onChange} nameOf=${nameOf} />
  <//>`;
}

/** @param {any} schema */
function controlFor(schema) {
  if (schema.type === "boolean") return Checkbox;
  if (schema.enum) return Menu;
  if (schema.type === "integer" || schema.type === "number") return NumberBox;
  return schema.type === "string" ? TextBox : null;
}

/** @typedef {{schema: any, value: any, onChange: (value: any) => void,
 *   nameOf: (value: unknown) => string}} ControlProps
 */

/** @param {ControlProps} props */
const Checkbox = ({ value, onChange }) =>
  html`<input type="checkbox" checked=${value}
    onChange=${(/** @type {any} */ { target }) => onChange(target.checked)} />`;

/** @param {ControlProps} props */
const Menu = ({ schema: { enum: choices }, value, onChange, nameOf }) =>
  html`<select value=${choices.indexOf(value)}
    onChange=${(/** @type {any} */ { target }) => onChange(choices[target.value])}>
    ${choices.map(
      (/** @type {unknown} */ choice, /** @type {number} */ index) =>
        html`<option value=${index}>${nameOf(choice)}</option>`,
    )}
  </select>`;

/** @param {ControlProps} props */
function NumberBox({ schema, value, onChange, nameOf }) {
  const box = useRef(/** @type {any} */ (null));
  const read = () => (box.current.value === "" ? null : box.current.valueAsNumber);
  // Written only when it differs, so that a half-typed "0." stays as it is.
  useLayoutEffect(() => {
    if (read() !== value) box.current.value = value ?? "";
  }, [value]);
  return html`<input type="number" ref=${box} min=${schema.minimum} max=${schema.maximum}
    step=${schema.type === "integer" ? 1 : "any"} required=${!schema.optional}
    placeholder=${schema.optional ? nameOf(null) : ""} onInput=${() => onChange(read())} />`;
}

/** @param {ControlProps} props */
const TextBox = ({ schema, value, onChange }) =>
  html`<input type="text" value=${value} maxlength=${schema.maxLength}
    onInput=${(/** @type {any} */ { target }) => onChange(target.value)} />`;
