// A game's leaderboard, and a person's ratings over time.

import { request, site } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { person } from "../lib/person.js";
import { useRefreshed } from "../lobby/refresh.js";
import { ratingOf } from "../room/wording.js";
import { about, explain, t as shell, texts } from "../texts.js";
import { levelName } from "../widgets/bot-level.js";
import { ProfileActions } from "./challenges.js";
import { dateOf, PastMatches } from "./matches.js";
import { Name } from "./name.js";

/** @import { GameInfo } from "../types.js" */

const t = texts("people");
const START = 1500;
const MOST_ON_TELEVISION = 16;
const MATCHES_AT_FIRST = 5;

/** @param {GameInfo[]} games @param {string} name */
function titleOf(games, name) {
  const game = games.find((each) => each.name === name);
  return game ? about(game, "title") : name;
}

/** @param {string} game @returns {{value?: {people: any[], bots: any[]}, error?: any}} */
const useLeaders = (game) =>
  useRefreshed(() => request(`api/v1/games/${encodeURIComponent(game)}/leaderboard`));

/** @param {{games: GameInfo[], game: string}} props */
export function Leaderboard({ games, game }) {
  const { value, error } = useLeaders(game);
  if (!value) return error && html`<p class="problem" role="alert">${explain(error)}</p>`;
  const { people, bots } = value;
  return html`<h1>${t("leaderboard", { title: titleOf(games, game) })}</h1>
    <nav class="chips" aria-label=${t("leaderboard.games")}>
      ${games.map(
        ({ name }) => html`<a class="button" href=${`?leaderboard=${name}`}
          aria-current=${name === game ? "page" : undefined}>${titleOf(games, name)}</a>`,
      )}
    </nav>
    <section class="panel stack">
      <${Ranking} game=${game} ranked=${people} />
      <small>${t(people.length > 0 ? "provisional" : "leaderboard.empty")}</small>
    </section>
    ${
      bots.some((each) => each.games > 0) &&
      html`<section class="panel stack">
        <h2>${t("leaderboard.bots")}</h2>
        <${Ranking} game=${game} ranked=${bots.map((each) => ({ ...each, bot: true }))} />
        <small>${t("leaderboard.bots.help")}</small>
      </section>`
    }
    <a href=${`?leaderboard=${game}&tv`}>${t("leaderboard.tv")}</a>`;
}

/** A built-in level has no id. @param {{game: string, ranked: any[]}} props */
const Ranking = ({ game, ranked }) =>
  html`<ol class="people-list">
    ${ranked.map(
      (each, index) => html`<li key=${each.id ?? each.name}>
        <b>${index + 1}</b>
        <span>
          ${
            each.id
              ? html`<a href=${`?person=${each.id}`} aria-current=${each.id === person()?.id || undefined}><${Name} of=${each} /></a>`
              : html`${levelName(game, each.name)} <span class="tag">${shell("bot.built_in")}</span>`
          }
          <small>${t("games", { count: each.games })}</small>
        </span>
        <b>${each.games > 0 ? ratingOf(each) : "–"}</b>
      </li>`,
    )}
  </ol>`;

/** For a television. @param {{games: GameInfo[], game: string}} props */
export function BigLeaderboard({ games, game }) {
  const { value, error } = useLeaders(game);
  if (!value) return error && html`<p class="problem" role="alert">${explain(error)}</p>`;
  const { people } = value;
  return html`<main class="room big tv-leaders">
    <h1>${t("leaderboard", { title: titleOf(games, game) })} <small>${site.name}</small></h1>
    <ol>
      ${people.slice(0, MOST_ON_TELEVISION).map(
        (each, index) => html`<li key=${each.id} class="panel">
          <b>${index + 1}</b><span><${Name} of=${each} /></span><b>${ratingOf(each)}</b>
        </li>`,
      )}
    </ol>
    ${people.length === 0 && html`<p>${t("leaderboard.empty")}</p>`}
  </main>`;
}

/** @param {{games: GameInfo[], id: string}} props */
export function Profile({ games, id }) {
  const path = `api/v1/people/${encodeURIComponent(id)}/profile`;
  const { value, error } = useLoaded(() => request(path), [id]);
  if (error) return html`<p class="problem" role="alert">${explain(error)}</p>`;
  if (!value) return null;
  return html`<h1><${Name} of=${value} /></h1>
    ${person() && person()?.id !== id && html`<${ProfileActions} games=${games} other=${value} />`}
    ${value.ratings.length === 0 && html`<p class="quiet">${t("no_ratings")}</p>`}
    ${value.ratings.map(
      (/** @type {any} */ each) => html`<section class="panel stack">
        <h2><a href=${`?leaderboard=${each.game}`}>${titleOf(games, each.game)}</a> ${ratingOf(each)}</h2>
        <${Chart} rating=${each} />
        <small>${t("games", { count: each.games })}. ${each.provisional && t("provisional")}</small>
      </section>`,
    )}
    <${PastMatches} games=${games} id=${id} atFirst=${MATCHES_AT_FIRST} />`;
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
