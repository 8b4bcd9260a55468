// Going through a finished game together: one player shows, and everybody follows.

import { html, Icon, Prompt, useEffect, useRef, useState } from "gameserv";
import { Board } from "./board.js";
import { describeMove, PASS, t } from "./words.js";

/** @import { TableProps } from "gameserv/types" */

/** Nobody can turn the numbers off there, and hundreds would hide the shapes. */
const NUMBERED_ON_TELEVISION = 20;

/** @param {TableProps} props */
export const StartReview = ({ may, send }) =>
  may.some(({ type }) => type === "show") &&
  html`<div class="actions">
    <button onClick=${() => send({ type: "show", move: 0, trial: [] })}>${t("review.start")}</button>
  </div>`;

/** @param {TableProps} props */
export function Review({ view, may, pending, send, notify, nameOf, you, big }) {
  const { review, size, moves } = view;
  const [numbered, setNumbered] = useState(true);
  const mayShow = may.some(({ type }) => type === "show");
  // Quick taps build on each other, and not on the board that is still being shown.
  const { move, trial } = pending.filter((each) => each.move != null).at(-1) ?? review;
  const slider = useRef(/** @type {HTMLElement | null} */ (null));
  // So that the arrow keys step through the game at once.
  useEffect(() => void (review.presenter === you && slider.current?.focus()), []);
  const usable = new Set(mayShow ? review.open_points : []);

  /** @param {number | null} move @param {number[]} trial */
  const show = (move, trial = []) => send({ type: "show", move, trial }, { repeat: true });
  const back = () => (trial.length ? show(move, trial.slice(0, -1)) : show(move - 1));

  /** @param {number} point */
  function onPoint(point) {
    if (usable.has(point) && trial.at(-1) !== point) show(move, [...trial, point]);
    else if (usable.size > 0 && !usable.has(point) && !review.board[point]) notify(t("illegal"));
  }

  /** @param {string} icon @param {boolean} possible @param {() => void} act */
  const step = (icon, possible, act) =>
    html`<button class="nudge" aria-label=${t(`review.${icon}`)} aria-disabled=${!possible}
      onClick=${() => possible && act()}><${Icon} name=${icon} /></button>`;

  const tried = review.trial.length;
  const oldest = big ? review.move - NUMBERED_ON_TELEVISION : 0;
  const labels = review.numbers.map((/** @type {number} */ number) =>
    tried ? Math.max(number - review.move, 0) : numbered && number > oldest ? number : 0,
  );
  const place = t(tried ? "review.trial" : "review.move", { move: review.move, moves });
  const presenter = review.presenter !== you && nameOf(review.presenter);
  return html`<${Prompt}>
      ${presenter && html`<b>${t("review.presenter", { name: presenter })}</b> `}
      ${place} ${describeMove(review.last, size)}
    <//>
    <${Board} view=${{ ...review, size }} labels=${labels} trying=${tried > 0} usable=${usable}
      onPoint=${onPoint} />
    ${
      mayShow &&
      !big &&
      html`<div class="go-review">
        <div class="nudges">
          ${step("back", move > 0 || trial.length > 0, back)}
          <input type="range" ref=${slider} aria-label=${t("review.slider")} min="0"
            max=${moves} value=${move}
            onInput=${(/** @type {any} */ { target }) => show(target.valueAsNumber)} />
          ${step("forward", move < moves, () => show(move + 1))}
        </div>
        <div class="go-choices">
          ${
            trial.length > 0
              ? html`<button onClick=${() => show(move, [...trial, PASS])}>${t("pass")}</button>
                <button class="primary" onClick=${() => show(move)}>${t("review.return")}</button>`
              : html`<button aria-pressed=${numbered} onClick=${() => setNumbered(!numbered)}>
                  ${t("review.numbers")}
                </button>
                <button onClick=${() => show(null)}>${t("review.end")}</button>`
          }
        </div>
      </div>`
    }`;
}
