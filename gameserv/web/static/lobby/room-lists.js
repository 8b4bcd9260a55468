// The front page's lists of rooms.

import { useEffect, useState } from "preact/hooks";
import { pageOf, request, roomPath } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { forgetSeat, seats } from "../lib/remembered.js";
import { about, listOf, t } from "../texts.js";
import { Icon } from "../widgets/icons.js";
import { Picture } from "../widgets/page.js";

/** @import { GameInfo, State } from "../types.js" */

const REFRESH_MS = 5000;
const MOST_OPEN = 12;
const MOST_YOURS = 12;
const SHOWN_AT_FIRST = 3;

/** @param {{games: GameInfo[]}} props */
export function OpenRooms({ games }) {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setRound((n) => n + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const { value } = useLoaded(() => request("api/v1/rooms?order=newest"), [round]);
  /** @type {any[]} */
  const open = (value?.rooms ?? []).filter((/** @type {any} */ room) => room.status !== "over");
  return html`<section class="panel">
    <h2>${t("open_rooms")}</h2>
    ${open.length === 0 && html`<p class="quiet">${t("open_rooms.none")}</p>`}
    <ul class="rooms">
      ${open.slice(0, MOST_OPEN).map(
        (room) => html`<${RoomLink} key=${room.id} id=${room.id} games=${games} game=${room.game}>
          ${room.locked && html`<${Icon} name="lock" /> ${t("password")} · `}
          ${room.host && html`<bdi>${room.host}</bdi> · `}
          ${`${t("players.count", { count: room.player_count })} · ${t(`status.${room.status}`)}`}
        <//>`,
      )}
    </ul>
  </section>`;
}

/** @param {{games: GameInfo[]}} props */
export function YourRooms({ games }) {
  const { value: rooms = [] } = useLoaded(rememberedRooms, []);
  const [all, showAll] = useState(false);
  if (rooms.length === 0) return null;
  const shown = all ? rooms : rooms.slice(0, SHOWN_AT_FIRST);
  return html`<section class="panel">
    <h2>${t("your_rooms")}</h2>
    <ul class="rooms">
      ${shown.map(
        ({ id, state }) => html`<${RoomLink} key=${id} id=${id} games=${games} game=${state.game}>
          ${urgency(state) === 0 ? html`<b>${t("your_turn")}</b>` : t(`status.${state.status}`)}
          ${` · ${listOf(state.players.slice(0, 5).map((player) => player.label))}`}
        <//>`,
      )}
    </ul>
    ${shown.length < rooms.length && html`<button onClick=${() => showAll(true)}>${t("show_all")}</button>`}
  </section>`;
}

/** Your turn comes first, and finished rooms last. @param {State} state */
function urgency({ status, legal }) {
  if (status === "over") return 2;
  return status === "playing" && legal.length > 0 ? 0 : 1;
}

async function rememberedRooms() {
  const lookups = seats()
    .slice(0, MOST_YOURS)
    .map(async ([id, { token }]) => {
      try {
        return [{ id, state: /** @type {State} */ (await request(roomPath(id), { token })) }];
      } catch (/** @type {any} */ problem) {
        if (["unknown_token", "no_such_room"].includes(problem.code)) forgetSeat(token);
        return [];
      }
    });
  return (await Promise.all(lookups)).flat().sort((a, b) => urgency(a.state) - urgency(b.state));
}

/** @param {{id: string, games: GameInfo[], game: string, children: any}} props */
export function RoomLink({ id, games, game: name, children }) {
  const game = games.find((each) => each.name === name);
  if (!game) return null;
  return html`<li>
    <a href=${pageOf(id)}>
      <${Picture} game=${game} />
      <span><strong>${about(game, "title")}</strong><small>${children}</small></span>
    </a>
  </li>`;
}
