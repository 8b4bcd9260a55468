// What a game's table imports, as "gameserv".

import htm from "htm";
import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

export { request } from "./client.js";
export { useEffect, useRef, useState };

/** Markup in which every value stays text. */
export const html = htm.bind(h);

/** Class names from those that are not false. @param {...unknown} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** "Ana", "Ana and Bo", "Ana, Bo and Cy". @param {string[]} names */
export const listOf = (names) => new Intl.ListFormat("en-GB").format(names);

/** "turn_seconds" as "Turn seconds". @param {unknown} key */
export const words = (key) =>
  String(key)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());

/** State that starts afresh whenever `scope` changes, such as a choice for one turn.
 * @template T @param {T} initial @param {unknown} scope
 * @returns {[T, (value: T) => void]}
 */
export function useChoice(initial, scope) {
  const [choice, setChoice] = useState({ scope, value: initial });
  return [choice.scope === scope ? choice.value : initial, (value) => setChoice({ scope, value })];
}

/** What a promise gave or threw; both undefined until it settles.
 * @template T @param {() => Promise<T>} load @param {unknown[]} inputs
 * @returns {{value?: T, error?: any}}
 */
export function useLoaded(load, inputs) {
  const [outcome, setOutcome] = useState({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setOutcome({ value }),
      (error) => wanted && setOutcome({ error }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return outcome;
}
