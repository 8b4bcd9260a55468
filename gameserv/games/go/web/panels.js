// What stands beside the board: the two colours, and the tally of a vote.

import { Clock, classes, html } from "gameserv";
import { keyOf, nameOfColour, nameOfPoint, PASS, t } from "./words.js";

/** @import { TableProps } from "gameserv/types" */

/** @param {TableProps & {colour: number}} props */
export function Side({ state, view, nameOf, receivedAt, replaying, colour }) {
  const key = keyOf(colour);
  const onTurn = state.status === "playing" && view.phase === "playing" && view.turn === colour;
  const running = onTurn && !replaying && state.seconds_left !== null;
  const seconds = running ? state.seconds_left : view.times?.[key];
  const seated = state.result?.standings ?? state.players;
  const player = view.duel && seated.find((each) => each.team === key);
  const name = player ? nameOf(player.player) : nameOfColour(colour);
  const score = view.score ?? view.count;
  return html`<div class=${classes("go-side", onTurn && "on-turn")}>
    <span class=${`stone ${key}`} role="img" aria-label=${nameOfColour(colour)} />
    <b><bdi>${name}</bdi>${view.mine?.team === colour && html`<span> ${t("you")}</span>`}</b>
    <small>
      ${score ? t("points", { count: score[key] }) : t("captures", { count: view.captures[key] })}
    </small>
    ${
      !score &&
      seconds != null &&
      html`<${Clock} seconds=${seconds} running=${running} since=${receivedAt}
        urgent=${view.clock === "round" ? 3 : 20} />`
    }
  </div>`;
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
