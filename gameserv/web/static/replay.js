// Steps through a finished room, showing what this viewer could see at the time.

import { request, roomPath } from "./client.js";
import { html, useLoaded, useState } from "./ui.js";

/** @import { State, TableModule } from "./types.js" */

const refuse = async () => false;

/**
 * @param {{id: string, credentials: {token?: string, password?: string}, last: number,
 *   table: TableModule, nameOf: (player: number) => string, onClose: () => void}} props
 */
export function Replay({ id, credentials, last, table, nameOf, onClose }) {
  const [seq, go] = useState(0);
  /** @type {{value?: State, error?: Error}} */
  const { value: past, error } = useLoaded(
    () => request(`${roomPath(id)}/history/${seq}`, credentials),
    [seq],
  );
  /** @param {number} player */
  const nameThen = (player) =>
    past?.players.find((each) => each.player === player)?.name ?? nameOf(player);

  return html`<section class="panel replay" aria-label="Replay" data-shown=${past?.seq}>
      <input type="range" aria-label="Step" min="0" max=${last} value=${seq}
        onChange=${(/** @type {any} */ event) => go(event.target.valueAsNumber)} />
      <div class="row actions">
        <button disabled=${seq === 0} onClick=${() => go(seq - 1)}>Back</button>
        <button class="primary" disabled=${seq === last} onClick=${() => go(seq + 1)}>Forward</button>
        <button onClick=${onClose}>Close</button>
      </div>
    </section>
    ${error && html`<p class="problem" role="alert">${error.message}</p>`}
    ${past?.status === "waiting" && html`<p class="prompt">The players are gathering.</p>`}
    ${
      past &&
      past.status !== "waiting" &&
      html`<fieldset disabled class="past">
        <${table.Table} state=${{ ...past, you: null }} view=${past.view} legal=${[]} you=${past.you?.player ?? null}
          nameOf=${nameThen} send=${refuse} stream=${refuse} />
      </fieldset>`
    }`;
}
