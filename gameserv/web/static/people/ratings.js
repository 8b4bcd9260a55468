// A game's leaderboard, and a person's ratings over time.

import { request } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { person } from "../lib/person.js";
import { ratingOf } from "../room/wording.js";
import { about, explain, texts } from "../texts.js";
import { dateOf } from "./matches.js";

/** @import { GameInfo } from "../types.js" */

const t = texts("people");
const START = 1500;

/** @param {GameInfo[]} games @param {string} name */
function titleOf(games, name) {
  const game = games.find((each) => each.name === name);
  return game ? about(game, "title") : name;
}

/** @param {{games: GameInfo[], game: string}} props */
export function Leaderboard({ games, game }) {
  const path = `api/v1/games/${encodeURIComponent(game)}/leaderboard`;
  const { value, error } = useLoaded(() => request(path), []);
  if (error) return html`<p class="problem" role="alert">${explain(error)}</p>`;
  if (!value) return null;
  return html`<h1>${t("leaderboard", { title: titleOf(games, game) })}</h1>
    <section class="panel stack">
      <ol class="people-list">
        ${value.people.map(
          (/** @type {any} */ each, /** @type {number} */ index) => html`<li>
            <b>${index + 1}</b>
            <span>
              <a href=${`?person=${each.id}`} aria-current=${each.id === person()?.id || undefined}><bdi>${each.name}</bdi></a>
              <small>${t("games", { count: each.games })}</small>
            </span>
            <b>${ratingOf(each)}</b>
          </li>`,
        )}
      </ol>
      <small>${t(value.people.length > 0 ? "provisional" : "leaderboard.empty")}</small>
    </section>`;
}

/** @param {{games: GameInfo[], id: string}} props */
export function Profile({ games, id }) {
  const path = `api/v1/people/${encodeURIComponent(id)}/profile`;
  const { value, error } = useLoaded(() => request(path), [id]);
  if (error) return html`<p class="problem" role="alert">${explain(error)}</p>`;
  if (!value) return null;
  return html`<h1><bdi>${value.name}</bdi></h1>
    ${value.ratings.length === 0 && html`<p class="quiet">${t("no_ratings")}</p>`}
    ${value.ratings.map(
      (/** @type {any} */ each) => html`<section class="panel stack">
        <h2><a href=${`?leaderboard=${each.game}`}>${titleOf(games, each.game)}</a> ${ratingOf(each)}</h2>
        <${Chart} rating=${each} />
        <small>${t("games", { count: each.games })}. ${each.provisional && t("provisional")}</small>
      </section>`,
    )}`;
}

/** One step for each match. @param {{rating: {games: number, history: any[]}}} props */
function Chart({ rating: { games, history } }) {
  const values = [...(games === history.length ? [START] : []), ...history.map((e) => e.rating)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const y = (/** @type {number} */ value) => 90 - (80 * (value - low)) / (high - low || 1);
  const points = values.map((value, index) => [40 + (255 * index) / (values.length - 1), y(value)]);
  return html`<svg class="rating-chart" viewBox="0 0 300 112" role="img"
    aria-label=${t("chart", { first: values[0], last: values.at(-1), low, high })}>
    ${[low, high].map((value) => html`<path d=${`M40 ${y(value)}H295`} /><text x="0" y=${y(value) + 4}>${value}</text>`)}
    <polyline points=${points.join(" ")} />
    <text x="40" y="108">${dateOf(history[0].at)}</text>
    <text x="295" y="108" text-anchor="end">${dateOf(history.at(-1).at)}</text>
  </svg>`;
}
