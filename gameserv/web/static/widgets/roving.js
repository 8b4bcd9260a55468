// One tab stop for a group of buttons, with the arrow keys moving inside it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { useKeys } from "../lib/hooks.js";

/** Attributes for the group's element.
 * @param {number} [columns] without it, the buttons are one row
 * @param {(index: number) => void} [onCursor]
 */
export function useRovingFocus(columns, onCursor) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const cursor = useRef(0);
  const focused = useRef(/** @type {HTMLElement | null} */ (null));
  const buttons = () => [...(ref.current?.querySelectorAll("button") ?? [])];

  function markTabStop() {
    const all = buttons();
    const stop = all[Math.min(cursor.current, all.length - 1)];
    const usable = stop?.disabled ? all.find((button) => !button.disabled) : stop;
    for (const button of all) {
      const index = button === usable ? "0" : "-1";
      if (button.getAttribute("tabindex") !== index) button.setAttribute("tabindex", index);
    }
    return usable;
  }

  useLayoutEffect(() => {
    const stop = markTabStop();
    // A card that is played leaves the page, and the focus would go with it.
    if (focused.current?.isConnected === false && document.activeElement === document.body) {
      stop?.focus({ preventScroll: true });
    }
  });

  /** While nothing has the focus, an arrow key brings it here. A review has its own use for them. */
  function enter() {
    if (document.activeElement !== document.body || ref.current?.closest(".past")) return false;
    markTabStop()?.focus();
    return document.activeElement !== document.body;
  }
  useKeys({ ArrowLeft: enter, ArrowRight: enter, ArrowUp: enter, ArrowDown: enter });

  /** @param {any} event */
  function onfocusin({ target }) {
    const index = buttons().indexOf(target);
    if (index < 0) return;
    cursor.current = index;
    focused.current = target;
    markTabStop();
    onCursor?.(index);
  }

  /** @param {any} event */
  function onKeyDown(event) {
    const all = buttons();
    const from = all.indexOf(event.target);
    if (from < 0 || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    let to = neighbour(event.key, from, all.length, columns);
    if (to === undefined) return;
    event.preventDefault();
    for (let tries = all.length; all[to]?.disabled && tries > 0; tries--) {
      to = neighbour(event.key, to, all.length, columns) ?? from;
    }
    all[to]?.focus();
  }

  return { ref, role: "group", onfocusin, onKeyDown };
}

/** Where a key leads, wrapping round at the edges.
 * @param {string} key @param {number} from @param {number} count @param {number} [columns]
 * @returns {number | undefined}
 */
function neighbour(key, from, count, columns = count) {
  const column = from % columns;
  const first = from - column;
  const width = Math.min(columns, count - first);
  const left = first + ((column + width - 1) % width);
  const right = first + ((column + 1) % width);
  const bottom = column + columns * Math.floor((count - 1 - column) / columns);
  const oneRow = columns >= count;
  return {
    ArrowLeft: left,
    ArrowRight: right,
    ArrowUp: oneRow ? left : from < columns ? bottom : from - columns,
    ArrowDown: oneRow ? right : from === bottom ? column : from + columns,
    Home: first,
    End: first + width - 1,
  }[key];
}
