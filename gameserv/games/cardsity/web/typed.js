// A saved deck as two texts with a card on each line, and back again.

/** @typedef {{text: string, blanks: number}} Prompt */
/** @typedef {{name: string, black_cards: Prompt[], white_cards: {text: string}[]}} Saved */

const PICK_NOTE = / \(pick \d+\)$/;

/** @param {string} text */
const lines = (text) => text.split("\n").filter((line) => line.trim());

/** @param {Prompt} prompt */
const lineOf = ({ text, blanks }) =>
  blanks > (text.match(/_{4,}/g)?.length ?? 1) ? `${text} (pick ${blanks})` : text;

/** @param {Saved} saved */
export const linesOf = (saved) => ({
  black: saved.black_cards.map(lineOf).join("\n"),
  white: saved.white_cards.map(({ text }) => text).join("\n"),
});

/** A prompt that was not touched keeps its count of blanks.
 * @param {Record<string, string>} typed @param {Saved} saved
 */
export function fileOf({ black, white }, saved) {
  const known = new Map(saved.black_cards.map((each) => [lineOf(each), each]));
  const deck = {
    name: saved.name,
    black_cards: lines(black).map((text) => known.get(text) ?? { text }),
    white_cards: lines(white).map((text) => ({ text })),
  };
  return new File([JSON.stringify(deck)], "deck.json");
}

/** @param {Record<string, string>} typed @param {Map<string, string>} moved each text's colour */
export function withMoves(typed, moved) {
  /** @type {Record<string, string[]>} */
  const sides = { black: [], white: [] };
  for (const colour of Object.keys(sides)) {
    for (const line of lines(typed[colour])) {
      const text = line.replace(PICK_NOTE, "");
      const side = moved.get(text) ?? colour;
      sides[side].push(side === colour ? line : text);
    }
  }
  return { black: sides.black.join("\n"), white: sides.white.join("\n") };
}
