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
 * @param {any} board @param {string} layout @returns {{x: Axis, y: Axis}}
 */
export function frameOf(board, layout) {
  const gap = layout === "tight" ? 10 : 20;
  const margin = DEALT_IN_ROWS.includes(layout) ? board.card_width + gap : EDGE;
  const after = DEALT_IN_ROWS.includes(layout) ? margin + gap : margin;
  return {
    x: axis(board.width, board.card_width / 2, margin, after),
    y: axis(board.height, board.card_height / 2, margin, after),
  };
}

/** @param {number} size @param {number} half a card's @param {number} before @param {number} after the margins */
function axis(size, half, before, after) {
  const length = size - before - after + 2 * EDGE;
  const onBoard = [0, before + half, size - after - half, size];
  const onScreen = [half, half + EDGE, length - half - EDGE, length - half];
  return { length, toScreen: mapping(onBoard, onScreen), toBoard: mapping(onScreen, onBoard) };
}

/** Linear between each two points, and held within the ends. @param {number[]} from @param {number[]} to */
const mapping = (from, to) => (/** @type {number} */ value) => {
  const next = from.findIndex((point) => point > value);
  if (next <= 0) return next === 0 ? to[0] : to[to.length - 1];
  const share = (value - from[next - 1]) / (from[next] - from[next - 1]);
  return to[next - 1] + share * (to[next] - to[next - 1]);
};
