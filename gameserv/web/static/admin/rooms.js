// Finding, watching and closing rooms.

import { useState } from "preact/hooks";
import { pageOf } from "../client.js";
import { html } from "../lib/html.js";
import { keepWatchingPassword } from "../lib/remembered.js";
import { duration } from "../lib/time.js";
import { TextField } from "../widgets/forms.js";
import { adminKey, call, usePolled } from "./api.js";
import { Listing } from "./table.js";

/** The new tab gets a copy of this one's session, and the key opens any room to a spectator.
 * @param {{id: string}} props
 */
export function Watch({ id }) {
  function watch() {
    keepWatchingPassword(id, adminKey());
    open(`${pageOf(id)}?watch`);
  }
  return html`<button onClick=${watch} aria-label=${`Watch ${id}`}>Watch</button>`;
}

/** @param {{version: number, act: (work: Promise<unknown>) => void}} props */
export function Rooms({ version, act }) {
  const [text, setText] = useState("");
  const { value } = usePolled(`search?${new URLSearchParams({ q: text })}`, 10, version);
  /** @param {string} id */
  const close = (id) =>
    confirm(`Close room ${id}? Everybody is disconnected, and the room is deleted.`) &&
    act(call(`rooms/${id}`, { method: "DELETE" }));
  const rows = (value?.rooms ?? []).map((/** @type {any} */ room) => [
    room.id,
    room.game,
    room.damage ? `set aside: ${room.damage}` : room.status,
    room.seq + 1,
    duration(room.idle_seconds),
    html`<${Watch} id=${room.id} />
      <button onClick=${() => close(room.id)} aria-label=${`Close ${room.id}`}>Close</button>`,
  ]);
  return html`<${Listing} title="Rooms" rows=${rows} empty="No room was found."
    headings=${["Room", "Game", "Status", "Entries", "Idle for", "Actions"]}>
    <${TextField} label="Search by link, id, game, status or player's name" type="search"
      onInput=${(/** @type {any} */ { target }) => setText(target.value)} />
  <//>`;
}
