// A person's past matches.

import { useState } from "preact/hooks";
import { pageOf } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson, person } from "../lib/person.js";
import { earlyEnd, ratingChange } from "../room/wording.js";
import { about, formatNumber, language, texts } from "../texts.js";

/** @import { GameInfo, Standing } from "../types.js" */

const t = texts("people");
const SHOWN_AT_FIRST = 3;
const MOST_STANDINGS = 8;

/** @param {number} seconds since 1970 */
export const dateOf = (seconds) =>
  new Date(seconds * 1000).toLocaleDateString(language, { dateStyle: "medium" });

/** Your own, or else those of the person with this `id`.
 * @param {{games: GameInfo[], id?: string, atFirst?: number}} props
 */
export function PastMatches({ games, id, atFirst = SHOWN_AT_FIRST }) {
  const isOwn = !id || id === person()?.id;
  const path = `api/v1/${isOwn ? "me" : `people/${encodeURIComponent(id)}`}/matches`;
  const { value: first } = useLoaded(() => asPerson(path), []);
  const [later, setLater] = useState(/** @type {any[] | null} */ (null));
  if (!first?.matches.length) return null;
  const pages = [first, ...(later ?? [])];
  const all = pages.flatMap((page) => page.matches);
  const shown = later ? all : all.slice(0, atFirst);
  const { next } = pages.at(-1);
  const more = async () =>
    setLater(later ? [...later, await asPerson(`${path}?after=${next}`)] : []);
  return html`<section class="panel">
    <h2>${t(isOwn ? "past_games" : "recent_games")}</h2>
    <ul class="people-list">${shown.map((match) => html`<${Match} match=${match} games=${games} isOwn=${isOwn} />`)}</ul>
    ${(shown.length < all.length || next) && html`<button onClick=${more}>${t("older")}</button>`}
  </section>`;
}

/** @param {{match: any, games: GameInfo[], isOwn: boolean}} props */
function Match({ match, games, isOwn }) {
  const { result, player, room, seq } = match;
  const game = games.find(({ name }) => name === match.game);
  const won = result.winners.includes(player);
  let outcome = won ? "won" : "lost";
  if (won && result.winners.length === result.standings.length) outcome = "level";
  if (result.winners.length === 0 && result.standings.length === 1) outcome = "played";
  if (result.reason === "aborted") outcome = "aborted";
  const change = match.ratings.find((/** @type {any} */ each) => each.player === player);
  /** @param {number} number */
  const nameOf = (number) =>
    result.standings.find((/** @type {Standing} */ each) => each.player === number).name;
  /** @param {Standing} standing */
  const place = ({ rank, name, score }) =>
    html`<span>${rank}. <bdi>${name}</bdi>${score !== null && ` ${formatNumber(score)}`}</span>`;
  return html`<li>
    <span>
      <b>${game ? about(game, "title") : match.game} · ${t(`outcome.${outcome}`)}</b>
      ${change && ` · ${ratingChange(change)}`}
      <small class="places">${result.standings.slice(0, MOST_STANDINGS).map(place)}</small>
      <small>${[dateOf(match.ended), earlyEnd(result, { nameOf, you: isOwn ? player : null })].filter(Boolean).join(" · ")}</small>
    </span>
    ${match.replayable && html`<a href=${`${pageOf(room)}?review=${seq}`}>${t("review")}</a>`}
  </li>`;
}
