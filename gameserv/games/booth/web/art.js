// The animal's parts and its habitats. All parts are drawn on one 200 × 200 sheet, so any three fit.

import { html } from "gameserv";

/** @param {number} x @param {number} y */
const eye = (x, y) =>
  html`<circle cx=${x} cy=${y} r="6" fill="#fff" /><circle cx=${x + 1} cy=${y} r="2.5" fill="#222" />`;

/** @param {string} fill @param {string} d */
const shape = (fill, d) => html`<path fill=${fill} d=${d} />`;

/** @param {string} colour @param {number} width @param {string} d */
const line = (colour, width, d) =>
  html`<path fill="none" stroke=${colour} stroke-width=${width} d=${d} />`;

/** @param {string} fill */
const skull = (fill) => html`<ellipse cx="100" cy="46" rx="31" ry="29" fill=${fill} />`;

/** @param {string} fill */
const trunk = (fill) => html`<ellipse cx="100" cy="108" rx="43" ry="41" fill=${fill} />`;

/** Both legs from the left one. @param {() => any} draw */
const pair = (draw) => html`<g>${draw()}</g><g transform="matrix(-1 0 0 1 200 0)">${draw()}</g>`;

/** @type {Record<string, () => any[]>} */
export const PARTS = {
  Walrus: () => [
    skull("#a9806a"),
    shape("#fffbe8", "M86 60l3 32 8-32zM114 60l-3 32-8-32z"),
    shape("#d6b39b", "M100 48c-28-8-30 22-8 19q8-2 8-6 0 4 8 6c22 3 20-27-8-19z"),
    shape("#3b2a24", "M93 46h14l-7 8z"),
    eye(87, 35),
    eye(113, 35),
  ],
  Vulture: () => [
    shape("#f3eee2", "M66 70l10-8-2-8h52l-2 8 10 8-12 2 2 9-13-3-11 8-11-8-13 3 2-9z"),
    html`<ellipse cx="98" cy="42" rx="24" ry="27" fill="#e8907f" />`,
    shape("#f2c14e", "M112 35c24-4 36 12 27 31-3-9-12-13-29-12z"),
    eye(100, 36),
    line("#222", 3, "M90 26l18 6"),
  ],
  Bison: () => [
    shape(
      "#f3e9d2",
      "M74 40C54 40 52 22 62 10c0 12 6 16 16 16zM126 40c20 0 22-18 12-30 0 12-6 16-16 16z",
    ),
    shape("#4a3222", "M86 68l14 22 14-22z"),
    skull("#7a5236"),
    shape("#4a3222", "M72 34c-4-26 60-26 56 0q-8 2-14-3-7 6-14 1-7 5-14-1-6 5-14 3z"),
    html`<ellipse cx="100" cy="62" rx="15" ry="10" fill="#c49a7c" />`,
    line("#222", 4, "M94 62h.1M106 62h.1"),
    eye(86, 44),
    eye(114, 44),
  ],
  Toucan: () => [
    skull("#26262e"),
    shape("#ffe066", "M92 28c26-8 32 20 26 40-22 14-40-18-26-40z"),
    shape("#ff8c1a", "M114 26c36-10 60 8 60 30-18-4-40 0-58 2z"),
    shape("#d9432f", "M158 30c11 6 16 16 16 26l-16-2z"),
    line("#222", 2, "M116 45q30-4 56 8"),
    eye(102, 40),
  ],
  Avi: () => [
    skull("#f0c29b"),
    shape("#5a3a26", "M69 44c-6-40 68-40 62 0-8-4-12-12-14-16-12 8-34 4-48 16z"),
    shape("#ffc94a", "M82 20 78 2l13 9 9-10 9 10 13-9-4 18z"),
    eye(88, 47),
    eye(112, 47),
    line("#222", 3, "M89 60q11 10 22 0"),
  ],
  Penguin: () => [
    shape("#262b38", "M64 86C44 96 38 120 42 132l24-14zM136 86c20 10 26 34 22 46l-24-14z"),
    trunk("#262b38"),
    html`<ellipse cx="100" cy="114" rx="28" ry="32" fill="#fff" />`,
  ],
  Camel: () => [
    shape("#c99348", "M58 108C30 70 62 52 78 80zM142 108c28-38-4-56-20-28z"),
    trunk("#dfae66"),
    shape("#b5372a", "M58 102h84v18H58z"),
    line("#ffe066", 3, "M62 114l9-7 10 7 9-7 10 7 10-7 9 7 10-7 9 7"),
  ],
  Zebra: () => [
    line("#222", 5, "M62 122q-20 4-20 22"),
    trunk("#fff"),
    shape(
      "#222",
      "M67 82l34 8-40 3zM57 104l46 5-45 7zM62 126l36 1-28 10zM135 85l-28 13 35-1zM143 110l-36 9 33 3zM134 132l-34 7 24 3z",
    ),
  ],
  TreeFrog: () => [
    line("#3a9e3a", 9, "M66 94 46 108l6 14M134 94l20 14-6 14"),
    line("#ff7b29", 9, "M46 127h.1M56 128h.1M154 127h.1M144 128h.1"),
    trunk("#55c24a"),
    html`<ellipse cx="100" cy="116" rx="25" ry="28" fill="#f4f3b0" />`,
    line("#2b7fd4", 7, "M66 106h.1M68 120h.1M134 106h.1M132 120h.1"),
  ],
  PolarBear: () => [
    pair(() => [
      shape("#f4f7fa", "M68 130h28v52q0 10-10 10H66c-12 0-12-16 0-18z"),
      line("#222", 2.5, "M66 185v6M74 185v6M82 185v6"),
    ]),
  ],
  Lizard: () => [
    shape("#7f9c30", "M112 134c30 30 54 18 62-2 4 40-44 50-70 14z"),
    pair(() => line("#94b43a", 10, "M82 138 56 156l12 24m0 0-17 6m17-6-2 12m2-12 14 8")),
  ],
  Emu: () => [
    pair(() => [
      line("#a08258", 6, "M84 148l5 18-7 20m0 0-15 5m15-5-2 7m2-7 10 6"),
      shape("#6b5b4d", "M70 130h28l-4 26-6-5-4 8-5-8-6 4z"),
    ]),
  ],
  Lemur: () => [
    line("#f4f4f4", 12, "M116 144c48 22 62-8 52-44"),
    html`<path fill="none" stroke="#26262e" stroke-width="12" stroke-dasharray="9 9"
      stroke-linecap="butt" d="M116 144c48 22 62-8 52-44" />`,
    pair(() => [line("#9a9aa3", 14, "M84 138l-10 22 8 22"), line("#26262e", 10, "M84 187H68")]),
  ],
};

/** The part of the sheet that each slot's parts fill. */
export const FRAMES = ["48 0 128 94", "32 56 136 98", "40 96 144 102"];

/** An outline for each slot while it is empty. */
export const GAPS = [
  "M69 46a31 29 0 1 0 62 0 31 29 0 1 0-62 0",
  "M57 110a43 36 0 1 0 86 0 43 36 0 1 0-86 0",
  "M74 146h20v44H74zM106 146h20v44h-20z",
];

/** @type {Record<string, () => any[]>} */
export const HABITATS = {
  Arctic: () => [
    shape("#9fd3f0", "M0 0h200v200H0z"),
    shape("#e6f6ff", "M-10 160 26 84l22 34 14-16 30 58zM120 160l48-92 44 92z"),
    shape("#c5e6f7", "M0 156q100-14 200 0v44H0z"),
    line("#fff", 5, "M20 24h.1M46 56h.1M160 20h.1M184 48h.1M146 50h.1"),
  ],
  Desert: () => [
    shape("#ffd9a0", "M0 0h200v200H0z"),
    html`<circle cx="30" cy="32" r="18" fill="#ff9838" />`,
    shape("#efb163", "M0 140q50-36 110 0t90-10v70H0z"),
    line("#4d9146", 9, "M180 160v-58m0 32q-14 0-14-16m14 8q12 0 12-14"),
    shape("#dd964a", "M0 172q90-30 200 0v28H0z"),
  ],
  Grassland: () => [
    shape("#c4e8f5", "M0 0h200v200H0z"),
    line("#fff", 14, "M150 28h30M160 20h10"),
    line("#7a5236", 5, "M26 146v-40l-10-12m10 18 12-16"),
    html`<ellipse cx="27" cy="90" rx="30" ry="9" fill="#5f9440" />`,
    shape("#c3cf5d", "M0 142q100-16 200 0v58H0z"),
    line("#86993a", 2.5, "M18 184l-4-12m4 12 5-12M180 176l-4-12m4 12 5-12"),
  ],
  Rainforest: () => [
    shape("#8fd6a8", "M0 0h200v200H0z"),
    line("#6b4a2e", 13, "M16 0v180M188 0v180"),
    shape("#1f7a4a", "M0 0h200v34q-24 12-38-14-30 2-44-12-40-4-56 6Q44 50 0 42z"),
    line("#1f7a4a", 3, "M38 30q-8 30 4 56M168 26q8 22-2 44"),
    shape("#2f9156", "M0 150q24-16 40 14 60-14 120 0 16-30 40-14v50H0z"),
  ],
};
