// The cards on the table: flipping them, and moving them on purpose.

import { Card, classes, Fit, Grid, html, texts, useEffect, useRef, useState } from "gameserv";
import { Face, nameOfFace } from "./faces.js";
import { frameOf } from "./frame.js";
import { useSpread } from "./spread.js";

/** @import { TableProps } from "gameserv/types" */
/** @import { Frame, Point } from "./spread.js" */

const t = texts("memory");
const HOLD_MS = 350;
const DRAG_EVERY_MS = 100;
const TAP_SLOP_PX = 10;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -20], ArrowDown: [0, 20], ArrowLeft: [-20, 0], ArrowRight: [20, 0] };

/** `open` has the cards that only you see, or that were just missed.
 * @param {TableProps & {open: {card: number, face: number}[]}} props
 */
export function Board(props) {
  const { state, view, legal, may, pending, you, send, notify, open } = props;
  const frame = frameOf(view.board, state.options);
  const spots = useSpread(view.cards, view.board, frame);
  const colours = new Map([...view.seats, ...view.departed].map((s) => [s.player, s.colour]));
  const flips = new Map(legal.map((move) => [move.card, move]));
  const sent = pending.flatMap((move) => (move.type === "flip" ? [move.card] : []));
  const movable = may.some((command) => command.type === "drag");

  /** @param {number} card @param {MouseEvent} event */
  function flip(card, event) {
    const move = flips.get(card);
    const turned = new Set([...sent, ...(view.mine?.held ? [view.mine.held.card] : [])]);
    if (move && !turned.has(card) && (turned.size < 2 || view.mode === "rush")) send(move);
    // The second tap of a double tap may come after a miss has passed the turn on.
    else if (legal.length === 0 && state.status === "playing" && event.detail < 2) {
      notify(t("error.not_your_turn"));
    }
  }

  return html`<${Fit} ratio=${frame.x.length / frame.y.length}>
    <${Grid} class="memory-board" label=${t("cards")} columns=${Math.ceil(Math.sqrt(view.cards.length))}>
      ${view.cards.map(
        (
          /** @type {any} */ card,
        ) => html`<${TableCard} key=${card.card} ...${props} card=${card} frame=${frame} spot=${spots[card.card]}
          face=${card.face ?? open.find((each) => each.card === card.card)?.face ?? null}
          owner=${colours.get(card.scored_by ?? card.held_by)} sent=${sent.includes(card.card)}
          movable=${movable} flip=${you === null ? undefined : flip} />`,
      )}
    <//>
  <//>`;
}

/**
 * @param {TableProps & {card: any, frame: Frame, spot: Point, face: number | null, owner?: string, sent: boolean,
 *   movable: boolean, flip?: (card: number, event: MouseEvent) => void}} props
 */
function TableCard(props) {
  const { view, nameOf, card, frame, spot, face, owner, sent, movable, flip } = props;
  const { carried, wasGesture, handlers } = useCarrying(props);
  const { x, y } = carried ?? spot;
  const scored = card.scored_by !== null;
  const label = [
    t("card", { number: card.card + 1 }),
    face !== null && nameOfFace(face),
    scored && t("won_by", { name: nameOf(card.scored_by) }),
  ];
  return html`<${Card} label=${label.filter(Boolean).join(", ")} faceDown=${face === null} pending=${sent}
    class=${classes("memory-card", face !== null && "open", scored && "scored", carried && "carried", props.hint?.card === card.card && "hinted")}
    style=${{
      left: `${(100 * x) / frame.x.length}%`,
      top: `${(100 * y) / frame.y.length}%`,
      rotate: `${card.angle % 360}deg`,
      "--card-width": `${(100 * view.board.card_width) / frame.x.length}cqw`,
      "--card-ratio": view.board.card_width / view.board.card_height,
      "--owner": owner ?? "var(--gold)",
    }}
    ...${movable ? handlers : {}}
    onClick=${flip && ((/** @type {MouseEvent} */ event) => wasGesture(event) || flip(card.card, event))}>
    ${face !== null && html`<${Face} face=${face} colour=${view.colours[face]} shield=${view.card_set === "armour"} />`}
  <//>`;
}

/** A card moves for everybody, so it must be held for a moment first: a swipe moves nothing.
 * @param {TableProps & {card: any, frame: Frame, spot: Point}} props
 */
function useCarrying({ card, frame, spot, send, stream }) {
  // Drawn under the finger at once, without waiting for the server.
  const [carried, carry] = useState(/** @type {Point | null} */ (null));
  const grip = useRef(/** @type {any} */ (null));
  useEffect(() => () => clearTimeout(grip.current?.timer), []);
  /** @param {Point} place on the board */
  const drag = (place) => ({ type: "drag", card: card.card, ...place });
  /** @param {Point} place */
  const onScreen = ({ x, y }) => ({ x: frame.x.toScreen(x), y: frame.y.toScreen(y) });
  /** From a point on the screen to one on the board. @param {number} right @param {number} down @param {Point} from */
  const shifted = (right, down, from) => ({
    x: Math.round(frame.x.toBoard(from.x + right)),
    y: Math.round(frame.y.toBoard(from.y + down)),
  });

  /** @param {any} event */
  function onPointerDown({ currentTarget, pointerId, clientX, clientY, button }) {
    if (button !== 0) return;
    currentTarget.setPointerCapture(pointerId);
    const scale = frame.x.length / currentTarget.parentElement.clientWidth;
    const held = { clientX, clientY, from: spot, scale, sentAt: 0, down: true, lifted: false };
    const lift = () => {
      held.lifted = true;
      carry(spot);
    };
    clearTimeout(grip.current?.timer);
    grip.current = Object.assign(held, { timer: setTimeout(lift, HOLD_MS) });
  }

  /** @param {PointerEvent} event */
  function onPointerMove(event) {
    const held = grip.current;
    if (!held?.down) return;
    const [right, down] = [event.clientX - held.clientX, event.clientY - held.clientY];
    held.moved ||= Math.hypot(right, down) > TAP_SLOP_PX;
    if (held.moved) clearTimeout(held.timer);
    if (!held.moved || !held.lifted) return;
    held.to = shifted(right * held.scale, down * held.scale, held.from);
    carry(onScreen(held.to));
    if (event.timeStamp - held.sentAt < DRAG_EVERY_MS) return;
    held.sentAt = event.timeStamp;
    stream(drag(held.to));
  }

  async function release() {
    const held = grip.current;
    if (!held?.down) return;
    held.down = false;
    clearTimeout(held.timer);
    if (held.to) await send(drag(held.to), { repeat: true });
    if (!grip.current.lifted || grip.current === held) carry(null);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = event.shiftKey && ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    stream(drag(shifted(step[0], step[1], onScreen(card))));
  }

  return {
    carried,
    /** A lift, a drag or a swipe ends in a click too. One from the keyboard has no detail.
     * @param {MouseEvent} event
     */
    wasGesture: (event) => event.detail > 0 && (grip.current?.moved || grip.current?.lifted),
    handlers: {
      onPointerDown,
      onPointerMove,
      onPointerUp: release,
      onPointerCancel: release,
      onKeyDown,
      // A long press would open the browser's menu.
      onContextMenu: (/** @type {Event} */ event) => grip.current?.down && event.preventDefault(),
    },
  };
}
