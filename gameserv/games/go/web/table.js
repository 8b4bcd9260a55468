import { classes, html, useChoice, useState } from "gameserv";

/** @import { State, TableProps } from "gameserv/types" */

const PASS = -1;
const COLUMNS = "ABCDEFGHJKLMNOPQRST";
/** @type {Record<number, number[]>} */
const STAR_LINES = { 9: [2, 4, 6], 13: [3, 6, 9], 19: [3, 9, 15] };
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export const howToPlay = [
  "Black and white take turns to put a stone on a crossing. Tap a point, then confirm.",
  "Stones that touch along the lines are a group. Fill the last empty point beside a group of the other colour, and you capture it.",
  "In a crowd everybody votes for both colours, and the most popular move is played. With teams you play your own colour.",
  "Two passes in a row end the game. Each colour scores its stones and the empty points that it alone surrounds; white adds 7.5.",
  "Every stone on the board counts as alive, so capture dead ones before you pass.",
];

export const record = {
  label: "Save as SGF",
  path: (/** @type {string} */ room) => `go/rooms/${room}/game.sgf`,
};

/** @param {number} colour */
const nameOfColour = (colour) => (colour === 1 ? "Black" : "White");

/** @param {number} point @param {number} size */
const nameOfPoint = (point, size) => `${COLUMNS[point % size]}${size - Math.floor(point / size)}`;

/** @param {{black: number, white: number, winner: number}} score */
const scoreLine = ({ black, white, winner }) =>
  `${nameOfColour(winner)} wins, ${Math.max(black, white)} to ${Math.min(black, white)}.`;

/** @param {State} state */
export const outcome = ({ view }) =>
  view.score ? scoreLine(view.score) : `${nameOfColour(-view.winner)} left the game.`;

/** @param {TableProps} props */
export function Table({ state, view, legal, send }) {
  const [chosen, choose] = useChoice(
    /** @type {number | null} */ (null),
    `${view.moves} ${state.status}`,
  );
  const vote = view.mine?.vote ?? null;
  // One who has voted is awaited no longer, but may still change his mind.
  const mayVote = state.status === "playing" && (legal.length > 0 || vote !== null);
  const verb = state.options.teams ? "Play" : "Vote for";

  /** @param {number} point */
  async function submit(point) {
    if (await send(point === PASS ? { type: "pass" } : { type: "vote", point })) choose(null);
  }

  return html`<div class="go stack">
    <div class="go-sides">
      ${[1, -1].map((colour) => html`<${Side} state=${state} colour=${colour} />`)}
    </div>
    <p class="prompt" aria-live="polite">${state.status === "playing" && describe(state, mayVote)}</p>
    <${Board} view=${view} chosen=${chosen} vote=${vote} open=${mayVote ? view.open_points : []}
      onPoint=${(/** @type {number} */ point) => (point === chosen ? submit(point) : choose(point))} />
    ${
      state.you &&
      state.status === "playing" &&
      html`<div class="row actions">
        <button disabled=${!mayVote} onClick=${() => submit(PASS)}>Pass</button>
        <button class="primary" disabled=${!mayVote || chosen === null} onClick=${() => submit(chosen ?? PASS)}>
          ${chosen === null ? "Tap a point" : `${verb} ${nameOfPoint(chosen, view.size)}`}
        </button>
      </div>`
    }
  </div>`;
}

/** @param {State} state @param {boolean} mayVote */
function describe({ view, options }, mayVote) {
  const { last, mine, size, turn } = view;
  if (mine?.vote === PASS) return "You voted to pass.";
  if (mine?.vote != null) return `You voted for ${nameOfPoint(mine.vote, size)}.`;
  let news = view.previous_score ? `Last game: ${scoreLine(view.previous_score)}` : "";
  if (last) {
    const deed = last.move === PASS ? "passed" : `played ${nameOfPoint(last.move, size)}`;
    news = `${nameOfColour(last.team)} ${deed}.`;
  }
  const colour = nameOfColour(turn);
  if (mayVote) return `${news} ${options.teams ? "Your move." : `Vote for ${colour}’s move.`}`;
  const unmanned = options.teams && view.team_sizes[colour.toLowerCase()] === 0;
  return `${news} ${unmanned ? `Invite somebody to play ${colour}.` : `${colour} to move.`}`;
}

/** @param {{state: State, colour: number}} props */
function Side({ state: { view, status }, colour }) {
  const key = nameOfColour(colour).toLowerCase();
  return html`<div class=${classes("go-side", status === "playing" && view.turn === colour && "on-turn")}>
    <span class=${`stone ${key}`} />
    <span>
      <b>${nameOfColour(colour)}${view.mine?.team === colour && " (you)"}</b>
      <small>${view.score ? `${view.score[key]} points` : `${view.captures[key]} captured`}</small>
    </span>
  </div>`;
}

/**
 * @param {{view: any, chosen: number | null, vote: number | null, open: number[],
 *   onPoint: (point: number) => void}} props
 */
function Board({ view, chosen, vote, open, onPoint }) {
  const { size, board, last, owners } = view;
  const [cursor, setCursor] = useState(0);
  const playable = new Set(open);
  const lines = Array.from({ length: size }, (_, n) => `M0 ${n}H${size - 1}M${n} 0V${size - 1}`);
  const stars = STAR_LINES[size].flatMap((x, i) =>
    STAR_LINES[size].filter((_, j) => size === 19 || (i + j) % 2 === 0).map((y) => [x, y]),
  );

  /** @param {any} event */
  function steer(event) {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    const row = (Math.floor(cursor / size) + down + size) % size;
    event.currentTarget.children[row * size + ((cursor + right + size) % size)].focus();
  }

  /** @param {number} colour @param {number} point */
  function Point(colour, point) {
    const shown = colour || (point === chosen || point === vote ? view.turn : 0);
    const owner = owners?.[point] !== colour && owners?.[point];
    const facts = [
      nameOfPoint(point, size),
      colour !== 0 && nameOfColour(colour),
      point === last?.move && "last move",
      point === vote && "your vote",
      owner && `${nameOfColour(owner)}’s territory`,
    ];
    return html`<button key=${point} tabindex=${point === cursor % board.length ? 0 : -1}
      aria-label=${facts.filter(Boolean).join(", ")} aria-disabled=${!playable.has(point)}
      onFocus=${() => setCursor(point)} onClick=${() => playable.has(point) && onPoint(point)}>
      ${
        shown !== 0 &&
        html`<span class=${classes(
          "stone",
          shown === 1 ? "black" : "white",
          colour === 0 && (point === chosen ? "chosen" : "voted"),
          point === last?.move && "last",
        )} />`
      }
      ${Boolean(owner) && html`<span class=${`territory ${owner === 1 ? "black" : "white"}`} />`}
      ${shown === 0 && last?.captured.includes(point) && html`<span class="taken" />`}
    </button>`;
  }

  return html`<div class="go-board" style=${{ "--size": size }}>
    <svg viewBox=${`-0.5 -0.5 ${size} ${size}`} aria-hidden="true">
      <path d=${lines.join("")} />
      ${stars.map(([x, y]) => html`<circle cx=${x} cy=${y} r="0.1" />`)}
    </svg>
    <div class="points" role="group" aria-label="Board. Move with the arrow keys." onKeyDown=${steer}>
      ${board.map(Point)}
    </div>
  </div>`;
}
