// The front page's panels: the tournaments that are on, and making one.

import { useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { asAnybody } from "../lib/person.js";
import { useRefreshed } from "../lobby/refresh.js";
import { linkTo, t } from "./follow.js";
import { NewTournament } from "./forms.js";
import { titleOf } from "./parts.js";

/** @typedef {{games: import("../types.js").GameInfo[], me?: {tournaments: any[]} | null,
 *   query?: string}} Props */

const MOST_SHOWN = 5;

/** Your own, and then the listed ones. @param {Props} props */
export function RunningTournaments({ games, me, query }) {
  const { value: listed } = useRefreshed(() => asAnybody("api/v1/tournaments"));
  const all = [...(me?.tournaments ?? []), ...(listed?.tournaments ?? [])];
  const running = [...new Map(all.map((each) => [each.id, each])).values()].filter(
    ({ status }) => status !== "over",
  );
  return (
    running.length > 0 &&
    html`<section class="panel"><h2>${t("running")}</h2><${List} games=${games} found=${running} query=${query} /></section>`
  );
}

/** @param {Props} props */
export function Tournaments({ games, me }) {
  const [making, setMaking] = useState(false);
  const past = me?.tournaments.filter(({ status, round }) => status === "over" && round) ?? [];
  return html`<section class="panel stack">
    <h2>${t("tournaments")}</h2>
    ${past.length > 0 ? html`<${List} games=${games} found=${past} />` : html`<p class="quiet">${t("tournaments.help")}</p>`}
    <button onClick=${() => setMaking(true)}>${t("new")}</button>
    ${making && html`<${NewTournament} games=${games} onClose=${() => setMaking(false)} />`}
  </section>`;
}

/** @param {Props & {found: any[]}} props */
const List = ({ games, found, query = "" }) =>
  html`<ul class="people-list">
    ${found.slice(0, MOST_SHOWN).map(({ id, name, game, status, round, entrant_count, you }) => {
      const stage = round ? t("round", { round }) : t("entered", { count: entrant_count });
      const facts = [titleOf(games, game), status === "over" ? t("over") : stage];
      return html`<li key=${id}>
        <span><bdi>${name}</bdi><small>${facts.filter(Boolean).join(" · ")}</small></span>
        <a href=${linkTo(id) + query}>${t(you?.room ? "go" : "open")}</a>
      </li>`;
    })}
  </ul>`;
