// A tournament on a television: who has entered, then tables and standings, then the podium.

import { useEffect, useState } from "preact/hooks";
import { pageOf, root } from "../client.js";
import { html } from "../lib/html.js";
import { LocalOnly, QrCode } from "../room/invite.js";
import { t as shell } from "../texts.js";
import { Podium } from "../widgets/podium.js";
import { ScaleToFit } from "../widgets/scale.js";
import { openTables, t, useLive } from "./follow.js";
import { Countdown, headline, namesOf, Pairing, podiumRows, Standings } from "./parts.js";

/** @import { GameInfo } from "../types.js" */
/** @import { Cup } from "./follow.js" */

const PAGE_MS = 10000;
/** As many as can be read from a sofa. The rest take turns. */
const MOST_GATHERED = 30;
const MOST_PLACES = 12;
const MOST_AT_TABLES = 16;

/** @param {{cup: Cup, games: GameInfo[], link: any}} props */
export function Television({ cup, games, link }) {
  const [only, another] = cup.rounds.at(-1)?.tables ?? [];
  const shared = cup.format === "night" && !another && !only?.result && only?.room;
  useEffect(() => {
    if (shared) location.replace(`${pageOf(shared)}?tv`);
  }, [shared]);
  const Stage = cup.status === "playing" ? Round : cup.status === "over" ? Ending : Gathering;
  return html`<div class="room wide big">
    <header class="bar">
      <img src=${new URL("web/icon.svg", root).href} alt="" />
      <h1 class="cup-title"><bdi>${cup.name}</bdi></h1>
      <p>${headline(cup, games)}</p>
    </header>
    <main data-status=${cup.status}>
      <${Stage} cup=${cup} link=${link} />
    </main>
  </div>`;
}

/** One screenful of the items at a time. @template T @param {T[]} items @param {number} size */
function usePaged(items, size) {
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTurn((last) => last + 1), PAGE_MS);
    return () => clearInterval(timer);
  }, []);
  const first = (turn % Math.ceil(items.length / size || 1)) * size;
  return items.slice(first, first + size);
}

/** @param {{link: any}} props */
const Address = ({ link }) =>
  html`<${QrCode} rows=${link.qr} />
    <p class="tv-address">${shell("tv.join_at")} <b>${link.url.replace(/^https?:\/\//, "")}</b></p>`;

/** @param {{cup: Cup, link: any}} props */
function Gathering({ cup, link }) {
  const entered = cup.entrants.filter(({ out }) => !out);
  return html`<section class="panel tv-gathering">
    <div class="stack"><${link.local_only ? LocalOnly : Address} link=${link} /></div>
    <${ScaleToFit} most=${1.6} class="stack">
      <h2>${t("entered", { count: entered.length })}</h2>
      <ul class="tv-roster">
        ${usePaged(entered, Math.floor(MOST_GATHERED / cup.team_size)).map(
          ({ entrant, name, needs_partner }) => html`<li style=${{ "--hue": entrant * 67 + 15 }}>
            <bdi>${name}</bdi> ${needs_partner && html`<small>${t("needs_partner")}</small>`}
          </li>`,
        )}
      </ul>
    <//>
  </section>`;
}

/** @param {{cup: Cup, link: any}} props */
function Round({ cup, link }) {
  const live = useLive(cup, true);
  const open = openTables(cup);
  const { tables, byes } = cup.rounds.at(-1);
  const playing = open.filter(({ table }) => live.get(table)?.playing);
  const all = cup.ends_at ? (playing.length > 0 ? playing : open) : tables;
  const shown = usePaged(all, Math.max(Math.floor(MOST_AT_TABLES / cup.table_size), 1));
  const places = usePaged(cup.standings, MOST_PLACES / Math.min(cup.team_size, 1.5));
  const ends = cup.next_round_at ?? (!cup.ends_at && open[0]?.capped_at);
  return html`<div class="cup-screen">
    <${ScaleToFit} most=${1.7} class="stack">
      <ul class="cup-tables">
        ${shown.map(
          (/** @type {any} */ table) => html`<li key=${table.table} class="cup-table">
            <${Pairing} cup=${cup} table=${table} live=${live.get(table.table)} />
          </li>`,
        )}
      </ul>
      ${!cup.ends_at && byes.length > 0 && html`<p class="centred">${t("byes", { names: namesOf(cup, byes.slice(0, 6)) })}</p>`}
      ${ends && html`<p class="centred"><${Countdown} cup=${cup} at=${ends} text=${open.length > 0 ? "ends_in" : "next_in"} /></p>`}
    <//>
    <section class="panel">
      <${ScaleToFit} most=${1.4}><${Standings} cup=${cup} places=${places} /><//>
      ${!link.local_only && html`<div class="row"><${Address} link=${link} /></div>`}
    </section>
  </div>`;
}

/** @param {{cup: Cup}} props */
const Ending = ({ cup }) =>
  html`<section class="result tv-ending">
    <${Podium} rows=${cup.rounds.length > 0 ? podiumRows(cup) : []} />
  </section>`;
