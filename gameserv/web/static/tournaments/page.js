// A tournament's one link: it says what to do next, and shows the tables and standings.

import { useEffect, useState } from "preact/hooks";
import { download, request, root } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { classes, html } from "../lib/html.js";
import { asAnybody } from "../lib/person.js";
import { recall, remember } from "../lib/remembered.js";
import { SiteBar } from "../lobby/site.js";
import { TurnAlerts } from "../people/push.js";
import { Invite } from "../room/invite.js";
import { explain, t as shell } from "../texts.js";
import { checkedName, Form, NameField } from "../widgets/forms.js";
import { MessagePage } from "../widgets/page.js";
import { Podium } from "../widgets/podium.js";
import { Button, Confirm, Entrants, PairByHand, TableDetails } from "./dialogs.js";
import {
  act,
  openTables,
  pathOf,
  sitDown,
  t,
  tablesOf,
  useFollowing,
  useLive,
  useTournament,
} from "./follow.js";
import { NextGame } from "./forms.js";
import {
  Countdown,
  headline,
  Name,
  namesOf,
  Pairing,
  podiumRows,
  Standings,
  titleOf,
} from "./parts.js";
import { Television } from "./television.js";

/** @import { GameInfo } from "../types.js" */
/** @import { Cup } from "./follow.js" */

/** @param {{id: string, games: GameInfo[]}} props */
export function TournamentPage({ id, games }) {
  const big = new URLSearchParams(location.search).has("tv");
  const [whole, setWhole] = useState(false);
  const { cup, problem, refresh } = useTournament(id, whole);
  const { value: link } = useLoaded(
    () => request(`${pathOf(id)}/invitation?base=${encodeURIComponent(root.href)}`),
    [Boolean(problem)],
  );
  useFollowing(big ? undefined : cup);
  useEffect(() => {
    if (cup) document.title = cup.you?.room ? `▶ ${cup.name}` : cup.name;
  }, [cup]);
  if (problem && !cup) {
    return html`<${MessagePage} title=${shell("went_wrong")}><p>${explain(problem, t)}</p><//>`;
  }
  if (!cup || !link) return null;
  if (big) return html`<${Television} cup=${cup} games=${games} link=${link} />`;
  return html`<${SiteBar} />
    ${problem && html`<p class="banner" role="status">${explain(problem, t)}</p>`}
    <${Overview} cup=${cup} games=${games} link=${link} refresh=${refresh} showAll=${() => setWhole(true)} />`;
}

/** @param {{cup: Cup, games: GameInfo[], link: any, refresh: () => void, showAll: () => void}} props */
function Overview({ cup, games, link, refresh, showAll }) {
  const [dialog, open] = useState(/** @type {string | number} */ (""));
  const live = useLive(cup);
  const onClose = () => open("");
  function done() {
    onClose();
    refresh();
  }
  const props = { cup, done, refresh, onClose };
  const table = tablesOf(cup).find((each) => each.table === dialog);
  const hasBegun = cup.rounds.length > 0;
  const rounds = cup.ends_at ? cup.rounds : [...cup.rounds].reverse();
  const panels = [
    html`<section key="next" class="panel stack cup-next"><${NextStep} cup=${cup} refresh=${refresh} /></section>`,
    cup.may.includes("organise") &&
      html`<${Organising} key="organising" cup=${cup} open=${open} done=${done} />`,
  ];
  const withdraw = () => act(cup, `entrants/${cup.you.entrant}`, {}, "DELETE").then(done);

  return html`<main class="lobby cup" data-status=${cup.status}>
    <div class="centred">
      <h1><bdi>${cup.name}</bdi></h1>
      <p class="quiet">${headline(cup, games)}</p>
    </div>
    ${cup.status === "over" && hasBegun && html`<section class="panel cup-podium"><${Podium} rows=${podiumRows(cup).filter(({ rank }) => rank <= 3)} /></section>`}
    ${cup.status !== "over" && (cup.you ? panels : panels.reverse())}
    ${hasBegun ? html`<${Results} cup=${cup} />` : html`<${Entered} cup=${cup} />`}
    ${rounds.map(
      ({ round, game, tables, byes }) => html`<section key=${round} class="stack">
        <h2>${t("round", { round })}${cup.format === "night" && ` · ${titleOf(games, game)}`}</h2>
        <div class="cup-tables">
          ${tables.map(
            (
              /** @type {any} */ each,
            ) => html`<button key=${each.table} onClick=${() => open(each.table)}
              class=${classes("cup-table", each.entrants.includes(cup.you?.entrant) && "yours")}>
              <${Pairing} cup=${cup} table=${each} live=${live.get(each.table)} />
            </button>`,
          )}
        </div>
        ${byes.length > 0 && html`<p class="quiet">${t("byes", { names: namesOf(cup, byes) })}</p>`}
      </section>`,
    )}
    ${cup.rounds[0]?.round > 1 && html`<button onClick=${showAll}>${t("earlier")}</button>`}
    ${cup.status !== "over" && html`<section class="panel"><${Invite} room=${{ invitation: link }} /></section>`}
    <div class="row actions">
      ${hasBegun && html`<button onClick=${() => download(`${pathOf(cup.id)}/standings.csv`, {})}>${t("download")}</button>`}
      ${cup.status === "over" && cup.may.includes("organise") && html`<button onClick=${() => open("entrants")}>${t("entrants")}</button>`}
      ${cup.may.includes("withdraw") && html`<button onClick=${() => open("withdraw")}>${t("withdraw")}</button>`}
    </div>
    <p class="quiet centred">${t("organised_by", { name: cup.organiser })}</p>
  </main>
  ${table && html`<${TableDetails} ...${props} table=${table} live=${live.get(table.table)} />`}
  ${dialog === "entrants" && html`<${Entrants} ...${props} />`}
  ${dialog === "by_hand" && html`<${PairByHand} ...${props} />`}
  ${dialog === "game" && html`<${NextGame} onClose=${done} onChoose=${(/** @type {object} */ round) => act(cup, "rounds", round)} />`}
  ${dialog === "withdraw" && html`<${Confirm} title=${t("withdraw")} text=${t("withdraw.help")} action=${withdraw} onClose=${onClose} />`}
  ${dialog === "end" && html`<${Confirm} title=${t("end")} text=${t("end.help")} action=${() => act(cup, "end").then(done)} onClose=${onClose} />`}`;
}

/** The one thing that this person should know or do now. @param {{cup: Cup, refresh: () => void}} props */
function NextStep({ cup, refresh }) {
  const own = cup.entrants[cup.you?.entrant];
  const round = cup.rounds.at(-1);
  const mayEnter = cup.may.includes("enter");

  /** @param {Record<string, string>} given @param {string} partner */
  async function enter(given, partner) {
    const name = checkedName(given.name);
    const body = { name, entrant: partner ? Number(partner) : null };
    await asAnybody(`${pathOf(cup.id)}/entrants`, { body }, name);
    remember("name", name);
    refresh();
  }

  if (mayEnter && own && round) {
    const name = recall("name", "") || own.name.slice(0, 20);
    return html`<h2>${t(`you.${own.out}`)}</h2>
      <${Button} class="primary" action=${() => enter({ name }, String(own.entrant))}>${t("come_back")}<//>`;
  }
  if (mayEnter) {
    const single = cup.entrants.filter(({ needs_partner, out }) => needs_partner && !out);
    return html`<${Form} action=${enter} gameTexts=${t} buttons=${html`
      <button class="primary">${t(cup.team_size > 1 ? "enter.team" : "enter")}</button>
      ${single.map(({ entrant, name }) => html`<button key=${entrant} value=${entrant}>${t("join", { name })}</button>`)}`}>
      <${NameField} />
    <//>`;
  }
  if (!own || own.out) return html`<p>${t(own ? `you.${own.out}` : "error.entries_closed")}</p>`;
  const tables = openTables(cup).filter(({ entrants }) => entrants.includes(own.entrant));
  const isBeaten = cup.standings.some(
    ({ entrant, lives }) => entrant === own.entrant && lives === 0,
  );
  let news = round ? "next_round" : "entered";
  if (round?.byes.includes(own.entrant) && openTables(cup).length > 0) news = "bye";
  if (own.needs_partner) news = "needs_partner";
  return html`<div class="stack" aria-live="polite">
      ${tables.length === 0 && html`<h2>${t(`you.${isBeaten ? "beaten" : news}`)}</h2>`}
      ${tables.map((table) => html`<${YourTable} key=${table.table} cup=${cup} table=${table} />`)}
    </div>
    ${cup.next_round_at && html`<p><${Countdown} cup=${cup} at=${cup.next_round_at} text="next_in" /></p>`}
    ${(tables.length === 0 || cup.ends_at) && !isBeaten && isSecureContext && html`<${TurnAlerts} />`}`;
}

/** @param {{cup: Cup, table: any}} props */
function YourTable({ cup, table }) {
  const { room, entrants, waits_until } = table;
  const others = entrants.filter((/** @type {number} */ each) => each !== cup.you.entrant);
  const facts = {
    round: cup.rounds.at(-1).round,
    number: table.number,
    names: namesOf(cup, others),
  };
  const go = () => sitDown(cup, room);
  if (cup.ends_at && room) return html`<${Button} action=${go}>${t("you.play", facts)}<//>`;
  return html`<h2>${t(room ? "you.table" : "you.real_table", facts)}</h2>
    <p>${t("you.with", facts)}</p>
    ${room && html`<${Button} class="primary" action=${go}>${t("go")}<//>`}
    ${waits_until && recall("table", "") !== room && html`<p class="quiet"><${Countdown} cup=${cup} at=${waits_until} text="waits" /></p>`}`;
}

/** @param {{cup: Cup, open: (dialog: string) => void, done: () => void}} props */
function Organising({ cup, open, done }) {
  const [mayPair, count] = [cup.may.includes("pair"), openTables(cup).length];
  const start =
    cup.format === "night"
      ? html`<div class="row actions"><button class="primary" onClick=${() => open("game")}>${t("pick_game")}</button></div>`
      : html`<${Button} class="primary" action=${() => act(cup, "rounds").then(done)}>${t("start_round")}<//>`;
  const byHand = cup.rounds.length > 0 || (mayPair && cup.format !== "night");
  return html`<section class="panel stack">
    <h2>${t("organising")}</h2>
    ${mayPair ? start : html`<p>${count > 0 ? t("results_missing", { count }) : t("error.too_few_entrants")}</p>`}
    <div class="row actions">
      <button onClick=${() => open("entrants")}>${t("entrants")}</button>
      ${byHand && html`<button onClick=${() => open("by_hand")}>${t("by_hand")}</button>`}
      <button onClick=${() => open("end")}>${t("end")}</button>
    </div>
  </section>`;
}

/** @param {{cup: Cup}} props */
function Entered({ cup }) {
  const entered = cup.entrants.filter(({ out }) => !out);
  return html`<section class="panel">
    <h2>${t("entered", { count: entered.length })}</h2>
    <ul class="people-list">
      ${entered.map(
        ({
          entrant,
          needs_partner,
        }) => html`<li key=${entrant} aria-current=${entrant === cup.you?.entrant}>
          <span><${Name} cup=${cup} entrant=${entrant} /></span>${needs_partner && html`<small>${t("needs_partner")}</small>`}
        </li>`,
      )}
    </ul>
  </section>`;
}

/** @param {{cup: Cup}} props */
const Results = ({ cup }) =>
  html`<section class="panel stack">
    <h2>${shell("standings")}</h2>
    <${Standings} cup=${cup} places=${cup.standings} tiebreaks=${cup.format !== "night"} />
    <small>${t(cup.format === "night" ? "points.help" : "tiebreaks.help")}</small>
  </section>`;
