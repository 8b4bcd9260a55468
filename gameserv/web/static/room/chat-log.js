// The chat's messages: those that the server has, and those still to be sent.

import { useEffect, useMemo, useState } from "preact/hooks";
import { request, roomPath } from "../client.js";
import { keepLastRead, lastRead } from "../lib/remembered.js";

/** @import { ChatLine, Credentials } from "../types.js" */

/**
 * @typedef {object} Unsent
 * @property {string} text
 * @property {string | null} channel
 * @property {number} [after] the id of the newest message when this was first sent
 * @property {unknown} [problem] why it will never be sent
 */

const MOST_LINES = 200;
const ANSWER_MS = 8000;
const RETRY_MS = 2000;
const ERASED = { name: "(erased)", text: "…" };

class ChatLog {
  /** @type {ChatLine[]} */ lines = [];
  /** @type {Unsent[]} */ unsent = [];
  /** What is being written. It is kept here, since the chat's sheet comes and goes. */
  draft = { text: "", channel: "" };
  #sending = false;
  #closed = false;

  /**
   * @param {string} id @param {Credentials} credentials @param {number | null} you
   * @param {() => void} changed
   */
  constructor(id, credentials, you, changed) {
    this.id = id;
    this.you = you;
    /** The id of the last message that was read. A newcomer has none until the first load. */
    this.read = lastRead(id);
    this.changed = changed;
    /** @param {object} [body] */
    this.call = (body) =>
      request(`${roomPath(id)}/chat`, {
        ...credentials,
        body,
        signal: AbortSignal.timeout(ANSWER_MS),
      });
  }

  get newest() {
    return this.lines.at(-1)?.id ?? 0;
  }

  /** @param {ChatLine[]} lines */
  merge(lines) {
    const known = new Set(this.lines.map(({ id }) => id));
    const fresh = lines.filter(({ id }) => !known.has(id));
    // A message whose answer was lost shows up here, and must not be sent again.
    this.unsent = this.unsent.filter(
      ({ text, after = Infinity }) =>
        !fresh.some((line) => line.player === this.you && line.text === text && line.id > after),
    );
    this.lines = [...this.lines, ...fresh].sort((a, b) => a.id - b.id).slice(-MOST_LINES);
    this.changed();
  }

  /** An erased person's words go from the screen too. @param {number} player */
  erase(player) {
    this.lines = this.lines.map((line) => (line.player === player ? { ...line, ...ERASED } : line));
    this.changed();
  }

  async load() {
    /** @type {{messages: ChatLine[]}} */
    const { messages } = await this.call();
    // Somebody may have been erased while this page was offline.
    const stored = new Map(messages.map((line) => [line.id, line]));
    const last = messages.at(-1)?.id ?? 0;
    this.lines = this.lines.flatMap((line) => stored.get(line.id) ?? (line.id > last ? line : []));
    this.merge(messages);
    if (this.read === undefined) this.markRead();
  }

  markRead() {
    this.read = this.newest;
    keepLastRead(this.id, this.read);
  }

  /** @param {string} text @param {string | null} channel */
  say(text, channel) {
    this.unsent = [...this.unsent.filter(({ problem }) => !problem), { text, channel }];
    this.changed();
    this.#sendAll();
  }

  close() {
    this.#closed = true;
  }

  async #sendAll() {
    if (this.#sending) return;
    this.#sending = true;
    const next = () => this.unsent.find(({ problem }) => !problem);
    for (let message = next(); message && !this.#closed; message = next()) {
      try {
        await this.#send(message);
      } catch (/** @type {any} */ problem) {
        if (problem.code === "offline" || [429, 503].includes(problem.details.status)) {
          const wait = Math.max((problem.details.retry_after ?? 0) * 1000, RETRY_MS);
          await new Promise((resolve) => setTimeout(resolve, wait));
        } else message.problem = problem;
        this.changed();
      }
    }
    this.#sending = false;
  }

  /** @param {Unsent} message */
  async #send(message) {
    if (message.after !== undefined) await this.load();
    if (!this.unsent.includes(message)) return;
    message.after ??= this.newest;
    const line = await this.call({ text: message.text, channel: message.channel ?? undefined });
    this.unsent = this.unsent.filter((each) => each !== message);
    this.merge([line]);
  }
}

/**
 * @param {string} id @param {Credentials} credentials
 * @param {{online: boolean, onChat: (handler: (line: ChatLine | {player: number}) => void) => () => void}} connection
 * @param {{you: number | null, hidden: number[]}} room @param {boolean} visible whether the chat is on the screen
 */
export function useChat(id, credentials, { online, onChat }, { you, hidden }, visible) {
  const [, redraw] = useState({});
  const log = useMemo(() => new ChatLog(id, credentials, you, () => redraw({})), []);
  useEffect(
    () => onChat((line) => ("text" in line ? log.merge([line]) : log.erase(line.player))),
    [],
  );
  useEffect(() => () => log.close(), []);
  // If this fails the socket is failing too, and its return loads the messages.
  useEffect(() => void (online && log.load().catch(() => {})), [online]);
  if (visible && log.newest > (log.read ?? Infinity)) log.markRead();
  const isUnread = (/** @type {ChatLine} */ line) =>
    line.id > (log.read ?? Infinity) && line.player !== you;
  const lines = log.lines.filter(({ player }) => !hidden.includes(player));
  return {
    lines,
    unsent: log.unsent,
    draft: log.draft,
    unread: lines.filter(isUnread).length,
    say: log.say.bind(log),
  };
}
