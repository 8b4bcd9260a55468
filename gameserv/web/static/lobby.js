// The front page: pick a game, or find a room.

import { request, roomPath, root } from "./client.js";
import { NameField, takeSeat } from "./gate.js";
import { forgetSeat, keepSeat, remember, seats } from "./lib/remembered.js";
import { defaultOptions, OptionFields } from "./options.js";
import { loadTable } from "./tables.js";
import { html, listOf, plural, useEffect, useLoaded, useState } from "./ui.js";
import { Dialog, Form, Icon, Logo, Picture, TextField } from "./widgets.js";

/** @import { GameInfo, State } from "./types.js" */

const REFRESH_MS = 5000;

/** @param {string} id */
const pageOf = (id) => new URL(`r/${encodeURIComponent(id)}`, root).href;

/** @param {{games: GameInfo[]}} props */
export function Lobby({ games }) {
  const [chosen, choose] = useState(/** @type {GameInfo | null} */ (null));
  return html`<header class="bar"><${Logo} /><strong>gameserv</strong></header>
    <main class="lobby">
      <section class="welcome">
        <h1>What shall we play?</h1>
        <p>Pick a game and share the link. No app, no accounts.</p>
      </section>
      ${
        // A classic wire sends its lost players here; its words are not ours to show.
        new URLSearchParams(location.search).has("errmsg") &&
        html`<p class="problem" role="alert">That game is not here. Start a new one below.</p>`
      }
      <${YourRooms} games=${games} />
      <ul class="games">
        ${games.map(
          (game) => html`<li key=${game.name}>
            <button class="game" onClick=${() => choose(game)}>
              <${Picture} game=${game} />
              <span class="about">
                <strong>${game.title}</strong>
                <span>${game.summary}</span>
                <small>${playerRange(game)}</small>
              </span>
            </button>
          </li>`,
        )}
      </ul>
      <div class="finder"><${JoinByCode} /><${OpenRooms} games=${games} /></div>
    </main>
    ${chosen && html`<${NewRoom} game=${chosen} onClose=${() => choose(null)} />`}`;
}

/** @param {GameInfo} game */
function playerRange({ min_players: least, max_players: most }) {
  if (most > 99) return `${least} or more players`;
  return least === most ? plural(most, "player") : `${least} to ${most} players`;
}

/** @param {{game: GameInfo, onClose: () => void}} props */
function NewRoom({ game, onClose }) {
  const { value: table, error } = useLoaded(() => loadTable(game), [game]);
  const [options, setOptions] = useState(defaultOptions(game));

  /** @param {Record<string, string>} fields @param {string} button */
  async function begin({ name, password, listed }, button) {
    if (button === "quick") {
      const { id, token } = await request("api/v1/quick-play", { body: { game: game.name, name } });
      remember("name", name);
      keepSeat(id, { token });
      location.assign(pageOf(id));
      return;
    }
    const body = { game: game.name, options, password, listed: Boolean(listed) };
    const { id } = await request("api/v1/rooms", { body });
    await takeSeat(id, name, password);
    location.assign(pageOf(id));
  }

  if (!table && !error) return null;
  return html`<${Dialog} title=${game.title} onClose=${onClose}>
    <${Form} action=${begin}>
      <${NameField} />
      ${
        table &&
        html`<${OptionFields} game=${game} table=${table} values=${options} onChange=${setOptions} />`
      }
      <label class="option">
        <span>Public<small>Show it among the open rooms</small></span>
        <input type="checkbox" name="listed" />
      </label>
      <label class="option">
        <span>Password<small>Leave it empty to let in anybody with the link</small></span>
        <input type="text" name="password" maxlength="128" autocomplete="off" autocapitalize="off" />
      </label>
      <div class="row actions">
        <button class="primary">Create room</button>
        <button value="quick" title="Join whoever is waiting">Quick play</button>
      </div>
    <//>
  <//>`;
}

function JoinByCode() {
  /** @param {Record<string, string>} fields */
  async function go({ code }) {
    // People paste the whole link as often as the code.
    const id = code.replace(/[?#].*|\/+\s*$|\s/g, "").replace(/.*\//, "");
    await request(`${roomPath(id)}/invitation`);
    location.assign(pageOf(id));
  }
  return html`<section class="panel">
    <h2>Got a code?</h2>
    <${Form} action=${go}>
      <div class="row end">
        <${TextField} label="Room code" name="code" required autocomplete="off"
          autocapitalize="off" spellcheck=${false} />
        <button>Go to room</button>
      </div>
    <//>
  </section>`;
}

/** @param {{games: GameInfo[]}} props */
function OpenRooms({ games }) {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setRound((n) => n + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const { value } = useLoaded(() => request("api/v1/rooms?order=newest"), [round]);
  const open = (value?.rooms ?? []).filter((/** @type {any} */ room) => room.status !== "over");
  return html`<section class="panel">
    <h2>Open rooms</h2>
    ${open.length === 0 && html`<p class="quiet">None just now. Make a room public to see it here.</p>`}
    <ul class="rooms">
      ${open.slice(0, 12).map(
        (/** @type {any} */ room) => html`<${RoomLink} key=${room.id} id=${room.id}
          game=${games.find((game) => game.name === room.game)}>
          ${room.locked && html`<${Icon} name="lock" /> Password · `}
          ${room.host && `${room.host} · `}${plural(room.player_count, "player")} · ${room.status}
        <//>`,
      )}
    </ul>
  </section>`;
}

/** @param {{games: GameInfo[]}} props */
function YourRooms({ games }) {
  const { value: rooms = [] } = useLoaded(roomsInProgress, []);
  if (rooms.length === 0) return null;
  return html`<section class="panel">
    <h2>Your rooms</h2>
    <ul class="rooms">
      ${rooms.map(
        ({ id, state }) => html`<${RoomLink} key=${id} id=${id}
          game=${games.find((game) => game.name === state.game)}>
          ${state.legal.length > 0 && html`<b>Your turn</b> · `}
          ${listOf(state.players.slice(0, 5).map((player) => player.name))}
        <//>`,
      )}
    </ul>
  </section>`;
}

async function roomsInProgress() {
  const looks = seats()
    .slice(0, 6)
    .map(async ([id, { token }]) => {
      try {
        /** @type {State} */
        const state = await request(roomPath(id), { token });
        return state.status === "over" ? [] : [{ id, state }];
      } catch (/** @type {any} */ problem) {
        if (["unknown_token", "no_such_room"].includes(problem.code)) forgetSeat(token);
        return [];
      }
    });
  return (await Promise.all(looks)).flat();
}

/** @param {{id: string, game: GameInfo, children: any}} props */
const RoomLink = ({ id, game, children }) =>
  html`<li>
    <a href=${pageOf(id)}>
      <${Picture} game=${game} />
      <span><strong>${game.title}</strong><small>${children}</small></span>
    </a>
  </li>`;
