// A room's WebSocket, which resends commands and reconnects.

import { Problem, request, roomPath, root, site } from "../client.js";
import { applyPatch } from "../lib/patch.js";

/** @import { ChatLine, Command, Credentials, LogLine, State } from "../types.js" */

const ANSWER_MS = 4000;
const QUIET_MS = 10000;
const STALE_TAP_MS = 15000;

/**
 * @typedef {object} Listener
 * @property {(state: State, lines: LogLine[]) => void} state with the log's new lines
 * @property {(line: ChatLine) => void} chat
 * @property {(message: Command, player: number) => void} signal
 * @property {(announcement: {text: string, seconds_left: number}) => void} announcement
 * @property {(online: boolean) => void} link
 * @property {(problem: Problem) => void} refused a refusal of something other than a tap
 * @property {(problem: Problem) => void} ended reconnecting would be refused
 *
 * @typedef {object} Tap
 * @property {Command} command
 * @property {unknown} turn
 * @property {number} at
 * @property {number} [id]
 * @property {() => void} resolve
 * @property {(problem: Problem) => void} reject
 */

const FINAL = [
  "unknown_token",
  "wrong_password",
  "kicked",
  "left",
  "no_such_room",
  "banned",
  "invitation_required",
];

export class RoomSocket {
  /** @type {WebSocket | undefined} */ #socket;
  /** @type {Tap[]} Only the first is in flight, which makes resending safe. */ #taps = [];
  /** @type {any} What the next patch applies to. */ #base;
  /** @type {LogLine[]} They are shown with the state that follows them. */ #lines = [];
  #logged = 0;
  #online = false;
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  #attempt = 0;
  #done = new AbortController();
  #id;
  #credentials;
  #listener;

  /**
   * @param {string} id
   * @param {Credentials} credentials
   * @param {Listener} listener
   */
  constructor(id, credentials, listener) {
    this.#id = id;
    this.#credentials = credentials;
    this.#listener = listener;
    // A phone that slept holds a socket that only looks open.
    const wake = () => document.hidden || this.#reconnect();
    document.addEventListener("visibilitychange", wake, { signal: this.#done.signal });
    addEventListener("online", wake, { signal: this.#done.signal });
    this.#connect();
  }

  /** Done once, or rejected with a `Problem`. @param {Command} command @param {unknown} [turn] */
  send(command, turn) {
    return new Promise((resolve, reject) => {
      this.#taps.push({ command, turn, at: Date.now(), resolve: () => resolve(null), reject });
      if (this.#taps.length === 1) this.#sendNext();
    });
  }

  /** @param {Command} command */
  stream(command) {
    if (this.#online) this.#write({ type: "command", command });
  }

  /** @param {Command} signal */
  signal(signal) {
    if (this.#online) this.#write({ type: "signal", signal });
  }

  close() {
    this.#done.abort();
    this.#hangUp();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#attempt += 1;
    this.#online = false;
    if (!this.#socket) return;
    const socket = this.#socket;
    socket.onmessage = socket.onclose = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  /** Asks by HTTP first. Firefox delays each new WebSocket after one has failed, and no
   * browser says why an upgrade was refused.
   */
  async #reconnect() {
    this.#hangUp();
    const attempt = this.#attempt;
    const options = { ...this.#credentials, signal: AbortSignal.timeout(2 * ANSWER_MS) };
    const problem = await request(`${roomPath(this.#id)}/chat`, options).then(
      () => null,
      (error) => error,
    );
    if (attempt !== this.#attempt) return;
    if (FINAL.includes(problem?.code)) this.#end(problem);
    else if (problem?.code === "offline" || problem?.details.status === 503) this.#lost();
    else this.#connect();
  }

  #connect() {
    const url = new URL(`${roomPath(this.#id)}/ws`, root).href.replace(/^http/, "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () =>
      this.#write({
        type: "hello",
        legal: true,
        deltas: true,
        log: this.#logged,
        key: site.key(),
        ...this.#credentials,
      });
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#lost();
    this.#after(2 * ANSWER_MS, () => this.#lost());
  }

  #lost() {
    this.#hangUp();
    this.#listener.link(false);
    this.#failures += 1;
    // The jitter keeps a crowd from coming back all at once.
    const wait = Math.min(100 * 2 ** this.#failures, 1000) * (1 + Math.random() / 2);
    this.#after(wait, () => this.#reconnect());
  }

  /** @param {any} message */
  #receive(message) {
    if (this.#taps[0]?.id === undefined) this.#awaitQuiet();
    if (["chat", "erased"].includes(message.type)) this.#listener.chat(message);
    if (message.type === "signal") this.#listener.signal(message.signal, message.player);
    if (message.type === "announcement") this.#listener.announcement(message);
    if (message.type === "log") {
      this.#lines = this.#lines.concat(message.lines);
      this.#logged = message.seq;
    }
    if (message.type === "state") this.#base = message;
    if (message.type === "patch") applyPatch(this.#base, message.patch);
    // A copy, since a table may change what it is given.
    if (["state", "patch"].includes(message.type)) this.#show(structuredClone(this.#base));
    const problem = message.type === "error" && new Problem(message.code, message.detail, message);
    const answered = message.ack ?? message.id;
    if (problem && FINAL.includes(problem.code)) this.#end(problem);
    else if (answered != null && answered === this.#taps[0]?.id) this.#settle(problem);
    else if (problem) this.#listener.refused(problem);
  }

  /** @param {State} state */
  #show(state) {
    this.#lastId = Math.max(this.#lastId, state.you?.last_id ?? 0);
    this.#listener.state(state, this.#lines.splice(0));
    if (this.#online) return;
    this.#online = true;
    this.#failures = 0;
    this.#listener.link(true);
    this.#awaitQuiet();
    this.#sendNext(state.you?.last_id);
  }

  #sendNext(stored = 0) {
    const tap = this.#taps[0];
    if (!tap || !this.#online) return;
    // An old tap may no longer be meant. One that the server stored still needs its answer.
    if (Date.now() - tap.at > STALE_TAP_MS && tap.id !== stored) {
      this.#settle(new Problem("tap_lost", "That tap was lost with the connection."));
      return;
    }
    tap.id ??= ++this.#lastId;
    this.#write({ type: "command", id: tap.id, command: tap.command, turn: tap.turn });
    this.#after(ANSWER_MS, () => this.#lost());
  }

  /** @param {Problem | false} problem */
  #settle(problem) {
    const tap = this.#taps.shift();
    if (problem) tap?.reject(problem);
    else tap?.resolve();
    this.#awaitQuiet();
    this.#sendNext();
  }

  #awaitQuiet() {
    this.#after(QUIET_MS, () => {
      this.#write({ type: "ping" });
      this.#after(ANSWER_MS, () => this.#lost());
    });
  }

  /** @param {Problem} problem */
  #end(problem) {
    this.close();
    for (const tap of this.#taps.splice(0)) tap.reject(problem);
    this.#listener.ended(problem);
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  /** @param {object} message */
  #write(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
