// The dialogs of a room, by the name that `room.open` takes.

import { useState } from "preact/hooks";
import { home, request, roomPath } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { forgetSeat, remember } from "../lib/remembered.js";
import { about, t } from "../texts.js";
import { BotLevel } from "../widgets/bot-level.js";
import { Dialog } from "../widgets/dialog.js";
import { checkedName, Form, NameField, Option } from "../widgets/forms.js";
import { OptionFields } from "../widgets/options.js";
import { Chat } from "./chat.js";
import { Invite } from "./invite.js";
import { Log } from "./log.js";
import { Menu } from "./menu.js";
import { Moderate } from "./moderate.js";
import { Players } from "./players.js";
import { ResultDetails } from "./result.js";
import { SeatPicker } from "./waiting.js";
import { headline } from "./wording.js";

/** @import { RoomContext } from "../types.js" */
/** @typedef {{room: RoomContext, detail?: any}} SheetProps */

/** Each sheet's title and content.
 * @type {Record<string, (props: SheetProps) => [string, (props: any) => any]>}
 */
const SHEETS = {
  menu: () => [t("menu"), Menu],
  players: () => [t("players"), Players],
  chat: () => [t("chat"), Chat],
  log: () => [t("log"), Log],
  invite: () => [t("invite"), Invite],
  help: () => [t("how_to_play"), HowToPlay],
  scores: () => [t("score_sheet"), ScoreSheet],
  result: ({ room }) => [room.state.result ? headline(room) : "", ResultDetails],
  options: () => [t("options"), Options],
  alerts: () => [t("turn_alerts"), Alerts],
  rename: () => [t("rename"), Rename],
  seats: () => [t("pick_seat"), SeatPicker],
  bot: () => [t("add_bot"), AddBot],
  resign: () => [t("resign.ask"), Resign],
  claim: ({ detail }) => [`${t(`claim.${detail.claim}`)}?`, Claim],
  leave: () => [t("leave.ask"), Leave],
  moderate: ({ room, detail }) => [t("moderate", { name: room.nameOf(detail) }), Moderate],
  remove: ({ room, detail }) => [t("remove.ask", { name: room.nameOf(detail) }), Remove],
};

/** @param {SheetProps & {name: string, children: any}} props */
export function Sheet({ children, ...props }) {
  if (!props.name) return null;
  const [title, Content] = SHEETS[props.name](props);
  return html`<${Dialog} title=${title} class=${`sheet-${props.name}`}
    onClose=${() => props.room.open("")}>
    ${children}
    <${Content} ...${props} />
  <//>`;
}

/** @param {SheetProps} props */
function HowToPlay({ room: { game, table, gameTexts, tableProps } }) {
  /** @type {NonNullable<typeof table.howToPlay>} */
  const steps =
    table.howToPlay ??
    (gameTexts.has("how_to_play") ? gameTexts("how_to_play") : [about(game, "summary")]);
  return html`<ol class="steps">
    ${steps.map((Step) => html`<li>${typeof Step === "function" ? html`<${Step} ...${tableProps} />` : Step}</li>`)}
  </ol>`;
}

function Alerts() {
  const { value: push } = useLoaded(() => import("../people/push.js"), []);
  return push && html`<${push.TurnAlerts} />`;
}

/** @param {SheetProps} props */
const ScoreSheet = ({ room }) => html`<${room.table.ScoreSheet} ...${room.tableProps} />`;

/** The game's options change only between matches; the password at any time.
 * @param {SheetProps} props
 */
function Options({ room }) {
  const { id, game, table, state, credentials } = room;
  const [options, setOptions] = useState(state.options);
  const between = state.status !== "playing";

  /** @param {Record<string, string>} fields */
  async function save({ password, unlock }) {
    const change = {
      options: between ? options : undefined,
      password: unlock ? "" : password.trim() || undefined,
    };
    if (between || change.password !== undefined)
      await room.submit({ type: "configure", ...change });
    room.open("");
  }
  return html`<${Form} action=${save} gameTexts=${room.gameTexts}
    buttons=${html`<button class="primary">${t("save")}</button>`}>
    ${
      between
        ? html`<${OptionFields} game=${game} table=${table} values=${options}
            room=${{ id, token: credentials.token }} onChange=${setOptions} />`
        : html`<p class="quiet">${t("options.later")}</p>`
    }
    <${Option} label=${t(state.locked ? "password.new" : "password")}
      help=${t(state.locked ? "password.keep" : "password.help")}>
      <input type="text" name="password" maxlength="128" autocomplete="off" autocapitalize="off" />
    <//>
    ${state.locked && html`<${Option} label=${t("password.remove")}><input type="checkbox" name="unlock" /><//>`}
  <//>`;
}

/** @param {SheetProps} props */
function Rename({ room }) {
  /** @param {Record<string, string>} fields */
  async function save(fields) {
    const name = checkedName(fields.name);
    await room.submit({ type: "rename", name });
    remember("name", name);
    room.open("");
  }
  const name = room.state.players.find(({ player }) => player === room.you)?.name;
  return html`<${Form} action=${save} buttons=${html`<button class="primary">${t("save")}</button>`}>
    <${NameField} name=${name} />
  <//>`;
}

/** @param {SheetProps} props */
function AddBot({ room }) {
  /** @param {Record<string, string>} fields */
  async function add({ level }) {
    await request(`${roomPath(room.id)}/bots`, { body: { level }, ...room.credentials });
    room.open("");
  }
  return html`<${Form} action=${add} buttons=${html`<button class="primary">${t("add")}</button>`}>
    <${BotLevel} game=${room.game} />
  <//>`;
}

/** @param {{room: RoomContext, text: string, yes: string, action: () => unknown}} props */
function Confirm({ room, text, yes, action }) {
  const close = () => room.open("");
  function confirm() {
    action();
    close();
  }
  return html`<div class="stack">
    <p>${text}</p>
    <div class="row actions">
      <button onClick=${close}>${t("cancel")}</button>
      <button class="primary" onClick=${confirm}>${yes}</button>
    </div>
  </div>`;
}

/** @param {SheetProps} props */
const Resign = ({ room }) =>
  html`<${Confirm} room=${room} text=${t("resign.help")} yes=${t("resign.yes")}
    action=${() => room.send({ type: "resign" })} />`;

/** @param {SheetProps} props */
const Claim = ({ room, detail: { player, claim } }) =>
  html`<${Confirm} room=${room} text=${t(`claim.${claim}.help`, { name: room.nameOf(player) })}
    yes=${t("claim.yes")} action=${() => room.send({ type: "claim", player })} />`;

/** @param {SheetProps} props */
function Leave({ room }) {
  async function leave() {
    if (!(await room.call(`players/${room.you}`, { method: "DELETE" }))) return;
    forgetSeat(room.credentials.token);
    location.assign(home);
  }
  const loses = room.offer("resign") || (room.state.rated && room.state.status === "playing");
  const text = t(loses ? "leave.loses" : "leave.help");
  return html`<${Confirm} room=${room} text=${text} yes=${t("leave.yes")} action=${leave} />`;
}

/** @param {SheetProps} props */
function Remove({ room, detail: player }) {
  const lock = room.offer("set_joinable", { joinable: false });

  /** The room is closed first, or the player could be back in between.
   * @param {Record<string, string>} fields
   */
  async function remove({ keepOut }) {
    if (lock && keepOut) await room.submit(lock);
    if (await room.call(`players/${player}`, { method: "DELETE" })) room.open("");
  }
  const buttons = html`<button type="button" onClick=${() => room.open("")}>${t("cancel")}</button>
    <button class="primary">${t("remove.yes")}</button>`;
  return html`<${Form} action=${remove} buttons=${buttons}>
    <p>${t("remove.help")} ${room.state.status === "playing" && t("remove.in_match")}</p>
    ${
      lock &&
      html`<${Option} label=${t("lock")} help=${t("remove.lock")}>
        <input type="checkbox" name="keepOut" />
      <//>`
    }
  <//>`;
}
