// This browser's person: made when a name is first typed, and kept by its key.

import { request, root } from "../client.js";
import { recall, remember, seats } from "./remembered.js";

/** @import { Call } from "../client.js" */
/** @typedef {{id: string, key: string, name: string, seats?: unknown}} Profile */

const MOST_KEYS = 10;
const RENEW_MS = 24 * 3600 * 1000;

/** @returns {{id: string, key: string} | null} */
export const person = () => recall("person", null);

/** Those who used this browser before. It may hold their only keys. @returns {Profile[]} */
export const otherProfiles = () => recall("others", []);

/** @param {{id: string, key: string} | null} made */
export function keepPerson(made) {
  remember("person", made && { id: made.id, key: made.key });
  remember("cookie", 0);
  return renewCookie();
}

/** The present person is put aside, with their seats. @param {Profile} next */
export async function switchTo(next) {
  const others = otherProfiles();
  const own = person();
  if (own?.id !== next.id) {
    const aside = own ? [{ ...own, name: await nameOf(own.key), seats: seats() }] : [];
    const back = others.find(({ id }) => id === next.id);
    remember("others", [...aside, ...others.filter((each) => each !== back)]);
    if (own || back) remember("seats", back?.seats ?? []);
  }
  remember("alerts", false);
  remember("name", next.name);
  await keepPerson(next);
}

/** @param {string} key @returns {Promise<string>} */
export const nameOf = (key) =>
  request("api/v1/me", { person: key }).then(
    ({ name }) => name,
    () => recall("name", ""),
  );

/** Safari deletes what a page has stored after a week, but not a server's cookie. */
export async function recoverPerson() {
  if (recall("person", undefined) !== undefined) return void renewCookie();
  const { people } = await request("api/v1/recovery/restore", { body: { root } }).catch(
    (problem) => (problem.code === "forbidden" ? { people: [] } : Promise.reject(problem)),
  );
  if (people.length === 0 || person()) return;
  remember("others", people.slice(1));
  remember("name", people[0].name);
  await keepPerson(people[0]);
}

/** If it fails, the next page tries again. */
async function renewCookie() {
  if (Date.now() - recall("cookie", 0) < RENEW_MS) return;
  const keys = [person() ?? [], otherProfiles()].flat().map(({ key }) => key);
  await request("api/v1/recovery/keep", { body: { root, keys: keys.slice(0, MOST_KEYS) } }).then(
    () => remember("cookie", Date.now()),
    () => {},
  );
}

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
    if (problem.code === "unknown_person" && key === person()?.key) await keepPerson(null);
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
