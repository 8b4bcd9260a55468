// What stands beside the board: the two colours, and the tally of a vote.

import { Clock, classes, html, useCountdown } from "gameserv";
import { keyOf, nameOfColour, nameOfPoint, PASS, t } from "./words.js";

/** @import { TableProps } from "gameserv/types" */

/** As in voting.py. */
const MOST_TOLD_OF_EACH_VOTE = 50;
const MOST_TOLD_OF_TURNOUT = 1000;

/** @param {TableProps & {colour: number}} props */
export function Side({ state, view, nameOf, receivedAt, replaying, colour }) {
  const key = keyOf(colour);
  const onTurn = state.status === "playing" && view.phase === "playing" && view.turn === colour;
  const running = onTurn && !replaying && state.seconds_left !== null;
  const seconds = running ? state.seconds_left : view.times?.[key];
  const seated = state.result?.standings ?? state.players;
  const player = view.duel && seated.find((each) => each.team === key);
  const name = player ? nameOf(player.player) : nameOfColour(colour);
  const score = !view.review && (view.score ?? view.count);
  const { captures } = view.review ?? view;
  return html`<div class=${classes("go-side", onTurn && "on-turn")}>
    <span class=${`stone ${key}`} role="img" aria-label=${nameOfColour(colour)} />
    <b><bdi>${name}</bdi>${view.mine?.team === colour && html`<span> ${t("you")}</span>`}</b>
    <small>
      ${score ? t("points", { count: score[key] }) : t("captures", { count: captures[key] })}
    </small>
    ${
      !score &&
      !view.review &&
      seconds != null &&
      html`<${view.byoyomi ? ByoyomiClock : Clock} seconds=${seconds} running=${running}
        since=${receivedAt} urgent=${view.clock === "round" ? 3 : 20} ...${view.byoyomi && { rule: view.byoyomi }} />`
    }
  </div>`;
}

/** Main time, and then the period that runs. `seconds` has both, and all later periods.
 * @param {{seconds: number, running: boolean, since: number,
 *   rule: {periods: number, seconds: number}}} props
 */
function ByoyomiClock({ seconds, running, since, rule }) {
  const begun = Math.ceil(useCountdown(seconds, since, running) / rule.seconds);
  const periods = Math.min(begun, rule.periods);
  const later = begun > rule.periods ? periods : Math.max(periods - 1, 0);
  return html`<span class="go-byoyomi">
    <${Clock} seconds=${seconds - later * rule.seconds} running=${running} since=${since}
      urgent=${later < periods ? 10 : 0} />
    <small role="img" aria-label=${t("periods", { count: periods })}>
      ${later < periods ? "×" : "+"}${periods}
    </small>
  </span>`;
}

/** @param {TableProps} props */
export function Turnout({ state, view: { turnout, team_sizes, turn } }) {
  if (state.player_count > MOST_TOLD_OF_TURNOUT) return null;
  const voters = state.options.teams ? team_sizes[keyOf(turn)] : state.player_count;
  const key = state.player_count > MOST_TOLD_OF_EACH_VOTE && turnout ? "turnout_least" : "turnout";
  return html`<p class="go-turnout" style=${{ "--share": `${(100 * turnout) / (voters || 1)}%` }}>
    ${t(key, { count: turnout, voters })}
  </p>`;
}

/** @param {{view: any}} props */
export function Tally({ view: { tally, size, last } }) {
  const most = tally?.top[0].count;
  return html`<section class="go-tally" aria-label=${t("tally")}>
    ${
      tally &&
      html`<h2>${t(`tally.${keyOf(last.team)}`, { count: tally.voters })}</h2>
        <ol>
          ${tally.top.map(
            (/** @type {{move: number, count: number}} */ { move, count }) =>
              html`<li style=${{ "--share": `${(100 * count) / most}%` }}>
                <b>${move === PASS ? t("pass") : nameOfPoint(move, size)}</b> <span>${count}</span>
              </li>`,
          )}
        </ol>`
    }
  </section>`;
}
