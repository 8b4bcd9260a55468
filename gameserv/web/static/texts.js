// Translation. The catalogues are loaded once, before anything is drawn.

import { request } from "./client.js";
import { words } from "./lib/html.js";
import { recall } from "./lib/remembered.js";

/** @import { GameInfo, Translate } from "./types.js" */

/** Each catalogue's languages, best first. @type {Record<string, [string, any][]>} */
let catalogues = {};

/** The language of the page, such as "hr". */
export let language = "en";

export async function loadTexts() {
  const languages = [recall("language", ""), ...navigator.languages].filter(Boolean).join(",");
  catalogues = await request(`web/texts.json?${new URLSearchParams({ languages })}`);
  language = catalogues.gameserv[0][0];
  document.documentElement.lang = language;
}

/** The function that looks up a game's texts. @param {string} name @returns {Translate} */
export function texts(name) {
  /** @param {string} key */
  const find = (key) => catalogues[name]?.find(([, messages]) => Object.hasOwn(messages, key));

  /** @param {string} key @param {Record<string, any>} [values] */
  function translate(key, values = {}) {
    const found = find(key);
    if (!found) {
      console.error(`The catalogue of ${name} has no text "${key}".`);
      return key;
    }
    return fill(found[1][key], values, found[0]);
  }
  return Object.assign(translate, {
    has: (/** @type {string} */ key) => Boolean(find(key)),
    exists: name in catalogues,
  });
}

/** The shell's own texts. */
export const t = texts("gameserv");

/** @param {any} message @param {Record<string, any>} values @param {string} tag @returns {any} */
function fill(message, values, tag) {
  if (Array.isArray(message)) return message.map((each) => fill(each, values, tag));
  const text =
    typeof message === "string"
      ? message
      : (message[new Intl.PluralRules(tag).select(values.count)] ?? message.other);
  return text.replace(/\{(\w+)\}/g, (/** @type {string} */ _, /** @type {string} */ name) => {
    const value = values[name];
    if (Array.isArray(value)) return joinList(value, tag);
    return typeof value === "number" ? formatNumber(value, tag) : (value ?? "");
  });
}

/** Scores such as 1001 read better without a separator. @param {number} value */
export const formatNumber = (value, tag = language) =>
  value.toLocaleString(tag, { useGrouping: Math.abs(value) >= 10000 });

/** @param {string[]} names @param {string} tag */
const joinList = (names, tag) =>
  new Intl.ListFormat(tag === "en" ? "en-GB" : tag).format(names.map(String));

/** "Ana", "Ana and Bo", "Ana, Bo and Cy". @param {string[]} names */
export const listOf = (names) => joinList(names, language);

/** The game's text if it has one, or else the shell's, or else undefined.
 * @param {Translate | undefined} game @param {string} key @param {Record<string, any>} [values]
 */
export const lookUp = (game, key, values) =>
  [game, t].find((each) => each?.has(key))?.(key, values);

/** A refusal in words for a player. @param {any} problem @param {Translate} [game] */
export function explain(problem, game) {
  const { code, details, message } = problem;
  if (game?.has(`error.${code}`)) return game(`error.${code}`, details);
  if (game?.has(`invalid.${details?.field}`)) return game(`invalid.${details.field}`);
  // A game with no catalogue can give its reasons only in the refusal itself.
  if (game && !game.exists && ["illegal_move", "invalid"].includes(code)) return message;
  const option = details?.field?.match(/^options\.(\w+)/)?.[1];
  if (option) {
    return t("error.option", { label: lookUp(game, `option.${option}`) ?? words(option) });
  }
  if (details?.field === "name") return t("error.bad_name");
  if (code === "banned" && details?.seconds_left) {
    const until = new Date(Date.now() + 1000 * details.seconds_left);
    const time = until.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
    return t(details.newcomers ? "banned.newcomers" : "banned.until", { time });
  }
  return lookUp(undefined, `error.${code}`) ?? message;
}

/** A game's title or summary. @param {GameInfo} game @param {"title" | "summary"} key */
export const about = (game, key) => (texts(game.name).has(key) ? texts(game.name)(key) : game[key]);
