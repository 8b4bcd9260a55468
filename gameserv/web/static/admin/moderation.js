// Reports, bans, the announcement, and the log of all those.

import { html } from "../lib/html.js";
import { Dialog } from "../widgets/dialog.js";
import { Form, TextField } from "../widgets/forms.js";
import { call } from "./api.js";
import { Watch } from "./rooms.js";
import { Listing, timeOf } from "./table.js";

/** @typedef {{act: (work: Promise<unknown>) => void, ban: (target: string) => void}} Actions */

const LENGTHS = { "1 hour": 1, "1 day": 24, "1 week": 168, "30 days": 720, "For good": "" };

/** The form shows a refusal in the server's own words. @param {Promise<unknown>} work */
const plainly = (work) => work.catch(({ message }) => Promise.reject({ message }));

/** @param {Actions & {reports: any[]}} props */
export const Reports = ({ reports, act, ban }) =>
  html`<section class="panel stack" aria-label="Reports">
    <h2>Reports</h2>
    ${reports.length === 0 && html`<p class="quiet">Nobody has been reported.</p>`}
    ${reports.map((each) => html`<${Report} key=${each.id} report=${each} act=${act} ban=${ban} />`)}
  </section>`;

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
      ${person && html`<button onClick=${() => ban(person)}>Ban the person</button>`}
      ${address && html`<button onClick=${() => ban(address)}>Ban ${address}</button>`}
      <button onClick=${() => act(call(`reports/${id}`, { method: "DELETE" }))}>Dismiss</button>
    </div>
  </article>`;
}

/** @param {Actions & {bans: any[]}} props */
export function Bans({ bans, act, ban }) {
  const rows = bans.map(({ kind, target, reason, until }) => [
    `${kind} ${target}`,
    until === null ? "for good" : timeOf(until),
    reason,
    html`<button aria-label=${`Unban ${target}`}
      onClick=${() => act(call(`bans/${target}`, { method: "DELETE" }))}>Unban</button>`,
  ]);
  return html`<${Listing} title="Bans" headings=${["Who", "Until", "Reason", "Actions"]} rows=${rows}
    empty="Nobody is banned."><div><button onClick=${() => ban("")}>Add a ban</button></div><//>`;
}

/** @param {{target: string, onClose: () => void}} props */
export function BanDialog({ target, onClose }) {
  /** @param {Record<string, string>} fields */
  const add = ({ hours, ...fields }) =>
    plainly(call("bans", { body: { ...fields, hours: Number(hours) || null } })).then(onClose);
  return html`<${Dialog} title="Ban" onClose=${onClose}>
    <${Form} action=${add} buttons=${html`<button class="primary">Ban</button>`}>
      <${TextField} label="Address, network or person's id" name="target" required defaultValue=${target} />
      <label class="field">
        <span>For how long</span>
        <select name="hours">
          ${Object.entries(LENGTHS).map(([label, hours]) => html`<option value=${hours}>${label}</option>`)}
        </select>
      </label>
      <${TextField} label="Reason, for your own notes" name="reason" maxlength="500" />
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

/** @param {{log: any[]}} props */
export const Log = ({ log }) =>
  html`<${Listing} title="Log" headings=${["When", "Action", "Target", "Detail"]} empty="Nothing has been done yet."
    rows=${log.map(({ at, action, target, detail }) => [timeOf(at), action, target, detail])} />`;
