// Reports, bans, the announcement, and the log of all those.

import { html } from "../lib/html.js";
import { Dialog } from "../widgets/dialog.js";
import { Form, Option, TextField } from "../widgets/forms.js";
import { call, plainly } from "./api.js";
import { removePlayer, Watch } from "./rooms.js";
import { Listing, Pager, timeOf } from "./table.js";

/** @typedef {{target: string, name?: string}} Target a person has a name */
/** @typedef {{act: (work: Promise<unknown>) => void, ban: (whom: Target) => void}} Actions */

const LENGTHS = { "1 hour": 1, "1 day": 24, "1 week": 168, "30 days": 720, "For good": "" };

/** @param {Actions & {pages: any}} props */
export function Reports({ pages, act, ban }) {
  /** @type {{reports: any[], report_count: number}} */
  const { reports, report_count: count } = pages.value;
  return html`<section class="panel stack" aria-label="Reports">
    <h2>Reports ${count > 0 && html`<small>${count}</small>`}</h2>
    ${count === 0 && html`<p class="quiet">Nobody has been reported.</p>`}
    ${reports.map((each) => html`<${Report} key=${each.id} report=${each} act=${act} ban=${ban} />`)}
    <${Pager} pages=${pages} />
  </section>`;
}

/** @param {Actions & {report: any}} props */
function Report({ report: { id, room, player, address, created, details }, act, ban }) {
  const find = (/** @type {number} */ number) =>
    details.players.find((/** @type {any} */ each) => each.player === number);
  const { name, person } = find(player);
  return html`<article class="stack">
    <p>
      <b><bdi>${find(details.reporter).name}</bdi></b> reported <b><bdi>${name}</bdi></b>
      ${` in ${details.game} room ${room}, ${timeOf(created)}`}
    </p>
    ${details.reason && html`<blockquote><bdi>${details.reason}</bdi></blockquote>`}
    <details>
      <summary>Chat (${details.chat.length})</summary>
      ${details.chat.map(
        (/** @type {any} */ line) => html`<p class=${line.player === player ? "reported" : ""}>
          <b><bdi>${line.name}</bdi></b> <bdi>${line.text}</bdi>
        </p>`,
      )}
    </details>
    <div class="row">
      <${Watch} id=${room} />
      <button onClick=${() => act(removePlayer(room, player, name))}>Remove from the room</button>
      ${person && html`<button onClick=${() => ban({ target: person, name })}>Ban the person</button>`}
      ${address && html`<button onClick=${() => ban({ target: address })}>Ban ${address}</button>`}
      <button onClick=${() => act(call(`reports/${id}`, { method: "DELETE" }))}>Dismiss</button>
    </div>
  </article>`;
}

/** @param {Record<string, string>} names @param {string} target */
const named = (names, target) =>
  Object.hasOwn(names, target)
    ? html`<bdi>${names[target]}</bdi> <small>${target}</small>`
    : target;

/** @param {Actions & {lists: {bans: any[], names: Record<string, string>}}} props */
export function Bans({ lists: { bans, names }, act, ban }) {
  const rows = bans.map(({ target, reason, until, newcomers_from: address }) => [
    html`${named(names, target)}${address && html`<br /><small>and newcomers from ${address} on the first day</small>`}`,
    until === null ? "for good" : timeOf(until),
    reason,
    html`<button aria-label=${`Unban ${target}`}
      onClick=${() => act(call(`bans/${target}`, { method: "DELETE" }))}>Unban</button>`,
  ]);
  return html`<${Listing} title="Bans" headings=${["Who", "Until", "Reason", "Actions"]} rows=${rows}
    empty="Nobody is banned."><div><button onClick=${() => ban({ target: "" })}>Add a ban</button></div><//>`;
}

/** @param {Target & {onClose: () => void}} props */
export function BanDialog({ target, name, onClose }) {
  /** @param {Record<string, string>} fields */
  function add({ hours, newcomers, ...fields }) {
    const body = { ...fields, hours: Number(hours) || null, stop_newcomers: Boolean(newcomers) };
    return plainly(call("bans", { body })).then(onClose);
  }
  return html`<${Dialog} title=${name ? `Ban ${name}` : "Ban"} onClose=${onClose}>
    <${Form} action=${add} buttons=${html`<button class="primary">Ban</button>`}>
      <${TextField} label="Address, network or person's id" name="target" required defaultValue=${target} />
      <label class="field">
        <span>For how long</span>
        <select name="hours">
          ${Object.entries(LENGTHS).map(([label, hours]) => html`<option value=${hours}>${label}</option>`)}
        </select>
      </label>
      ${
        (name || !target) &&
        html`<${Option} label="Stop newcomers from this person's address"
          help="For a day at most. People who already play from there go on.">
          <input type="checkbox" name="newcomers" defaultChecked />
        <//>`
      }
      <${TextField} label="Reason (a person finds it in their export)" name="reason" maxlength="500" />
    <//>
  <//>`;
}

/** @param {{act: Actions["act"]}} props */
export function Announce({ act }) {
  /** @param {Record<string, string>} fields @param {string} button */
  async function send({ text, minutes }, button) {
    const body = { text: button === "withdraw" ? "" : text, minutes: Number(minutes) };
    act(Promise.resolve(await plainly(call("announcement", { body }))));
  }
  const buttons = html`<button class="primary">Announce</button>
    <button value="withdraw" formnovalidate>Withdraw</button>`;
  return html`<section class="panel" aria-label="Announcement">
    <h2>Announcement</h2>
    <${Form} action=${send} buttons=${buttons}>
      <${TextField} label="Text for all players" name="text" required maxlength="500" />
      <${TextField} label="Minutes to show it" name="minutes" type="number" min="1" defaultValue="10" />
    <//>
  </section>`;
}

/** @param {{lists: {log: any[], names: Record<string, string>}}} props */
export const Log = ({ lists: { log, names } }) =>
  html`<${Listing} title="Log" headings=${["When", "Action", "Target", "Detail"]} empty="Nothing has been done yet."
    rows=${log.map(({ at, action, target, detail }) => [timeOf(at), action, named(names, target), detail])} />`;
