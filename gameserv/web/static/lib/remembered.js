// What this browser keeps between visits: seats, a name, and preferences.

import { root } from "../client.js";

/** @import { Seat } from "../types.js" */

// Stands in where storage is forbidden or full, until the page closes.
const fallback = new Map();

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function recall(key, otherwise) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(root.pathname + key) ?? "");
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(root.pathname + key, JSON.stringify(value));
  } catch {
    fallback.set(key, value);
  }
}

/** By room id, the latest first. @returns {[string, Seat][]} */
export const seats = () => recall("seats", []);

/** @param {string} id */
export const seatAt = (id) => new Map(seats()).get(id);

/** @param {string} id @param {Seat} seat */
export function keepSeat(id, seat) {
  remember("seats", [[id, seat], ...seats().filter(([room]) => room !== id)].slice(0, 50));
}

/** By its token: another tab may have a newer seat in the same room. @param {string} [token] */
export function forgetSeat(token) {
  remember(
    "seats",
    seats().filter(([, seat]) => seat.token !== token),
  );
}

/** @returns {[string, number][]} */
const readMarks = () => recall("read", []);

/** The id of the last chat message that was read in a room. @param {string} id */
export const lastRead = (id) => new Map(readMarks()).get(id);

/** @param {string} id @param {number} message */
export function keepLastRead(id, message) {
  remember("read", [[id, message], ...readMarks().filter(([room]) => room !== id)].slice(0, 50));
}

/** @returns {[string, number[]][]} */
const hiddenPlayers = () => recall("hidden", []);

/** The players whose chat you do not want to see. @param {string} id */
export const hiddenIn = (id) => new Map(hiddenPlayers()).get(id) ?? [];

/** @param {string} id @param {number[]} players */
export function keepHidden(id, players) {
  remember(
    "hidden",
    [[id, players], ...hiddenPlayers().filter(([room]) => room !== id)].slice(0, 50),
  );
}

/** A spectator's password lasts as long as the tab. @param {string} id */
export function watchingPassword(id) {
  try {
    return sessionStorage.getItem(`${root.pathname}password/${id}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} id @param {string} password "" forgets it */
export function keepWatchingPassword(id, password) {
  try {
    sessionStorage.setItem(`${root.pathname}password/${id}`, password);
  } catch {
    // Storage is forbidden, so a reload asks again.
  }
}

// A tab that another opens gets a copy of its session.
const tabs = new BroadcastChannel(`${root.pathname}secrets`);
tabs.onmessage = ({ data }) => dropSecret(data) && location.reload();

/** In every tab, and as any room's password. @param {string} secret */
export function forgetSecret(secret) {
  dropSecret(secret);
  tabs.postMessage(secret);
}

/** Whether this tab had it. @param {string} secret */
function dropSecret(secret) {
  const held = Object.keys(sessionStorage).filter((key) => sessionStorage.getItem(key) === secret);
  for (const key of held) sessionStorage.removeItem(key);
  return held.length > 0;
}
