import { classes, html, listOf, Prompt, sound, texts, useChange } from "gameserv";
import { Answering } from "./answering.js";
import { DeckField } from "./decks.js";
import { Judging } from "./judging.js";
import { Points } from "./points.js";
import { Filled } from "./prompt.js";
import { Television } from "./television.js";

/** @import { State, TableProps } from "gameserv/types" */

const t = texts("cardsity");

export { SavedDecks } from "./my-decks.js";

export const presets = [
  { id: "friends", options: { wait_for_players: true } },
  { id: "bots", options: { wait_for_players: true }, bots: 3 },
];
export const mainOptions = ["judge"];
export const fields = { decks: DeckField, name: null, wait_for_players: null };
export const constrain = () => ({ pick_seconds: { enum: [30, 60, 90, 120, 300] } });

/** @param {State} state */
export const outcome = ({ view }) => t("rounds_played", { count: view.rounds_won });

/** @type {import("gameserv/types").TableModule["logText"]} */
export const logText = ({ type, round, prompt, player, cards }, { nameOf }) =>
  type === "round"
    ? t("log.round", { round, prompt: prompt.replace(/_{4,}/g, "…") })
    : t("log.win", { name: nameOf(player), cards: cards.join(" / ") });

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, big } = props;
  useChange(`${view.phase} ${view.answered.length}`, () => view.prompt && sound("card"));
  if (big && view.phase !== "waiting") return html`<${Television} ...${props} />`;
  if (state.status === "over") {
    return html`<div class="table cardsity">
      <div class="scrolls" tabindex="0"><${ScoreSheet} ...${props} /></div>
    </div>`;
  }
  const Stage = { answering: Answering, waiting: Paused }[String(view.phase)] ?? Judging;
  return html`<div class=${classes("table cardsity", view.prompt && "in-round")}>
    <${Points} ...${props} />
    ${(view.prompt || Stage === Paused) && html`<${Stage} ...${props} />`}
  </div>`;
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
