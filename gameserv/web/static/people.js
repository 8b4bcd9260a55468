// Who is in the room, and what they say.

import { classes, html, useEffect, useRef, useState } from "./ui.js";
import { Dialog, IconButton } from "./widgets.js";

/** @import { ChatLine, Command, Player, State } from "./types.js" */

/**
 * @param {{state: State, hosting: boolean, send: (command: Command) => unknown,
 *   remove: (player: number) => unknown, onInvite: false | (() => void),
 *   botLevels: string[], addBot: (wish: {player?: number, level?: string}) => unknown}} props
 */
export function Players({ state, hosting, send, remove, onInvite, botLevels, addBot }) {
  const [leaver, ask] = useState(/** @type {Pick<Player, "player" | "name"> | null} */ (null));
  const you = state.you?.player;
  const unlisted = state.player_count - state.players.length;
  const arranging = hosting && state.status !== "playing" && unlisted === 0;

  /** @param {number} place */
  function moveUp(place) {
    const seats = state.players.map((each) => each.player);
    seats.splice(place - 1, 2, seats[place], seats[place - 1]);
    send({ type: "arrange", seats });
  }

  return html`<section class="panel players" aria-label="Players">
    <h2>Players <small>${state.player_count}</small></h2>
    <ul tabindex="0">
      ${state.players.map(
        (each, place) => html`<li key=${each.player} class=${classes(!each.connected && "away")}>
          <span class="avatar" style=${{ "--hue": each.player * 67 + 15 }} aria-hidden="true">
            ${[...each.name][0]}
          </span>
          <span class="name">
            <bdi>${each.name}</bdi>
            <small>
              ${[
                each.player === you && "you",
                each.host && "host",
                each.bot ? "bot" : !each.connected && "away",
              ]
                .filter(Boolean)
                .join(" · ")}
            </small>
          </span>
          ${
            hosting &&
            !each.connected &&
            !each.bot &&
            html`<${IconButton} icon="bot" label=${`Let a bot play for ${each.name}`} onClick=${() => addBot({ player: each.player })} />`
          }
          ${
            arranging &&
            place > 0 &&
            html`<${IconButton} icon="up" label=${`Move ${each.name} up`} onClick=${() => moveUp(place)} />`
          }
          ${
            hosting &&
            each.player !== you &&
            html`<${IconButton} icon="close" label=${`Remove ${each.name}`} onClick=${() => ask(each)} />`
          }
        </li>`,
      )}
    </ul>
    ${unlisted > 0 && html`<p class="quiet">and ${unlisted} more</p>`}
    <div class="row actions">
      ${
        hosting &&
        (botLevels.length > 0 ? botLevels : [undefined]).map(
          (level) =>
            html`<button onClick=${() => addBot({ level })}>${level ? `Add ${level} bot` : "Add a bot"}</button>`,
        )
      }
      ${onInvite && html`<button onClick=${onInvite}>Invite friends</button>`}
      ${
        you === undefined
          ? html`<a class="button" href=${location.pathname}>Take a seat</a>`
          : html`<button onClick=${() => ask({ player: you, name: "" })}>Leave</button>`
      }
    </div>
    ${
      leaver &&
      html`<${Dialog} title=${leaver.name ? `Remove ${leaver.name}?` : "Leave this room?"} onClose=${() => ask(null)}>
        <div class="stack">
          <p>The seat is given up for good, which may end a game in play.</p>
          <button class="primary" onClick=${() => [remove(leaver.player), ask(null)]}>
            ${leaver.name ? "Yes, remove" : "Yes, leave"}
          </button>
        </div>
      <//>`
    }
  </section>`;
}

/** @param {{lines: ChatLine[], you: number | null, say: (text: string) => boolean}} props */
export function Chat({ lines, you, say }) {
  const log = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void log.current?.scrollTo(0, log.current.scrollHeight), [lines]);

  /** @param {any} event */
  function submit(event) {
    event.preventDefault();
    const text = event.target.text.value.trim();
    if (text && say(text)) event.target.reset();
  }

  return html`<section class="panel chat">
    <h2>Chat</h2>
    <div class="log" role="log" aria-label="Chat" tabindex="0" ref=${log}>
      ${lines.length === 0 && html`<p class="quiet">Nobody has said anything yet.</p>`}
      ${lines.map((line) => html`<p><b><bdi>${line.name}</bdi></b> <bdi>${line.text}</bdi></p>`)}
    </div>
    ${
      you !== null &&
      html`<form class="row" onSubmit=${submit}>
        <input type="text" name="text" aria-label="Message" placeholder="Say something"
          maxlength="500" autocomplete="off" enterkeyhint="send" />
        <${IconButton} icon="send" label="Send" type="submit" />
      </form>`
    }
  </section>`;
}
