import {
  html,
  Prompt,
  ScaleToFit,
  Scores,
  sound,
  texts,
  useChange,
  useEffect,
  useState,
} from "gameserv";
import { Board } from "./board.js";
import { nameOfFace } from "./faces.js";

/** @import { Command, State, TableProps } from "gameserv/types" */

const t = texts("memory");
const MISS_MS = 1500;
const MOST_SCORES = 20;
/** @type {Record<string, number>} */
const MOST_PAIRS = { armour: 12, colours: 20, upright: 20, palette: 40 };

export const presets = [
  { id: "friends", options: { wait_for_host: true } },
  { id: "rush", options: { wait_for_host: true, mode: "rush" } },
  { id: "bot", options: { wait_for_host: true }, bots: 1 },
  { id: "alone", options: { max_players: 1 } },
];
export const mainOptions = ["card_set", "pairs"];

/** @param {Record<string, any>} options */
export const constrain = (options) => ({
  pairs: { maximum: MOST_PAIRS[options.card_set] },
  turn_seconds: { enum: [0, 10, 30, 60, 120], hidden: options.mode === "rush" },
});

/** @param {State} state */
export function outcome({ view }) {
  const [best, next] = [...view.seats].sort((a, b) => b.points - a.points || a.misses - b.misses);
  if (!next) return best ? t("attempts", { count: best.attempts }) : "";
  return best.points === next.points && best.misses < next.misses ? t("fewer_misses") : "";
}

/** @param {Command} flip */
export const describe = ({ card }) => t("hinted", { number: card + 1 });

/** A missed pair stays in sight for a moment, though the server has closed it.
 * @param {any} pair @param {boolean} replaying
 */
function useGlimpse(pair, replaying) {
  const [closed, close] = useState(pair?.number);
  useEffect(() => {
    const timer = setTimeout(() => close(pair?.number), pair ? MISS_MS : 0);
    return () => clearTimeout(timer);
  }, [pair?.number]);
  return pair && (replaying || pair.number !== closed) ? pair : null;
}

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, legal, replaying, big } = props;
  const { mine } = view;
  const last = view.mode === "rush" && mine ? mine.last : view.last;
  const glimpse = useGlimpse(last, replaying);
  const open = [...(glimpse?.cards ?? []), ...(mine?.held ? [mine.held] : [])];
  const playing = state.status === "playing";
  const held = mine?.held ?? view.cards.find((/** @type {any} */ card) => card.held_by !== null);
  useChange(`${held?.card} ${last?.number} ${view.pairs_left}`, () => sound("card"));
  const points = html`<${Points} ...${props} />`;
  return html`<div class="table memory">
    ${big ? html`<${ScaleToFit} most=${1.4}>${points}<//>` : points}
    ${
      playing &&
      html`<${Prompt} yours=${legal.length > 0}>
        <span class="unseen">${spoken(view, last)}</span>${situation(props, glimpse)}
      <//>`
    }
    <${Board} ...${props} open=${open} />
    ${playing && html`<${Footer} ...${props} />`}
  </div>`;
}

/** @param {TableProps} props @param {any} glimpse */
function situation({ view, you, nameOf }, glimpse) {
  if (view.mine?.held) return t("find_match", { face: nameOfFace(view.mine.held.face) });
  const news = glimpse && t(glimpse.combo ? "combo" : glimpse.points ? "match" : "miss");
  let turn = t(view.turn === you ? "your_turn" : "their_turn", {
    name: view.turn === null ? "" : nameOf(view.turn),
  });
  if (view.turn === null) turn = t(view.mode === "rush" ? "everybody" : "nobody");
  return news ? `${news} ${turn}` : turn;
}

/** The cards that were just turned, for screen readers. @param {any} view @param {any} last */
function spoken(view, last) {
  const held = view.cards.filter((/** @type {any} */ card) => card.held_by !== null);
  return (view.mine?.held ? [] : held.length > 0 ? held : (last?.cards ?? []))
    .map(
      (/** @type {any} */ { card, face }) =>
        `${t("card", { number: card + 1 })}: ${nameOfFace(face)}. `,
    )
    .join("");
}

/** In a crowd: you, the player on turn, and the leaders. @param {TableProps} props */
function Points({ state, view, you, nameOf }) {
  /** @param {any} seat */
  const weight = ({ player, points }) => (player === you || player === view.turn ? 1000 : points);
  const seats =
    view.seats.length > 3 ? [...view.seats].sort((a, b) => weight(b) - weight(a)) : view.seats;
  const rows = [...seats, ...view.departed].slice(0, MOST_SCORES).map((seat, index) => ({
    key: seat.player,
    name: html`<i class="memory-dot" style=${{ background: seat.colour }}></i>${nameOf(seat.player)}`,
    score: seat.points,
    note: index >= seats.length && t("left"),
    active: state.status === "playing" && seat.player === view.turn,
    you: seat.player === you,
  }));
  return html`<${Scores} rows=${rows} />`;
}

/** @param {TableProps} props */
function Footer({ view, may, send }) {
  const recolour = may.find((command) => command.type === "recolour");
  const drags = may.some((command) => command.type === "drag");
  return html`<div class="memory-footer">
    <span><b>${t("pairs_left", { count: view.pairs_left })}</b> ${drags && html`<small>${t("drag_hint")}</small>`}</span>
    ${
      recolour &&
      html`<input type="color" aria-label=${t("your_colour")} title=${t("your_colour")}
        defaultValue=${recolour.colour.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3")}
        onChange=${(/** @type {any} */ event) => send({ ...recolour, colour: event.target.value })} />`
    }
  </div>`;
}
