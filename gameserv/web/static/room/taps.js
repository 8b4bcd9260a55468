// Sending commands so that a tap shows at once and a double tap counts once.

import { useEffect, useRef, useState } from "preact/hooks";

/** @import { Command, State } from "../types.js" */

const DOUBLE_TAP_MS = 500;
const DOUBLE_TOUCH_MS = 300;
const DOUBLE_TAP_PX = 16;

/** Whatever the order of their fields. @param {Command} a @param {Command} b */
const same = (a, b) =>
  Object.keys({ ...a, ...b }).every((key) => JSON.stringify(a[key]) === JSON.stringify(b[key]));

/** @param {State} state @param {Command} command */
const isOffered = (state, command) =>
  [...state.legal, ...(state.may ?? [])].some((each) => same(each, command));

/** Marks the button that is being tapped until the work is done. @param {Promise<unknown>} work */
export function showBusy(work) {
  const event = /** @type {any} */ (window.event);
  const button = event?.submitter ?? event?.target?.closest?.("button");
  button?.setAttribute("aria-busy", "true");
  work.finally(() => button?.removeAttribute("aria-busy"));
}

/** Returns a function to call when a tap has acted. The second half of a double tap is then
 * dropped, since by then something else may be under the finger.
 */
export function useDoubleTapGuard() {
  const acted = useRef(/** @type {MouseEvent | null} */ (null));
  useEffect(() => {
    let touched = false;
    /** @param {MouseEvent} click */
    function guardClick(click) {
      const first = acted.current;
      acted.current = null;
      if (!first || Math.hypot(click.x - first.x, click.y - first.y) > DOUBLE_TAP_PX) return;
      // Not every browser counts touches in `detail`. A key press has a `detail` of 0.
      const quick = touched && click.timeStamp - first.timeStamp < DOUBLE_TOUCH_MS;
      if (click.detail === 2 || (click.detail === 1 && quick)) {
        click.stopPropagation();
        click.preventDefault();
      }
    }
    /** Enter repeats while it is held, and would play card after card. @param {any} event */
    function guardKey(event) {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    }
    /** @param {PointerEvent} event */
    function notePointer({ pointerType }) {
      touched = pointerType === "touch";
    }
    const done = new AbortController();
    const options = { capture: true, signal: done.signal };
    addEventListener("pointerdown", notePointer, options);
    addEventListener("click", guardClick, options);
    addEventListener("keydown", guardKey, options);
    return () => done.abort();
  }, []);
  return () => {
    if (window.event instanceof MouseEvent) acted.current = window.event;
  };
}

/**
 * @param {import("./socket.js").RoomSocket} socket @param {State} state
 * @param {(problem: unknown) => false} warn @param {() => void} acted
 */
export function useCommands(socket, state, warn, acted) {
  /** @typedef {{command: Command, at: number, offered: boolean, answer: Promise<boolean>}} Sent */
  const unanswered = useRef(/** @type {Sent[]} */ ([]));
  const last = useRef(/** @type {Sent | null} */ (null));
  const current = useRef(state);
  current.current = state;
  const [, redraw] = useState({});

  /** The tap that this one only repeats, if any. @param {Command} command */
  function repeated(command) {
    const before = last.current;
    const spent =
      before?.offered &&
      performance.now() - before.at < DOUBLE_TAP_MS &&
      same(before.command, command) &&
      !isOffered(current.current, command);
    // After another command, the same one again is a change of mind.
    const newest = unanswered.current.at(-1);
    return spent ? before : newest && same(newest.command, command) && newest;
  }

  /** The turn that the player saw, even if earlier taps have no answer yet.
   * @param {Command} command @param {boolean} [isMove] by default, whether `legal` has its type
   */
  function turnFor(command, isMove) {
    const { status, legal, turn, rated, reserved, players, you } = current.current;
    // Consent is to the options that were on the screen, which only the host changes.
    const isHost = players.some(({ player, host }) => host && player === you?.player);
    const agrees = (rated || typeof reserved === "number") && !isHost;
    isMove ??= (status === "playing" || agrees) && legal.some(({ type }) => type === command.type);
    return isMove ? turn : undefined;
  }

  /** @type {import("../types.js").TableProps["send"]} */
  function send(command, { repeat, turn } = {}) {
    if (!repeat) acted();
    const earlier = !repeat && repeated(command);
    if (earlier) return earlier.answer;
    const answer = socket
      .send(command, turnFor(command, turn))
      .then(() => true, warn)
      .finally(() => {
        unanswered.current = unanswered.current.filter((each) => each !== sent);
        redraw({});
      });
    const offered = isOffered(current.current, command);
    /** @type {Sent} */
    const sent = { command, at: performance.now(), offered, answer };
    unanswered.current.push(sent);
    last.current = sent;
    showBusy(answer);
    redraw({});
    return answer;
  }

  return { send, pending: unanswered.current.map(({ command }) => command) };
}
