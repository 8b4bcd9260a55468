// The names of colours and points, and the line that says how the game stands.

import { texts } from "gameserv";

/** @import { State } from "gameserv/types" */

export const t = texts("go");
export const PASS = -1;
export const COLUMNS = "ABCDEFGHJKLMNOPQRST";

/** @param {number} colour */
export const keyOf = (colour) => (colour === 1 ? "black" : "white");

/** @param {number} colour */
export const nameOfColour = (colour) => t(`team.${keyOf(colour)}`);

/** @param {number} point @param {number} size */
export const nameOfPoint = (point, size) =>
  `${COLUMNS[point % size]}${size - Math.floor(point / size)}`;

/** What happened last, and what is awaited.
 * @param {State} state @param {boolean} mayMove @param {boolean} silenceEndsSoon
 */
export function describeTurn(state, mayMove, silenceEndsSoon) {
  const { view } = state;
  if (view.phase === "counting") return t("counting");
  if (view.phase === "marking") return describeMarking(view);
  if (view.phase === "over") return "";
  if (view.mine?.vote === PASS) return t("voted_pass");
  if (view.mine?.vote != null) return t("voted", { point: nameOfPoint(view.mine.vote, view.size) });
  const colour = nameOfColour(view.turn);
  if (silenceEndsSoon) return t(view.last?.move === PASS ? "silence_ends" : "silence", { colour });
  return `${news(view)} ${awaited(state, mayMove)}`;
}

/** @param {any} last @param {number} size */
export function describeMove(last, size) {
  if (!last) return "";
  const colour = nameOfColour(last.team);
  if (last.move === PASS) return t("passed", { colour });
  const [point, count] = [nameOfPoint(last.move, size), last.captured.length];
  return t(count ? "captured" : "played", { colour, point, count });
}

/** @param {any} view */
function news({ last, size, moves, previous_score, markings_left, tally, japanese }) {
  if (last) {
    const tied = tally && tally.top[1]?.count === tally.top[0].count;
    return tied ? `${t("by_lot")} ${describeMove(last, size)}` : describeMove(last, size);
  }
  if (moves > 0 && markings_left) return t("resumed");
  if (moves > 0) return t(japanese ? "resumed_with_refunds" : "resumed_for_good");
  return previous_score ? t("previous", previous_score) : "";
}

/** @param {State} state @param {boolean} mayMove */
function awaited({ view, options }, mayMove) {
  const colour = nameOfColour(view.turn);
  const afterPass = view.last?.move === PASS;
  if (mayMove && afterPass) return t(view.markings_left ? "pass_to_count" : "pass_to_end");
  if (view.duel || options.teams) {
    if (mayMove) return t("your_move");
    return t(view.team_sizes[keyOf(view.turn)] ? "to_move" : "invite", { colour });
  }
  return t(mayMove ? `vote_for.${keyOf(view.turn)}` : "to_move", { colour });
}

/** @param {any} view */
export const describeMarkingClock = ({ proposal, mark_changes }) =>
  t(proposal && !mark_changes ? "timeout_scores" : "timeout_resumes");

/** @param {any} view */
function describeMarking({ accepted, mine, mark_changes }) {
  if (!mine) return t("marking_watch");
  if (accepted.includes(mine.team)) return t("you_accepted", { colour: nameOfColour(-mine.team) });
  if (accepted.length > 0) return t("they_accepted", { colour: nameOfColour(accepted[0]) });
  return t(mark_changes ? "marks_changed" : "marking");
}
