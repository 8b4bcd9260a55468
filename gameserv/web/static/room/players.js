// Who is in the room, and what the host can do about it.

import { home } from "../client.js";
import { classes, html } from "../lib/html.js";
import { t } from "../texts.js";
import { Icon, IconButton } from "../widgets/icons.js";
import { ReportLeaver } from "./moderate.js";
import { departure, sideOf } from "./wording.js";

/** @import { Player, RoomContext } from "../types.js" */

const MOST_LEAVERS = 5;

/** @param {{room: RoomContext}} props */
export function Players({ room }) {
  const { state, game, you, open, call } = room;
  const unlisted = state.player_count - state.players.length;
  const addBot = () => (game.bot_levels.length > 1 ? open("bot") : call("bots", { body: {} }));
  return html`<div class="room-players">
    <div class="scrolls" tabindex="0" role="group" aria-label=${t("players")}>
      <ul>
        ${state.players.map(
          (player, place) =>
            html`<${Row} key=${player.player} room=${room} player=${player} place=${place} />`,
        )}
      </ul>
      ${unlisted > 0 && html`<p class="quiet">${t("players.more", { count: unlisted })}</p>`}
      ${(state.left ?? [])
        .slice(-MOST_LEAVERS)
        .map(
          (/** @type {any} */ leaver) =>
            html`<p class="quiet">${departure(room, leaver)} <${ReportLeaver} room=${room} player=${leaver.player} name=${leaver.label} /></p>`,
        )}
      ${state.joinable === false && html`<p class="quiet"><${Icon} name="lock" /> ${t("locked")}</p>`}
    </div>
    <div class="row actions">
      ${state.can_add_bot && html`<button onClick=${addBot}><${Icon} name="bot" /> ${t("add_bot")}</button>`}
      ${you === null && state.has_seat && html`<a class="button" href=${location.pathname}>${t("take_a_seat")}</a>`}
    </div>
  </div>`;
}

/** @param {{room: RoomContext, player: Player, place: number}} props */
function Row({ room, player, place }) {
  const { state, you, hosting, offer, send, open } = room;
  const { player: number, host, bot, connected } = player;
  const name = room.nameOf(number);
  // An outside bot's label says what it is, and it can be away or rude like anybody.
  const serverPlays = player.stand_in || (bot && !player.outside_bot);
  const facts = [
    sideOf(room, player),
    number === you && t("tag.you"),
    host && t("tag.host"),
    player.wins > 0 && t("tag.wins", { count: player.wins }),
    (player.muted || room.hidden.includes(number)) && t("tag.muted"),
    serverPlays ? t(player.stand_in ? "tag.stand_in" : "tag.bot") : !connected && t("tag.away"),
    player.moves_at_random && t("tag.random"),
  ];
  const standIn = offer("stand_in", { player: number });
  const arranging =
    hosting &&
    state.status !== "playing" &&
    state.players.length === state.player_count &&
    state.reserved === null;

  function moveUp() {
    const seats = state.players.map((each) => each.player);
    seats.splice(place - 1, 2, seats[place], seats[place - 1]);
    send({ type: "arrange", seats });
  }

  return html`<li class=${classes(!connected && "away")}>
    <span class="avatar" style=${{ "--hue": number * 67 + 15 }} aria-hidden="true">
      ${bot ? html`<${Icon} name="bot" />` : [...name][0]}
    </span>
    <span class="name">
      ${
        state.rated && player.person
          ? html`<a href=${`${home}?person=${player.person}`} target="_blank"><bdi>${name}</bdi></a>`
          : html`<bdi>${name}</bdi>`
      }
      <small>${facts.filter(Boolean).join(" · ")}</small>
    </span>
    ${
      standIn &&
      html`<${IconButton} icon="bot" label=${t("stand_in.for", { name })}
        onClick=${() => send(standIn)} />`
    }
    ${
      number !== you &&
      !serverPlays &&
      html`<${IconButton} icon="flag" label=${t("moderate", { name })} onClick=${() => open("moderate", number)} />`
    }
    ${arranging && place > 0 && html`<${IconButton} icon="up" label=${t("move_up", { name })} onClick=${moveUp} />`}
    ${
      hosting &&
      number !== you &&
      !(state.rated && state.status === "playing") &&
      html`<${IconButton} icon="close" label=${t("remove", { name })} onClick=${() => open("remove", number)} />`
    }
  </li>`;
}
