// A map of hexes, nodes and links. Each of them is a button, so keys and screen readers work.

import { classes, html, texts } from "gameserv";
import { useRovingFocus } from "../widgets/roving.js";
import { MOST_ZOOM, usePanAndZoom } from "./zoom.js";

const t = texts("boards");

const HEX = { width: Math.sqrt(3), height: 2 };
const NODE = 0.7;
const LINK = 0.3;
const STEP = 1.5;

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{label: string, content?: any, class?: string, onClick?: () => void}} Place
 * @typedef {Place & Point & {width: number, height: number, shape: string, turn?: number}} Box
 */

/** Where a hex of these axial coordinates lies. Its corners are 1 away.
 * @param {number} q @param {number} r @returns {Point}
 */
export const hexCentre = (q, r) => ({ x: HEX.width * (q + r / 2), y: 1.5 * r });

/**
 * @param {{label: string, hexes?: (Place & {q: number, r: number})[],
 *   nodes?: (Place & Point & {size?: number})[], links?: (Place & {from: Point, to: Point})[],
 *   big?: boolean, children?: any}} props
 */
export function Board({ label, hexes = [], nodes = [], links = [], big, children }) {
  const { zoom, zoomBy, ...viewport } = usePanAndZoom();
  /** @type {Box[][]} */
  const [cells, lines, dots] = [
    hexes.map((hex) => ({ ...hex, ...hexCentre(hex.q, hex.r), ...HEX, shape: "hex" })),
    links.map(({ from, to, ...link }) => ({
      ...link,
      x: (from.x + to.x) / 2,
      y: (from.y + to.y) / 2,
      width: Math.hypot(to.x - from.x, to.y - from.y),
      height: LINK,
      turn: Math.atan2(to.y - from.y, to.x - from.x),
      shape: "link",
    })),
    nodes.map(({ size = NODE, ...node }) => ({
      ...node,
      width: size,
      height: size,
      shape: "node",
    })),
  ];
  const ends = links.flatMap(({ from, to }) => [from, to]);
  const bounds = [...cells, ...dots, ...ends.map((end) => ({ ...end, width: LINK, height: LINK }))];
  const [left, width] = extent(bounds.map((box) => [box.x, box.width]));
  const [top, height] = extent(bounds.map((box) => [box.y, box.height]));

  /** @param {Box} box */
  const place = (box) => html`<${big ? "span" : "button"} aria-label=${box.label}
    ...${big ? { role: "img" } : { type: "button", onClick: box.onClick, "aria-disabled": !box.onClick }}
    class=${classes(`ui-${box.shape}`, box.onClick && "playable", box.class)}
    style=${{
      "--x": box.x - left,
      "--y": box.y - top,
      "--width": box.width,
      "--height": box.height,
      rotate: box.turn && `${box.turn}rad`,
    }}>${box.content}<//>`;

  return html`<div class="ui-board">
    <div class="ui-board-view" ...${viewport}>
      <div class="ui-map" aria-label=${label} ...${useRovingFocus()}
        style=${{ "--columns": width, "--rows": height, "--zoom": zoom }}>
        ${[...cells, ...lines, ...dots].map(place)}
      </div>
    </div>
    <div class="ui-board-corner">${children}</div>
    ${
      !big &&
      html`<div class="ui-board-zoom">
      ${zoom > 1 && html`<button type="button" class="round" aria-label=${t("zoom_out")} onClick=${() => zoomBy(1 / STEP)}>−</button>`}
      <button type="button" class="round" aria-label=${t("zoom_in")} aria-disabled=${zoom >= MOST_ZOOM}
        onClick=${() => zoomBy(STEP)}>+</button>
    </div>`
    }
  </div>`;
}

/** The start and the length of what covers all these. @param {number[][]} spans centres and sizes */
function extent(spans) {
  if (spans.length === 0) return [0, 1];
  const start = Math.min(...spans.map(([centre, size]) => centre - size / 2));
  return [start, Math.max(...spans.map(([centre, size]) => centre + size / 2)) - start];
}
