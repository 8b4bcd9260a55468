// The shell around every game's table.

import { useEffect, useState } from "preact/hooks";
import { request, roomPath } from "../client.js";
import { useChange, useChoice, useLoaded, useMedia } from "../lib/hooks.js";
import { classes, html } from "../lib/html.js";
import { hiddenIn, keepHidden } from "../lib/remembered.js";
import { loadTable } from "../tables.js";
import { t, texts } from "../texts.js";
import { Announcement, MessagePage } from "../widgets/page.js";
import { Alerts, useAlerts, useNews } from "./alerts.js";
import { Bar } from "./bar.js";
import { Chat } from "./chat.js";
import { useChat } from "./chat-log.js";
import { useConnection } from "./connection.js";
import { useHint } from "./hint.js";
import { Log, useSpokenLog } from "./log.js";
import { Notices } from "./notices.js";
import { Onward } from "./onward.js";
import { Players } from "./players.js";
import { Replay } from "./replay.js";
import { Result } from "./result.js";
import { Sheet } from "./sheets.js";
import { showBusy, useCommands, useDoubleTapGuard } from "./taps.js";
import { Television } from "./television.js";
import { Waiting } from "./waiting.js";
import { nameIn } from "./wording.js";

/** @import { Credentials, GameInfo, Invitation, RoomContext, State, TableModule } from "../types.js" */

/**
 * @typedef {object} RoomProps
 * @property {string} id
 * @property {GameInfo} game
 * @property {boolean} big
 * @property {Invitation} invitation
 * @property {Credentials} credentials
 * @property {(problem: import("../client.js").Problem, by?: string) => void} onEnded
 *
 * @typedef {RoomProps & {table: TableModule, state: State,
 *   connection: ReturnType<typeof useConnection>, alerts: ReturnType<typeof useAlerts>}} Loaded
 */

/** Sheets that stay open when a match begins or ends, since somebody may be typing. */
const FOR_WRITING = ["chat", "moderate", "rename"];
const WIDE = "(min-width: 56rem) and (min-height: 30rem)";

/** Call `loadTexts` before drawing it. @param {RoomProps} props */
export function Room(props) {
  const { id, game, credentials, onEnded } = props;
  const { value: table, error } = useLoaded(() => loadTable(game), [game]);
  const alerts = useAlerts(texts(game.name));
  const connection = useConnection(id, credentials, alerts.warn, onEnded);
  if (error) {
    return html`<${MessagePage} title=${t("went_wrong")}><p>${t("table_failed")}</p><//>`;
  }
  if (!connection.state || !table) {
    return html`<p class="banner" role="status">${t("connecting")}</p>`;
  }
  return html`<${Layout} ...${props} table=${table} state=${connection.state}
    connection=${connection} alerts=${alerts} />`;
}

/** @param {Loaded} props @param {Pick<RoomContext, "open" | "review">} screens @returns {RoomContext} */
function useRoomContext(props, { open, review }) {
  const { id, game, table, invitation, credentials, state, big, connection, alerts } = props;
  const { socket, receivedAt, onSignal, log, news } = connection;
  const { warn, notify, announce } = alerts;
  const acted = useDoubleTapGuard();
  const { send, pending } = useCommands(socket, state, warn, acted);
  const { hint, askForHint } = useHint(props);
  const you = state.you?.player ?? null;
  const [hidden, setHidden] = useState(() => hiddenIn(id));
  const may = state.may ?? [];
  /** @param {number} player */
  const nameOf = (player) => nameIn(state, player);
  const shared = { state, receivedAt, you, big, nameOf, send };
  const offers = state.status === "playing" ? may : [...state.legal, ...may];

  return {
    ...shared,
    review,
    askForHint,
    open(sheet, detail) {
      acted(); // or a double tap could land on the sheet's "Yes"
      open(sheet, detail);
    },
    id,
    game,
    table,
    invitation,
    credentials,
    warn,
    gameTexts: texts(game.name),
    hidden,
    hide(player, hide) {
      const players = [...hidden.filter((each) => each !== player), ...(hide ? [player] : [])];
      keepHidden(id, players);
      setHidden(players);
    },
    hosting: state.players.some((player) => player.host && player.player === you),
    offer: (type, fields = {}) =>
      offers.find(
        (each) =>
          each.type === type && Object.keys(fields).every((key) => each[key] === fields[key]),
      ),
    submit: (command) => socket.send(command),
    call(path, options) {
      const answer = request(`${roomPath(id)}/${path}`, { ...options, ...credentials });
      const done = answer.then(() => true, warn);
      acted();
      showBusy(done);
      return done;
    },
    tableProps: {
      ...shared,
      game,
      log,
      news,
      logText: (entry) => table.logText?.(entry, { ...shared, game }) ?? "",
      view: state.view,
      legal: state.legal,
      async allLegal() {
        const { legal, choices } = await request(`${roomPath(id)}/legal`, credentials);
        return Object.assign(legal, { choices });
      },
      may,
      pending,
      hint,
      notify,
      announce,
      replaying: false,
      stream: (command) => socket.stream(command),
      signal: (message) => socket.signal(message),
      onSignal,
    },
  };
}

/** A game that starts at once has no waiting room to show its maker the invitation.
 * @param {State} state
 */
function firstSheet(state) {
  if (location.hash !== "#invite") return "";
  history.replaceState(null, "", location.pathname + location.search);
  return state.status === "playing" && state.has_seat ? "invite" : "";
}

/** @param {Loaded} props */
function Layout(props) {
  const { id, credentials, state, big, connection, alerts } = props;
  const wide = useMedia(WIDE);
  const [sheet, setSheet] = useState(() => ({ name: firstSheet(state), detail: undefined }));
  // A replay ends when the live room moves on, so it never hides a match or a result.
  const stage = `${state.match} ${state.status}`;
  const [replaying, setReplaying] = useChoice(/** @type {boolean} */ (false), stage);
  useEffect(() => setReplaying(new URLSearchParams(location.search).has("review")), []);
  /** @type {RoomContext["open"]} */
  const open = (name, detail) => setSheet({ name, detail });
  function review() {
    open("");
    setReplaying(true);
  }
  useChange(stage, () => {
    if (!FOR_WRITING.includes(sheet.name)) open("");
  });

  const room = useRoomContext(props, { open, review });
  const chat = useChat(id, credentials, connection, room, wide || sheet.name === "chat");
  useSpokenLog(room);
  useNews(room);
  // Behind an open sheet the page is dimmed, and silent for screen readers.
  const banners = html`<${Alerts} alerts=${alerts} online=${connection.online} />`;
  const notices = html`<${Announcement} announcement=${connection.announcement} />
    <${Notices} room=${room} />`;
  if (big) {
    return html`<${Television} room=${room} lines=${chat.lines} notices=${notices} banners=${banners}>
      <${Live} room=${room} wide />
    <//><${Onward} room=${room} />`;
  }
  const news = html`${notices}
    ${state.status !== "over" && html`<${Onward} room=${room} />`}
    ${state.status === "over" && (wide || !replaying) && html`<${Result} room=${room} compact=${!wide} />`}`;

  return html`<div class=${classes("room", wide && "wide")}>
    <${Bar} room=${room} wide=${wide} unread=${chat.unread} />
    <main data-status=${state.status} data-seq=${state.seq}>
      ${!wide && news}
      ${!sheet.name && banners}
      ${
        replaying
          ? html`<${Replay} room=${room} onClose=${() => setReplaying(false)} />`
          : html`<${Live} room=${room} wide=${wide} />`
      }
    </main>
    ${
      wide &&
      html`<aside>
        ${news}
        <section class="panel side-players">
          <h2>${t("players")} <small>${state.player_count}</small></h2>
          <${Players} room=${room} />
        </section>
        ${
          room.game.has_log &&
          state.status !== "waiting" &&
          html`<section class="panel side-log"><h2>${t("log")}</h2><${Log} room=${room} /></section>`
        }
        <section class="panel side-chat"><h2>${t("chat")}</h2><${Chat} room=${room} chat=${chat} /></section>
      </aside>`
    }
    <${Sheet} key=${sheet.name} ...${sheet} room=${room} chat=${chat}>${banners}<//>
  </div>`;
}

/** @param {{room: RoomContext, wide: boolean}} props */
function Live({ room, wide }) {
  const { state, table, tableProps } = room;
  if (state.status === "waiting") return html`<${Waiting} room=${room} wide=${wide} />`;
  if (state.error) return html`<p class="problem" role="alert">${t("view_failed")}</p>`;
  return html`<div class="table-box"><${table.Table} ...${tableProps} /></div>`;
}
