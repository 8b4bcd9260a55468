// The answers on the table: the pick or the vote, and then the round's winner.

import { classes, html, listOf, Prompt, texts, useChoice } from "gameserv";
import { select } from "./answering.js";
import { isLong, PromptCard } from "./prompt.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("cardsity");
const MOST_NAMED = 3;

/** @param {string[]} a @param {string[]} [b] */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {any} view @param {any} answer */
export const hasWon = (view, answer) => view.round_winners.includes(answer.author);

/** @param {TableProps} props */
export function Judging(props) {
  const { state, view, legal, send } = props;
  /** @type {any[]} */
  const answers = [...view.answers].sort((a, b) => +hasWon(view, b) - +hasWon(view, a));
  const selected = answers.find(({ cards }) => same(cards, view.mine?.selected));
  const [chosen, choose] = useChoice(selected?.id, String(state.turn));
  const judging = legal.length > 0;
  /** @param {number} id */
  const moveFor = (id) => legal.find((command) => command.answer === id);
  const offered = moveFor(chosen);
  const shown = answers.find((answer) => hasWon(view, answer) || answer.id === chosen);
  const confirm = view.czar === null ? "vote_for_this" : "this_wins";

  /** Only what you may pick is a button, so no other tap looks like a verdict.
   * @param {any} answer
   */
  function card(answer) {
    const kind = classes(
      "white-card",
      hasWon(view, answer) && "won",
      isLong(...answer.cards) && "long",
    );
    const face = html`<${Face} ...${props} answer=${answer} />`;
    function tap() {
      choose(answer.id);
      select(props, answer.cards);
    }
    return moveFor(answer.id)
      ? html`<button key=${answer.id} class=${kind} aria-pressed=${answer.id === chosen}
          onClick=${tap}>${face}</button>`
      : html`<div key=${answer.id} class=${kind}>${face}</div>`;
  }

  return html`<${PromptCard} state=${state} cards=${shown?.cards ?? []} />
    <${Prompt} yours=${judging}>${verdict(props)}<//>
    <div key=${view.phase} class="cardsity-cards scrolls" role="group" tabindex="0" aria-label=${t("answers")}>
      ${answers.map(card)}
    </div>
    ${
      judging &&
      html`<div class="row actions">
        <button class="primary" disabled=${!offered} onClick=${() => offered && send(offered)}>
          ${t(offered ? confirm : "tap_an_answer")}
        </button>
      </div>`
    }`;
}

/** An answer's cards, and what is known of it. @param {TableProps & {answer: any}} props */
export function Face({ view, nameOf, answer }) {
  const { cards, author, votes } = answer;
  const notes =
    author === null
      ? [view.czar === null && same(cards, view.mine?.answer) && t("your_answer")]
      : [
          `${hasWon(view, answer) ? "★ " : ""}${nameOf(author)}`,
          votes > 0 && t("votes", { count: votes }),
        ];
  const note = notes.filter(Boolean).join(" · ");
  return html`${cards.map((/** @type {string} */ text) => html`<bdi>${text}</bdi>`)}
    ${note && html`<small>${note}</small>`}`;
}

/** Who is awaited, or who has won the round. @param {TableProps} props */
export function verdict({ view, legal, nameOf }) {
  const voting = view.czar === null;
  if (view.round_winner === null) {
    const awaited = voting
      ? t("awaiting.votes", { count: view.judges.length })
      : t("choosing", { name: nameOf(view.czar) });
    const task = legal.length > 0 ? t("judge") : awaited;
    return view.mine?.late ? `${t("answered_late")} ${task}` : task;
  }
  /** @type {any[]} */
  const wins = view.history.slice(-view.round_winners.length);
  const names = wins.filter(({ points }) => points > 0).map(({ player }) => nameOf(player));
  if (names.length === 0) return t("wins.nobody");
  if (names.length > MOST_NAMED) return t("wins.many", { count: names.length });
  if (names.length > 1) return t("wins.shared", { names: listOf(names) });
  if (!wins[0].by_chance) return t("wins", { name: names[0] });
  return voting
    ? t("wins.no_votes", { name: names[0] })
    : t("wins_by_chance", { name: names[0], czar: nameOf(view.czar) });
}
