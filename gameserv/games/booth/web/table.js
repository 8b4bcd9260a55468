import { classes, html, plural } from "gameserv";
import { FRAMES, GAPS, HABITATS, PARTS } from "./art.js";

/** @import { State, TableProps } from "gameserv/types" */

const SLOTS = ["Head", "Body", "Legs"];
const OPEN = ["GameWaiting", "GameJoining"];
const HABITAT_UNKNOWN = [...OPEN, "GameInstructions", "GameBiomePicking"];
const SCORED = ["GameScoring", "GameWinner"];

export const howToPlay = [
  "Take a side. Two can play on two phones, or take both sides on one screen.",
  "The booth draws a habitat: arctic, desert, grassland or rainforest.",
  "You have half a minute to pick a head, a body and legs. You may change your mind until time is up.",
  "Each part scores 1 to 3 for how well it suits the habitat. The higher total wins.",
];

/** @param {any} side */
const total = (side) =>
  side.slots.reduce((/** @type {number} */ sum, /** @type {any} */ slot) => sum + slot.score, 0);

/** "PolarBear" as "Polar bear". @param {string} part */
const nameOfPart = (part) => part.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** @param {State} state */
export const outcome = ({ view }) =>
  `${view.leader ? `Side ${view.leader} wins` : "A tie"}, ${view.sides
    .map(total)
    .sort((/** @type {number} */ a, /** @type {number} */ b) => b - a)
    .join(" to ")}, in the ${view.habitat.toLowerCase()}.`;

/** @param {any} view */
function describe({ phase, habitat, leader }) {
  const place = habitat.toLowerCase();
  return {
    GameWaiting: "Take a side to begin.",
    GameJoining: "Starting soon. There is time for a second player.",
    GameInstructions: "Pick a head, a body and legs that suit the habitat.",
    GameBiomePicking: "Drawing a habitat…",
    GameBiomeSelection: `It’s the ${place}! Get ready.`,
    GameInProgress: `Build an animal for the ${place}!`,
    GameTimeUp: "Time is up!",
    GameScoring: `How well do they suit the ${place}?`,
    GameWinner: leader ? `Side ${leader} wins!` : "It’s a tie!",
  }[/** @type {string} */ (phase)];
}

/** @param {TableProps} props */
export function Table(props) {
  const { state, view } = props;
  const over = state.status === "over";
  return html`<div class="booth stack">
    ${!over && html`<p class="prompt" aria-live="polite">${describe(view)}</p>`}
    <div class="booth-sides">
      ${[1, 2].map((number) => html`<${Side} ...${props} number=${number} over=${over} />`)}
    </div>
    <div class="booth-trays">
      ${[1, 2].map((number) => html`<${Tray} ...${props} number=${number} />`)}
    </div>
  </div>`;
}

/** @param {TableProps & {number: number, over: boolean}} props */
function Side({ view, you, nameOf, send, number, over }) {
  const side = view.sides[number - 1];
  const scored = side.joined && (over || SCORED.includes(view.phase));
  const known = over || !HABITAT_UNKNOWN.includes(view.phase);
  const holder = side.player === null ? "Tile station" : nameOf(side.player);
  const parts = side.slots.map((/** @type {any} */ slot) => slot.part && nameOfPart(slot.part));
  const won = scored && view.phase !== "GameScoring" && view.leader === number;
  return html`<section class=${classes("booth-side", won && "won")} aria-label=${`Side ${number}`}>
    <h2><bdi>${side.joined ? holder : `Side ${number}`}</bdi></h2>
    <svg viewBox="0 0 200 200" role="img"
      aria-label=${`${known ? view.habitat : "No habitat yet"}. ${parts.filter(Boolean).join(", ")}`}>
      <g stroke="none">
        ${known ? HABITATS[view.habitat]() : html`<${Curtain} drawing=${view.phase === "GameBiomePicking"} />`}
      </g>
      ${
        side.joined &&
        [2, 1, 0].map((slot) => {
          const { part, spoiled } = side.slots[slot];
          return part
            ? html`<g key=${part} class="part">${PARTS[part]()}</g>`
            : html`<path key=${slot} class=${classes("gap", spoiled && "spoiled")} d=${GAPS[slot]} />`;
        })
      }
    </svg>
    ${
      you !== null &&
      !over &&
      !side.joined &&
      OPEN.includes(view.phase) &&
      html`<button class="primary" onClick=${() => send({ type: "join", side: number })}>Take side ${number}</button>`
    }
    ${
      scored &&
      html`<dl>
        ${side.slots.map(
          (/** @type {any} */ slot, /** @type {number} */ index) =>
            html`<div><dt>${parts[index] ?? `No ${SLOTS[index].toLowerCase()}`}</dt><dd>${slot.score}</dd></div>`,
        )}
        <div class="total"><dt>Total</dt><dd>${plural(total(side), "point")}</dd></div>
      </dl>`
    }
  </section>`;
}

/** @param {{drawing: boolean}} props */
const Curtain = ({ drawing }) =>
  drawing
    ? Object.values(HABITATS).map(
        (draw, index) => html`<g class="spinning" style=${{ "--step": index }}>${draw()}</g>`,
      )
    : html`<path fill="#fbe6c2" d="M0 0h200v200H0z" />
        <path fill="#f4cf9b" d="M20 0h20v200H20zM60 0h20v200H60zM100 0h20v200h-20zM140 0h20v200h-20zM180 0h20v200h-20z" />
        <path fill="#d9432f" d=${`M0 0h200v6${"a10 10 0 0 1-20 0".repeat(10)}z`} />`;

/** @param {TableProps & {number: number}} props */
function Tray({ view, you, send, number }) {
  const side = view.sides[number - 1];
  if (view.phase !== "GameInProgress" || you === null || side.player !== you) return null;
  return html`<div class="booth-tray" role="group" aria-label=${`Tiles for side ${number}`}>
    ${view.box.flatMap((/** @type {string[]} */ parts, /** @type {number} */ slot) =>
      parts.map((part) => {
        const laid = side.slots[slot].part === part;
        const place = { side: number, slot };
        return html`<button aria-pressed=${laid} aria-label=${`${nameOfPart(part)} ${SLOTS[slot].toLowerCase()}`}
          onClick=${() => send(laid ? { type: "remove", ...place } : { type: "place", ...place, part })}>
          <svg viewBox=${FRAMES[slot]} aria-hidden="true"><g class="part">${PARTS[part]()}</g></svg>
          ${nameOfPart(part)}
        </button>`;
      }),
    )}
  </div>`;
}
