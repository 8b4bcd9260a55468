// The front page's lists of rooms.

import { useEffect, useState } from "preact/hooks";
import { pageOf, request, roomPath } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson, person } from "../lib/person.js";
import { forgetSeat, seats } from "../lib/remembered.js";
import { about, listOf, t } from "../texts.js";
import { Icon } from "../widgets/icons.js";
import { termsInWords } from "../widgets/options.js";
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
  /** @param {any} room */
  function termsOf(room) {
    const game = games.find((each) => each.name === room.game);
    return game && termsInWords(game, room);
  }
  return html`<section class="panel">
    <h2>${t("open_rooms")}</h2>
    ${open.length === 0 && html`<p class="quiet">${t("open_rooms.none")}</p>`}
    <ul class="rooms">
      ${open.slice(0, MOST_OPEN).map(
        (room) => html`<${RoomLink} key=${room.id} id=${room.id} games=${games} game=${room.game}>
          ${room.locked && html`<${Icon} name="lock" /> ${t("password")} · `}
          ${room.host && html`<bdi>${room.host}</bdi> · `}
          ${`${t("players.count", { count: room.player_count })} · ${t(`status.${room.status}`)}`}
          <br />${termsOf(room)}
        <//>`,
      )}
    </ul>
  </section>`;
}

/** @param {{games: GameInfo[]}} props */
export function YourRooms({ games }) {
  const { value: rooms = [] } = useLoaded(yourRooms, []);
  const [all, showAll] = useState(false);
  if (rooms.length === 0) return null;
  const shown = all ? rooms : rooms.slice(0, SHOWN_AT_FIRST);
  return html`<section class="panel">
    <h2>${t("your_rooms")}</h2>
    <ul class="rooms">
      ${shown.map(
        (room) => html`<${RoomLink} key=${room.id} id=${room.id} games=${games} game=${room.game}>
          ${room.your_turn ? html`<b>${t("your_turn")}</b>` : t(`status.${room.status}`)}
          ${room.others.length > 0 && ` · ${listOf(room.others)}`}
        <//>`,
      )}
    </ul>
    ${shown.length < rooms.length && html`<button onClick=${() => showAll(true)}>${t("show_all")}</button>`}
  </section>`;
}

/** @typedef {{id: string, game: string, status: string, your_turn: boolean, others: string[]}} Yours */

/** Your turn comes first, and finished rooms last. @param {Yours} room */
const urgency = ({ status, your_turn }) => (your_turn ? 0 : status === "over" ? 2 : 1);

/** Your person's rooms, and those where this browser has a guest's seat. */
async function yourRooms() {
  /** @type {Yours[]} */
  const own = person() ? (await asPerson("api/v1/me").catch(() => ({ rooms: [] }))).rooms : [];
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
  return [...own, ...(await Promise.all(lookups)).flat()].sort((a, b) => urgency(a) - urgency(b));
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
