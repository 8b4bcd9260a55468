import { useEffect, useRef, useState } from "preact/hooks";
import { useLoaded } from "../lib/hooks.js";

const REFRESH_MS = 5000;

/** Like `useLoaded`, but it loads again while the page is in view. A failure keeps the last value.
 * @template T @param {() => Promise<T>} load
 * @returns {{value?: T, error?: any, refresh: () => void}}
 */
export function useRefreshed(load) {
  const [round, setRound] = useState(0);
  const refresh = () => setRound((count) => count + 1);
  const outcome = useLoaded(load, [round]);
  const last = useRef(outcome.value);
  if ("value" in outcome) last.current = outcome.value;
  // Counted from the last answer, so that a slow connection is not asked ever more.
  useEffect(() => {
    if (!("value" in outcome || outcome.error)) return;
    const ifSeen = () => document.hidden || refresh();
    const timer = setTimeout(ifSeen, REFRESH_MS);
    document.addEventListener("visibilitychange", ifSeen);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", ifSeen);
    };
  }, [outcome]);
  return { value: last.current, error: outcome.error, refresh };
}
