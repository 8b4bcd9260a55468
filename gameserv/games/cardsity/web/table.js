import { html, listOf, Prompt, Scores, texts } from "gameserv";
import { Answering } from "./answering.js";
import { DeckField } from "./decks.js";
import { Judging } from "./judging.js";
import { Filled } from "./prompt.js";

/** @import { State, TableProps } from "gameserv/types" */

const t = texts("cardsity");

export const presets = [
  { id: "friends", options: { wait_for_players: true } },
  { id: "bots", options: { wait_for_players: true }, bots: 3 },
];
export const mainOptions = ["judge"];
export const fields = { decks: DeckField, name: null, wait_for_players: null };
export const constrain = () => ({ pick_seconds: { enum: [30, 60, 90, 120, 300] } });

/** @param {State} state */
export const outcome = ({ view }) => t("rounds_played", { count: view.rounds_won });

/** @param {TableProps} props */
export function Table(props) {
  const { state, view } = props;
  if (state.status === "over") {
    return html`<div class="table cardsity">
      <div class="scrolls" tabindex="0"><${ScoreSheet} ...${props} /></div>
    </div>`;
  }
  const Stage = { answering: Answering, waiting: Paused }[String(view.phase)] ?? Judging;
  return html`<div class="table cardsity">
    <${Points} ...${props} />
    ${(view.prompt || Stage === Paused) && html`<${Stage} ...${props} />`}
  </div>`;
}

/** The strip may be too short for all, so you and the judge come first. @param {TableProps} props */
function Points({ view, you, nameOf }) {
  /** @param {number} player */
  function note(player) {
    if (player === view.czar) return t("czar");
    if (view.newcomers.includes(player)) return t("next_round");
    const voting = view.phase === "judging" && view.czar === null;
    const done = voting ? !view.judges.includes(player) : view.phase === "answering" && view.answered.includes(player);
    return done && html`<span role="img" aria-label=${t(voting ? "has_voted" : "has_answered")}>✓</span>`;
  }
  /** @param {any} score */
  const weight = ({ player }) => (player === you ? 2 : player === view.czar ? 1 : 0);
  const scores = [...view.scores].sort((a, b) => weight(b) - weight(a) || b.points - a.points);
  const rows = scores.map((/** @type {any} */ { player, points }) => ({
    key: player,
    name: nameOf(player),
    score: points,
    note: note(player),
    active: player === view.czar,
    you: player === you,
  }));
  return html`<${Scores} rows=${rows} />`;
}

/** @param {TableProps} props */
function Paused({ state, view, may, send }) {
  const finish = may.find(({ type }) => type === "finish");
  const names = state.players.filter((each) => !each.connected && !each.bot).map((p) => p.label);
  return html`<div class="panel stack centred">
    <h2>${t("paused")}</h2>
    <${Prompt}>
      ${view.missing > 0 ? t("paused.missing", { count: view.missing }) : t("paused.away", { names: listOf(names) })}
    <//>
    ${finish && html`<div class="row actions"><button onClick=${() => send(finish)}>${t("finish")}</button></div>`}
  </div>`;
}

/** @param {TableProps} props */
export const ScoreSheet = ({ view, nameOf }) =>
  html`<section class="stack">
    <h3>${t(view.history.length > 0 ? "winning_answers" : "no_winning_answers")}</h3>
    <ol class="cardsity-history">
      ${view.history.map(
        (/** @type {any} */ win) => html`<li class="prompt-card">
          <p><${Filled} prompt=${win.prompt} cards=${win.cards} /></p>
          <small>
            ${t(win.by_chance ? "scored_by_chance" : "scored", { name: nameOf(win.player), count: win.points })}
          </small>
        </li>`,
      )}
    </ol>
  </section>`;
