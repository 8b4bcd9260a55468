// Narrows the commands on offer field by field, and finds those that a tap on the view means.

import { faceOf } from "./layout.js";

/** @import { Choices, Command, FieldChoice, GameInfo } from "../types.js" */
/** @import { Part } from "./layout.js" */

const CELL = /^(from|to|source|origin)_?$|(^|_)(cell|square|tile|point|index|position)$/;
const ROW = /(^|_)(row|y)$/;
const COLUMN = /(^|_)(column|col|x)$/;

/**
 * @typedef {Record<string, any>} Choice the type and the fields that are chosen so far
 *
 * @typedef {object} Group the commands of one type
 * @property {string} type
 * @property {Record<string, any>} schemas of its fields
 * @property {Command[]} commands
 * @property {string[]} steps the fields to choose, in order
 * @property {string[]} free the fields to type in, or to choose from a `Range` or `Pick`
 * @property {(command: Command) => Record<string, FieldChoice>} choicesOf
 */

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** @param {Command[]} commands @param {string} field @returns {any[]} */
export const valuesOf = (commands, field) => [
  ...new Map(commands.map((each) => [JSON.stringify(each[field]), each[field]])).values(),
];

/** The room's own commands are left out: the shell draws those.
 * @param {GameInfo} game @param {Command[]} offers @param {Choices[]} choices @returns {Group[]}
 */
export function groupsOf(game, offers, choices = []) {
  const byCommand = new Map(choices.map((each) => [JSON.stringify(each.command), each.fields]));
  const choicesOf = (/** @type {Command} */ command) =>
    byCommand.get(JSON.stringify(command)) ?? {};
  return game.commands.oneOf.flatMap((/** @type {any} */ schema) => {
    const { type, ...schemas } = schema.properties;
    const all = schema["x-room"] ? [] : offers.filter((command) => command.type === type.const);
    return split(all, choicesOf).map((commands) => {
      const names = Object.keys(schemas);
      const varied = names.filter((name) => valuesOf(commands, name).length > 1);
      const fixed = names.filter((name) => !varied.includes(name));
      const chosen = choicesOf(commands[0]);
      const marked = names.filter((name) => schemas[name]["x-free"] || name in chosen);
      const free = marked.length ? marked : looksFree(fixed, schemas, commands[0]);
      const steps = (commands.length > 1 ? varied : names).filter((name) => !free.includes(name));
      return { type: type.const, schemas, commands, steps, free, choicesOf };
    });
  });
}

/** Commands share a form if they leave the same fields open, and differ in another.
 * @param {Command[]} commands @param {Group["choicesOf"]} choicesOf @returns {Command[][]}
 */
function split(commands, choicesOf) {
  /** @type {Record<string, Command[]>} */
  const forms = { ":0": [] };
  /** @type {Record<string, number>} */
  const seen = {};
  for (const command of commands) {
    const open = choicesOf(command);
    const names = Object.keys(open);
    const look = JSON.stringify({ ...command, ...Object.fromEntries(names.map((n) => [n, []])) });
    seen[look] = names.length ? (seen[look] ?? -1) + 1 : 0;
    const key = `${names}:${seen[look]}`;
    forms[key] ??= [];
    forms[key].push(command);
  }
  return Object.values(forms).filter((form) => form.length > 0);
}

/** For a game with no `Free` marks: a blank or bounded text, and the bounded numbers beside it.
 * @param {string[]} names @param {Record<string, any>} schemas @param {Command} example
 */
function looksFree(names, schemas, example) {
  const isText = (/** @type {string} */ name) =>
    !schemas[name].enum && (example[name] === "" || schemas[name].maxLength > 0);
  const isNumber = (/** @type {string} */ name) => "maximum" in schemas[name];
  return names.some(isText) ? names.filter((name) => isText(name) || isNumber(name)) : [];
}

/** @param {Group[]} groups @param {Choice} choice @returns {Group[]} */
export const narrow = (groups, choice) =>
  filtered(groups, (command) =>
    Object.entries(choice).every(([name, value]) => same(command[name], value)),
  );

/** @param {Group} group @param {Choice} choice */
export const openSteps = (group, choice) => group.steps.filter((name) => !(name in choice));

/** @param {Group} group @param {Choice} choice */
export const isComplete = (group, choice) =>
  group.free.length === 0 && openSteps(group, choice).length === 0;

/** What a tap on each item of a grid or hand chooses, and the commands that no tap leads to.
 * @param {Group[]} groups @param {Choice} chosen @param {Part[]} parts
 * @returns {{taps: Record<string, Choice[]>, rest: Group[]}}
 */
export function reach(groups, chosen, parts) {
  /** @type {Record<string, Choice[]>} */
  const taps = Object.fromEntries(parts.map((part) => [part.name, []]));
  const rest = filtered(groups, (command, group) => {
    const open = group.free.length ? [] : openSteps(group, chosen);
    const found = open.length ? parts.map((part) => locate(command, open, part)) : [];
    // With two boards or hands that fit, a tap could mean either.
    const [place, other] = found.filter((each) => each?.indexes.length);
    if (!place || other) return true;
    const fields = place.fields.map((name) => [name, command[name]]);
    const choice = { type: command.type, ...Object.fromEntries(fields) };
    const claimed = place.indexes.map((index) => (taps[place.part][index] ??= choice));
    return !claimed.some((each) => same(each, choice));
  });
  return { taps, rest };
}

/** The items of one part that stand for the command's next field or two.
 * @param {Command} command @param {string[]} open @param {Part} part
 */
function locate(command, open, { name, kind, items, columns = 1 }) {
  if (!items) return null;
  const [field] = open;
  const value = command[field];
  /** @param {string[]} fields @param {(item: any, index: number) => boolean} fits */
  const where = (fields, fits) => ({
    part: name,
    fields,
    indexes: items.flatMap((item, index) => (fits(item, index) ? [index] : [])),
  });
  if (kind === "hand") {
    const isCard = typeof value !== "number" || /card|tile/.test(field);
    return isCard ? where([field], (item) => same(item, value)) : null;
  }
  if (typeof value === "string") {
    const found = where([field], (item) => faceOf(item) === value);
    // A board of marks or pieces repeats them; a board of words does not.
    return value.length > 1 && found.indexes.length === 1 ? found : null;
  }
  const [row, column] = [ROW, COLUMN].map((axis) => open.slice(0, 2).find((f) => axis.test(f)));
  if (row && column) {
    const index = command[column] < columns && command[row] * columns + command[column];
    return where([row, column], (_, each) => each === index);
  }
  if (field === column) return where([field], (_, index) => index % columns === value);
  return CELL.test(field) ? where([field], (_, index) => index === value) : null;
}

/** @param {Group[]} groups @param {(command: Command, group: Group) => boolean} keep */
const filtered = (groups, keep) =>
  groups
    .map((group) => ({ ...group, commands: group.commands.filter((c) => keep(c, group)) }))
    .filter((group) => group.commands.length > 0);
