// What the page and the television both show.

import { classes, html } from "../lib/html.js";
import { clockFace, useCountdown } from "../lib/time.js";
import { about, formatNumber, language, listOf, t as shell } from "../texts.js";
import { t } from "./follow.js";

/** @import { GameInfo } from "../types.js" */
/** @import { Cup } from "./follow.js" */

/** @param {number} points */
export const pointsIn = (points) => formatNumber(Math.round(points * 100) / 100);

/** @param {Cup} cup @param {number[]} entrants */
export const namesOf = (cup, entrants) => listOf(entrants.map((each) => cup.entrants[each].name));

/** @param {GameInfo[]} games @param {string | null} name */
export function titleOf(games, name) {
  const game = games.find((each) => each.name === name);
  return game ? about(game, "title") : name;
}

/** "Bela · Swiss · Round 2 of 3". @param {Cup} cup @param {GameInfo[]} games */
export function headline(cup, games) {
  const { format, ends_at, planned_rounds: rounds, status } = cup;
  const round = cup.rounds.at(-1)?.round;
  const until = ends_at && new Date(ends_at * 1000).toLocaleDateString(language);
  const stage = until
    ? t("until", { until })
    : round && t(rounds ? "round_of" : "round", { round, rounds });
  const facts =
    format === "night"
      ? [status === "playing" && titleOf(games, cup.game)]
      : [titleOf(games, cup.game), t(`format.${until ? "league" : format}`)];
  return [...facts, cup.rated && shell("rated"), status === "over" ? t("over") : stage]
    .filter(Boolean)
    .join(" · ");
}

/** @param {{cup: Cup, at: number, text: string, within?: number}} props `at` is a Unix time */
export function Countdown({ cup, at, text, within = Infinity }) {
  const left = useCountdown(at - cup.now, cup.receivedAt);
  return (
    left > 0 &&
    left <= within &&
    html`<span role="timer">${t(text, { time: clockFace(left) })}</span>`
  );
}

/** @param {{cup: Cup, entrant: number}} props */
export const Name = ({ cup, entrant }) =>
  html`<bdi>${cup.entrants[entrant].name}</bdi>
    ${cup.entrants[entrant].bot && html` <small>${shell("tag.bot")}</small>`}`;

/** A table's entrants, with its result or its scores so far.
 * @param {{cup: Cup, table: any, live?: any}} props
 */
export function Pairing({ cup, table, live }) {
  const { result, entrants, replaced } = table;
  const ranks = Object.values(result?.ranks ?? {});
  const isTie = Math.min(...ranks) === Math.max(...ranks);
  /** @param {number} entrant */
  function figure(entrant) {
    const score = (result ?? live)?.scores[entrant];
    if (score !== undefined) return pointsIn(score);
    if (!result) return live?.missing.includes(entrant) ? "…" : "";
    if (result.kind === "void" || result.absent.includes(entrant)) return "–";
    if (entrants.length > 2) return `${result.ranks[entrant]}.`;
    return isTie ? "½" : Number(hasWon(entrant));
  }
  /** @param {number} entrant */
  const hasWon = (entrant) => !isTie && result?.ranks[entrant] === Math.min(...ranks);
  const open = table.room ? (live?.playing ? "playing" : live && "waiting") : "offline";
  const stage =
    replaced.length > 0 && result.kind !== "void" ? "corrected" : (result?.kind ?? open);
  const series = !result && table.matches.length > 0;
  return html`<span class="cup-table-head">
      <small>${t("table", { number: table.number })}</small>
      <small class=${classes(stage === "playing" && "live")}>
        ${series && `${t("match", { number: table.matches.length + 1 })} · `}${stage && t(`stage.${stage}`)}
      </small>
    </span>
    ${entrants.map(
      (
        /** @type {number} */ each,
      ) => html`<span class=${classes("cup-side", hasWon(each) && "won")}>
        <span><${Name} cup=${cup} entrant=${each} /></span><b>${figure(each)}</b>
      </span>`,
    )}`;
}

/** @param {{cup: Cup, places: any[], tiebreaks?: boolean}} props */
export function Standings({ cup, places, tiebreaks }) {
  const columns = tiebreaks ? ["head_to_head", "buchholz", "score"] : [];
  return html`<table class="cup-standings" aria-label=${shell("standings")}>
    <thead><tr>
      <th>#</th><th class="name">${t("entrant")}</th><th>${t("points")}</th>
      ${columns.map((each) => html`<th><abbr title=${t(each)}>${t(`${each}.short`)}</abbr></th>`)}
    </tr></thead>
    <tbody>${places.map(({ entrant, rank, points, lives, tiebreaks: by }) => {
      const isOut = cup.status !== "over" && (cup.entrants[entrant].out || lives === 0);
      return html`<tr key=${entrant} aria-current=${entrant === cup.you?.entrant}>
        <td>${rank}</td>
        <th scope="row" class="name"><${Name} cup=${cup} entrant=${entrant} />${" "}
          <small>${isOut ? t("out") : cup.lives > 1 && lives > 0 && t("lives.left", { count: lives })}</small>
        </th>
        <td><b>${pointsIn(points)}</b></td>
        ${columns.map((each) => html`<td class="quiet">${pointsIn(by[each])}</td>`)}
      </tr>`;
    })}</tbody>
  </table>`;
}

/** @param {Cup} cup */
export const podiumRows = (cup) =>
  cup.standings.map(({ entrant, rank, points }) => ({
    rank,
    name: cup.entrants[entrant].name,
    score: pointsIn(points),
  }));
