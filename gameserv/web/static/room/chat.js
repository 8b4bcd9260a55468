import { useLayoutEffect, useRef } from "preact/hooks";
import { html, words } from "../lib/html.js";
import { explain, lookUp, t } from "../texts.js";
import { IconButton } from "../widgets/icons.js";
import { ReportLeaver } from "./moderate.js";

/** @import { RoomContext } from "../types.js" */

const NEAR_END_PX = 24;

/** @param {RoomContext} room @param {string} channel */
function nameOfChannel({ gameTexts, nameOf, you }, channel) {
  if (channel === `player:${you}`) return t("channel.private");
  const player = channel.match(/^player:(\d+)$/)?.[1];
  if (player) return t("channel.player", { name: nameOf(Number(player)) });
  return lookUp(gameTexts, `channel.${channel}`) ?? words(channel);
}

/** @param {{room: RoomContext, chat: ReturnType<typeof import("./chat-log.js").useChat>}} props */
export function Chat({ room, chat: { lines, unsent, draft, say } }) {
  const log = useRef(/** @type {HTMLElement | null} */ (null));
  const following = useRef(true);
  const follow = () => following.current && log.current?.scrollTo(0, log.current.scrollHeight);
  useLayoutEffect(() => void follow(), [lines.at(-1)?.id, unsent.length]);
  // A sheet has no size until it has opened, and a phone's keyboard changes that size.
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(follow);
    sizes.observe(/** @type {HTMLElement} */ (log.current));
    return () => sizes.disconnect();
  }, []);
  /** Somebody who has scrolled back is reading. @param {any} event */
  function onScroll({ target }) {
    following.current = target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_END_PX;
  }
  /** @type {typeof say} */
  function sayAndFollow(text, channel) {
    following.current = true;
    say(text, channel);
  }

  /** @param {number} player @param {string} name @param {{text: string, channel?: any}} line */
  function content(player, name, { text, channel }) {
    const label = room.state.players.find((each) => each.player === player)?.label ?? name;
    return html`${channel && html`<i class="channel">${nameOfChannel(room, channel)}</i>${" "}`}
      <b><bdi>${label}</bdi></b> <bdi>${text}</bdi>`;
  }

  const lastOf = new Map(lines.map((line) => [line.player, line]));
  return html`<div class="room-chat">
    <div class="log scrolls" role="log" aria-label=${t("chat")} tabindex="0" ref=${log}
      onScroll=${onScroll}>
      ${lines.length + unsent.length === 0 && html`<p class="quiet">${t("chat.empty")}</p>`}
      ${lines.map(
        (line) => html`<p key=${line.id}>
        ${content(line.player, line.name, line)}
        ${lastOf.get(line.player) === line && html`<${ReportLeaver} room=${room} player=${line.player} name=${line.name} />`}
      </p>`,
      )}
      ${unsent.map(
        (line) => html`<p class="unsent">
          ${content(room.you ?? -1, "", line)}
          <small>${line.problem ? `${t("chat.refused")} ${explain(line.problem, room.gameTexts)}` : t("chat.unsent")}</small>
        </p>`,
      )}
    </div>
    ${room.you !== null && html`<${MessageForm} room=${room} draft=${draft} say=${sayAndFollow} />`}
  </div>`;
}

/**
 * @param {{room: RoomContext, draft: {text: string, channel: string},
 *   say: (text: string, channel: string | null) => void}} props
 */
function MessageForm({ room, draft, say }) {
  /** @type {string[]} */
  const offered = room.state.channels ?? [];
  // A channel that closes stays chosen, so that a secret is refused and not told to everybody.
  const channels = [...new Set([...offered, draft.channel])].filter(Boolean);

  /** @param {any} event */
  function submit(event) {
    event.preventDefault();
    const { text } = event.target;
    if (text.value.trim()) say(text.value.trim(), draft.channel || null);
    text.value = draft.text = "";
  }
  /** @param {any} event */
  function keep({ target }) {
    draft[/** @type {"text" | "channel"} */ (target.name)] = target.value;
  }

  return html`<form class="row" onSubmit=${submit} onInput=${keep}>
    ${
      channels.length > 0 &&
      html`<select name="channel" aria-label=${t("chat.to")} value=${draft.channel}>
        <option value="">${t("chat.everybody")}</option>
        ${channels.map((channel) => html`<option value=${channel}>${nameOfChannel(room, channel)}</option>`)}
      </select>`
    }
    <input type="text" name="text" aria-label=${t("chat.message")} placeholder=${t("chat.hint")}
      defaultValue=${draft.text} maxlength="500" autocomplete="off" enterkeyhint="send" />
    <${IconButton} icon="send" label=${t("chat.send")} type="submit" />
  </form>`;
}
