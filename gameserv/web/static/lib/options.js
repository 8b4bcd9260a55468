// A game's options: their schemas, as narrowed by the game's table.

/** @import { GameInfo, Options, TableModule } from "../types.js" */

/** @param {GameInfo} game @returns {Options} */
export const defaultOptions = (game) =>
  Object.fromEntries(
    Object.entries(game.options.properties).map(([key, schema]) => [key, schema.default]),
  );

/** Each option's schema, given the values of the others. `optional` says that null is allowed.
 * @param {GameInfo} game @param {TableModule} table @param {Options} values
 * @returns {[string, any][]}
 */
export function schemasOf(game, table, values) {
  const constraints = table.constrain?.(values) ?? {};
  return Object.entries(game.options.properties).map(([key, whole]) => {
    /** @type {any[]} */
    const kinds = whole.anyOf ?? [whole];
    const schema = {
      ...whole,
      ...kinds.find((kind) => kind.type !== "null"),
      optional: kinds.some((kind) => kind.type === "null"),
      hidden: table.fields?.[key] === null,
    };
    if (schema.enum && schema.optional) schema.enum = [null, ...schema.enum];
    const own = constraints[key];
    return [key, { ...schema, ...own, hidden: schema.hidden || own?.hidden }];
  });
}

/** The values, pulled into the ranges that the table allows.
 * @param {GameInfo} game @param {TableModule} table @param {Options} values
 * @param {string} [typing] an option to leave alone, since it may be half typed
 * @returns {Options}
 */
export function constrained(game, table, values, typing) {
  const pulled = schemasOf(game, table, values)
    .filter(([key, schema]) => key !== typing && !schema.hidden)
    .map(([key, schema]) => [key, nearestAllowed(values[key], schema)]);
  return { ...values, ...Object.fromEntries(pulled) };
}

/** @param {any} value @param {any} schema */
function nearestAllowed(value, { enum: choices, minimum = -Infinity, maximum = Infinity }) {
  if (!choices) {
    return typeof value === "number" ? Math.min(Math.max(value, minimum), maximum) : value;
  }
  if (choices.includes(value)) return value;
  const distance = (/** @type {any} */ choice) => Math.abs(choice - value);
  return [...choices].sort((a, b) => distance(a) - distance(b) || 0)[0];
}
