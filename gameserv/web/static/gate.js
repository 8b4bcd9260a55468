// The way into a room: by a remembered seat, by a name, or as a spectator.

import { request, roomPath, root } from "./client.js";
import { forgetSeat, keepSeat, recall, remember, seatAt } from "./lib/remembered.js";
import { Room } from "./room.js";
import { html, listOf, useEffect, useLoaded, useRef, useState } from "./ui.js";
import { Form, Notice, Picture, TextField } from "./widgets.js";

/** @import { GameInfo, State } from "./types.js" */
/** @typedef {{token?: string, password?: string}} Credentials */

/** @param {string} id @param {string} name @param {string} [password] */
export async function takeSeat(id, name, password) {
  const { token } = await request(`${roomPath(id)}/players`, { body: { name, password } });
  remember("name", name);
  keepSeat(id, { token });
  return token;
}

export function NameField() {
  const label = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => label.current?.querySelector("input")?.focus(), []);
  return html`<div ref=${label}>
    <${TextField} label="Your name" name="name" required maxlength="40" autofocus
      autocomplete="nickname" enterkeyhint="go" defaultValue=${recall("name", "")} />
  </div>`;
}

/** @param {{id: string, games: GameInfo[]}} props */
export function Gate({ id, games }) {
  const query = new URLSearchParams(location.search);
  const big = query.has("tv");
  const watching = big || query.has("watch");
  const seat = watching ? undefined : seatAt(id);
  const [entered, enter] = useState(/** @type {Credentials | undefined} */ (seat));
  const [note, setNote] = useState("");
  const path = `${roomPath(id)}/invitation?base=${encodeURIComponent(root.href)}`;
  const { value: invitation, error } = useLoaded(() => request(path), [note]);

  if (error) return html`<${Lost} problem=${error} />`;
  if (!invitation) return null;
  const game = games.find((each) => each.name === invitation.game);
  const credentials = entered ?? (watching && !invitation.locked ? {} : undefined);
  if (!credentials) {
    return html`<${Door} id=${id} game=${game} locked=${invitation.locked} note=${note}
      watching=${watching} onEnter=${enter} />`;
  }

  /** @param {import("./client.js").Problem} problem */
  function shownOut(problem) {
    forgetSeat(credentials?.token);
    setNote(problem.code === "unknown_token" ? "Your seat here is gone." : problem.message);
    enter(undefined);
  }
  return html`<${Room} key=${credentials.token} id=${id} game=${game} big=${big}
    invitation=${invitation} credentials=${credentials} onEnded=${shownOut} />`;
}

/** @param {{problem: import("./client.js").Problem}} props */
export const Lost = ({ problem }) =>
  problem.code === "no_such_room"
    ? html`<${Notice} title="This room is not here">
        <p>The link may be mistyped, or the room may have expired. Ask for a new link, or start a game of your own.</p>
      <//>`
    : html`<${Notice} title="Something went wrong">
        <p>${problem.message}</p>
        <button class="primary" onClick=${() => location.reload()}>Try again</button>
      <//>`;

/**
 * @param {{id: string, game: GameInfo, locked: boolean, note: string, watching: boolean,
 *   onEnter: (credentials: Credentials) => void}} props
 */
function Door({ id, game, locked, note, watching, onEnter }) {
  /** @type {{value?: State | null}} */
  const { value: state } = useLoaded(async () => (locked ? null : request(roomPath(id))), []);
  const names = state?.players.slice(0, 8).map((player) => player.name) ?? [];
  useEffect(() => {
    document.title = `Join ${game.title}`;
  }, []);

  /** @param {Record<string, string>} fields @param {string} button */
  async function go({ name, password }, button) {
    if (button === "watch") {
      await request(roomPath(id), { password });
      if (!watching) history.replaceState(null, "", "?watch");
      onEnter({ password });
    } else {
      onEnter({ token: await takeSeat(id, name, password) });
    }
  }

  return html`<main class="gate panel stack">
    <${Picture} game=${game} />
    <h1>${game.title}</h1>
    <p class="quiet">${names.length > 0 ? `At the table: ${listOf(names)}` : game.summary}</p>
    ${note && html`<p class="problem" role="alert">${note}</p>`}
    <${Form} action=${go}>
      ${!watching && html`<${NameField} />`}
      ${locked && html`<${TextField} label="Password" name="password" type="password" required />`}
      <div class="row actions">
        ${!watching && html`<button class="primary">Join</button>`}
        <button value="watch" formnovalidate>Just watch</button>
      </div>
    <//>
    <a href=${root.href}>All games</a>
  </main>`;
}
