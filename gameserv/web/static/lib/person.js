// This browser's person: made when a name is first typed, and kept by its key.

import { request } from "../client.js";
import { recall, remember } from "./remembered.js";

/** @import { Call } from "../client.js" */

/** @returns {{id: string, key: string} | null} */
export const person = () => recall("person", null);

/** @param {{id: string, key: string} | null} made */
export const keepPerson = (made) => remember("person", made);

/** Enough to tell devices apart in a list. */
export function deviceLabel() {
  const has = (/** @type {string} */ word) => navigator.userAgent.includes(word);
  const system = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"].find(has);
  return [["Firefox", "Edg", "Chrome", "Safari"].find(has)?.replace("Edg", "Edge"), system]
    .filter(Boolean)
    .join(", ");
}

/** A request with the key, if there is one. A revoked key is forgotten.
 * @param {string} path @param {Call} [options] @returns {Promise<any>}
 */
export async function asPerson(path, options) {
  const key = person()?.key;
  try {
    return await request(path, { ...options, person: key });
  } catch (/** @type {any} */ problem) {
    if (problem.code === "unknown_person" && key === person()?.key) keepPerson(null);
    throw problem;
  }
}

/** For a request that a guest may make too.
 * @param {string} path @param {Call} [options] @param {string} [name] makes a person if need be
 * @returns {Promise<any>}
 */
export async function asAnybody(path, options, name) {
  const ask = async () => {
    if (name && !person()) {
      const body = { name, device: deviceLabel() };
      await request("api/v1/people", { body }).then(keepPerson, (problem) => {
        // A large party may hit a limit, and can play as guests.
        if (problem.code === "offline") throw problem;
      });
    }
    return asPerson(path, options);
  };
  return ask().catch((problem) => {
    if (problem.code !== "unknown_person") throw problem;
    return ask();
  });
}
