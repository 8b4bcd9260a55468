import { classes, html, Prompt, sound, texts, useChange } from "gameserv";
import { isScored, Picture, Points, total } from "./picture.js";
import { Tray } from "./tray.js";

/** @import { Command, State, TableProps } from "gameserv/types" */

const t = texts("booth");
const SIDES = [1, 2];
const WITHOUT_TILES = [
  "GameInstructions",
  "GameBiomePicking",
  "GameBiomeSelection",
  "GameInProgress",
];

export const presets = [
  { id: "friend", options: { wait_for_rival: true } },
  { id: "bot", options: { wait_for_rival: true }, bots: 1 },
];
export const fields = { wait_for_rival: null };

/** @param {Command} move */
export const describe = ({ type, side, slot, part }) =>
  type === "place"
    ? t(`tile.${slot}`, { part: t(`part.${part}`) })
    : t("move.join", { number: side });

/** With two on one screen a side wins, and no player. @param {State} state */
export function headline({ view: { sides, leader } }) {
  if (sides[0].player === null || sides[0].player !== sides[1].player) return "";
  return leader === null ? t("level") : t("side_wins", { number: leader });
}

/** @param {State} state */
export const outcome = ({ view }) =>
  SIDES.filter((number) => view.sides[number - 1].joined)
    .map((number) => t("side_total", { number, count: total(view.sides[number - 1]) }))
    .join(" · ");

/** @type {import("gameserv/types").TableModule["logText"]} */
export const logText = ({ type, habitat, side, points }) =>
  type === "habitat"
    ? t("phase.GameInProgress", { habitat: t(`habitat.${habitat}`) })
    : t("side_total", { number: side, count: points });

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, legal, may, you, send } = props;
  const over = state.status === "over";
  const tiles = view.sides.flatMap((/** @type {any} */ side) => side.slots);
  useChange(
    tiles.map((/** @type {any} */ { part, covered }) => part ?? covered).join(),
    () => view.phase === "GameInProgress" && sound("stone"),
  );
  const offered = [...legal, ...may];
  const own = SIDES.filter((number) => you !== null && view.sides[number - 1].player === you);
  const trays = own.filter((n) => offered.some((move) => move.type === "place" && move.side === n));
  const joins = offered.filter((move) => move.type === "join");
  const alone = may.find((move) => move.type === "play_alone");
  const below = classes(
    (joins.length > 0 || alone) && "with-buttons",
    isScored(view, over) && "with-points",
  );
  return html`<div class=${classes("table booth", `trays-${trays.length}`)}>
    ${!over && html`<${Prompt} yours=${legal.length > 0}>${situation(props, own, joins)}<//>`}
    <div class=${classes("booth-sides", below)}>
      ${SIDES.map(
        (number) => html`<${Side} ...${props} number=${number} own=${own} over=${over}
          move=${own.includes(number) ? alone : joins.find((move) => move.side === number)} send=${send} />`,
      )}
    </div>
    ${
      trays.length > 0 &&
      html`<div class="booth-trays">
        ${trays.map((number) => html`<${Tray} ...${props} number=${number} offered=${offered} />`)}
      </div>`
    }
  </div>`;
}

/** @param {TableProps} props @param {number[]} own @param {Command[]} joins */
function situation({ view, you, nameOf }, own, joins) {
  const { phase, leader } = view;
  const habitat = t(`habitat.${view.habitat}`);
  if (phase === "GameWinner") {
    if (leader === null) return t(view.sides.some(total) ? "level" : "no_points");
    const { player } = view.sides[leader - 1];
    const named = player !== null && view.sides[2 - leader].player !== player;
    return t("best", { name: named ? nameOf(player) : t("side", { number: leader }) });
  }
  if (own.length === 0 && joins.length > 0) {
    return t(WITHOUT_TILES.includes(phase) ? "late_join" : "take_a_side");
  }
  if (own.length === 0 && WITHOUT_TILES.includes(phase)) {
    if (you !== null) return t("late_watch");
    if (phase === "GameInProgress") return t("watch", { habitat });
  }
  if (phase === "GameJoining" && view.phase_seconds === 0) return t("awaiting_rival");
  return t(`phase.${phase}`, { habitat });
}

/** @param {TableProps & {number: number, own: number[], over: boolean, move?: Command}} props */
function Side({ view, nameOf, send, number, own, over, move }) {
  const side = view.sides[number - 1];
  const title = t("side", { number });
  const holder = side.player === null ? t("station") : nameOf(side.player);
  const scored = isScored(view, over);
  const won = scored && view.phase !== "GameScoring" && view.leader === number;
  const label = own.length > 0 && move?.type === "join" ? "move.share" : `move.${move?.type}`;
  return html`<section class=${classes("booth-side", `side-${number}`, won && "won")} aria-label=${title}>
    <h2><bdi>${side.joined && own.length < 2 ? holder : title}</bdi></h2>
    <${Picture} view=${view} side=${side} over=${over} />
    ${
      move &&
      html`<button key=${label} class=${classes(own.length === 0 && "primary")}
        onClick=${() => send(move)}>${t(label, { number })}</button>`
    }
    ${scored && side.joined && html`<${Points} side=${side} />`}
  </section>`;
}
