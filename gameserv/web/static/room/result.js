// How a match ended, and the way to the next one.

import { useLoaded } from "../lib/hooks.js";
import { classes, html } from "../lib/html.js";
import { asPerson } from "../lib/person.js";
import { formatNumber, listOf, t } from "../texts.js";
import { Scores } from "../widgets/status.js";
import { saveRecord } from "./menu.js";
import { Onward } from "./onward.js";
import { ChangedOptions } from "./waiting.js";
import {
  awaitedBetweenMatches,
  headline,
  namesOf,
  ratingChange,
  reason,
  sideOf,
} from "./wording.js";

/** @import { RoomContext } from "../types.js" */

const MOST_IN_SERIES = 4;

/** A strip above the table, or with room to spare a panel beside it.
 * @param {{room: RoomContext, compact: boolean}} props
 */
export function Result({ room, compact }) {
  const rows = resultRows(room).map(({ rank, name, score, you }) => ({
    name: rank ? `${rank}. ${name}` : name,
    score,
    you,
  }));
  return html`<section class=${classes("result", compact && "compact")} aria-label=${t("result")}>
    <h2>${headline(room)}</h2>
    <p class="reason">${reason(room)} <${Series} room=${room} /> <${NewRating} room=${room} /></p>
    ${
      compact
        ? html`<${Scores} rows=${rows} label=${t("standings")} />`
        : html`<${Standings} room=${room} />`
    }
    <${ChangedOptions} room=${room} />
    <div class="next">
      <${PlayAgain} room=${room} />
      <${Onward} room=${room} />
      <button onClick=${() => room.open("result")}>${t("details")}</button>
    </div>
  </section>`;
}

/** The standings in words, best first. @param {RoomContext} room */
export const resultRows = (room) =>
  places(room.state.result?.standings ?? []).map(({ players, rank, score, team }) => ({
    rank: isRanked(room) ? rank : null,
    name: listOf(namesOf(room, players)),
    note: sideOf(room, { player: players[0], team }),
    score,
    you: room.you !== null && players.includes(room.you),
  }));

/** The running score of this room's matches. @param {{room: RoomContext}} props */
export function Series({ room: { state } }) {
  const winners = state.players.filter(({ wins }) => wins > 0 || state.player_count === 2);
  const score = winners
    .sort((a, b) => b.wins - a.wins)
    .slice(0, MOST_IN_SERIES)
    .map(({ label, wins }) => `${label} ${wins}`);
  return (
    state.match > 1 && score.length > 0 && html`<b>${t("series", { score: score.join(", ") })}.</b>`
  );
}

/** @param {{room: RoomContext}} props */
function NewRating({ room: { id, state, you } }) {
  const { value } = useLoaded(
    async () => state.result?.rated && you !== null && asPerson("api/v1/me/matches"),
    [state.match],
  );
  const match = value?.matches?.find((/** @type {any} */ each) => each.room === id);
  const change = match?.ratings.find((/** @type {any} */ each) => each.player === you);
  if (state.rated && !state.result?.rated) return t("not_counted");
  return change && html`<b>${t("your_rating", { change: ratingChange(change) })}</b>`;
}

/** Partners with the same rank and score share a row, which saves space on a phone.
 * @param {import("../types.js").Standing[]} standings
 */
function places(standings) {
  /** @type {Map<string, {players: number[], rank: number, score: number | null, team: unknown}>} */
  const rows = new Map();
  for (const { player, team, rank, score } of standings) {
    const key = JSON.stringify([team ?? player, rank, score]);
    rows.set(key, { players: [...(rows.get(key)?.players ?? []), player], rank, score, team });
  }
  return [...rows.values()];
}

/** @param {RoomContext} room */
const isRanked = ({ state }) => (state.result?.winners.length ?? 0) > 0;

/** @param {{room: RoomContext}} props */
function PlayAgain({ room }) {
  const rematch = room.offer("rematch");
  if (!rematch) return html`<p class="awaited" role="status">${awaitedBetweenMatches(room)}</p>`;
  const eager = (room.state.rematch?.agreed ?? []).filter(
    (/** @type {number} */ number) =>
      !room.state.players.find(({ player }) => player === number)?.bot,
  );
  return html`${
    eager.length > 0 &&
    html`<p class="awaited" role="status">${t("wants_again", { names: namesOf(room, eager), count: eager.length })}</p>`
  }
    <button class="primary" onClick=${() => room.send(rematch)}>${t("play_again")}</button>`;
}

/** @param {{room: RoomContext}} props */
function Standings({ room }) {
  const { state, you, nameOf } = room;
  const hasLeft = (/** @type {number} */ number) =>
    state.left?.some((/** @type {any} */ { player }) => player === number);
  return html`<ol class="room-standings scrolls" tabindex="0" aria-label=${t("standings")}>
    ${(state.result?.standings ?? []).map((each) => {
      const facts = [
        sideOf(room, each),
        each.player === you && t("tag.you"),
        hasLeft(each.player) && t("tag.left"),
      ];
      return html`<li key=${each.player}>
        <span class=${classes("rank", isRanked(room) && each.rank === 1 && "first")}>${isRanked(room) ? each.rank : "–"}</span>
        <span class="name"><bdi>${nameOf(each.player)}</bdi> <small>${facts.filter(Boolean).join(" · ")}</small></span>
        ${each.score !== null && html`<b>${formatNumber(each.score)}</b>`}
      </li>`;
    })}
  </ol>`;
}

/** @param {{room: RoomContext}} props */
export function ResultDetails({ room }) {
  const { state, table, tableProps, hosting, open, review } = room;
  if (!state.result) return null;
  return html`<div class="stack">
    <p>${reason(room)}</p>
    <${Standings} room=${room} />
    ${table.ScoreSheet && !state.error && html`<${table.ScoreSheet} ...${tableProps} />`}
    <div class="row actions">
      <button onClick=${review}>${t("review")}</button>
      ${table.record && html`<button onClick=${() => saveRecord(room)}>${table.record.label}</button>`}
      ${hosting && html`<button onClick=${() => open("options")}>${t("options")}</button>`}
      ${room.offer("pick_seat") && html`<button onClick=${() => open("seats")}>${t("pick_seat")}</button>`}
    </div>
  </div>`;
}
