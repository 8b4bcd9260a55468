// The native API for a browser: requests, and a room's socket that resends and reconnects.

/** @import { ChatLine, Command, State } from "./types.js" */

/** The server's root, under whatever prefix a proxy gives it. */
export const root = new URL("..", import.meta.url);

const ANSWER_MS = 4000;
const QUIET_MS = 10000;
const STALE_TAP_MS = 15000;

export class Problem extends Error {
  /** @param {string} code @param {string} detail @param {Record<string, any>} [details] */
  constructor(code, detail, details = {}) {
    super(detail);
    this.code = code;
    this.details = details;
  }
}

/** @typedef {{method?: string, body?: unknown, token?: string, password?: string}} Call */

/**
 * @param {string} path from the server's root
 * @param {Call} [options]
 * @returns {Promise<any>}
 */
export const request = async (path, options) => (await respond(path, options)).json();

/** Save a file that may need a token. @param {string} path @param {Call} options */
export async function download(path, options) {
  const href = URL.createObjectURL(await (await respond(path, options)).blob());
  Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), ANSWER_MS);
}

/** @param {string} path @param {Call} [options] */
async function respond(path, { method, body, token, password } = {}) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  else if (password) headers.set("Room-Password", encodeURIComponent(password));
  let problem;
  try {
    const response = await fetch(new URL(path, root), {
      method: method ?? (body === undefined ? "GET" : "POST"),
      headers,
      body: body instanceof Blob || body instanceof FormData ? body : JSON.stringify(body),
    });
    if (response.ok) return response;
    problem = await response.json();
  } catch {
    throw new Problem("offline", "The server cannot be reached. Check your connection.");
  }
  throw new Problem(problem.code, problem.detail, problem);
}

/** @param {string} id */
export const roomPath = (id) => `api/v1/rooms/${encodeURIComponent(id)}`;

/**
 * @typedef {object} Listener
 * @property {(state: State) => void} state
 * @property {(line: ChatLine) => void} chat
 * @property {(online: boolean) => void} link
 * @property {(problem: Problem) => void} refused of what nobody awaits
 * @property {(problem: Problem) => void} ended the room will not have us back
 *
 * @typedef {object} Tap
 * @property {Command} command
 * @property {number} at
 * @property {number} [id]
 * @property {() => void} resolve
 * @property {(problem: Problem) => void} reject
 */

const FINAL = ["unknown_token", "wrong_password", "kicked", "left", "no_such_room"];

export class RoomSocket {
  /** @type {WebSocket | undefined} */ #socket;
  /** @type {Tap[]} Only the first is in flight, which makes resending safe. */ #taps = [];
  #online = false;
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  #done = new AbortController();
  #id;
  #hello;
  #listener;

  /**
   * @param {string} id
   * @param {{token?: string, password?: string}} credentials
   * @param {Listener} listener
   */
  constructor(id, credentials, listener) {
    this.#id = id;
    this.#hello = { type: "hello", legal: true, ...credentials };
    this.#listener = listener;
    // A phone that slept holds a socket that only looks open.
    const wake = () => document.hidden || this.#connect();
    document.addEventListener("visibilitychange", wake, { signal: this.#done.signal });
    addEventListener("online", wake, { signal: this.#done.signal });
    this.#connect();
  }

  /** Done once, or rejected with a `Problem`. @param {Command} command */
  send(command) {
    return new Promise((resolve, reject) => {
      this.#taps.push({ command, at: Date.now(), resolve: () => resolve(null), reject });
      if (this.#taps.length === 1) this.#sendNext();
    });
  }

  /** @param {Command} command */
  stream(command) {
    if (this.#online) this.#write({ type: "command", command });
  }

  /** Whether it could be sent. @param {string} text */
  say(text) {
    if (this.#online) this.#write({ type: "chat", text });
    return this.#online;
  }

  close() {
    this.#done.abort();
    this.#hangUp();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#online = false;
    if (!this.#socket) return;
    const socket = this.#socket;
    socket.onmessage = socket.onclose = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  #connect() {
    this.#hangUp();
    const url = new URL(`${roomPath(this.#id)}/ws`, root).href.replace(/^http/, "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () => this.#write(this.#hello);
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
    this.#after(wait, () => this.#connect());
    // A browser hides why an upgrade failed, so ask now and then if the room is gone.
    if (this.#failures % 5 === 0) {
      request(roomPath(this.#id), this.#hello).catch((problem) => {
        if (problem.code === "no_such_room") this.#end(problem);
      });
    }
  }

  /** @param {any} message */
  #receive(message) {
    if (this.#taps[0]?.id === undefined) this.#awaitQuiet();
    if (message.type === "chat") this.#listener.chat(message);
    if (message.type === "state") this.#show(message);
    const problem = message.type === "error" && new Problem(message.code, message.detail);
    const answered = message.ack ?? message.id;
    if (problem && FINAL.includes(problem.code)) this.#end(problem);
    else if (answered != null && answered === this.#taps[0]?.id) this.#settle(problem);
    else if (problem) this.#listener.refused(problem);
  }

  /** @param {State} state */
  #show(state) {
    this.#lastId = Math.max(this.#lastId, state.you?.last_id ?? 0);
    this.#listener.state(state);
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
    // The game has moved on since; but a tap that was stored is due its answer.
    if (Date.now() - tap.at > STALE_TAP_MS && tap.id !== stored) {
      this.#settle(new Problem("too_late", "That tap was lost with the connection. Try again."));
      return;
    }
    tap.id ??= ++this.#lastId;
    this.#write({ type: "command", id: tap.id, command: tap.command });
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
