// The table on a television: everything at once, and the answers turned over one by one.

import { classes, html, Prompt, ScaleToFit, sound, texts, useChange, useCountdown } from "gameserv";
import { waiting } from "./answering.js";
import { Face, hasWon, verdict } from "./judging.js";
import { Points } from "./points.js";
import { Filled, isLong } from "./prompt.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("cardsity");
const SECONDS_TO_READ = 4;
const MOST_NAMED = 8;

/** How many answers are face up. All are by half time, and a reload does not start again.
 * @param {TableProps} props
 */
function useTurned({ state, view, receivedAt }) {
  const [judging, count] = [view.phase === "judging", view.answers.length];
  const { pick_seconds: seconds } = state.options;
  const passed = seconds - useCountdown(state.seconds_left ?? 0, receivedAt, judging);
  const each = Math.min(SECONDS_TO_READ, seconds / 2 / count);
  return judging ? Math.min(Math.floor(Math.max(passed, 0) / each) + 1, count) : count;
}

/** @param {TableProps} props */
export function Television(props) {
  const { state, view } = props;
  const turned = useTurned(props);
  useChange(turned, (before) => before > 0 && turned > before && sound("card"));
  /** @type {any[]} */
  const answers = view.answers;
  const read = answers.find((answer) => hasWon(view, answer)) ?? answers[turned - 1];

  /** In a crowd only a lone winner is named, or the answers would be too small to read.
   * @param {any} answer
   */
  const named = (answer) =>
    answers.length <= MOST_NAMED || (view.round_winners.length === 1 && hasWon(view, answer));

  /** @param {any} answer @param {number} place */
  const card = (answer, place) => html`<div key=${answer.id} aria-current=${answer === read}
    class=${classes(
      "white-card",
      place >= turned && "hidden",
      hasWon(view, answer) && "won",
      isLong(...answer.cards) && "long",
    )}><${Face} ...${props} answer=${named(answer) ? answer : { ...answer, author: null }} /></div>`;

  return html`<div class=${classes("table cardsity-tv", answers.length > 0 && "with-answers")}>
    ${
      view.prompt &&
      html`<section class="prompt-card" aria-label=${t("prompt")}>
        <small>${t("round", { round: view.round, rounds: state.options.max_rounds })}</small>
        <${ScaleToFit} most=${3.2}><p><${Filled} prompt=${view.prompt} cards=${read?.cards ?? []} /></p><//>
      </section>
      <${Prompt}>${view.phase === "answering" ? waiting(props) : verdict(props)}<//>`
    }
    ${
      answers.length > 0 &&
      html`<${ScaleToFit} most=${2} class="cardsity-cards" role="group" aria-label=${t("answers")}>
        ${answers.map(card)}
      <//>`
    }
    <div class="tv-points"><${ScaleToFit} most=${1.8}><${Points} ...${props} /><//></div>
  </div>`;
}
