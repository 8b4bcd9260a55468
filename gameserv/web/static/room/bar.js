// The header of a room.

import { html } from "../lib/html.js";
import { about, t } from "../texts.js";
import { IconButton } from "../widgets/icons.js";
import { Logo } from "../widgets/page.js";
import { Clock } from "../widgets/status.js";

/** @import { RoomContext, State } from "../types.js" */

/** @param {State} state */
const hasTable = (state) => state.status !== "waiting" && !state.error;

/** @param {{room: RoomContext}} props */
export const TimeLeft = ({ room: { table, state, receivedAt } }) =>
  state.seconds_left !== null &&
  !(hasTable(state) && table.ownClock?.(state)) &&
  html`<${Clock} seconds=${state.seconds_left} since=${receivedAt} running urgent=${5} />`;

/** @param {{room: RoomContext, wide: boolean, unread: number}} props */
export function Bar({ room, wide, unread }) {
  const { game, table, state, open, askForHint } = room;
  /** @param {string} sheet @param {string} label @param {number} [count] shown as a badge */
  const opener = (sheet, label, count = 0) =>
    html`<${IconButton} key=${sheet} icon=${sheet} label=${label} aria-haspopup="dialog"
      data-sheet=${sheet} data-badge=${count > 99 ? "99+" : count || undefined}
      onClick=${() => open(sheet)} />`;
  const chat = unread ? t("chat.unread", { count: unread }) : t("chat");

  return html`<header class="bar">
    <${Logo} />
    <h1>${about(game, "title")}</h1>
    <${TimeLeft} room=${room} />
    ${askForHint && html`<${IconButton} icon="hint" label=${t("hint")} onClick=${askForHint} />`}
    ${hasTable(state) && table.ScoreSheet && opener("scores", t("score_sheet"))}
    ${
      wide
        ? [opener("help", t("how_to_play")), opener("invite", t("invite"))]
        : [opener("players", t("players"), state.player_count), opener("chat", chat, unread)]
    }
    ${opener("menu", t("menu"))}
  </header>`;
}
