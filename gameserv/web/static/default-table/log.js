// An entry of a game's log in words, where the game's table has none for it.

import { texts } from "gameserv";
import { wording } from "./wording.js";

/** @import { Command, LogContext } from "../types.js" */

const t = texts("default-table");

/** @param {Command} entry @param {LogContext} context @returns {string} */
export function logText({ type, ...fields }, { game, state, nameOf }) {
  const words = wording(game, state, nameOf);
  const own = texts(game.name);
  /** Lists and counts stay as they are, for the catalogue to join and to inflect.
   * @param {any} value @param {string} name @returns {any}
   */
  const worded = (value, name) =>
    Array.isArray(value)
      ? value.map((each) => words.value(each, name))
      : name === "count"
        ? value
        : words.value(value, name);
  const values = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, worded(value, name)]),
  );
  if (own.has(`log.${type}`)) return own(`log.${type}`, values);
  if (type === "undo") return t("log.undo", values);
  const { player, ...rest } = values;
  const text = `${words.command(type)} ${Object.values(rest).flat().join(", ")}`.trim();
  return player ? `${player}: ${text}` : text;
}
