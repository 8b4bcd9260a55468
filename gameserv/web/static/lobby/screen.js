// A television's front page: what to show on it.

import { html } from "../lib/html.js";
import { about, t } from "../texts.js";
import { RunningTournaments } from "../tournaments/list.js";
import { JoinByCode } from "./lost.js";
import { OpenRooms } from "./room-lists.js";
import { SiteBar } from "./site.js";

/** @param {{games: import("../types.js").GameInfo[]}} props */
export const ScreenChoice = ({ games }) =>
  html`<${SiteBar} />
    <main class="lobby">
      <h1>${t("screen")}</h1>
      <div class="finder">
        <${RunningTournaments} games=${games} query="?tv" />
        <${OpenRooms} games=${games} query="?tv" />
        <section class="panel"><h2>${t("got_a_code")}</h2><${JoinByCode} query="?tv" /></section>
        <section class="panel stack">
          <h2>${t("leaderboard")}</h2>
          <div class="chips">
            ${games.map(
              (game) =>
                html`<a class="button" href=${`?leaderboard=${game.name}&tv`}>${about(game, "title")}</a>`,
            )}
          </div>
        </section>
      </div>
    </main>`;
