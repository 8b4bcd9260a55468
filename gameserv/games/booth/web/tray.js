// The tiles that a player picks from.

import { Grid, html, texts } from "gameserv";
import { FRAMES, PARTS } from "./art.js";

/** @import { Command, TableProps } from "gameserv/types" */

const t = texts("booth");

/** A column for each slot. @param {TableProps & {number: number, offered: Command[]}} props */
export function Tray({ view, pending, send, number, offered }) {
  /** @param {Command[]} moves @param {number} slot */
  const placing = (moves, slot) =>
    moves.filter((move) => move.type === "place" && move.side === number && move.slot === slot);

  /** @param {number} slot @param {string} part */
  function tile(slot, part) {
    const chosen = placing(pending, slot).at(-1)?.part ?? view.sides[number - 1].slots[slot].part;
    // The tile that the server holds is not on offer, but a pending tap may be replacing it.
    const [move] = placing(offered, slot);
    const pick = () => move && part !== chosen && send({ ...move, part }, { repeat: true });
    // Browsers make no click while another finger is down, so a touch picks as it lands.
    return html`<button key=${part} aria-pressed=${part === chosen}
      aria-label=${t(`tile.${slot}`, { part: t(`part.${part}`) })}
      onPointerDown=${(/** @type {PointerEvent} */ event) => event.pointerType === "touch" && pick()}
      onClick=${pick}>
      <svg viewBox=${FRAMES[slot]} aria-hidden="true"><g class="part">${PARTS[part]()}</g></svg>
      <span>${t(`part.${part}`)}</span>
    </button>`;
  }

  /** @type {string[][]} */
  const box = view.box;
  return html`<div class=${`booth-tray side-${number}`}>
    <p aria-hidden="true">${box.map((_, slot) => html`<b>${t(`slot.${slot}`)}</b>`)}</p>
    <${Grid} columns=${box.length} label=${t("tiles", { number })}>
      ${box[0].flatMap((_, row) => box.map((parts, slot) => tile(slot, parts[row])))}
    <//>
  </div>`;
}
