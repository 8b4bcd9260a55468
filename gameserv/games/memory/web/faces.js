// Forty-eight faces that differ in shape, so that none is told by colour alone.

import { html, texts } from "gameserv";

const t = texts("memory");

/** On a 100 × 100 sheet. */
const EMBLEMS = Object.entries({
  sword: "M50 2l9 12v46h19v11H56v16h6v11H38V87h6V71H22V60h19V14z",
  crown: "M8 24l24 22 18-34 18 34 24-22-9 60H17z",
  star: "M50 4l13 32 34 3-26 22 8 33-29-18-29 18 8-33L3 39l34-3z",
  heart: "M50 92C-22 42 22-12 50 26c28-38 72 16 0 66z",
  moon: "M62 6a45 45 0 1 0 32 62A38 38 0 0 1 62 6z",
  tower: "M20 8h14v12h9V8h14v12h9V8h14v28l-9 7v51H59V76a9 9 0 0 0-18 0v18H29V43l-9-7z",
  bolt: "M62 2 16 58h27l-7 40 48-60H55z",
  key: "M43 48a23 23 0 1 1 14 0v20h18v10H57v8h18v11H43z",
  fish: "M3 50q32-44 70-9l24-17v52L73 59Q35 94 3 50z",
  tree: "M50 3l25 32H63l27 40H58v21H42V75H10l27-40H25z",
  drop: "M50 3C62 28 82 44 82 64a32 32 0 0 1-64 0C18 44 38 28 50 3z",
  cross: "M36 6h28v30h30v28H64v30H36V64H6V36h30z",
});

/** Where the copies go: x, y and scale. */
const PATTERNS = [
  { name: "one", copies: [[14, 14, 0.72]] },
  {
    name: "two",
    copies: [
      [6, 6, 0.46],
      [48, 48, 0.46],
    ],
  },
  { name: "hollow", copies: [[16, 16, 0.68]], hollow: true },
  {
    name: "four",
    copies: [
      [8, 8, 0.38],
      [54, 8, 0.38],
      [8, 54, 0.38],
      [54, 54, 0.38],
    ],
  },
];

/** @param {number} face */
const partsOf = (face) => ({
  emblem: EMBLEMS[face % EMBLEMS.length],
  pattern: PATTERNS[Math.floor(face / EMBLEMS.length)],
});

/** @param {number} face */
export function nameOfFace(face) {
  const { emblem, pattern } = partsOf(face);
  return t(`pattern.${pattern.name}`, { emblem: t(`emblem.${emblem[0]}`) });
}

/** Black or white, whichever shows better on a #rrggbb. @param {string} colour */
function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#1d1a20" : "#fff";
}

/** @param {{face: number, colour: string, shield: boolean}} props */
export function Face({ face, colour, shield }) {
  const { emblem, pattern } = partsOf(face);
  const ink = inkOn(colour);
  return html`<svg viewBox="0 0 100 100" aria-hidden="true" style=${{ background: shield ? "#fffaf0" : colour }}>
    ${
      shield &&
      html`<path fill=${colour} stroke="#4a4550" stroke-width="4" d="M13 8h74v44c0 22-17 34-37 42-20-8-37-20-37-42z" />`
    }
    ${(shield ? [[25, 20, 0.5]] : pattern.copies).map(
      ([
        x,
        y,
        scale,
      ]) => html`<path d=${emblem[1]} transform=${`translate(${x} ${y}) scale(${scale})`}
        fill=${pattern.hollow ? "none" : ink} stroke=${ink} stroke-width=${pattern.hollow ? 7 : 0}
        stroke-linejoin="round" />`,
    )}
  </svg>`;
}
