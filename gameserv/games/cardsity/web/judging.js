// The answers on the table: the czar's pick, and then the round's winner.

import { classes, html, Prompt, texts, useChoice } from "gameserv";
import { isLong, PromptCard } from "./prompt.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("cardsity");

/** @param {TableProps} props */
export function Judging(props) {
  const { state, view, legal, nameOf, send } = props;
  const [chosen, choose] = useChoice(/** @type {number | null} */ (null), String(state.turn));
  const judging = legal.length > 0;
  const offered = legal.find((command) => command.answer === chosen);
  /** @param {any} answer */
  const won = (answer) => answer.author !== null && answer.author === view.round_winner;
  const answers = [
    ...view.answers.filter(won),
    ...view.answers.filter((/** @type {any} */ a) => !won(a)),
  ];
  const shown = answers.find((answer) => won(answer) || answer.id === chosen);

  /** Only the czar's cards are buttons, so nobody else's tap looks like a verdict.
   * @param {any} answer
   */
  function card(answer) {
    const kind = classes("white-card", won(answer) && "won", isLong(...answer.cards) && "long");
    const face = html`${answer.cards.map((/** @type {string} */ text) => html`<bdi>${text}</bdi>`)}
      ${answer.author !== null && html`<small>${won(answer) && "★ "}${nameOf(answer.author)}</small>`}`;
    return judging
      ? html`<button key=${answer.id} class=${kind} aria-pressed=${answer.id === chosen}
          onClick=${() => choose(answer.id)}>${face}</button>`
      : html`<div key=${answer.id} class=${kind}>${face}</div>`;
  }

  return html`<${PromptCard} state=${state} cards=${shown?.cards ?? []} />
    <${Prompt} yours=${judging}>${describe(props)}<//>
    <div key=${view.phase} class="cardsity-cards scrolls" role="group" tabindex="0" aria-label=${t("answers")}>
      ${answers.map(card)}
    </div>
    ${
      judging &&
      html`<div class="row actions">
        <button class="primary" disabled=${!offered} onClick=${() => offered && send(offered)}>
          ${t(offered ? "this_wins" : "tap_an_answer")}
        </button>
      </div>`
    }`;
}

/** @param {TableProps} props */
function describe({ view, legal, nameOf }) {
  if (legal.length > 0) return t("judge");
  if (view.round_winner === null) {
    const choosing = t("choosing", { name: nameOf(view.czar) });
    return view.mine?.late ? `${t("answered_late")} ${choosing}` : choosing;
  }
  const names = { name: nameOf(view.round_winner), czar: nameOf(view.czar) };
  return view.history.at(-1).by_chance ? t("wins_by_chance", names) : t("wins", names);
}
