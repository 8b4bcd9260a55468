import { classes, html, plural, useChoice, useState } from "gameserv";
import { DeckField } from "./decks.js";

/** @import { State, TableProps } from "gameserv/types" */

export const howToPlay = [
  "Each round one player is the czar, and everybody else answers the dark card with cards from their hand.",
  "Tap as many cards as there are blanks, in the order that they should be read, and play them.",
  "The czar reads the answers without knowing whose they are, and picks the best. It scores a point for each blank.",
  "Nothing fits? Spend a joker to write a card of your own.",
  "The game ends when somebody has enough points, or the rounds run out.",
];

export const fields = { decks: DeckField };

/** @param {State} state */
export function outcome({ view }) {
  const best = view.scores.find((/** @type {any} */ score) => score.player === view.winner);
  return best ? `${plural(best.points, "point")} in ${plural(view.round, "round")}.` : "";
}

/** A prompt with these cards in its blanks, or after it if it has none.
 * @param {{prompt: {text: string}, cards: string[]}} props
 */
function Filled({ prompt, cards }) {
  const pieces = prompt.text.split(/_{4,}/);
  if (pieces.length === 1) pieces.splice(0, 1, `${prompt.text} `, "");
  return pieces.map((piece, index) => {
    if (index === 0) return piece;
    const card = cards[index - 1];
    if (card === undefined)
      return html`<span class="blank" role="img" aria-label="blank" />${piece}`;
    // The prompt has its own full stop.
    return html`<mark><bdi>${piece ? card.replace(/([^.])\.$/, "$1") : card}</bdi></mark>${piece}`;
  });
}

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, nameOf } = props;
  const Stage = view.phase === "answering" ? Answering : Judging;
  return html`<div class="cardsity stack">
    <ul class="cardsity-scores">
      ${view.scores.map((/** @type {any} */ { player, points }) => {
        const czar = state.status === "playing" && player === view.czar;
        const done = view.phase === "answering" && view.answered.includes(player);
        return html`<li key=${player} class=${classes(czar && "czar")}>
          <bdi>${nameOf(player)}</bdi>
          ${czar && html`<i>czar</i>`}
          ${done && html`<i role="img" aria-label="has answered">✓</i>`}
          <b>${points}</b>
        </li>`;
      })}
    </ul>
    ${state.status === "over" ? html`<${History} ...${props} />` : view.prompt && html`<${Stage} ...${props} />`}
  </div>`;
}

/** @param {{state: State, cards: string[], children?: any}} props */
const PromptCard = ({ state: { view, options }, cards, children }) =>
  html`<section class="prompt-card" aria-label="Prompt">
    <small>Round ${view.round} of ${options.max_rounds}</small>
    <p><${Filled} prompt=${view.prompt} cards=${cards} /></p>
    ${children}
  </section>`;

/** @param {TableProps} props */
function Answering({ state, view, legal, you, send }) {
  const { mine, prompt } = view;
  const [picked, pick] = useChoice(/** @type {number[]} */ ([]), `${view.round} ${mine?.jokers}`);
  const awaited = legal.length > 0;
  const cards = mine?.answer ?? picked.map((index) => mine.hand[index]);
  const missing = prompt.blanks - picked.length;

  /** @param {number} index */
  function toggle(index) {
    if (picked.includes(index)) pick(picked.filter((each) => each !== index));
    else pick([...picked.slice(0, prompt.blanks - 1), index]);
  }

  const waiting =
    you === view.czar ? "You are the czar. Wait for the answers." : "Waiting for the answers…";
  return html`<${PromptCard} state=${state} cards=${cards}>
      ${
        awaited &&
        html`<div class="row actions">
          ${picked.length > 1 && html`<button onClick=${() => pick([...picked.slice(1), picked[0]])}>Swap order</button>`}
          <button class="primary" disabled=${missing > 0} onClick=${() => send({ type: "play", cards })}>
            ${missing > 0 ? `Pick ${plural(missing, "card")}` : "Play this"}
          </button>
        </div>`
      }
    <//>
    ${!awaited && html`<p class="prompt" role="status">${waiting}</p>`}
    ${
      mine &&
      html`<div class="cardsity-cards" role="group" aria-label="Your hand">
          ${mine.hand.map((/** @type {string} */ text, /** @type {number} */ index) => {
            const place = awaited ? picked.indexOf(index) : -1;
            return html`<button class="white-card" disabled=${!awaited} aria-pressed=${place >= 0} onClick=${() => toggle(index)}>
              <bdi>${text}</bdi>
              ${place >= 0 && prompt.blanks > 1 && html`<span class="place">${place + 1}</span>`}
            </button>`;
          })}
        </div>
        ${awaited && mine.jokers > 0 && html`<${Joker} left=${mine.jokers} send=${send} />`}`
    }`;
}

/** @param {{left: number, send: TableProps["send"]}} props */
function Joker({ left, send }) {
  const [busy, setBusy] = useState(false);
  /** @param {any} event */
  async function write(event) {
    event.preventDefault();
    const form = event.target;
    setBusy(true);
    if (await send({ type: "joker", text: form.text.value.trim() })) form.reset();
    setBusy(false);
  }
  return html`<form class="row end panel" onSubmit=${write}>
    <label class="field">
      <span>Write your own card <small>(${plural(left, "joker")} left)</small></span>
      <input type="text" name="text" required maxlength="64" autocomplete="off" />
    </label>
    <button disabled=${busy}>Add</button>
  </form>`;
}

/** @param {TableProps} props */
function Judging({ state, view, legal, nameOf, send }) {
  const [chosen, choose] = useChoice(/** @type {number | null} */ (null), view.round);
  const offered = legal.find((command) => command.answer === chosen);
  const decided = view.round_winner !== null;
  /** @param {any} answer */
  const marked = (answer) => (decided ? answer.author === view.round_winner : answer.id === chosen);
  let news = legal.length > 0 ? "Which is the best?" : `${nameOf(view.czar)} is choosing…`;
  if (decided) news = `${nameOf(view.round_winner)} wins the round!`;

  return html`<${PromptCard} state=${state} cards=${view.answers.find(marked)?.cards ?? []}>
      ${
        legal.length > 0 &&
        html`<div class="row actions">
          <button class="primary" disabled=${!offered} onClick=${() => offered && send(offered)}>
            ${offered ? "This one wins" : "Tap an answer"}
          </button>
        </div>`
      }
    <//>
    <p class="prompt" role="status">${news}</p>
    <div class="cardsity-cards" role="group" aria-label="Answers">
      ${view.answers.map(
        (
          /** @type {any} */ answer,
        ) => html`<button key=${answer.id} class="white-card" disabled=${decided}
          aria-pressed=${marked(answer)} onClick=${() => choose(answer.id)}>
          ${answer.cards.map((/** @type {string} */ text) => html`<bdi>${text}</bdi>`)}
          ${answer.author !== null && html`<small>${nameOf(answer.author)}</small>`}
        </button>`,
      )}
    </div>`;
}

/** @param {TableProps} props */
const History = ({ view, nameOf }) =>
  html`<h2>The winning answers</h2>
    <ol class="cardsity-history">
      ${view.history.map(
        (/** @type {any} */ win) => html`<li class="prompt-card">
          <p><${Filled} prompt=${win.prompt} cards=${win.cards} /></p>
          <small>${nameOf(win.player)}, ${plural(win.points, "point")}</small>
        </li>`,
      )}
    </ol>`;
