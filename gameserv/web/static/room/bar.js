// The header of a room.

import { html } from "../lib/html.js";
import { about, t } from "../texts.js";
import { IconButton } from "../widgets/icons.js";
import { Logo } from "../widgets/page.js";
import { Clock } from "../widgets/status.js";

/** @param {{room: import("../types.js").RoomContext, wide: boolean, unread: number}} props */
export function Bar({ room, wide, unread }) {
  const { game, table, state, receivedAt, open } = room;
  const hasTable = state.status !== "waiting" && !state.error;
  const timed = state.seconds_left !== null && !(hasTable && table.ownClock?.(state));
  /** @param {string} sheet @param {string} label @param {number} [count] shown as a badge */
  const opener = (sheet, label, count = 0) =>
    html`<${IconButton} key=${sheet} icon=${sheet} label=${label} aria-haspopup="dialog"
      data-sheet=${sheet} data-badge=${count > 99 ? "99+" : count || undefined}
      onClick=${() => open(sheet)} />`;
  const chat = unread ? t("chat.unread", { count: unread }) : t("chat");

  return html`<header class="bar">
    <${Logo} />
    <h1>${about(game, "title")}</h1>
    ${timed && html`<${Clock} seconds=${state.seconds_left} since=${receivedAt} running urgent=${5} />`}
    ${hasTable && table.ScoreSheet && opener("scores", t("score_sheet"))}
    ${
      wide
        ? [opener("help", t("how_to_play")), opener("invite", t("invite"))]
        : [opener("players", t("players"), state.player_count), opener("chat", chat, unread)]
    }
    ${opener("menu", t("menu"))}
  </header>`;
}
