import { useLayoutEffect, useRef } from "preact/hooks";
import { html, words } from "../lib/html.js";
import { explain, lookUp, t } from "../texts.js";
import { IconButton } from "../widgets/icons.js";

/** @import { RoomContext } from "../types.js" */

/** @param {RoomContext} room @param {string} channel */
function nameOfChannel({ gameTexts, nameOf, you }, channel) {
  if (channel === `player:${you}`) return t("channel.private");
  const player = channel.match(/^player:(\d+)$/)?.[1];
  if (player) return t("channel.player", { name: nameOf(Number(player)) });
  return lookUp(gameTexts, `channel.${channel}`) ?? words(channel);
}

/** @param {{room: RoomContext, chat: ReturnType<typeof import("./chat-log.js").useChat>}} props */
export function Chat({ room, chat: { lines, unsent, say } }) {
  const log = useRef(/** @type {HTMLElement | null} */ (null));
  // After a frame, since a sheet has no size until it has opened.
  useLayoutEffect(() => {
    requestAnimationFrame(() => log.current?.scrollTo(0, log.current.scrollHeight));
  }, [lines.at(-1)?.id, unsent.length]);

  /** @param {number} player @param {string} name @param {{text: string, channel?: any}} line */
  function content(player, name, { text, channel }) {
    const label = room.state.players.find((each) => each.player === player)?.label ?? name;
    return html`${channel && html`<i class="channel">${nameOfChannel(room, channel)}</i>${" "}`}
      <b><bdi>${label}</bdi></b> <bdi>${text}</bdi>`;
  }

  return html`<div class="room-chat">
    <div class="log scrolls" role="log" aria-label=${t("chat")} tabindex="0" ref=${log}>
      ${lines.length + unsent.length === 0 && html`<p class="quiet">${t("chat.empty")}</p>`}
      ${lines.map((line) => html`<p key=${line.id}>${content(line.player, line.name, line)}</p>`)}
      ${unsent.map(
        (line) => html`<p class="unsent">
          ${content(room.you ?? -1, "", line)}
          <small>${line.problem ? `${t("chat.refused")} ${explain(line.problem, room.gameTexts)}` : t("chat.unsent")}</small>
        </p>`,
      )}
    </div>
    ${room.you !== null && html`<${MessageForm} room=${room} say=${say} />`}
  </div>`;
}

/** @param {{room: RoomContext, say: (text: string, channel: string | null) => void}} props */
function MessageForm({ room, say }) {
  /** @type {string[]} */
  const offered = room.state.channels ?? [];
  const chosen = useRef("");
  // A channel that closes stays chosen, so that a secret is refused and not told to everybody.
  const channels = [...new Set([...offered, chosen.current])].filter(Boolean);

  /** @param {any} event */
  function submit(event) {
    event.preventDefault();
    const { text } = event.target;
    if (text.value.trim()) say(text.value.trim(), chosen.current || null);
    text.value = "";
  }
  /** @param {any} event */
  function choose({ target }) {
    chosen.current = target.value;
  }

  return html`<form class="row" onSubmit=${submit}>
    ${
      channels.length > 0 &&
      html`<select aria-label=${t("chat.to")} value=${chosen.current} onChange=${choose}>
        <option value="">${t("chat.everybody")}</option>
        ${channels.map((channel) => html`<option value=${channel}>${nameOfChannel(room, channel)}</option>`)}
      </select>`
    }
    <input type="text" name="text" aria-label=${t("chat.message")} placeholder=${t("chat.hint")}
      maxlength="500" autocomplete="off" enterkeyhint="send" />
    <${IconButton} icon="send" label=${t("chat.send")} type="submit" />
  </form>`;
}
