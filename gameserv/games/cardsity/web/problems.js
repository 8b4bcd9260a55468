// What is wrong with a deck, in the page's language.

import { explain, texts } from "gameserv";

const t = texts("cardsity");
export const MOST_MEGABYTES = 5;

/** The server names a place as "a.xlsx, sheet 'Ours', line 5" or "card 2 of 'white'".
 * @param {string} place
 */
const placeInWords = (place) =>
  place
    .replace(/(^|, )sheet (?=['"])/, `$1${t("deck.sheet")} `)
    .replace(/(^|, )(line|card) (\d+)(?: of (.*))?(?=,|$)/g, (_, before, kind, number, list) =>
      [`${before}${t(`deck.${kind}`, { number })}`, list && `(${list})`].filter(Boolean).join(" "),
    );

/** A warning's example, which may begin with its place. @param {string} example */
export const exampleInWords = (example) => example.replace(/^.*?(?=: )/, placeInWords);

/** @param {any} problem */
export function problemInWords(problem) {
  if (problem.code === "too_large") return t("deck.error.too_large", { most: MOST_MEGABYTES });
  if (problem.code === "not_found") return t("deck.error.gone");
  const { reason, place } = problem.details ?? {};
  if (!t.has(`deck.error.${reason}`)) return explain(problem, t);
  const words = t(`deck.error.${reason}`);
  return place ? `${words} ${t("deck.where", { place: placeInWords(place) })}` : words;
}
