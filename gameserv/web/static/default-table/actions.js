// Buttons and forms for the commands that cannot be given by a tap on the view.

import { html, texts, useChoice, useState } from "gameserv";
import { atFirst, ChoiceField, chosenValue } from "./choices.js";
import { narrow, openSteps, same, valuesOf } from "./commands.js";

/** @import { Command } from "../types.js" */
/** @import { Choice, Group } from "./commands.js" */
/** @import { Wording } from "./wording.js" */

const MOST_WHOLE = 6;
const MOST_BUTTONS = 40;

const t = texts("default-table");

/**
 * @typedef {object} Acting
 * @property {Choice} chosen
 * @property {Wording} words
 * @property {(command: Command) => Promise<boolean>} send
 * @property {(choice: Choice) => void} onChoose
 */

/** @param {Acting & {groups: Group[], onBack: () => void, children?: any}} props */
export function Actions({ groups, onBack, children, ...acting }) {
  const { chosen, words } = acting;
  if (groups.length === 0 && !chosen.type && !children?.length) return null;
  return html`<div class="plain-actions scrolls">
    ${
      chosen.type &&
      html`<p class="plain-chosen">
        <b>${label(/** @type {Command} */ (chosen), words)} …</b>
        <button type="button" onClick=${onBack}>${t("back")}</button>
      </p>`
    }
    ${groups.map((group, place) => {
      const open = openSteps(group, chosen);
      const many = open.length > 0 && valuesOf(group.commands, open[0]).length > MOST_BUTTONS;
      const Kind = group.free.length > 0 || many ? CommandForm : Buttons;
      const key = group.type + groups.slice(0, place).filter((g) => g.type === group.type).length;
      return html`<${Kind} key=${key} group=${group} ...${acting} />`;
    })}
    ${children}
  </div>`;
}

/** "Move e2, e4". @param {Command} command @param {Wording} words */
function label({ type, ...fields }, words) {
  const values = Object.entries(fields).map(([name, value]) =>
    typeof value === "boolean" && Object.keys(fields).length > 1
      ? `${words.field(name)}: ${words.value(value)}`
      : words.value(value, name),
  );
  return `${words.command(type)} ${values.join(", ")}`.trim();
}

/** @param {Acting & {group: Group}} props */
function Buttons({ group, chosen, words, onChoose }) {
  const { type, commands } = group;
  const [field, ...later] = openSteps(group, chosen);
  if (commands.length === 1 || !field || (later.length > 0 && commands.length <= MOST_WHOLE)) {
    return commands.map(
      (command) =>
        html`<button type="button" onClick=${() => onChoose(command)}>${label(command, words)}</button>`,
    );
  }
  return html`<fieldset>
    <legend>${words.command(type)}: ${words.field(field).toLowerCase()}</legend>
    ${valuesOf(commands, field).map(
      (value) => html`<button type="button" aria-label=${label({ type, [field]: value }, words)}
        onClick=${() => onChoose({ type, [field]: value })}>
        ${words.value(value, field)}
      </button>`,
    )}
  </fieldset>`;
}

/** Each menu offers only what goes with the menus before it.
 * @param {Acting & {group: Group}} props
 */
function CommandForm({ group, chosen, words, send }) {
  const [picked, setPicked] = useState(/** @type {Choice} */ ({}));
  let { commands } = group;
  const asked = commands.length > 1 ? openSteps(group, chosen) : [];
  const menus = asked.map((name) => {
    const values = valuesOf(commands, name);
    const index = Math.max(
      values.findIndex((value) => same(value, picked[name])),
      0,
    );
    [{ commands }] = narrow([{ ...group, commands }], { [name]: values[index] });
    const pick = (/** @type {any} */ { target }) =>
      setPicked({ ...picked, [name]: values[target.value] });
    return html`<label class="field"><span>${words.field(name)}</span>
      <select value=${index} onChange=${pick}>
        ${values.map((value, each) => html`<option value=${each}>${words.value(value, name)}</option>`)}
      </select>
    </label>`;
  });
  const [example] = commands;
  const choices = group.choicesOf(example);
  const [changed, setChanged] = useChoice(/** @type {Choice} */ ({}), JSON.stringify(choices));
  const held = (/** @type {string} */ name) => changed[name] ?? atFirst(choices[name]);
  const made = Object.keys(choices).map((name) => [name, chosenValue(choices[name], held(name))]);
  const typedIn = group.free.filter((name) => !(name in choices));

  /** @param {any} event */
  async function submit(event) {
    event.preventDefault();
    const form = event.target;
    const typed = typedIn.map((name) => [
      name,
      read(form.querySelector(`[name="${name}"]`), group.schemas[name]),
    ]);
    if (await send({ ...example, ...Object.fromEntries([...typed, ...made]) })) {
      setChanged({});
      for (const input of form.querySelectorAll("[type=text]")) input.value = "";
    }
  }

  return html`<form aria-label=${words.command(group.type)} onSubmit=${submit}>
    ${typedIn.map(
      (name) => html`<label key=${name} class="field"><span>${words.field(name)}</span>
        <${Input} name=${name} schema=${group.schemas[name]} example=${example[name]} words=${words} />
      </label>`,
    )}
    ${Object.entries(choices).map(
      ([
        name,
        choice,
      ]) => html`<${ChoiceField} key=${name} ...${{ name, choice, words }} held=${held(name)}
        onChange=${(/** @type {any} */ now) => setChanged({ ...changed, [name]: now })} />`,
    )}
    ${menus}
    <button class="primary" disabled=${made.some(([, value]) => value === undefined)}>
      ${words.command(group.type)}
    </button>
  </form>`;
}

/** A field's schema without its `null`. @param {any} whole */
function unwrap(whole) {
  const kinds = whole.anyOf ?? [whole];
  const given = kinds.filter((/** @type {any} */ kind) => kind.type !== "null");
  return { ...whole, ...given[0], optional: given.length < kinds.length };
}

/** Uncontrolled, so that another player's move does not wipe what is being typed.
 * @param {{name: string, schema: any, example: any, words: Wording}} props
 */
function Input({ name, schema: whole, example, words }) {
  const schema = unwrap(whole);
  if (schema.enum) {
    return html`<select name=${name}>
      ${schema.enum.map((/** @type {any} */ value) => html`<option>${words.value(value)}</option>`)}
    </select>`;
  }
  if (schema.type === "boolean") {
    return html`<input name=${name} type="checkbox" defaultChecked=${example} />`;
  }
  if (schema.type === "integer" || schema.type === "number") {
    return html`<input name=${name} type="number" defaultValue=${example} min=${schema.minimum}
      max=${schema.maximum} step=${schema.type === "integer" ? 1 : "any"} required=${!schema.optional} />`;
  }
  const isList = schema.type === "array";
  return html`<input name=${name} type="text" autocomplete="off" enterkeyhint="send"
    placeholder=${schema.description ?? (isList ? t("list") : "")} required=${!schema.optional}
    minlength=${schema.minLength} maxlength=${schema.maxLength} />`;
}

/** @param {any} input @param {any} whole */
function read(input, whole) {
  const schema = unwrap(whole);
  if (schema.enum) return schema.enum[input.selectedIndex];
  if (input.type === "checkbox") return input.checked;
  if (input.value === "") return null;
  if (input.type === "number") return input.valueAsNumber;
  if (schema.type !== "array") return input.value;
  const items = input.value.split(",").map((/** @type {string} */ item) => item.trim());
  return schema.items?.type === "string" ? items : items.map(Number);
}
