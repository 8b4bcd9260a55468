// The rules of ../tictactoe.py, for the Node peers.

export const EMPTY = ".........";
export const START = { cells: EMPTY, turn: 0 };

const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];

/** The grid after a move, or null if it is illegal. A finished game begins again. */
export function mark(grid, seat, cell) {
  if (seat !== grid.turn || !Number.isInteger(cell) || grid.cells[cell] !== ".") return null;
  const sign = "XO"[seat];
  const cells = grid.cells.slice(0, cell) + sign + grid.cells.slice(cell + 1);
  const won = LINES.some((line) => line.every((each) => cells[each] === sign));
  return won || !cells.includes(".") ? START : { cells, turn: 1 - seat };
}
