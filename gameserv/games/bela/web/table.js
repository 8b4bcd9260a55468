import { html, Prompt, ScaleToFit, Scores, sound, texts, useChange } from "gameserv";
import { nameOfCard } from "./cards.js";
import { Felt } from "./felt.js";
import { OwnCards } from "./hand.js";
import { DealDialog, nameOfSide, ScoreSheet, Sheet, Summary, verdict } from "./sheet.js";

/** @import { State, TableProps } from "gameserv/types" */

const t = texts("bela");
const DAY = 86400;
const TURN_SECONDS = [0, 15, 30, 60, 120, DAY, 3 * DAY, 7 * DAY, 14 * DAY];
const DEALS = [null, 1, 3, 4, 6, 8, 9, 12, 16];
const ROWS_BESIDE_THE_TABLE = 3;

export { describe } from "./hand.js";
export { howToPlay } from "./help.js";
export { ScoreSheet };

export const presets = [
  { id: "friends", options: { pick_teams: true } },
  { id: "bots", options: {}, bots: (/** @type {any} */ options) => (options.players ?? 4) - 1 },
  { id: "slow", options: { pick_teams: true, turn_seconds: 3 * DAY } },
];
export const mainOptions = ["players", "target"];
export const fields = { dialect: null, pick_teams: null };
/** @param {import("gameserv/types").Options} options */
export const constrain = ({ deals }) => ({
  target: { hidden: !!deals },
  ending: { hidden: !!deals },
  deals: { enum: DEALS },
  turn_seconds: { enum: TURN_SECONDS },
});

/** Three play each alone, whatever teams they picked. @param {State} state */
export const sideOf = ({ view, status }) =>
  status !== "waiting" && view?.seats?.length === 3 ? "" : null;

/** @param {State} state */
export const outcome = ({ view }) =>
  view.summary?.row.belot != null
    ? t("won_by_belot")
    : [...view.totals].sort((a, b) => b - a).join(" : ");

/** The page leaves the cards out, since remembering them is part of the game.
 * @param {any} entry @param {import("gameserv/types").LogContext} context
 */
export function logText({ type, player, suit, points, row }, context) {
  if (type === "written")
    return verdict(/** @type {any} */ ({ ...context, view: context.state.view }), row);
  if (type === "trump_called")
    return t("log.called", { name: context.nameOf(player), suit: t(`suit.${suit}`) });
  return t.has(`log.${type}`) && (type !== "announced" || points > 0) ? undefined : "";
}

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, you, legal, big, replaying } = props;
  const laid = view.trick.cards.at(-1)?.card;
  useChange(laid, () => laid && sound("card"));
  if (state.status === "over" && view.summary && !big) {
    return html`<div class="table bela over">
      <div class="bela-papers panel scrolls" tabindex="0"><${ScoreSheet} ...${props} /></div>
    </div>`;
  }
  const playing = state.status === "playing";
  const seated = view.seats.some((/** @type {any} */ seat) => seat.player === you);
  const prompt =
    playing &&
    html`<${Prompt} yours=${legal.length > 0}>
    <span class="unseen">${lastCard(props)}</span>${situation(props)}
  <//>`;
  const papers = html`<${Sheet} ...${props} rows=${ROWS_BESIDE_THE_TABLE} />
    ${view.summary && html`<${Summary} ...${props} brief />`}`;
  return html`<div class="table bela">
    <div class="bela-play">
      ${!big && html`<${Totals} ...${props} />`}
      ${
        seated && playing
          ? html`<${OwnCards} ...${props} prompt=${prompt} />`
          : html`<${Felt} ...${props} />${prompt}`
      }
    </div>
    ${
      big
        ? html`<div class="bela-papers panel"><${ScaleToFit} class="stack">${papers}<//></div>`
        : html`<div class="bela-papers panel scrolls" tabindex="0">${papers}</div>`
    }
    ${playing && view.summary && !view.outcome && !big && !replaying && html`<${DealDialog} key=${view.summary.number} ...${props} />`}
  </div>`;
}

/** @param {TableProps} props */
function Totals(props) {
  const { view } = props;
  const rows = view.totals.map((/** @type {number} */ total, /** @type {number} */ side) => ({
    key: side,
    name: html`<i class=${`bela-dot side-${side}`}></i>${nameOfSide(props, side)}`,
    score: html`${total}${view.trump && !view.outcome && html` <small>+${view.points[side]}</small>`}`,
  }));
  return html`<${Scores} class=${`bela-totals of-${rows.length}`} rows=${rows} />`;
}

/** For screen readers, which cannot see the trick. @param {TableProps} props */
function lastCard({ view, nameOf }) {
  const played = view.trick.cards.at(-1);
  return played ? `${nameOf(played.player)}: ${nameOfCard(played.card)}. ` : "";
}

/** @param {TableProps} props */
function situation(props) {
  const { view, you, nameOf } = props;
  const { phase, turn, trick } = view;
  if (turn !== null && turn !== you) return t(`theirs.${phase}`, { name: nameOf(turn) });
  if (phase === "bidding") return t(you === view.dealer ? "yours.must_call" : "yours.bidding");
  if (phase === "declaring" && view.declarable.length === 0) return t("yours.no_declarations");
  if (phase === "playing" && trick.cards.length === 0) return t("yours.lead");
  if (turn !== null) return t(`yours.${phase}`);
  if (view.outcome) return verdict(props, view.outcome);
  if (trick.winner !== null) {
    return t("takes", { name: nameOf(trick.winner), count: trick.points });
  }
  return t(phase === "showing" ? "showing" : "dealing");
}
