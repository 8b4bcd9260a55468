// The buttons under the board.

import { Clock, Dialog, html, Icon, useChoice } from "gameserv";
import { describeMarkingClock, nameOfPoint, PASS, t } from "./words.js";

/** @import { TableProps } from "gameserv/types" */

/** @type {[string, number, number][]} */
const NUDGES = [
  ["left", 0, -1],
  ["up", -1, 0],
  ["down", 1, 0],
  ["right", 0, 1],
];

/**
 * @param {TableProps & {mayMove: boolean, aim: number | null, setAim: (point: number) => void,
 *   submit: (move: number) => void}} props
 */
export function MoveActions({ state, view, mayMove, aim, setAim, submit }) {
  const [asking, ask] = useChoice(false, state.turn);
  const { size } = view;
  const allAlive = view.duel && view.markings_left === 0;
  const verb = view.duel || state.options.teams ? "play" : "vote";
  const ready = mayMove && aim !== null && view.open_points.includes(aim);
  const within = (/** @type {number} */ line) => Math.max(0, Math.min(line, size - 1));
  const nudges =
    size > 9 &&
    aim !== null &&
    NUDGES.map(([name, down, right]) => {
      const next = size * within(Math.floor(aim / size) + down) + within((aim % size) + right);
      return html`<button class=${`nudge ${name}`} aria-label=${t(`nudge.${name}`)}
        onClick=${() => setAim(next)}><${Icon} name="up" /></button>`;
    });

  function pass() {
    ask(false);
    submit(PASS);
  }

  // With a point chosen, a tap on Pass is more likely a slip than a decision.
  return html`<div class="actions">
    <button disabled=${!mayMove} onClick=${allAlive || aim !== null ? () => ask(true) : pass}>
      ${t("pass")}
    </button>
    ${nudges && html`<div class="nudges">${nudges}</div>`}
    <button class="primary" disabled=${!ready} onClick=${() => aim !== null && submit(aim)}>
      ${aim === null ? t("choose") : t(verb, { point: nameOfPoint(aim, size) })}
    </button>
    ${
      asking &&
      html`<${Dialog} title=${t("pass_title")} onClose=${() => ask(false)}>
        <div class="stack">
          <p>${t(allAlive ? "pass_all_alive" : "pass_instead")}</p>
          <button class="primary" onClick=${pass}>${t("pass_confirm")}</button>
          <button onClick=${() => ask(false)}>${t("pass_cancel")}</button>
        </div>
      <//>`
    }
  </div>`;
}

/** What happens if the players do not agree in time. @param {TableProps} props */
export const MarkingClock = ({ state, view, receivedAt }) =>
  html`<p class="go-deadline">
    ${describeMarkingClock(view)}
    <${Clock} seconds=${state.seconds_left ?? 0} running=${true} since=${receivedAt} />
  </p>`;

/** @param {TableProps} props */
export function MarkingActions({ legal, may, send }) {
  const accept = legal.find(({ type }) => type === "accept");
  const resume = may.find(({ type }) => type === "resume");
  return html`<div class="actions">
    <button disabled=${!resume} onClick=${() => resume && send(resume)}>${t("resume")}</button>
    <button class="primary" disabled=${!accept} onClick=${() => accept && send(accept)}>
      ${t("accept")}
    </button>
  </div>`;
}
