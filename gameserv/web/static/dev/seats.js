// One frame for each seat, so that a table gets a phone's screen and its own styles.

import { useEffect, useRef } from "preact/hooks";
import { request } from "../client.js";
import { html } from "../lib/html.js";

/** @typedef {import("./main.js").Post} Post */
/** @typedef {{session: any, post: Post, act: Post}} Acting */

const LONGEST_LINE = 44;

/** JSON in which short values, and lists of plain ones, stay on one line.
 * @param {any} value @returns {string}
 */
export function compactJson(value, indent = "") {
  const flat = JSON.stringify(value);
  const isList = Array.isArray(value);
  const isPlain = (/** @type {unknown} */ each) => each === null || typeof each !== "object";
  if (isPlain(value) || flat.length < LONGEST_LINE || (isList && value.every(isPlain))) return flat;
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(
    ([key, each]) => `${inner}${isList ? "" : `"${key}": `}${compactJson(each, inner)}`,
  );
  return `${flat[0]}\n${lines.join(",\n")}\n${indent}${flat.at(-1)}`;
}

/** @param {Acting} props */
export function Seats({ session, post, act }) {
  const signals = useRef(new EventTarget()).current;
  return html`<div class="dev-seats">
    ${session.seats.map(
      (/** @type {any} */ seat) =>
        html`<${Seat} key=${`${seat.player} ${session.reloads}`} ...${{ seat, session, post, act, signals }} />`,
    )}
  </div>`;
}

/** @param {Acting & {seat: any, signals: EventTarget}} props */
function Seat({ seat, session, post, act, signals }) {
  const { player, state, fault } = seat;
  const name = player === null ? "Spectator" : seat.name;
  const frame = useRef(/** @type {any} */ (null));
  useEffect(() => {
    if (!frame.current) return;
    // The frame reads this when it has loaded, and whenever it is told of a change.
    frame.current.seat = {
      game: session.game,
      state,
      log: seat.log,
      signals,
      allLegal: () => request(`dev/legal/${player}`),
      send: (/** @type {unknown} */ message) => post("command", { player, message }),
      async signal(/** @type {unknown} */ message) {
        const detail = { player, ...(await post("signal", { player, message })) };
        signals.dispatchEvent(new CustomEvent("signal", { detail }));
      },
    };
    frame.current.dispatchEvent(new Event("seat"));
  }, [state]);

  return html`<section class="dev-seat" aria-label=${name}>
    <header>
      <h2>${name} ${player !== null && html`<small>player ${player}</small>`}</h2>
      ${player !== null && html`<${Controls} seat=${seat} session=${session} act=${act} />`}
    </header>
    ${
      fault
        ? html`<pre class="problem" role="alert">${fault}</pre>`
        : html`<iframe ref=${frame} src="seat" title=${name} />
          <details>
            <summary>View</summary>
            <pre>${compactJson(state.view)}</pre>
          </details>
          ${
            session.game.has_log &&
            html`<details>
            <summary>Log</summary>
            <pre>${seat.log
              .map((/** @type {any} */ { entry }) => JSON.stringify(entry))
              .reverse()
              .join("\n")}</pre>
          </details>`
          }`
    }
  </section>`;
}

/** @param {{seat: any, session: any, act: Post}} props */
function Controls({ seat: { player, state, bot }, session, act }) {
  const commands = [...(state?.legal ?? []), ...(state?.may ?? [])].filter(({ type }) =>
    session.room_commands.includes(type),
  );
  /** @param {any} event */
  function give({ target }) {
    act("command", { player, message: commands[target.value] });
    target.value = "";
  }
  /** @param {any} event */
  const seatBot = ({ target }) => act("bot", { player, level: target.value || null });
  return html`<select aria-label="Played by" value=${bot ?? ""} onChange=${seatBot}>
      <option value="">You</option>
      ${session.levels.map((/** @type {string} */ each) => html`<option value=${each}>Bot: ${each}</option>`)}
    </select>
    <select aria-label="Room command" disabled=${commands.length === 0} onChange=${give}>
      <option value="">Room…</option>
      ${commands.map(
        (command, index) =>
          html`<option value=${index}>${Object.values(command)
            .filter((each) => each !== null)
            .join(" ")}</option>`,
      )}
    </select>`;
}
