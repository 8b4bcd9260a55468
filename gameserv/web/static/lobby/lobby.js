// The front page: pick a game, or find a room.

import { useState } from "preact/hooks";
import { request } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { PastMatches } from "../people/matches.js";
import { about, t } from "../texts.js";
import { Icon } from "../widgets/icons.js";
import { Announcement, LanguageMenu, Logo, Picture } from "../widgets/page.js";
import { JoinByCode } from "./lost.js";
import { NewRoom } from "./new-room.js";
import { OpenRooms, YourRooms } from "./room-lists.js";

/** @import { GameInfo } from "../types.js" */

/** @param {{games: GameInfo[]}} props */
export function Lobby({ games }) {
  const [chosen, choose] = useState(/** @type {GameInfo | null} */ (null));
  const { value: announcement } = useLoaded(() => request("api/v1/announcement"), []);
  // A classic protocol sends lost players here. Anybody can write its message, so we show our own.
  const lost = new URLSearchParams(location.search).has("errmsg");
  return html`<header class="bar"><${Logo} /><strong>gameserv</strong>
      <a class="round profile" href="?me" aria-label=${t("profile")}><${Icon} name="person" /></a>
      <${LanguageMenu} />
    </header>
    <main class="lobby">
      <section class="welcome">
        <h1>${t("welcome")}</h1>
        <p>${t("welcome.help")}</p>
      </section>
      ${lost && html`<p class="problem" role="alert">${t("game_not_here")}</p>`}
      <${Announcement} announcement=${announcement} />
      <${YourRooms} games=${games} />
      <ul class="games">
        ${games.map(
          (game) => html`<li key=${game.name}>
            <button class="game" onClick=${() => choose(game)}>
              <${Picture} game=${game} />
              <span class="about">
                <strong>${about(game, "title")}</strong>
                <span>${about(game, "summary")}</span>
                <small>${playerRange(game)}</small>
              </span>
            </button>
          </li>`,
        )}
      </ul>
      <div class="finder">
        <section class="panel"><h2>${t("got_a_code")}</h2><${JoinByCode} /></section>
        <${OpenRooms} games=${games} />
        <${PastMatches} games=${games} />
      </div>
    </main>
    ${chosen && html`<${NewRoom} game=${chosen} onClose=${() => choose(null)} />`}`;
}

/** @param {GameInfo} game */
function playerRange({ min_players: least, max_players: count }) {
  if (count > 99) return t("players.or_more", { least });
  return t(least === count ? "players.count" : "players.range", { least, count });
}
