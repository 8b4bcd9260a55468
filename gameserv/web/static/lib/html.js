import htm from "htm";
import { h } from "preact";

/** Markup in which every value stays text. */
export const html = htm.bind(h);

/** Class names from those that are not false. @param {...unknown} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** "turn_seconds" as "Turn seconds". @param {unknown} key */
export const words = (key) =>
  String(key)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());

/** English only: a catalogue knows every language's plurals.
 * @param {number} count @param {string} noun
 */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
