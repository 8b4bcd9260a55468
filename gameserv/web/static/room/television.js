// A room on a television: nothing to press, and nothing to scroll.

import { useEffect, useState } from "preact/hooks";
import { root } from "../client.js";
import { classes, html } from "../lib/html.js";
import { about, t } from "../texts.js";
import { Podium } from "../widgets/podium.js";
import { ScaleToFit } from "../widgets/scale.js";
import { TimeLeft } from "./bar.js";
import { LocalOnly, QrCode } from "./invite.js";
import { resultRows, Series } from "./result.js";
import { awaitedBetweenMatches, headline, reason, sideOf } from "./wording.js";

/** @import { ChatLine, RoomContext } from "../types.js" */

/** How long the last move stays on the screen before the podium. */
const LAST_MOVE_MS = 4000;
const MOST_WAITING = 30;
const MOST_BESIDE_TABLE = 6;
const CHAT_LINES = 2;
const CHAT_LETTERS = 80;

/** @param {{room: RoomContext, lines: ChatLine[], notices: any, banners: any, children: any}} props */
export function Television({ room, lines, notices, banners, children: table }) {
  const { game, state, invitation } = room;
  const kept = state.status === "over" && !state.error && room.table.keepsTable?.(state);
  const atTable = useTableShown(state.status) || kept;
  return html`<div class="room wide big">
    <header class="bar">
      <img src=${new URL("web/icon.svg", root).href} alt="" />
      <h1>${about(game, "title")}</h1>
      <${TimeLeft} room=${room} />
      ${!invitation.local_only && state.status !== "waiting" && html`<${Address} room=${room} />`}
    </header>
    <main data-status=${state.status} data-seq=${state.seq}>
      ${!atTable && notices}
      ${banners}
      ${atTable ? table : html`<${state.status === "over" ? Ending : Gathering} room=${room} />`}
    </main>
    ${
      atTable &&
      html`<aside>
        ${state.has_seat && !invitation.local_only && html`<${QrCode} rows=${invitation.qr} />`}
        <${ScaleToFit} class="stack">
          ${state.status === "over" && html`<h2 class="banner">${headline(room)}</h2>`}
          ${notices}
          <${Roster} room=${room} most=${MOST_BESIDE_TABLE} />
          <${LatestChat} lines=${lines} />
        <//>
      </aside>`
    }
  </div>`;
}

/** @param {RoomContext["state"]["status"]} status */
function useTableShown(status) {
  const [wasPlaying, setWasPlaying] = useState(false);
  useEffect(() => {
    if (status === "playing") return setWasPlaying(true);
    const timer = setTimeout(() => setWasPlaying(false), LAST_MOVE_MS);
    return () => clearTimeout(timer);
  }, [status]);
  return status === "playing" || (status === "over" && wasPlaying);
}

/** @param {{room: RoomContext}} props */
const Address = ({ room: { state, invitation } }) =>
  html`<p class="tv-address">
    ${t(state.has_seat ? "tv.join_at" : "tv.watch_at")}${" "}
    <b>${invitation.url.replace(/^https?:\/\//, "")}</b>
  </p>`;

/** @param {{room: RoomContext}} props */
const Gathering = ({ room }) =>
  html`<section class="panel tv-gathering">
    <div class="stack">
      ${
        room.invitation.local_only
          ? html`<${LocalOnly} />`
          : html`<${QrCode} rows=${room.invitation.qr} /><${Address} room=${room} />`
      }
    </div>
    <${ScaleToFit} most=${1.6} class="stack">
      <h2>${awaitedBetweenMatches(room)}</h2>
      <${Roster} room=${room} most=${MOST_WAITING} />
    <//>
  </section>`;

/** @param {{room: RoomContext}} props */
const Ending = ({ room }) =>
  html`<section class="result tv-ending" aria-label=${t("result")}>
    <h2>${headline(room)}</h2>
    <p>${reason(room)} <${Series} room=${room} /></p>
    <${Podium} rows=${resultRows(room)} />
    <p role="status">${awaitedBetweenMatches(room)}</p>
  </section>`;

/** @param {{room: RoomContext, most: number}} props */
function Roster({ room, most }) {
  const shown = room.state.players.slice(0, most);
  const unlisted = room.state.player_count - shown.length;
  return html`<ul class="tv-roster" aria-label=${t("players")}>
    ${shown.map(
      (each) => html`<li key=${each.player} class=${classes(!each.connected && !each.bot && "away")}
        style=${{ "--hue": each.player * 67 + 15 }}>
        <bdi>${each.label}</bdi> <small>${sideOf(room, each)}</small>
      </li>`,
    )}
    ${unlisted > 0 && html`<li class="away">${t("players.more", { count: unlisted })}</li>`}
  </ul>`;
}

/** @param {string} text */
const shortened = (text, letters = [...text]) =>
  letters.length > CHAT_LETTERS ? `${letters.slice(0, CHAT_LETTERS).join("")}…` : text;

/** @param {{lines: ChatLine[]}} props */
const LatestChat = ({ lines }) =>
  html`<div role="log" aria-label=${t("chat")}>
    ${lines
      .slice(-CHAT_LINES)
      .map(
        ({ id, name, text }) =>
          html`<p key=${id}><b><bdi>${name}</bdi></b> <bdi>${shortened(text)}</bdi></p>`,
      )}
  </div>`;
