// Names and values as a player reads them. The game's own catalogue comes first.

import { texts, words } from "gameserv";
import { isBoard, isRecord } from "./layout.js";

/** @import { GameInfo, State } from "../types.js" */

const PLAYER =
  /(^|_)(player|winner|loser|leader|dealer|judge|owner|author|target|by|who|turn|you)s?$/;

const t = texts("default-table");

/** @typedef {ReturnType<typeof wording>} Wording */

/** @param {GameInfo} game @param {State} state @param {(player: number) => string} nameOf */
export function wording(game, state, nameOf) {
  const own = texts(game.name);
  const players = new Set([...state.players, ...(state.left ?? [])].map((each) => each.player));
  /** @param {string} key @param {string} otherwise */
  const translated = (key, otherwise) => (own.has(key) ? own(key) : otherwise);

  /** `field` says whether a number is a player. @param {any} given @returns {string} */
  function value(given, field = "") {
    if (given === null) return "–";
    if (typeof given === "boolean") return t(given ? "yes" : "no");
    if (typeof given === "string") return translated(`value.${given}`, given);
    if (Array.isArray(given)) return given.map((each) => value(each, field)).join(", ");
    if (isRecord(given)) {
      return Object.entries(given)
        .map(([name, each]) => value(each, name))
        .join(" ");
    }
    // `turn` is as often a count as a player, and only a longer name says which.
    const isPlayer = PLAYER.test(field) && !/^turns?$|_turns$/.test(field) && players.has(given);
    return isPlayer ? nameOf(given) : String(Math.round(given * 100) / 100);
  }

  /** @param {string} name */
  const field = (name) => translated(`field.${name}`, words(name).trim());

  return {
    value,
    field,
    /** @param {string} type */
    command: (type) => translated(`command.${type}`, words(type)),
    /** A key of the map in the field `name`.
     * @param {string} key @param {string} name @param {object} map
     */
    key: (key, name, map) =>
      !isBoard(name) && Object.keys(map).every((each) => each !== "" && players.has(Number(each)))
        ? nameOf(Number(key))
        : field(key),
    /** `{3}` in a prompt is player 3's name. @param {string} text */
    prompt: (text) =>
      translated(`prompt.${text}`, text).replace(
        /\{(\d+)\}/g,
        (/** @type {string} */ _, /** @type {string} */ id) => nameOf(Number(id)),
      ),
  };
}
