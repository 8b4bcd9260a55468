// The operator's requests. The key is kept for as long as the tab is open.

import { useEffect, useState } from "preact/hooks";
import { request, root } from "../client.js";
import { useChoice } from "../lib/hooks.js";

const KEY = `${root.pathname}admin-key`;

export const adminKey = () => sessionStorage.getItem(KEY) ?? "";

/** @param {string} key */
export const keepAdminKey = (key) => sessionStorage.setItem(KEY, key);

/** @param {string} path @param {import("../client.js").Call} [options] */
export const call = (path, options) =>
  request(`api/v1/admin/${path}`, { token: adminKey(), ...options });

/** A route's answer, asked for again every few seconds and whenever `version` changes.
 * @param {string} path @param {number} seconds @param {unknown} [version]
 * @returns {{value?: any, error?: any}}
 */
export function usePolled(path, seconds, version) {
  const [outcome, setOutcome] = useState({});
  useEffect(() => {
    let [wanted, timer] = [true, 0];
    async function poll() {
      const next = await call(path).then(
        (value) => ({ value, error: undefined }),
        (error) => ({ error }),
      );
      if (!wanted) return;
      setOutcome((last) => ({ ...last, ...next }));
      // Asking again with a wrong key would only get this address refused.
      if (next.error?.code !== "unknown_token") timer = setTimeout(poll, 1000 * seconds);
    }
    poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, version]);
  return outcome;
}

/** A form shows a refusal in the server's own words. @param {Promise<any>} work */
export const plainly = (work) => work.catch(({ message }) => Promise.reject({ message }));

/** `usePolled` for a list in pages.
 * @param {string} path @param {Record<string, string>} query @param {number} seconds @param {number} version
 */
export function usePages(path, query, seconds, version) {
  const [trail, setTrail] = useChoice(/** @type {string[]} */ ([]), JSON.stringify(query));
  const asked = new URLSearchParams({ ...query, after: trail.at(-1) ?? "" });
  const { value } = usePolled(`${path}?${asked}`, seconds, version);
  return {
    value,
    older: value?.next && (() => setTrail([...trail, value.next])),
    newer: trail.length > 0 && (() => setTrail(trail.slice(0, -1))),
  };
}
