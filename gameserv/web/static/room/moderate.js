// What you can do about another player: mute them, or report them to the operator.

import { request, roomPath } from "../client.js";
import { html } from "../lib/html.js";
import { t } from "../texts.js";
import { Form, Option, TextField } from "../widgets/forms.js";
import { IconButton } from "../widgets/icons.js";

/** Half-written reports, by player. They outlive the sheet. @type {Map<number, string>} */
const drafts = new Map();

/** @param {{room: import("../types.js").RoomContext, detail: number}} props */
export function Moderate({ room, detail: player }) {
  const seated = room.state.players.find((each) => each.player === player);

  /** @param {Record<string, string>} fields */
  async function report({ reason }) {
    await request(`${roomPath(room.id)}/reports`, {
      body: { player, reason },
      ...room.credentials,
    });
    drafts.delete(player);
    room.open("");
    room.tableProps.notify(t("report.sent"));
  }

  return html`<div class="stack">
    <${Option} label=${t("mute.own")} help=${t("mute.own.help")}>
      <input type="checkbox" checked=${room.hidden.includes(player)}
        onChange=${(/** @type {any} */ { target }) => room.hide(player, target.checked)} />
    <//>
    ${
      room.hosting &&
      seated &&
      html`<button onClick=${() => room.send({ type: "mute", player, muted: !seated.muted })}>
        ${t(seated.muted ? "mute.undo" : "mute.all")}
      </button>`
    }
    ${
      room.you !== null &&
      html`<${Form} action=${report} buttons=${html`<button class="primary">${t("report")}</button>`}>
        <${TextField} label=${t("report.reason")} name="reason" maxlength="500" autocomplete="off"
          defaultValue=${drafts.get(player)}
          onInput=${(/** @type {any} */ { target }) => drafts.set(player, target.value)} />
        <small>${t("report.help")}</small>
      <//>`
    }
  </div>`;
}

/** Somebody who has gone has no row in the list of players.
 * @param {{room: import("../types.js").RoomContext, player: number, name: string}} props
 */
export const ReportLeaver = ({ room, player, name }) =>
  room.you !== null &&
  !room.state.players.some((each) => each.player === player) &&
  html`<${IconButton} icon="flag" label=${t("moderate", { name })}
    onClick=${() => room.open("moderate", player)} />`;
