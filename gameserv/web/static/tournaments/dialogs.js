// A table's details, and the organiser's dialogs.

import { pageOf } from "../client.js";
import { html } from "../lib/html.js";
import { person } from "../lib/person.js";
import { listOf, t as shell } from "../texts.js";
import { Dialog } from "../widgets/dialog.js";
import { checkedName, Form, Option, TextField } from "../widgets/forms.js";
import { act, t } from "./follow.js";
import { Name, namesOf, Pairing, pointsIn } from "./parts.js";

/** @import { Cup } from "./follow.js" */
/** @typedef {{cup: Cup, done: () => void, onClose: () => void}} Props */

/** A button that makes one request, and shows why that was refused.
 * @param {{action: () => Promise<unknown>, [more: string]: any}} props
 */
export const Button = ({ action, ...more }) =>
  html`<${Form} action=${action} gameTexts=${t} buttons=${html`<button ...${more} />`} />`;

/** @param {Cup} cup @param {any} result */
function resultInWords(cup, { ranks, scores, kind }) {
  const order = Object.keys(ranks).sort((a, b) => ranks[a] - ranks[b]);
  const score = (/** @type {string} */ n) => (n in scores ? ` (${pointsIn(scores[n])})` : "");
  const places = order.map((n) => `${ranks[n]}. ${cup.entrants[Number(n)].name}${score(n)}`);
  return listOf(places) || t(`stage.${kind}`);
}

/** @param {Props & {table: any, live: any}} props */
export function TableDetails({ cup, table, live, done, onClose }) {
  const { entrants, result, room } = table;

  /** @param {Record<string, string>} given @param {string} button */
  async function save(given, button) {
    const read = (/** @type {string} */ kind) =>
      Object.fromEntries(
        entrants
          .filter((/** @type {number} */ n) => given[`${kind}${n}`])
          .map((/** @type {number} */ n) => [n, Number(given[`${kind}${n}`])]),
      );
    const body = { ranks: read("rank"), scores: read("score") };
    await act(cup, `tables/${table.table}/result`, body, button === "void" ? "DELETE" : "POST");
    done();
  }

  const hasRoom = room && ["played", "capped", undefined].includes(result?.kind);
  return html`<${Dialog} title=${t("table", { number: table.number })} onClose=${onClose}>
    <div class="stack">
      <div class="cup-table"><${Pairing} cup=${cup} table=${table} live=${live} /></div>
      <p>${t(`why.${table.why}`)}</p>
      ${table.problem && html`<p class="problem">${t("no_room")} ${table.problem}</p>`}
      ${table.matches.map((/** @type {any} */ each, /** @type {number} */ n) => html`<p class="quiet">${t("match", { number: n + 1 })}: ${resultInWords(cup, each)}</p>`)}
      ${table.replaced.map((/** @type {any} */ each) => html`<p class="problem">${t("replaced", { result: resultInWords(cup, each) })}</p>`)}
      ${hasRoom && html`<a class="button" href=${pageOf(room) + (result ? "?review" : "?watch")}>${result ? shell("review") : t("watch")}</a>`}
      ${
        cup.may.includes("organise") &&
        html`<${Form} action=${save} gameTexts=${t} buttons=${html`
          <button class="primary">${t("save_result")}</button>
          <button value="void" formnovalidate>${t("void")}</button>`}>
          <h3>${t(result ? "correct" : "enter_result")}</h3>
          ${entrants.map(
            (
              /** @type {number} */ n,
            ) => html`<div class="cup-ruling" role="group" aria-label=${cup.entrants[n].name}>
              <bdi>${cup.entrants[n].name}</bdi>
              <select name=${`rank${n}`} required aria-label=${t("place")}>
                <option value="">${t("place")}</option>
                ${entrants.map((/** @type {number} */ _, /** @type {number} */ index) => html`<option value=${index + 1}>${index + 1}.</option>`)}
              </select>
              <input type="number" step="any" name=${`score${n}`} aria-label=${t("score")} placeholder=${t("score")} />
            </div>`,
          )}
          ${room && !result && !cup.rated && html`<p class="quiet">${t("closes_room")}</p>`}
        <//>`
      }
    </div>
  <//>`;
}

/** @param {Props & {refresh: () => void}} props */
export function Entrants({ cup, refresh, done, onClose }) {
  /** @param {Record<string, string>} given */
  async function add({ name }) {
    await act(cup, "entrants", { name: checkedName(name), people: [] });
    refresh();
  }
  return html`<${Dialog} title=${t("entrants")} onClose=${onClose}>
    <div class="stack">
      <${Form} key=${cup.entrants.length} action=${add} gameTexts=${t} buttons=${html`<button>${t("add")}</button>`}>
        <${TextField} label=${t("no_device")} name="name" required maxlength="40" />
      <//>
      <ul class="people-list cup-list">
        ${cup.entrants.map(({ entrant, out, people: [heir] }) => {
          const toggle = () => act(cup, `entrants/${entrant}`, {}, out ? "POST" : "DELETE");
          return html`<li key=${entrant}>
            <span><${Name} cup=${cup} entrant=${entrant} />${out && html`<small>${t("out")}</small>`}</span>
            ${heir && out !== "removed" && heir !== person()?.id && html`<${Button} action=${() => act(cup, "organiser", { person: heir }).then(done)}>${t("hand_over")}<//>`}
            ${out !== "withdrew" && html`<${Button} action=${() => toggle().then(refresh)}>${t(out ? "readmit" : "take_out")}<//>`}
          </li>`;
        })}
      </ul>
    </div>
  <//>`;
}

/** Tables for the next round, or while one is open a further table for it. @param {Props} props */
export function PairByHand({ cup, done, onClose }) {
  const isNext = cup.may.includes("pair") && cup.format !== "night";
  const standing = (/** @type {any} */ { result }) => result?.kind !== "void";
  const tables = isNext ? [] : cup.rounds.at(-1).tables.filter(standing);
  const busy = new Set(tables.flatMap((/** @type {any} */ { entrants }) => entrants));
  const free = cup.standings
    .filter(({ lives }) => lives !== 0)
    .map(({ entrant }) => cup.entrants[entrant])
    .filter(({ entrant, out, needs_partner }) => !out && !needs_partner && !busy.has(entrant));

  /** @param {Record<string, string>} given */
  async function pair(given) {
    const named = [...new Set(Object.values(given).filter(Boolean))].sort((a, b) => +a - +b);
    const tables = named.map((table) =>
      free.map(({ entrant }) => entrant).filter((entrant) => given[entrant] === table),
    );
    if (isNext) await act(cup, "rounds", { tables });
    else for (const entrants of tables) await act(cup, "tables", { entrants });
    done();
  }

  return html`<${Dialog} title=${t("by_hand")} onClose=${onClose}>
    <${Form} action=${pair} gameTexts=${t}
      buttons=${html`<button class="primary">${t(isNext ? "start_round" : "add_tables")}</button>`}>
      <p>${t(isNext ? "by_hand.next" : "by_hand.now")}</p>
      ${free.map(
        ({ entrant }) => html`<${Option} key=${entrant} label=${namesOf(cup, [entrant])}>
          <input type="number" name=${entrant} min="1" step="1" />
        <//>`,
      )}
    <//>
  <//>`;
}

/** @param {{title: string, text: string, action: () => Promise<unknown>, onClose: () => void}} props */
export const Confirm = ({ title, text, action, onClose }) =>
  html`<${Dialog} title=${title} onClose=${onClose}>
    <div class="stack"><p>${text}</p><${Button} class="primary" action=${action}>${title}<//></div>
  <//>`;
