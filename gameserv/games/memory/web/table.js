import { classes, html, plural, useEffect, useRef, useState } from "gameserv";
import { Face, nameOfFace } from "./faces.js";

/** @import { State, TableProps } from "gameserv/types" */

const MISS_MS = 1500;
const DRAG_EVERY_MS = 40;
const TAP_SLOP_PX = 8;
const SMALLEST_CARD_PX = 36;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -20], ArrowDown: [0, 20], ArrowLeft: [-20, 0], ArrowRight: [20, 0] };

export const howToPlay = [
  "Every picture is on two cards. Turn two over, and if they match you score a point.",
  "In the classic game a match lets you go again, and a miss passes the turn on.",
  "In rush everybody flips at once, and sees only their own flips. A match straight after a match scores double, and shakes the table.",
  "Anybody may drag any card, or move it with the arrow keys. Use that as you see fit.",
  "When the last pair is found the most points win, and then the fewest misses.",
];

/** @param {State} state */
export function outcome({ view }) {
  const seat = view.seats.find((/** @type {any} */ each) => each.player === view.winner);
  return seat ? `${plural(seat.points, "point")} in ${plural(seat.attempts, "attempt")}.` : "";
}

/** A missed pair stays in sight for a moment, though the server has closed it. @param {any} pair */
function useGlimpse(pair) {
  const [closed, close] = useState(pair?.number);
  useEffect(() => {
    const timer = setTimeout(() => close(pair?.number), pair ? MISS_MS : 0);
    return () => clearTimeout(timer);
  }, [pair?.number]);
  return pair && pair.number !== closed ? pair : null;
}

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, legal, you, nameOf, send } = props;
  const { board, mine } = view;
  const glimpse = useGlimpse(view.mode === "rush" && mine ? mine.last : view.last);
  const open = [...(glimpse?.cards ?? []), ...(mine?.held ? [mine.held] : [])];
  const flips = new Set(legal.map((command) => command.type === "flip" && command.card));
  const colourOf = new Map(view.seats.map((/** @type {any} */ s) => [s.player, s.colour]));

  let prompt = view.turn === null ? "Everybody at once!" : `${nameOf(view.turn)}’s turn`;
  if (legal.length > 0 && view.turn !== null) prompt = "Your turn";
  if (mine?.held) prompt = `Find the other ${nameOfFace(mine.held.face)}`;
  if (glimpse?.combo) prompt = "Combo!";

  return html`<div class="memory stack" style=${{ "--shape": board.width / board.height }}>
    <ul class="memory-scores">
      ${view.seats.slice(0, 24).map(
        (
          /** @type {any} */ seat,
        ) => html`<li key=${seat.player} class=${classes(seat.player === view.turn && "on-turn")}>
          <${Swatch} colour=${seat.colour} own=${seat.player === you} send=${send} />
          <bdi>${nameOf(seat.player)}</bdi><b>${seat.points}</b>
        </li>`,
      )}
    </ul>
    ${
      state.status === "playing" &&
      html`<p class="prompt" aria-live="polite">${prompt} <small>· ${plural(view.pairs_left, "pair")} left</small></p>`
    }
    <div class="memory-felt" role="group" aria-label="Cards" tabindex=${you === null ? 0 : undefined}>
      <div class="memory-board" style=${{ minWidth: `${(board.width / board.card_width) * SMALLEST_CARD_PX}px` }}>
        ${view.cards.map(
          (/** @type {any} */ card) => html`<${Card} key=${card.card} ...${props} card=${card}
            face=${card.face ?? open.find((each) => each.card === card.card)?.face ?? null}
            owner=${colourOf.get(card.scored_by ?? card.held_by)} mayFlip=${flips.has(card.card)} />`,
        )}
      </div>
    </div>
  </div>`;
}

/** @param {{colour: string, own: boolean, send: TableProps["send"]}} props */
const Swatch = ({ colour, own, send }) =>
  html`<label class="swatch" style=${{ "--colour": colour }}>
    ${
      own &&
      html`<input type="color" aria-label="Your colour" defaultValue=${colour.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3")}
        onChange=${(/** @type {any} */ event) => send({ type: "recolour", colour: event.target.value })} />`
    }
  </label>`;

/** @param {TableProps & {card: any, face: number | null, owner?: string, mayFlip: boolean}} props */
function Card({ view, you, nameOf, send, stream, card, face, owner, mayFlip }) {
  const { board } = view;
  // Shown under the finger at once, without waiting for the server.
  const [carried, carry] = useState(/** @type {{x: number, y: number} | null} */ (null));
  const grip = useRef(/** @type {any} */ (null));
  const { x, y } = carried ?? card;

  /** @param {any} event */
  function grab(event) {
    event.currentTarget.setPointerCapture(event.pointerId);
    const scale = board.width / event.currentTarget.parentElement.clientWidth;
    grip.current = { left: event.clientX, top: event.clientY, x, y, scale, sentAt: 0, down: true };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const held = grip.current;
    if (!held?.down) return;
    const [right, down] = [event.clientX - held.left, event.clientY - held.top];
    if (!held.to && Math.hypot(right, down) < TAP_SLOP_PX) return;
    held.to = { x: held.x + right * held.scale, y: held.y + down * held.scale };
    carry(held.to);
    if (event.timeStamp - held.sentAt < DRAG_EVERY_MS) return;
    held.sentAt = event.timeStamp;
    stream({ type: "drag", card: card.card, ...held.to });
  }

  async function release() {
    const held = grip.current;
    if (!held?.down) return;
    held.down = false;
    if (held.to) await send({ type: "drag", card: card.card, ...held.to });
    if (grip.current === held) carry(null);
  }

  /** @param {MouseEvent} event */
  function flip(event) {
    // A drag ends in a click too; one from the keyboard has no detail.
    const dragged = event.detail > 0 && grip.current?.to;
    if (mayFlip && !dragged) send({ type: "flip", card: card.card });
  }

  /** @param {KeyboardEvent} event */
  function nudge(event) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    send({ type: "drag", card: card.card, x: x + step[0], y: y + step[1] });
  }

  const scored = card.scored_by !== null;
  const label = [
    `Card ${card.card + 1}`,
    face !== null && nameOfFace(face),
    scored && `won by ${nameOf(card.scored_by)}`,
  ];
  return html`<button disabled=${you === null} aria-label=${label.filter(Boolean).join(", ")}
    class=${classes("memory-card", face !== null && "open", scored && "scored", carried && "carried")}
    style=${{
      left: `${(100 * x) / board.width}%`,
      top: `${(100 * y) / board.height}%`,
      width: `${(100 * board.card_width) / board.width}%`,
      height: `${(100 * board.card_height) / board.height}%`,
      rotate: `${card.angle % 360}deg`,
      "--owner": owner ?? "transparent",
    }}
    onPointerDown=${you === null ? undefined : grab} onPointerMove=${move} onPointerUp=${release}
    onPointerCancel=${release} onClick=${flip} onKeyDown=${nudge}>
    ${face !== null && html`<${Face} face=${face} colour=${view.colours[face]} shield=${view.card_set === "armour"} />`}
  </button>`;
}
