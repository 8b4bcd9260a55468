import { useEffect, useState } from "preact/hooks";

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
