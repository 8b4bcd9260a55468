// The decks that this browser's person has saved, for a game's own pages.

import { download } from "../client.js";
import { asPerson, person } from "./person.js";

const PATH = "api/v1/me/decks";

/** @import { SavedDeck, SendDeck } from "../types.js" */

/** Null for a guest. @param {string} game */
export function savedDecks(game) {
  if (!person()) return null;
  /** @param {string} path @returns {SendDeck} */
  const sendTo = (path) => (body, query) =>
    asPerson(`${path}?${new URLSearchParams([["game", game], ...query])}`, { body });
  return {
    /** The quota is for all games together, and so is `used`.
     * @returns {Promise<{decks: SavedDeck[], quota: {decks: number, size: number},
     *   used: {decks: number, size: number}}>}
     */
    async list() {
      /** @type {{decks: SavedDeck[], quota: any}} */
      const { decks, quota } = await asPerson(PATH);
      const used = { decks: decks.length, size: decks.reduce((sum, { size }) => sum + size, 0) };
      return { decks: decks.filter((each) => each.game === game), quota, used };
    },
    preview: sendTo(`${PATH}/preview`),
    add: sendTo(PATH),
    /** @param {SavedDeck} deck */
    replace: ({ id }) => sendTo(`${PATH}/${id}`),
    /** @param {SavedDeck} deck */
    read: ({ id }) => asPerson(`${PATH}/${id}?format=json`),
    /** @param {SavedDeck} deck @param {string} suffix */
    download: ({ id, name }, suffix) =>
      download(`${PATH}/${id}?format=${suffix}`, { person: person()?.key }, `${name}.${suffix}`),
    /** @param {SavedDeck} deck */
    remove: ({ id }) => asPerson(`${PATH}/${id}`, { method: "DELETE" }),
  };
}
