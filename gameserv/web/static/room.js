// The shell around every game's table.

import { Options, Result, Waiting } from "./between.js";
import { download, RoomSocket, request, roomPath, root } from "./client.js";
import { Invite, QrCode } from "./invite.js";
import { chime, stayAwake } from "./lib/device.js";
import { forgetSeat, recall, remember } from "./lib/remembered.js";
import { Chat, Players } from "./people.js";
import { Replay } from "./replay.js";
import { loadTable } from "./tables.js";
import { classes, html, plural, useEffect, useLoaded, useRef, useState } from "./ui.js";
import { Dialog, IconButton, Logo, Notice } from "./widgets.js";

/** @import { ChatLine, Command, GameInfo, Invitation, State } from "./types.js" */

const TOAST_MS = 5000;
const CHAT_LINES = 200;

/**
 * @param {{id: string, game: GameInfo, big: boolean, invitation: Invitation,
 *   credentials: {token?: string, password?: string},
 *   onEnded: (problem: import("./client.js").Problem) => void}} props
 */
export function Room({ id, game, big, invitation, credentials, onEnded }) {
  const { value: table, error } = useLoaded(() => loadTable(game), [game]);
  const [dialog, setDialog] = useState("");
  const [sound, setSound] = useState(recall("sound", false));
  const { socket, state, due, online, chat, toast, warn } = useRoom(id, credentials, onEnded);
  const yourTurn = state?.status === "playing" && state.legal.length > 0;

  useEffect(() => {
    document.title = yourTurn ? `● Your turn · ${game.title}` : game.title;
    if (yourTurn && sound) chime();
  }, [yourTurn]);
  useEffect(() => (state?.status === "playing" ? stayAwake() : undefined), [state?.status]);

  if (error) return html`<${Notice} title="The table did not load"><p>Reload the page.</p><//>`;
  if (!state || !table) return html`<p class="banner" role="status">Connecting…</p>`;

  const you = state.you?.player ?? null;
  const hosting = state.players.some((player) => player.host && player.player === you);
  /** @param {Command} command */
  const send = (command) =>
    socket()
      .send(command)
      .then(() => true, warn);
  /** @param {number} player */
  const remove = (player) =>
    request(`${roomPath(id)}/players/${player}`, { method: "DELETE", ...credentials }).then(() => {
      if (player !== you) return;
      forgetSeat(credentials.token);
      location.assign(root);
    }, warn);
  /** @param {number} number */
  const nameOf = (number) =>
    state.players.find((player) => player.player === number)?.name ?? `Player ${number + 1}`;
  const toggleSound = () => {
    if (!sound) chime();
    remember("sound", !sound);
    setSound(!sound);
  };
  const close = () => setDialog("");
  const between = {
    state,
    game,
    table,
    send,
    nameOf,
    onOptions: hosting && (() => setDialog("options")),
  };

  const live =
    state.status === "waiting"
      ? html`<${Waiting} ...${between}><${Invite} id=${id} invitation=${invitation} /><//>`
      : html`${
          state.status === "over" &&
          html`<${Result} ...${between}>
            <button onClick=${() => setDialog("replay")}>Replay</button>
            ${table.record && html`<button onClick=${() => table.record && download(table.record.path(id), credentials).catch(warn)}>${table.record.label}</button>`}
          <//>`
        }
        <div class="table-box" style=${{ height: "calc(100dvh - 60px)" }}><${table.Table} may=${state.may ?? []} pending=${[]} big=${big} receivedAt=${performance.now()} notify=${() => {}} announce=${() => {}} state=${state} view=${state.view} legal=${state.legal} you=${you}
          nameOf=${nameOf} send=${send} stream=${(/** @type {Command} */ c) => socket().stream(c)} /></div>`;

  return html`<div class=${classes("room", big && "big")}>
    <header class="bar">
      <${Logo} />
      <h1>${game.title}</h1>
      <${Countdown} due=${due} />
      <${IconButton} icon=${sound ? "sound" : "muted"} label="Sound on your turn"
        aria-pressed=${sound} onClick=${toggleSound} />
      <${IconButton} icon="help" label="How to play" onClick=${() => setDialog("help")} />
      <${IconButton} icon="invite" label="Invite" onClick=${() => setDialog("invite")} />
    </header>
    <div class="alerts">
      ${!online && html`<p class="banner" role="status">Reconnecting…</p>`}
      ${toast && html`<p class="banner refusal" role="alert">${toast.text}</p>`}
    </div>
    <p class="unseen" role="status">${yourTurn ? "Your turn" : ""}</p>
    <main class="stack" data-status=${state.status} data-seq=${state.seq}>
      ${
        dialog === "replay" && state.status === "over"
          ? html`<${Replay} id=${id} credentials=${credentials} last=${state.seq} table=${table}
              nameOf=${nameOf} onClose=${close} />`
          : live
      }
    </main>
    <aside class="stack">
      ${
        big &&
        state.status !== "waiting" &&
        html`<section class="panel centred"><h2>Scan to join</h2><${QrCode} rows=${invitation.qr} /></section>`
      }
      <${Players} state=${state} hosting=${hosting} send=${send} remove=${remove}
        botLevels=${game.bot_levels} addBot=${(/** @type {object} */ body) => request(`${roomPath(id)}/bots`, { body, ...credentials }).catch(warn)}
        onInvite=${!big && state.status !== "waiting" && (() => setDialog("invite"))} />
      <${Chat} lines=${chat} you=${you} say=${(/** @type {string} */ text) =>
        socket().say(text) || warn(new Error("That was not sent: you are offline."))} />
    </aside>
    ${
      dialog === "invite" &&
      html`<${Dialog} title="Invite friends" onClose=${close}><${Invite} id=${id} invitation=${invitation} /><//>`
    }
    ${
      dialog === "help" &&
      html`<${Dialog} title="How to play" onClose=${close}>
        <ol class="steps">${table.howToPlay?.map((step) => html`<li>${step}</li>`)}</ol>
      <//>`
    }
    ${
      dialog === "options" &&
      html`<${Options} game=${game} table=${table} state=${state} onClose=${close}
        room=${{ id, token: credentials.token }} save=${(/** @type {Command} */ c) => socket().send(c)} />`
    }
  </div>`;
}

/**
 * @param {string} id
 * @param {{token?: string, password?: string}} credentials
 * @param {(problem: import("./client.js").Problem) => void} ended
 */
function useRoom(id, credentials, ended) {
  const socket = useRef(/** @type {any} */ (null));
  const [latest, setLatest] = useState(/** @type {{state?: State, due?: number}} */ ({}));
  const [online, link] = useState(false);
  const [chat, setChat] = useState(/** @type {ChatLine[]} */ ([]));
  const [toast, setToast] = useState(/** @type {{text: string} | null} */ (null));
  /** @param {Error} problem */
  const warn = (problem) => {
    setToast({ text: problem.message });
    return false;
  };

  useEffect(() => {
    socket.current = new RoomSocket(id, credentials, {
      // Counted on a stopwatch, so the phone's idea of the time is no matter.
      state: (state) => {
        const left = state.seconds_left;
        setLatest({ state, due: left === null ? undefined : performance.now() + left * 1000 });
      },
      chat: (line) => setChat((lines) => [...lines.slice(1 - CHAT_LINES), line]),
      refused: warn,
      link,
      ended,
    });
    return () => socket.current.close();
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => setToast(null), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return {
    socket: () => /** @type {RoomSocket} */ (socket.current),
    ...latest,
    online,
    chat,
    toast,
    warn,
  };
}

/** @param {{due?: number}} props */
function Countdown({ due }) {
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = due && setInterval(() => redraw(performance.now()), 250);
    return () => clearInterval(timer);
  }, [due]);
  if (due === undefined) return null;
  const left = Math.max(Math.ceil((due - performance.now()) / 1000), 0);
  return html`<span class=${classes("countdown", left <= 5 && "urgent")} role="timer"
    aria-label=${`${plural(left, "second")} left`}>
    ${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}
  </span>`;
}
