// The last few minutes of the server, as seen since this page was opened.

import { useMemo, useRef } from "preact/hooks";
import { html } from "../lib/html.js";

const MOST_POINTS = 150;

/** @param {number[]} values */
const sum = (values) => values.reduce((total, each) => total + each, 0);

/** @param {number} bytes */
export const megabytes = (bytes) =>
  `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;

/** Rates come from two readings of each node.
 * @param {any} stats @param {Map<string, any[]>} readings the last two of each node
 */
function pointOf(stats, readings) {
  const counts = Array(stats.latency_bounds.length + 1).fill(0);
  let moves = 0;
  for (const node of stats.nodes) {
    const kept = readings.get(node.name) ?? [node, node];
    const [before, after] = kept[1].at === node.at ? kept : [kept[1], node];
    readings.set(node.name, [before, after]);
    for (const index of counts.keys()) {
      const more = after.latency_counts[index] - before.latency_counts[index];
      counts[index] += more;
      moves += more / (after.at - before.at || 1);
    }
  }
  const slowest = counts.findIndex(
    (_, index) => sum(counts.slice(0, index + 1)) >= 0.99 * sum(counts),
  );
  const bound = stats.latency_bounds[slowest] ?? stats.latency_bounds.at(-1);
  return {
    players: sum(stats.nodes.map((/** @type {any} */ node) => node.players)),
    moves: Math.round(moves * 10) / 10,
    latency: sum(counts) > 0 ? 1000 * bound : 0,
    store: stats.store_bytes,
  };
}

/** @param {{stats: any}} props */
export function Charts({ stats }) {
  const readings = useRef(new Map());
  const points = useRef(/** @type {ReturnType<typeof pointOf>[]} */ ([]));
  useMemo(() => {
    points.current = [...points.current.slice(1 - MOST_POINTS), pointOf(stats, readings.current)];
  }, [stats]);
  const free = stats.free_bytes === null ? "" : `${megabytes(stats.free_bytes)} free on the disk`;
  const rooms = sum(stats.nodes.map((/** @type {any} */ node) => node.rooms));
  const series = (/** @type {keyof ReturnType<typeof pointOf>} */ name) =>
    points.current.map((point) => point[name]);
  return html`<div class="admin-charts">
    <${Chart} title="Players" values=${series("players")} note=${`Rooms in memory: ${rooms}. Nodes: ${stats.nodes.length}`} />
    <${Chart} title="Moves a second" values=${series("moves")} />
    <${Chart} title="Latency" values=${series("latency")} format=${(/** @type {number} */ ms) => `${ms} ms`}
      note="99% of moves were stored within this" />
    <${Chart} title="Store" values=${series("store")} format=${megabytes} note=${free} />
  </div>`;
}

/** @param {{title: string, values: number[], format?: (value: number) => string, note?: string}} props */
function Chart({ title, values, format = String, note }) {
  const top = Math.max(...values);
  const line = [...(values.length > 1 ? [] : values), ...values].map(
    (value, index, all) => `${(100 * index) / (all.length - 1)},${38 - (36 * value) / (top || 1)}`,
  );
  return html`<figure class="panel" aria-label=${title}>
    <figcaption>${title} <b>${format(values.at(-1) ?? 0)}</b></figcaption>
    <svg viewBox="0 0 100 40" preserveAspectRatio="none" aria-hidden="true">
      <polyline points=${line.join(" ")} vector-effect="non-scaling-stroke" />
    </svg>
    <small>Highest: ${format(top)}. ${note}</small>
  </figure>`;
}
