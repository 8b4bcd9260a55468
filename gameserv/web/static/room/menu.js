// The room's menu: whatever is needed only now and then.

import { useState } from "preact/hooks";
import { download } from "../client.js";
import { html } from "../lib/html.js";
import { person } from "../lib/person.js";
import { remember } from "../lib/remembered.js";
import { isSoundOn, sound } from "../lib/sound.js";
import { t } from "../texts.js";
import { Icon } from "../widgets/icons.js";
import { LanguageMenu } from "../widgets/page.js";

/** @import { RoomContext } from "../types.js" */

/** @param {RoomContext} room */
export const saveRecord = ({ table, id, credentials, warn }) =>
  table.record && download(table.record.path(id), credentials).catch(warn);

/** @param {{room: RoomContext}} props */
export function Menu({ room }) {
  const { state, table, you, hosting, offer, open, send, review } = room;
  const [audible, setAudible] = useState(isSoundOn);
  function toggleSound() {
    remember("sound", !audible);
    setAudible(!audible);
    sound("turn");
  }
  const undo = !state.undo && offer("undo");
  const lock = offer("set_joinable");
  const over = state.status === "over";
  /** @param {any} command */
  function sendAndClose(command) {
    send(command);
    open("");
  }

  /** @param {string} icon @param {string} label @param {() => unknown} onClick */
  const item = (icon, label, onClick, more = {}) =>
    html`<button key=${label} onClick=${onClick} ...${more}><${Icon} name=${icon} />${label}</button>`;

  return html`<div class="room-menu">
    ${undo && item("undo", t("undo"), () => sendAndClose(undo))}
    ${room.game.has_log && state.status !== "waiting" && item("log", t("log"), () => open("log"))}
    ${offer("resign") && item("flag", t("resign"), () => open("resign"))}
    ${over && item("history", t("review"), review)}
    ${over && table.record && item("download", table.record.label, () => saveRecord(room))}
    ${item("help", t("how_to_play"), () => open("help"))}
    ${item("invite", t("invite"), () => open("invite"))}
    ${hosting && item("options", t("options"), () => open("options"))}
    ${lock && item("lock", t(lock.joinable ? "unlock" : "lock"), () => sendAndClose(lock))}
    ${item(audible ? "sound" : "muted", t("sound"), toggleSound, { "aria-pressed": audible })}
    ${you !== null && person() && item("alert", t("turn_alerts"), () => open("alerts"))}
    ${you !== null && item("edit", t("rename"), () => open("rename"))}
    ${
      you === null
        ? state.has_seat &&
          html`<a class="button" href=${location.pathname}><${Icon} name="players" />${t("take_a_seat")}</a>`
        : item("leave", t("leave"), () => open("leave"))
    }
    <${LanguageMenu} />
  </div>`;
}
