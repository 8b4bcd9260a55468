// Toasts, announcements for screen readers, and the news that causes them.

import { useEffect, useState } from "preact/hooks";
import { chime, stayAwake } from "../lib/device.js";
import { useChange } from "../lib/hooks.js";
import { classes, html } from "../lib/html.js";
import { recall } from "../lib/remembered.js";
import { about, explain, t } from "../texts.js";
import { departure, headline, reason } from "./wording.js";

/** @import { RoomContext, Translate } from "../types.js" */

const TOAST_MS = 4500;
const KEPT_ANNOUNCEMENTS = 3;

/** @param {Translate} gameTexts */
export function useAlerts(gameTexts) {
  const [toast, setToast] = useState(/** @type {{text: string, refusal?: true} | null} */ (null));
  const [spoken, setSpoken] = useState(/** @type {{text: string, key: number}[]} */ ([]));
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(null), TOAST_MS);
    return () => clearTimeout(timer ?? undefined);
  }, [toast]);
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
  const { state, game, tableProps } = room;
  const { announce, notify } = tableProps;
  const yourTurn = state.status === "playing" && state.legal.length > 0;

  useEffect(() => {
    const title = about(game, "title");
    document.title = yourTurn ? `● ${t("your_turn")} · ${title}` : title;
    if (!yourTurn) return;
    announce(t("your_turn"));
    if (recall("sound", false)) chime();
  }, [yourTurn]);
  useEffect(() => (state.status === "playing" ? stayAwake() : undefined), [state.status]);

  useChange(state.status, () => {
    if (state.status === "over") announce(`${headline(room)} ${reason(room)}`);
  });
  useChange(room.hosting, () => room.hosting && notify(t("you_are_host")));
  const leaver = state.left?.at(-1);
  useChange(leaver?.player, () => {
    const isCrowd = state.players.length < state.player_count;
    if (leaver && (leaver.removed_by || !isCrowd)) notify(departure(room, leaver));
  });
}
