// What a room shows between matches: waiting, the result, and the host's options.

import { OptionFields } from "./options.js";
import { html, listOf, plural, useEffect, useRef, useState } from "./ui.js";
import { Dialog, Form } from "./widgets.js";

/** @import { Command, GameInfo, State, TableModule } from "./types.js" */

/**
 * @typedef {object} Between what is shown between matches
 * @property {State} state
 * @property {GameInfo} game
 * @property {TableModule} table
 * @property {(command: Command) => unknown} send
 * @property {(player: number) => string} nameOf
 * @property {false | (() => void)} onOptions
 * @property {any} [children]
 */

/** @param {Between} props */
export function Waiting({ state, game, send, onOptions, children }) {
  const start = state.legal.find((command) => command.type === "start");
  const enough = state.player_count >= game.min_players;
  const awaited = enough && !onOptions ? "Waiting for the game to start" : "Waiting for players";
  return html`<section class="panel stack centred">
    <h2>${start ? "Ready when you are" : awaited}</h2>
    <div class="row actions">
      ${start && html`<button class="primary" onClick=${() => send(start)}>Start the game</button>`}
      <${OptionsButton} game=${game} onOptions=${onOptions} />
    </div>
    ${children}
  </section>`;
}

/** @param {Between} props */
export function Result({ state, game, table, send, nameOf, onOptions, children }) {
  const winners = state.result?.winners ?? [];
  const rematch = state.legal.find((command) => command.type === "rematch");
  const names = winners.length > 4 ? plural(winners.length, "player") : listOf(winners.map(nameOf));
  let headline =
    winners.length === 0 ? "Game over" : `${names} ${winners.length > 1 ? "win" : "wins"}!`;
  if (state.you && winners.includes(state.you.player)) headline = "You win!";
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void panel.current?.scrollIntoView({ block: "center" }), []);
  return html`<section class="panel stack centred result" role="status" ref=${panel}>
    <h2>${headline}</h2>
    <p>${state.result?.forfeit ? "A player left the game." : table.outcome?.(state)}</p>
    <div class="row actions">
      ${rematch && html`<button class="primary" onClick=${() => send(rematch)}>Rematch</button>`}
      <${OptionsButton} game=${game} onOptions=${onOptions} />
      ${children}
    </div>
    ${state.you && !rematch && html`<p>Waiting for the others to play again.</p>`}
  </section>`;
}

/** @param {Pick<Between, "game" | "onOptions">} props */
const OptionsButton = ({ game, onOptions }) =>
  onOptions &&
  Object.keys(game.options.properties).length > 0 &&
  html`<button onClick=${onOptions}>Options</button>`;

/**
 * @param {{game: GameInfo, table: TableModule, state: State, room: {id: string, token: string},
 *   save: (command: Command) => Promise<unknown>, onClose: () => void}} props
 */
export function Options({ game, table, state, room, save, onClose }) {
  const [options, setOptions] = useState(state.options);
  return html`<${Dialog} title="Options" onClose=${onClose}>
    <${Form} action=${() => save({ type: "configure", options }).then(onClose)}>
      <${OptionFields} game=${game} table=${table} room=${room} values=${options} onChange=${setOptions} />
      <button class="primary">Save</button>
    <//>
  <//>`;
}
