// Lengths of time, counted on a stopwatch so that a phone's wrong clock does not matter.

import { useEffect, useState } from "preact/hooks";
import { language } from "../texts.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
/** As a share of a unit. */
const JUST_STARTED = 1 / 120;

/** "45 seconds", "2 minutes", "13 days": to the nearest unit. @param {number} seconds */
export function duration(seconds) {
  /** @type {[string, number][]} */
  const units = [
    ["day", DAY],
    ["hour", HOUR],
    ["minute", 60],
  ];
  // A clock that has only just started still reads as it was set.
  const fits = (/** @type {number} */ size) =>
    seconds >= size * (2 - JUST_STARTED) ||
    (seconds <= size && seconds >= size * (1 - JUST_STARTED));
  const [unit, size] = units.find(([, size]) => fits(size)) ?? ["second", 1];
  const format = new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" });
  return format.format(Math.round(seconds / size));
}

/** "0:07", "1:02:03", and from ten hours on "13 days". @param {number} seconds */
export function clockFace(seconds) {
  if (seconds >= 10 * HOUR) return duration(seconds);
  const pad = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return seconds < HOUR
    ? `${Math.floor(seconds / 60)}:${pad(seconds)}`
    : `${Math.floor(seconds / HOUR)}:${pad(seconds / 60)}:${pad(seconds)}`;
}

/** The whole seconds left. It redraws the component when they change.
 * @param {number} seconds @param {number} since the `performance.now()` when that many were left
 */
export function useCountdown(seconds, since, running = true) {
  const [, redraw] = useState(0);
  const left = Math.max(running ? seconds - (performance.now() - since) / 1000 : seconds, 0);
  useEffect(() => {
    if (!running || !(left > 0)) return;
    const timer = setTimeout(() => redraw(performance.now()), (left % 1) * 1000 + 5);
    return () => clearTimeout(timer);
  });
  return Math.ceil(left);
}
