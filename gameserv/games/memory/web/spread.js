// Where cards are drawn, so that none lies buried under others.

import { useRef } from "gameserv";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {ReturnType<typeof import("./frame.js").frameOf>} Frame */

/** An open card is drawn this much larger. */
const OPEN_SCALE = 1.1;
const FREE_RADIUS = 6;
const STEP = 8;

/** Each card's centre in the frame. One that would cover the middle of another gives way.
 * Cards that have not moved stay put, since players remember them by their places.
 * @param {(Point & {card: number})[]} cards @param {any} board @param {Frame} frame
 * @returns {Point[]}
 */
export function useSpread(cards, board, frame) {
  const drawn = useRef(/** @type {(Point & {of: string})[]} */ ([]));
  const keys = cards.map(({ x, y }) => [x, y, frame.x.length, frame.y.length].join());
  const wanted = cards.map(({ x, y }) => ({ x: frame.x.toScreen(x), y: frame.y.toScreen(y) }));
  const apart = (OPEN_SCALE * Math.hypot(board.card_width, board.card_height)) / 2 + FREE_RADIUS;
  const spots = keys.map((key, card) =>
    drawn.current[card]?.of === key ? drawn.current[card] : null,
  );
  const taken = spots.filter((spot) => spot !== null);
  // Those with room go first, so that a card which gives way pushes no other aside.
  for (const givesWay of [false, true]) {
    wanted.forEach((point, card) => {
      if (spots[card] || !(givesWay || room(point, taken) >= apart)) return;
      const spot = {
        ...(givesWay ? nearestFree(point, taken, apart, board, frame) : point),
        of: keys[card],
      };
      spots[card] = spot;
      taken.push(spot);
    });
  }
  drawn.current = spots.filter((spot) => spot !== null);
  return drawn.current;
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** @param {Point} point @param {Point[]} taken */
const room = (point, taken) =>
  taken.reduce((least, other) => Math.min(least, distance(point, other)), Infinity);

/** On a table with no free place, it is the place with the most room.
 * @param {Point} wanted @param {Point[]} taken @param {number} apart @param {any} board @param {Frame} frame
 */
function nearestFree(wanted, taken, apart, board, frame) {
  let best = { point: wanted, room: 0, far: 0 };
  for (let x = frame.x.toScreen(0); x <= frame.x.toScreen(board.width); x += STEP) {
    for (let y = frame.y.toScreen(0); y <= frame.y.toScreen(board.height); y += STEP) {
      const point = { x, y };
      const far = distance(point, wanted);
      if (best.room === apart && far >= best.far) continue;
      const free = Math.min(room(point, taken), apart);
      if (free > best.room || free === apart) best = { point, room: free, far };
    }
  }
  return best.point;
}
