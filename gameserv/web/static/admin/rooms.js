// Finding, watching and closing rooms, and removing their players.

import { useState } from "preact/hooks";
import { pageOf } from "../client.js";
import { html } from "../lib/html.js";
import { keepWatchingPassword } from "../lib/remembered.js";
import { duration } from "../lib/time.js";
import { Dialog } from "../widgets/dialog.js";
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

/** @param {string} room @param {number} player @param {string} name */
export const removePlayer = async (room, player, name) =>
  confirm(`Remove ${name} from room ${room}?`) &&
  call(`rooms/${room}/players/${player}`, { method: "DELETE" });

/** @typedef {{version: number, act: (work: Promise<unknown>) => void}} Props */

/** @param {Props & {id: string, onClose: () => void}} props */
function Players({ id, version, act, onClose }) {
  const { value, error } = usePolled(`rooms/${id}`, 10, version);
  const rows = (value?.players ?? []).map((/** @type {any} */ player) => [
    player.name,
    player.bot === null ? (player.connected ? "connected" : "away") : "bot",
    html`<button aria-label=${`Remove ${player.name}`}
      onClick=${() => act(removePlayer(id, player.id, player.name))}>Remove</button>`,
  ]);
  return html`<${Dialog} title=${`Room ${id}`} onClose=${onClose}>
    <${Listing} title="Players" headings=${["Name", "Status", "Actions"]} rows=${rows}
      empty=${error?.message ?? (value ? "Nobody is here." : "Loading…")} />
  <//>`;
}

/** @param {Props} props */
export function Rooms({ version, act }) {
  const [text, setText] = useState("");
  const [opened, open] = useState("");
  const { value } = usePolled(`search?${new URLSearchParams({ q: text })}`, 10, version);
  /** @param {string} id */
  const close = (id) =>
    confirm(`Close room ${id}? Everybody is disconnected, and the room is deleted.`) &&
    act(call(`rooms/${id}`, { method: "DELETE" }));
  const rows = (value?.rooms ?? []).map((/** @type {any} */ room) => [
    room.id,
    room.game,
    room.people.join(", "),
    room.damage ? `set aside: ${room.damage}` : room.status,
    room.seq + 1,
    duration(room.idle_seconds),
    html`<${Watch} id=${room.id} />
      <button onClick=${() => open(room.id)} aria-label=${`Players of ${room.id}`}>Players</button>
      <button onClick=${() => close(room.id)} aria-label=${`Close ${room.id}`}>Close</button>`,
  ]);
  return html`<${Listing} title="Rooms" rows=${rows} empty="No room was found."
    headings=${["Room", "Game", "People", "Status", "Entries", "Idle for", "Actions"]}>
    <${TextField} label="Search by link, id, game, status or player's name" type="search"
      onInput=${(/** @type {any} */ { target }) => setText(target.value)} />
    ${opened && html`<${Players} id=${opened} version=${version} act=${act} onClose=${() => open("")} />`}
  <//>`;
}
