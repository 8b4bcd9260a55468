// Where the board's points lie on the screen.

const DEALT_IN_ROWS = ["tight", "loose"];
const EDGE = 8;

/**
 * @typedef {object} Axis
 * @property {number} length what is drawn of it, in the board's pixels
 * @property {(position: number) => number} toScreen
 * @property {(position: number) => number} toBoard
 */

/** A board has wide empty margins, which would leave tiny cards on a phone. So the margins
 * are drawn narrow, and every card is still in full view.
 * @param {any} board @param {Record<string, any>} options @returns {{x: Axis, y: Axis}}
 */
export function frameOf(board, { layout, rotation, mode }) {
  // A turned card needs more room at the edge, and a combo turns cards too.
  const turned = rotation !== "none" || mode === "rush";
  const reach = turned ? Math.hypot(board.card_width, board.card_height) / 2 : 0;
  const gap = layout === "tight" ? 10 : 20;
  const margin = DEALT_IN_ROWS.includes(layout) ? board.card_width + gap : EDGE;
  const after = DEALT_IN_ROWS.includes(layout) ? margin + gap : margin;
  return {
    x: axis(board.width, board.card_width / 2, reach, margin, after),
    y: axis(board.height, board.card_height / 2, reach, margin, after),
  };
}

/** @param {number} size @param {number} half a card's @param {number} reach of a turned card
 * @param {number} before @param {number} after the margins */
function axis(size, half, reach, before, after) {
  const inset = Math.max(half, reach);
  const length = size - before - after + 2 * (EDGE + inset - half);
  const onBoard = [0, before + half, size - after - half, size];
  const onScreen = [inset, inset + EDGE, length - inset - EDGE, length - inset];
  return { length, toScreen: mapping(onBoard, onScreen), toBoard: mapping(onScreen, onBoard) };
}

/** Linear between each two points, and held within the ends. @param {number[]} from @param {number[]} to */
const mapping = (from, to) => (/** @type {number} */ value) => {
  const next = from.findIndex((point) => point > value);
  if (next <= 0) return next === 0 ? to[0] : to[to.length - 1];
  const share = (value - from[next - 1]) / (from[next] - from[next - 1]);
  return to[next - 1] + share * (to[next] - to[next - 1]);
};
