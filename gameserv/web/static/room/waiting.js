// The room before its first match.

import { html } from "../lib/html.js";
import { t } from "../texts.js";
import { optionsInWords } from "../widgets/options.js";
import { Invite } from "./invite.js";
import { Players } from "./players.js";
import { awaitedBetweenMatches, termFor } from "./wording.js";

/** @import { Command, RoomContext } from "../types.js" */

/** @param {{room: RoomContext, wide: boolean}} props */
export function Waiting({ room, wide }) {
  const { offer, send, open, hosting } = room;
  const start = offer("start");
  const agrees = room.state.unagreed.includes(room.you);
  return html`<section class="panel waiting-room">
    <h2 aria-live="polite">${agrees ? t("agree.ask") : start ? t("ready") : awaitedBetweenMatches(room)}</h2>
    ${agrees && html`<${ChangedOptions} room=${room} />`}
    <div class="stack scrolls" tabindex="0">
      ${!room.state.report_to && html`<${Invite} room=${room} />`}
      <${SeatPicker} room=${room} />
      ${!wide && html`<${Players} room=${room} />`}
    </div>
    <div class="row actions">
      ${start && html`<button class="primary" onClick=${() => send(start)}>${t(agrees ? "agree" : "start")}</button>`}
      ${
        hosting
          ? html`<button onClick=${() => open("options")}>${t("options")}</button>`
          : html`<button onClick=${() => open("help")}>${t("how_to_play")}</button>`
      }
    </div>
  </section>`;
}

/** What the host has changed, for those who must agree again. @param {{room: RoomContext}} props */
export const ChangedOptions = ({ room: { game, state } }) =>
  state.changed_options.length > 0 &&
  html`<p class="changed-options" role="status">
    ${t("options.changed", { options: optionsInWords(game, state.options, state.changed_options) })}
  </p>`;

/** A row of buttons for teams and one for roles, from the `pick_seat` commands on offer.
 * @param {{room: RoomContext}} props
 */
export function SeatPicker({ room }) {
  const { state, you, send, tableProps } = room;
  const picks = tableProps.may.filter(({ type }) => type === "pick_seat");
  const seat = state.players.find(({ player }) => player === you);
  if (picks.length === 0 || !seat) return null;

  /** The command that changes one choice and, if it can, keeps the other.
   * @param {"team" | "role"} kind @param {string | null} value @returns {Command | undefined}
   */
  function pickFor(kind, value) {
    const other = kind === "team" ? "role" : "team";
    const fitting = picks.filter((pick) => pick[kind] === value);
    return (
      fitting.find((pick) => pick[other] === seat?.[other]) ??
      fitting.find((pick) => pick[other] === null && (kind === "team" || !seat?.team)) ??
      (kind === "team" || !seat?.team ? fitting[0] : undefined)
    );
  }

  return /** @type {const} */ (["team", "role"]).map((kind) => {
    const named = [...picks, ...state.players].map((each) => each[kind]).filter(Boolean);
    const values = [...new Set(named)].sort();
    if (values.length === 0) return null;
    return html`<div class="seat-picker" role="group" aria-label=${t(`pick.${kind}`)}>
      <b aria-hidden="true">${t(`pick.${kind}`)}</b>
      ${[...values, null].map((value) => {
        const chosen = seat[kind] === value;
        const pick = pickFor(kind, value);
        return html`<button key=${value} aria-pressed=${chosen} disabled=${!chosen && !pick}
          onClick=${() => !chosen && pick && send(pick)}>
          ${termFor(room, kind, value) ?? t("pick.any")}
        </button>`;
      })}
    </div>`;
  });
}
