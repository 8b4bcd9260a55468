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
  /** @param {string} sheet @param {string} icon @param {string} label @param {any} [badge] */
  const opener = (sheet, icon, label, badge) =>
    html`<${IconButton} key=${sheet} icon=${icon} label=${label} aria-haspopup="dialog"
      onClick=${() => open(sheet)}>${badge}<//>`;

  const chat = unread
    ? opener(
        "chat",
        "chat",
        t("chat.unread", { count: unread }),
        html`<span class="badge unread">${Math.min(unread, 99)}</span>`,
      )
    : opener("chat", "chat", t("chat"));
  const count = state.player_count > 99 ? "99+" : state.player_count;

  return html`<header class="bar">
    <${Logo} />
    <h1>${about(game, "title")}</h1>
    ${timed && html`<${Clock} seconds=${state.seconds_left} since=${receivedAt} running urgent=${5} />`}
    ${hasTable && table.ScoreSheet && opener("scores", "scores", t("score_sheet"))}
    ${
      wide
        ? [opener("help", "help", t("how_to_play")), opener("invite", "invite", t("invite"))]
        : [
            opener("players", "players", t("players"), html`<span class="badge">${count}</span>`),
            chat,
          ]
    }
    ${opener("menu", "menu", t("menu"))}
  </header>`;
}
