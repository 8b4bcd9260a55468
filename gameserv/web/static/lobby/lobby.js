// The front page: what awaits you, whom there is to play with, and the games.

import { useState } from "preact/hooks";
import { request, site } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson, person } from "../lib/person.js";
import { Invitations, SentChallenges } from "../people/challenges.js";
import { PastMatches } from "../people/matches.js";
import { Nearby } from "../people/members.js";
import { about, t } from "../texts.js";
import { RunningTournaments, Tournaments } from "../tournaments/list.js";
import { Icon } from "../widgets/icons.js";
import { Announcement, Picture } from "../widgets/page.js";
import { JoinByCode } from "./lost.js";
import { NewRoom } from "./new-room.js";
import { useRefreshed } from "./refresh.js";
import { OpenRooms, YourRooms } from "./room-lists.js";
import { SiteBar, Welcome } from "./site.js";

/** @import { GameInfo } from "../types.js" */

/** @param {{games: GameInfo[]}} props */
export function Lobby({ games }) {
  const [chosen, choose] = useState(/** @type {GameInfo | null} */ (null));
  const { value: announcement } = useLoaded(() => request("api/v1/announcement"), []);
  const { value: me, error, refresh } = useRefreshed(async () => person() && asPerson("api/v1/me"));
  // A classic protocol sends lost players here. Anybody can write its message, so we show our own.
  const lost = new URLSearchParams(location.search).has("errmsg");
  return html`<${SiteBar}>
      <a class="round profile" href="?leaderboard" aria-label=${t("leaderboard")} title=${t("leaderboard")}><${Icon} name="scores" /></a>
      <a class="round profile" href="?me" aria-label=${t("profile")}><${Icon} name="person" /></a>
    <//>
    <main class="lobby">
      ${lost && html`<p class="problem" role="alert">${t("game_not_here")}</p>`}
      <${Announcement} announcement=${announcement} />
      <div class="finder">
        ${(me !== undefined || error) && html`<${YourRooms} games=${games} me=${me} />`}
        <${Invitations} games=${games} me=${me} onChange=${refresh} />
        <${RunningTournaments} games=${games} me=${me} />
        <${Nearby} games=${games} />
        <${OpenRooms} games=${games} />
        <${SentChallenges} games=${games} me=${me} onChange=${refresh} />
      </div>
      <section class="welcome">
        <h1>${t("welcome")}</h1>
        ${site.welcome ? html`<${Welcome} />` : html`<p>${t("welcome.help")}</p>`}
      </section>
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
        <${Tournaments} games=${games} me=${me} />
        ${person() && html`<${PastMatches} games=${games} />`}
      </div>
    </main>
    ${chosen && html`<${NewRoom} game=${chosen} onClose=${() => choose(null)} />`}`;
}

/** @param {GameInfo} game */
function playerRange({ min_players: least, max_players: count }) {
  if (count > 99) return t("players.or_more", { least });
  return t(least === count ? "players.count" : "players.range", { least, count });
}
