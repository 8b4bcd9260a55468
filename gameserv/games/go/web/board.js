// The board: lines, coordinates, stones and marks.

import { classes, Fit, Grid, html } from "gameserv";
import { COLUMNS, keyOf, nameOfColour, nameOfPoint, t } from "./words.js";

/** @type {Record<number, number[]>} */
const STAR_LINES = { 9: [2, 4, 6], 13: [3, 6, 9], 19: [3, 9, 15] };
/** The room for coordinates on each side, as a share of the board's width. */
const MARGIN = 0.04;

/**
 * @param {{view: any, usable: Set<number>, onPoint: (point: number) => void, aim?: number | null,
 *   sent?: number | null, labels?: number[], trying?: boolean}} props
 *   `aim` is chosen and not yet confirmed; `sent` awaits the server's answer. `labels` are move
 *   numbers by point, or with `trying` those of trial stones.
 */
export function Board({ view, usable, onPoint, aim = null, sent = null, labels, trying }) {
  const { size, board, last, owners } = view;
  const dead = new Set(view.dead);
  const vote = view.mine?.vote;

  /** @param {number} colour @param {number} point */
  function Point(colour, point) {
    const ghost = point === sent ? "sent" : point === aim ? "aimed" : point === vote && "voted";
    const shown = colour || (ghost && usable.has(point) ? view.turn : 0);
    const owner = owners?.[point] !== colour && owners?.[point];
    const label = labels?.[point];
    const facts = [
      nameOfPoint(point, size),
      colour !== 0 && nameOfColour(colour),
      label && t(trying ? "point.trial" : "point.number", { number: label }),
      dead.has(point) && t("point.dead"),
      point === last?.move && t("point.last"),
      point === vote && t("point.vote"),
      owner && t(`point.territory.${keyOf(owner)}`),
    ];
    const stone = classes(
      "stone",
      keyOf(shown),
      ghost,
      colour === 0 && "ghost",
      dead.has(point) && "dead",
      point === last?.move && "last",
      Boolean(label) && (trying ? "numbered trial" : "numbered"),
    );
    return html`<button key=${point} aria-label=${facts.filter(Boolean).join(", ")}
      aria-disabled=${!usable.has(point)} onClick=${() => onPoint(point)}>
      ${shown !== 0 && html`<span class=${stone}>${label || ""}</span>`}
      ${Boolean(owner) && html`<span class=${`territory ${keyOf(owner)}`} />`}
      ${shown === 0 && last?.captured.includes(point) && html`<span class="taken" />`}
    </button>`;
  }

  return html`<${Fit} class="go-area">
    <div class="go-board" style=${{ "--margin": `${100 * MARGIN}%`, "--lines": size }}>
      <${Lines} size=${size} aim=${aim} />
      <${Grid} columns=${size} label=${t("board")}>${board.map(Point)}<//>
    </div>
  <//>`;
}

/** One unit is the distance between two lines. @param {{size: number, aim: number | null}} props */
function Lines({ size, aim }) {
  const width = size / (1 - 2 * MARGIN);
  const start = -0.5 - MARGIN * width;
  const indexes = [...Array(size).keys()];
  const cross = (/** @type {number} */ row, /** @type {number} */ column) =>
    `M0 ${row}H${size - 1}M${column} 0V${size - 1}`;
  const stars = STAR_LINES[size].flatMap((x, i) =>
    STAR_LINES[size].filter((_, j) => size === 19 || (i + j) % 2 === 0).map((y) => [x, y]),
  );
  const [row, column] = aim === null ? [-1, -1] : [Math.floor(aim / size), aim % size];
  const near = start + 0.55 * MARGIN * width;
  const labels = [near, size - 1 - near].flatMap((edge) =>
    indexes.map(
      (n) => html`
        <text x=${n} y=${edge} class=${classes(n === column && "aimed")}>${COLUMNS[n]}</text>
        <text x=${edge} y=${n} class=${classes(n === row && "aimed")}>${size - n}</text>`,
    ),
  );
  return html`<svg viewBox=${`${start} ${start} ${width} ${width}`} aria-hidden="true"
    font-size=${0.72 * MARGIN * width}>
    <path d=${indexes.map((n) => cross(n, n)).join("")} />
    ${stars.map(([x, y]) => html`<circle cx=${x} cy=${y} r="0.1" />`)}
    ${aim !== null && html`<path class="aimed" d=${cross(row, column)} />`}
    ${labels}
  </svg>`;
}
