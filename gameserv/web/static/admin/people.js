// Finding, renaming, banning and removing people, and signing one in again.

import { useState } from "preact/hooks";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { QrCode } from "../room/invite.js";
import { Dialog } from "../widgets/dialog.js";
import { Form, TextField } from "../widgets/forms.js";
import { call, plainly, usePages } from "./api.js";
import { Listing, Pager, timeOf } from "./table.js";

/** @param {import("./moderation.js").Actions & {version: number}} props */
export function People({ version, act, ban }) {
  const [text, setText] = useState("");
  const [dialog, show] = useState(/** @type {any} */ (null));
  const pages = usePages("people", { q: text }, 30, version);
  const close = () => show(null);

  /** @param {{id: string, name: string}} person */
  function actionsFor({ id, name }) {
    /** @param {Record<string, string>} body */
    const rename = (body) =>
      plainly(call(`people/${id}`, { body })).then(() => act(Promise.resolve(close())));
    const showCode = (/** @type {any} */ link) =>
      show(html`<${SignInCode} name=${name} link=${link} onClose=${close} />`);
    const actions = {
      Rename: () => show(html`<${Rename} name=${name} action=${rename} onClose=${close} />`),
      "Sign-in code": () => act(call(`people/${id}/links`, { method: "POST" }).then(showCode)),
      Ban: () => ban({ target: id, name }),
      Remove: () =>
        confirm(`Remove ${name}? Their profile, ratings and chat are erased for good.`) &&
        act(call(`people/${id}`, { method: "DELETE" })),
    };
    return Object.entries(actions).map(
      ([label, action]) =>
        html`<button onClick=${action} aria-label=${`${label}: ${name}`}>${label}</button>`,
    );
  }

  const rows = (pages.value?.people ?? []).map((/** @type {any} */ person) => [
    html`<bdi>${person.name}</bdi> <small>${person.id}</small>`,
    timeOf(person.created),
    person.seen ? timeOf(person.seen) : "",
    person.devices,
    actionsFor(person),
  ]);
  return html`<${Listing} title="People" rows=${rows} empty="Nobody was found."
    headings=${["Name", "Joined", "Last seen", "Devices", "Actions"]}>
    <${TextField} label="Find by name or id" type="search"
      onInput=${(/** @type {any} */ { target }) => setText(target.value)} />
    <${Pager} pages=${pages} />
    ${dialog}
  <//>`;
}

export function Invitation() {
  const { value: link } = useLoaded(() => call("invitation"), []);
  return html`<details class="panel">
    <summary>Invite members</summary>
    ${
      link &&
      html`<div class="link-code">
        <${QrCode} rows=${link.qr} />
        <p>Whoever scans this, or opens the link, can become a member.</p>
        <a href=${link.url}>${link.url}</a>
      </div>`
    }
  </details>`;
}

/** @param {{name: string, action: (fields: any) => Promise<unknown>, onClose: () => void}} props */
const Rename = ({ name, action, onClose }) =>
  html`<${Dialog} title=${`Rename ${name}`} onClose=${onClose}>
    <${Form} action=${action} buttons=${html`<button class="primary">Rename</button>`}>
      <${TextField} label="New name" name="name" required maxlength="40" defaultValue=${name} />
    <//>
  <//>`;

/** @param {{name: string, link: {code: string, url: string, qr: string[]}, onClose: () => void}} props */
const SignInCode = ({ name, link, onClose }) =>
  html`<${Dialog} title=${`Sign-in code for ${name}`} onClose=${onClose}>
    <div class="link-code">
      <${QrCode} rows=${link.qr} />
      <p>
        Whoever has this code can sign in as this person, once, within a day. They scan it, type it
        under Profile, or open ${link.url}
      </p>
      <code>${link.code.replace(/^..../, "$&-")}</code>
    </div>
  <//>`;
