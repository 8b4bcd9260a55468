// Decides from its name and shape how each field of a view is drawn.

const BOARD = /(^|_)(board|grid|cells|squares|tiles)$/;
const HAND = /(^|_)(hand|cards|rack)$/;

/**
 * @typedef {object} Part one field of the view
 * @property {string} name
 * @property {any} value
 * @property {"fact" | "grid" | "hand" | "other"} kind
 * @property {any[]} [items] of a grid, row by row, or of a hand
 * @property {number} [columns]
 */

/** @param {any} value @returns {value is Record<string, any>} */
export const isRecord = (value) => value?.constructor === Object;

/** @param {any} value */
export const isScalar = (value) => value === null || typeof value !== "object";

/** @param {string} name */
export const isBoard = (name) => BOARD.test(name);

/** A field that is null or empty is left out. @param {Record<string, any>} view @returns {Part[]} */
export const layOut = (view) =>
  Object.entries(view)
    .filter(([, value]) => (isScalar(value) ? (value ?? "") !== "" : Object.keys(value).length))
    .map(([name, value]) => partOf(name, value));

/** @param {string} name @param {any} value @returns {Part} */
export function partOf(name, value) {
  const grid = gridOf(name, value);
  if (grid) return { name, value, kind: "grid", ...grid };
  if (HAND.test(name) && Array.isArray(value)) return { name, value, kind: "hand", items: value };
  return { name, value, kind: isScalar(value) ? "fact" : "other" };
}

/** What a cell or card shows in large: itself, or the first field of a record.
 * @param {any} item
 */
export const faceOf = (item) => (isRecord(item) ? Object.values(item)[0] : item);

/** @param {string} name @param {any} value */
function gridOf(name, value) {
  const named = isBoard(name);
  const list = named && typeof value === "string" ? [...value] : value;
  if (!Array.isArray(list) || list.length < 2) return null;
  const side = Math.sqrt(list.length);
  const rows = list.map((row) => (named && typeof row === "string" ? [...row] : row));
  const columns = rows[0]?.length;
  const even = columns > 1 && rows.every((row) => Array.isArray(row) && row.length === columns);
  // Without a board's name, a list of pairs or of mixed tuples is a history.
  const uniform = () => rows.length > 2 && columns > 2 && typesIn(rows.flat()) < 2;
  if (even && (named || uniform())) return { items: rows.flat(), columns };
  return named && Number.isInteger(side) ? { items: list, columns: side } : null;
}

/** @param {any[]} values */
const typesIn = (values) =>
  new Set(values.filter((value) => value !== null).map((value) => typeof value)).size;
