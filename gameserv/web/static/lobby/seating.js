// The requests that get a player a seat. Each is safe to repeat after a lost answer.

import { request, roomPath } from "../client.js";
import { asAnybody } from "../lib/person.js";
import { keepSeat, recall, remember } from "../lib/remembered.js";

/** @import { Options, State } from "../types.js" */

/** Sends a join with a secret key, which is kept until an answer comes.
 * @param {string} path @param {string} purpose one key serves one purpose
 * @param {{name: string, [more: string]: unknown}} body
 */
async function join(path, purpose, body) {
  const kept = recall("join", { purpose: "", key: "" });
  const key =
    kept.purpose === purpose ? kept.key : crypto.getRandomValues(new Uint32Array(6)).join("-");
  remember("join", { purpose, key });
  const seat = await asAnybody(path, { body: { ...body, key } }, body.name).catch((problem) => {
    if (problem.details.status === 409) remember("join", {});
    throw problem;
  });
  remember("join", {});
  remember("name", body.name);
  return seat;
}

/** @param {string} id @param {string} name @param {string} [password] @returns {Promise<string>} */
export async function takeSeat(id, name, password) {
  const { token } = await join(`${roomPath(id)}/players`, id, { name, password });
  keepSeat(id, { token });
  return token;
}

/** The room's id.
 * @param {string} game @param {string} name @param {Options} options @param {boolean} rated
 */
export async function quickPlay(game, name, options, rated) {
  const purpose = JSON.stringify([game, options, rated]);
  const { id, token } = await join("api/v1/quick-play", purpose, { game, name, options, rated });
  keepSeat(id, { token });
  return id;
}

/** @param {string} id @param {string} token @param {number} count @param {string} [level] */
async function addBots(id, token, count, level) {
  for (let added = 0; added < count; added++) {
    await request(`${roomPath(id)}/bots`, { body: { level }, token });
  }
}

/** For a challenge, in a game that needs more than two. @param {string} id @param {string} token */
export async function fillWithBots(id, token) {
  await addBots(id, token, (await request(roomPath(id), { token })).min_players - 2);
}

/** Adds bots to a new room, and starts the match.
 * @param {string} id @param {string} token @param {number} count @param {string} [level]
 */
export async function startWithBots(id, token, count, level) {
  await addBots(id, token, count, level);
  /** @type {State} */
  const state = await request(roomPath(id), { token });
  const command = state.status === "waiting" && state.legal.find(({ type }) => type === "start");
  if (command) await request(`${roomPath(id)}/commands`, { body: { command }, token });
}

/** If so, the seat that makes the room full may be this player's own. @param {string} id */
export const hasUnansweredJoin = (id) => recall("join", { purpose: "" }).purpose === id;

/** @param {string} id */
export const decline = (id) => asAnybody(`api/v1/me/invitations/${id}`, { method: "DELETE" });
