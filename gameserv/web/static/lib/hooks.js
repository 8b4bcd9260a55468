import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/** State that starts afresh whenever `scope` changes, such as a choice for one turn.
 * @template T @param {T} initial @param {unknown} scope
 * @returns {[T, (value: T) => void]}
 */
export function useChoice(initial, scope) {
  // A new object for each change, so that a scope which comes back is not the old one.
  const period = useMemo(() => ({}), [scope]);
  const [choice, setChoice] = useState({ period, value: initial });
  return [
    choice.period === period ? choice.value : initial,
    (value) => setChoice({ period, value }),
  ];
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

/** Whether a media query matches, now and as the window changes. @param {string} query */
export function useMedia(query) {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const list = matchMedia(query);
    list.onchange = () => setMatches(list.matches);
    return () => {
      list.onchange = null;
    };
  }, [query]);
  return matches;
}

const KEEPS_ITS_KEYS = "input, select, textarea, dialog, .scrolls:focus-visible";

/** Handles keys wherever the focus is, unless something there has a use for them.
 * @param {Record<string, () => unknown>} actions by the key's name; false declines the key
 */
export function useKeys(actions) {
  useLayoutEffect(() => {
    /** @param {any} event */
    function onKey(event) {
      const { key, target, altKey, ctrlKey, metaKey, shiftKey, defaultPrevented } = event;
      const taken = defaultPrevented || target.closest?.(KEEPS_ITS_KEYS);
      if (taken || altKey || ctrlKey || metaKey || shiftKey || !actions[key]) return;
      if (actions[key]() !== false) event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

/** Calls `changed` with the old value whenever `value` changes, but not at first.
 * @template T @param {T} value @param {(before: T) => void} changed
 */
export function useChange(value, changed) {
  const last = useRef(value);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = value;
    if (before !== value) changed(before);
  }, [value]);
}
