// The front page's lists of rooms.

import { useState } from "preact/hooks";
import { pageOf, request, roomPath } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { forgetSeat, seats } from "../lib/remembered.js";
import { about, listOf, t } from "../texts.js";
import { Icon } from "../widgets/icons.js";
import { termsInWords } from "../widgets/options.js";
import { Picture } from "../widgets/page.js";
import { useRefreshed } from "./refresh.js";

/** @import { GameInfo, State } from "../types.js" */

const MOST_OPEN = 12;
const MOST_YOURS = 12;
const SHOWN_AT_FIRST = 3;

/** @param {{games: GameInfo[], query?: string}} props `query` goes with each link */
export function OpenRooms({ games, query }) {
  const { value } = useRefreshed(() => request("api/v1/rooms?order=newest"));
  /** @type {any[]} */
  const open = (value?.rooms ?? []).filter((/** @type {any} */ room) => room.status !== "over");
  /** @param {any} room */
  function termsOf(room) {
    const game = games.find((each) => each.name === room.game);
    return game && termsInWords(game, room);
  }
  return html`<${RoomList} title=${t("open_rooms")}>
    ${open.slice(0, MOST_OPEN).map(
      (
        room,
      ) => html`<${RoomLink} key=${room.id} id=${room.id} games=${games} game=${room.game} query=${query}>
        ${room.locked && html`<${Icon} name="lock" /> ${t("password")} · `}
        ${room.host && html`<bdi>${room.host}</bdi> · `}
        ${room.bot && `${t("tag.bot")} · `}
        ${`${t("players.count", { count: room.player_count })} · ${t(`status.${room.status}`)}`}
        <br />${termsOf(room)}
      <//>`,
    )}
  <//>`;
}

/** Finished rooms give way to whatever awaits you.
 * @param {{games: GameInfo[], me?: {rooms: Yours[]}}} props
 */
export function YourRooms({ games, me }) {
  const own = me?.rooms ?? [];
  // Asked only once, since a request with a token counts as being in the room.
  const { value: asGuest = [] } = useLoaded(() => guestRooms(own), []);
  const rooms = [...own, ...asGuest].sort((a, b) => urgency(a) - urgency(b));
  const unfinished = rooms.filter(({ status }) => status !== "over").length;
  const atFirst = Math.max(
    rooms.filter(({ your_turn }) => your_turn).length,
    Math.min(unfinished || 1, SHOWN_AT_FIRST),
  );
  return html`<${RoomList} title=${t("your_rooms")} atFirst=${atFirst}>
    ${rooms.map(
      (room) => html`<${RoomLink} key=${room.id} id=${room.id} games=${games} game=${room.game}>
        ${room.your_turn ? html`<b>${t("your_turn")}</b>` : t(`status.${room.status}`)}
        ${room.others.length > 0 && ` · ${listOf(room.others)}`}
      <//>`,
    )}
  <//>`;
}

/** @param {{title: string, atFirst?: number, children: any[]}} props */
function RoomList({ title, atFirst = SHOWN_AT_FIRST, children: rooms }) {
  const [all, showAll] = useState(false);
  if (rooms.length === 0) return null;
  const shown = all ? rooms : rooms.slice(0, atFirst);
  return html`<section class="panel">
    <div class="row heading">
      <h2>${title}</h2>
      ${shown.length < rooms.length && html`<button onClick=${() => showAll(true)}>${t("show_all")}</button>`}
    </div>
    <ul class="rooms">${shown}</ul>
  </section>`;
}

/** @typedef {{id: string, game: string, status: string, your_turn: boolean, others: string[]}} Yours */

/** Your turn comes first, and finished rooms last. @param {Yours} room */
const urgency = ({ status, your_turn }) => (your_turn ? 0 : status === "over" ? 2 : 1);

/** Those where this browser has a seat that is not its person's. @param {Yours[]} own */
async function guestRooms(own) {
  const lookups = seats()
    .filter(([id]) => !own.some((room) => room.id === id))
    .slice(0, MOST_YOURS)
    .map(async ([id, { token }]) => {
      try {
        /** @type {State} */
        const { game, status, legal, players, you } = await request(roomPath(id), { token });
        const others = players.filter((each) => each.player !== you?.player).slice(0, 3);
        const your_turn = status === "playing" && legal.length > 0;
        return [{ id, game, status, your_turn, others: others.map((each) => each.label) }];
      } catch (/** @type {any} */ problem) {
        if (["unknown_token", "no_such_room"].includes(problem.code)) forgetSeat(token);
        return [];
      }
    });
  return (await Promise.all(lookups)).flat();
}

/** @param {{id: string, games: GameInfo[], game: string, query?: string, children: any}} props */
export function RoomLink({ id, games, game: name, query = "", children }) {
  const game = games.find((each) => each.name === name);
  if (!game) return null;
  return html`<li>
    <a href=${pageOf(id) + query}>
      <${Picture} game=${game} />
      <span><strong>${about(game, "title")}</strong><small>${children}</small></span>
    </a>
  </li>`;
}
