// Names, sides and results in words.

import { words } from "../lib/html.js";
import { lookUp, t } from "../texts.js";

/** @import { Result, RoomContext, Standing, State } from "../types.js" */

const MOST_NAMES = 3;

/** Players who left keep their names. @param {State} state @param {number} number */
export function nameIn(state, number) {
  const everybody = [...state.players, ...(state.left ?? []), ...(state.result?.standings ?? [])];
  const found = everybody.find(({ player }) => player === number);
  return found?.label ?? found?.name ?? t("player_number", { number: number + 1 });
}

/** A few names, and a count of the rest. @param {RoomContext} room @param {number[]} players */
export function namesOf({ nameOf }, players) {
  if (players.length <= MOST_NAMES) return players.map(nameOf);
  const named = players.slice(0, MOST_NAMES - 1).map(nameOf);
  return [...named, t("others", { count: players.length - named.length })];
}

/** @param {RoomContext} room @param {"team" | "role"} kind @param {unknown} id */
export const termFor = ({ gameTexts }, kind, id) =>
  typeof id === "string" ? (lookUp(gameTexts, `${kind}.${id}`) ?? words(id)) : null;

/** A player's colour or team, and role.
 * @param {RoomContext} room @param {{player: number, team?: unknown, role?: unknown}} seat
 */
export const sideOf = (room, { player, team, role }) =>
  [
    room.table.sideOf?.(room.state, player) ?? termFor(room, "team", team),
    termFor(room, "role", role),
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {RoomContext} room @param {any} leaver an entry of `state.left` */
export function departure({ nameOf, you }, { label: name, removed_by, by }) {
  if (!removed_by) return t("left", { name });
  if (removed_by === "operator") return t("removed.operator", { name });
  return t(by === you ? "removed.by_you" : "removed.by", { name, by: nameOf(by) });
}

/** "1605", or while it is provisional "1605?". @param {{rating: number, provisional: boolean}} of */
export const ratingOf = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** @param {{rating: number, provisional: boolean, change: number}} of */
export const ratingChange = (of) =>
  `${ratingOf(of)} (${of.change < 0 ? "−" : "+"}${Math.abs(of.change)})`;

/** @param {Standing[]} standings */
const countSides = (standings) => new Set(standings.map((each) => each.team ?? each.player)).size;

/** Whether different sides came first. With neither teams nor scores, they may be partners.
 * @param {Result} result
 */
export function isTie({ winners, standings = [] }) {
  const first = standings.filter(({ player }) => winners.includes(player));
  return countSides(first) > 1 && first.every((each) => (each.team ?? each.score) !== null);
}

/** @param {RoomContext} room @returns {string} */
export function headline(room) {
  const result = /** @type {Result} */ (room.state.result);
  const { winners, standings = [] } = result;
  const youWon = room.you !== null && winners.includes(room.you);
  const together = standings.length > 1 && countSides(standings) === 1;
  if (result.reason === "aborted") return t("result.aborted");
  const own = result.reason === "played" && !room.state.error && room.table.headline?.(room.state);
  if (own) return own;
  if (together) return t(winners.length > 0 ? "result.won_together" : "result.lost_together");
  if (winners.length === 0) return t("result.over");
  if (isTie(result)) return t("result.tie");
  const names = namesOf(room, winners);
  if (countSides(standings.filter(({ rank }) => rank === 1)) > 1) {
    return t("result.shared", { names });
  }
  if (youWon) return t("result.you_win");
  return t(winners.length > 1 ? "result.many_win" : "result.one_wins", { names });
}

/** Why the match ended. @param {RoomContext} room @returns {string} */
export function reason(room) {
  const { state, table, you } = room;
  const result = /** @type {Result} */ (state.result);
  const leaver = state.left?.at(-1);
  const seated = (result.standings ?? []).filter(
    ({ player }) => !state.left?.some((/** @type {any} */ each) => each.player === player),
  );
  const losers = seated
    .filter(({ rank }) => rank > 1 && rank === seated.at(-1)?.rank)
    .map(({ player }) => player);

  switch (result.reason) {
    case "resigned":
    case "timeout": {
      if (losers.length === 0) return t(`reason.${result.reason}`);
      const yours = you !== null && losers.includes(you);
      const who = yours ? (losers.length > 1 ? "your_side" : "you") : "named";
      return t(`reason.${result.reason}.${who}`, { names: namesOf(room, losers) });
    }
    case "abandoned": {
      const gone = result.standings.find((each) => !seated.includes(each));
      if (gone) return t("left", { name: room.nameOf(gone.player) });
      if (losers.length !== 1) return t("reason.abandoned");
      const who = losers[0] === you ? "you" : "named";
      return t(`reason.abandoned.${who}`, { name: room.nameOf(losers[0]) });
    }
    case "aborted":
      return `${leaver?.removed_by ? departure(room, leaver) : ""} ${t("reason.aborted")}`.trim();
    default: {
      const shared = isTie(result) && t("reason.tie", { names: namesOf(room, result.winners) });
      const detail = !state.error && table.outcome?.(state);
      return [shared, detail].filter(Boolean).join(" ") || t("reason.played");
    }
  }
}

/** Who is awaited before the next match, for one who cannot start it. @param {RoomContext} room */
export function awaitedBetweenMatches(room) {
  const { state, nameOf } = room;
  const missing = (state.min_players ?? room.game.min_players) - state.player_count;
  if (missing > 0) return t("awaiting.players", { count: missing });
  if (state.rematch?.by === "all") {
    const undecided = state.players
      .filter(({ player, bot }) => !bot && !state.rematch.agreed.includes(player))
      .map(({ player }) => player);
    return t("awaiting.rematch", { names: namesOf(room, undecided), count: undecided.length });
  }
  const host = state.players.find((player) => player.host);
  if (!host) return t("awaiting.start");
  return t(state.status === "over" ? "awaiting.host_again" : "awaiting.host", {
    name: nameOf(host.player),
  });
}
