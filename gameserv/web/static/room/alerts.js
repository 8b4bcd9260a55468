// Toasts, announcements for screen readers, and the news that causes them.

import { useEffect, useState } from "preact/hooks";
import { stayAwake } from "../lib/device.js";
import { useChange } from "../lib/hooks.js";
import { classes, html } from "../lib/html.js";
import { sound } from "../lib/sound.js";
import { about, explain, t } from "../texts.js";
import { departure, headline, reason } from "./wording.js";

/** @import { RoomContext, Translate } from "../types.js" */

const TOAST_MS = 4500;
const ANNOUNCEMENT_MS = 3000;
const KEPT_ANNOUNCEMENTS = 3;
/** In a larger room, people come and go too often to say so. */
const MOST_FOR_NEWS = 12;

/** @param {Translate} gameTexts */
export function useAlerts(gameTexts) {
  const [toast, setToast] = useState(/** @type {{text: string, refusal?: true} | null} */ (null));
  const [spoken, setSpoken] = useState(/** @type {{text: string, key: number}[]} */ ([]));
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(null), TOAST_MS);
    return () => clearTimeout(timer ?? undefined);
  }, [toast]);
  useEffect(() => {
    const timer = spoken.length > 0 && setTimeout(() => setSpoken([]), ANNOUNCEMENT_MS);
    return () => clearTimeout(timer || undefined);
  }, [spoken]);
  return {
    toast,
    spoken,
    /** @param {string} text */
    notify: (text) => setToast({ text }),
    /** @param {unknown} problem @returns {false} */
    warn(problem) {
      setToast({ text: explain(problem, gameTexts), refusal: true });
      return false;
    },
    /** Each is a new element, so that the same words are read again. @param {string} text */
    announce: (text) =>
      setSpoken((earlier) => [
        ...earlier.slice(1 - KEPT_ANNOUNCEMENTS),
        { text, key: (earlier.at(-1)?.key ?? 0) + 1 },
      ]),
  };
}

/** @param {{alerts: ReturnType<typeof useAlerts>, online: boolean}} props */
export const Alerts = ({ alerts: { toast, spoken }, online }) =>
  html`<div class="alerts">
    <div role="status">${!online && html`<p class="banner">${t("reconnecting")}</p>`}</div>
    <div aria-live="polite">
      ${
        toast &&
        html`<p class=${classes("banner toast", toast.refusal && "refusal")}
          role=${toast.refusal && "alert"}>${toast.text}</p>`
      }
    </div>
    <div class="unseen announcements" aria-live="polite">
      ${spoken.map(({ text, key }) => html`<p key=${key}>${text}</p>`)}
    </div>
  </div>`;

/** Tells the player of their turn, of results and of departures. @param {RoomContext} room */
export function useNews(room) {
  const { state, game, you, tableProps } = room;
  const { announce, notify } = tableProps;
  const yourTurn = state.status === "playing" && state.legal.length > 0;

  useEffect(() => {
    const title = about(game, "title");
    document.title = yourTurn ? `● ${t("your_turn")} · ${title}` : title;
    if (!yourTurn) return;
    announce(t("your_turn"));
    sound("turn");
  }, [yourTurn]);
  useEffect(() => (state.status === "playing" ? stayAwake() : undefined), [state.status]);

  useChange(state.status, () => {
    if (state.status !== "over") return;
    announce(`${headline(room)} ${reason(room)}`);
    if (state.result?.winners.some((winner) => you === null || winner === you)) sound("win");
  });
  useChange(state, (before) => {
    const news = changes(room, before).filter(Boolean);
    if (news.length > 0) notify(news.join(" "));
  });
}

/** What has happened among the players since the last state, in words.
 * @param {RoomContext} room @param {import("../types.js").State} before
 */
function changes(room, before) {
  const { state, you, hosting } = room;
  const earlier = new Map(before.players.map((each) => [each.player, each]));
  const isSmall = state.player_count <= MOST_FOR_NEWS;
  const leaver = state.left.at(-1);
  const hasLeft = leaver && leaver.player !== before.left.at(-1)?.player;

  /** @param {import("../types.js").Player} player */
  function change({ player, label: name, bot, moves_at_random }) {
    const was = earlier.get(player);
    if (player === you) return null;
    if (!was) return !bot && t("joined", { name });
    if (moves_at_random && !was.moves_at_random) return t("bot.failed", { name });
    return was.bot !== bot && t(bot ? "stand_in.began" : "stand_in.ended", { name });
  }
  return [
    hasLeft && (leaver.removed_by || isSmall) && departure(room, leaver),
    ...(isSmall && state.status !== "waiting" ? state.players.map(change) : []),
    hosting && earlier.get(you ?? -1)?.host === false && t("you_are_host"),
    before.undo && !state.undo && state.turn === before.turn && t("undo.declined"),
  ];
}
