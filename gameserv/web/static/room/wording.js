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

/** A few names, and a count of the rest. @param {Pick<RoomContext, "nameOf">} room @param {number[]} players */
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

/** Why a match ended early. It reads the result alone, which never changes.
 * @param {Result} result @param {Pick<RoomContext, "nameOf" | "you">} viewer
 * @returns {string | undefined}
 */
export function earlyEnd({ reason, standings }, viewer) {
  const { nameOf, you } = viewer;
  /** @param {Standing["departure"]} how */
  const who = (how) => standings.filter(({ departure }) => departure === how).at(-1)?.player;
  const [away, left, removed] = [who("away"), who("left"), who("removed")];
  const wasAway =
    away !== undefined &&
    t(`reason.abandoned.${away === you ? "you" : "named"}`, { name: nameOf(away) });
  switch (reason) {
    case "resigned":
    case "timeout": {
      const stayed = standings.filter(
        ({ departure }) => !["left", "removed"].includes(`${departure}`),
      );
      const losers = stayed
        .filter(({ rank }) => rank > 1 && rank === stayed.at(-1)?.rank)
        .map(({ player }) => player);
      if (losers.length === 0) return t(`reason.${reason}`);
      const yours = you !== null && losers.includes(you);
      const whose = yours ? (losers.length > 1 ? "your_side" : "you") : "named";
      return t(`reason.${reason}.${whose}`, { names: namesOf(viewer, losers) });
    }
    case "abandoned":
      return (
        wasAway || (left === undefined ? t("reason.abandoned") : t("left", { name: nameOf(left) }))
      );
    case "aborted": {
      const why =
        wasAway || (removed !== undefined && t("reason.removed", { name: nameOf(removed) }));
      return [why, t("reason.aborted")].filter(Boolean).join(" ");
    }
  }
}

/** Why the match ended. @param {RoomContext} room @returns {string} */
export function reason(room) {
  const { state, table } = room;
  const result = /** @type {Result} */ (state.result);
  const early = earlyEnd(result, room);
  if (early) return early;
  const shared = isTie(result) && t("reason.tie", { names: namesOf(room, result.winners) });
  const detail = !state.error && table.outcome?.(state);
  return [shared, detail].filter(Boolean).join(" ") || t("reason.played");
}

/** Who is awaited before the next match, for one who cannot start it. @param {RoomContext} room */
export function awaitedBetweenMatches(room) {
  const { state, nameOf } = room;
  if (state.status === "over" && state.hosted === false) return "";
  const missing = Math.max(state.min_players - state.player_count, state.reserved ?? 0);
  if (missing > 0) return t("awaiting.players", { count: missing });
  if (state.unagreed.length > 0) {
    return t("awaiting.consent", { names: namesOf(room, state.unagreed) });
  }
  if (state.rematch?.by === "all") {
    const undecided = state.players
      .filter(({ bot, outside_bot }) => !bot || outside_bot)
      .filter(({ player }) => !state.rematch.agreed.includes(player))
      .map(({ player }) => player);
    return t("awaiting.rematch", { names: namesOf(room, undecided), count: undecided.length });
  }
  const host = state.players.find((player) => player.host);
  if (!host) return t("awaiting.start");
  return t(state.status === "over" ? "awaiting.host_again" : "awaiting.host", {
    name: nameOf(host.player),
  });
}
