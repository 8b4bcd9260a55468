// Inside one seat's frame: the game's table, with the props that a room would give it.

import { render } from "preact";
import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { headline, nameIn } from "../room/wording.js";
import { addStyles, loadTable } from "../tables.js";
import { explain, loadTexts, texts } from "../texts.js";

const frame = /** @type {any} */ (window.frameElement);

/** @param {{table: import("../types.js").TableModule}} props */
function Seat({ table }) {
  const [seat, setSeat] = useState(frame.seat);
  const [note, setNote] = useState("");
  const { signals } = seat;
  // A copy, because the outer page's objects and arrays have other prototypes.
  const [game, state, log] = useMemo(
    () => structuredClone([seat.game, seat.state, seat.log]),
    [seat],
  );
  const nameOf = (/** @type {number} */ player) => nameIn(state, player);
  const news = useMemo(
    () => log.filter((/** @type {any} */ line) => line.seq === state.seq),
    [state.seq],
  );
  const you = state.you?.player ?? null;
  const receivedAt = useMemo(() => performance.now(), [state]);
  useEffect(() => {
    const update = () => setSeat(frame.seat);
    frame.addEventListener("seat", update);
    update();
  }, []);
  const onSignal = useCallback((/** @type {any} */ handler) => {
    /** @param {any} event */
    function hear({ detail: { player, audience, signal } }) {
      if (audience?.includes(you) ?? true) handler(structuredClone(signal), player);
    }
    signals.addEventListener("signal", hear);
    return () => signals.removeEventListener("signal", hear);
  }, []);

  /** @param {unknown} problem */
  function warn(problem) {
    setNote(explain(problem, texts(game.name)));
    return false;
  }
  /** @param {unknown} command */
  function send(command) {
    setNote("");
    return seat.send(command).then(() => true, warn);
  }
  const props = {
    ...{ game, state, you, nameOf, receivedAt, send, onSignal, log, news },
    logText: (/** @type {any} */ entry) =>
      table.logText?.(entry, { game, state, you, nameOf }) ?? "",
    view: state.view,
    legal: state.legal,
    may: state.may,
    async allLegal() {
      const { legal, choices } = structuredClone(await seat.allLegal());
      return Object.assign(legal, { choices });
    },
    stream: send,
    signal: (/** @type {unknown} */ message) => void seat.signal(message).catch(warn),
    pending: [],
    notify: setNote,
    announce() {},
    big: false,
    replaying: false,
  };
  const ended = state.result && headline(/** @type {any} */ ({ ...props, table }));

  return html`<div class="room dev-room">
    <p role="status">${note || ended}</p>
    <main>
      ${
        state.status === "waiting"
          ? html`<p class="banner">The match has not begun. Start it from the menu above.</p>`
          : html`<div class="table-box"><${table.Table} ...${props} /></div>`
      }
    </main>
  </div>`;
}

await Promise.all([loadTexts(), addStyles(new URL("dev.css", import.meta.url).href)]);
if (!frame.seat) await new Promise((done) => frame.addEventListener("seat", done));
render(
  html`<${Seat} table=${await loadTable(frame.seat.game)} />`,
  /** @type {HTMLElement} */ (document.getElementById("app")),
);
