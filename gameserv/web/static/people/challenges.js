// Sending a challenge, answering one, and blocking a person.

import { useState } from "preact/hooks";
import { pageOf, roomPath } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson } from "../lib/person.js";
import { NewRoom } from "../lobby/new-room.js";
import { decline, takeSeat } from "../lobby/seating.js";
import { about, texts } from "../texts.js";
import { Dialog } from "../widgets/dialog.js";
import { Form } from "../widgets/forms.js";
import { termsInWords } from "../widgets/options.js";
import { Picture } from "../widgets/page.js";
import { Name, nameWithTag } from "./name.js";

/** @import { GameInfo } from "../types.js" */
/** @typedef {{id: string, name: string}} Named */

const t = texts("people");
const MOST_SENT = 3;

/** @param {{games: GameInfo[], opponent: Named, onClose: () => void}} props */
export function Challenge({ games, opponent, onClose }) {
  const offered = games.filter((each) => each.max_players > 1);
  const [game, choose] = useState(offered.length === 1 ? offered[0] : null);
  if (game) return html`<${NewRoom} game=${game} opponent=${opponent} onClose=${onClose} />`;
  return html`<${Dialog} title=${t("challenge.whom", { name: nameWithTag(opponent) })} onClose=${onClose}>
    <div class="stack">
      <ul class="rooms">
        ${offered.map(
          (each) => html`<li key=${each.name}><button onClick=${() => choose(each)}>
            <${Picture} game=${each} />${about(each, "title")}
          </button></li>`,
        )}
      </ul>
      <a href=${`?person=${opponent.id}`}>${t("see_profile")}</a>
    </div>
  <//>`;
}

/** @param {{games: GameInfo[], me?: any, onChange: () => void}} props */
export function Invitations({ games, me, onChange }) {
  /** @param {{game: string}} room */
  const gameOf = (room) => games.find(({ name }) => name === room.game);
  /** @type {any[]} */
  const invited = me?.invitations.filter(gameOf) ?? [];
  if (invited.length === 0) return null;
  return html`<section class="panel stack">
    <h2>${t("invitations")}</h2>
    ${invited.map(
      (room) => html`<${Invitation} key=${room.id} room=${room} game=${gameOf(room)}
        name=${me.name} onChange=${onChange} />`,
    )}
  </section>`;
}

/** @param {{room: any, game: GameInfo, name: string, onChange: () => void}} props */
function Invitation({ room: { id, challenge }, game, name, onChange }) {
  const { value: invitation } = useLoaded(() => asPerson(`${roomPath(id)}/invitation`), []);
  /** @param {unknown} _ @param {string} button */
  async function answer(_, button) {
    if (button === "decline") return decline(id).then(onChange);
    await takeSeat(id, name);
    location.assign(pageOf(id));
  }
  const buttons = html`<button class="primary">${t(challenge ? "accept" : "sit_down")}</button>
    ${challenge && html`<button value="decline">${t("decline")}</button>`}`;
  return html`<${Form} action=${answer} buttons=${buttons}>
    <div class="rooms invitation">
      <${Picture} game=${game} />
      <span>
        <strong>${about(game, "title")}</strong>
        ${challenge?.by && html` · <a href=${`?person=${challenge.by.id}`}><${Name} of=${challenge.by} /></a>`}
        ${invitation && html`<small>${termsInWords(game, invitation)}</small>`}
      </span>
    </div>
  <//>`;
}

/** The open ones, and the latest that came to nothing.
 * @param {{games: GameInfo[], me?: any, onChange: () => void}} props
 */
export function SentChallenges({ games, me, onChange }) {
  /** @type {any[]} */
  const sent = (me?.challenges ?? []).filter(
    (/** @type {any} */ { status }, /** @type {number} */ index) =>
      status === "open" || (index < MOST_SENT && ["declined", "expired"].includes(status)),
  );
  if (sent.length === 0) return null;
  /** It may just have been answered, which the next list shows. @param {string} id */
  const withdraw = (id) =>
    asPerson(`api/v1/me/challenges/${id}`, { method: "DELETE" }).then(onChange, onChange);
  return html`<section class="panel">
    <h2>${t("sent")}</h2>
    <ul class="people-list">
      ${sent.map(({ id, game: name, to, status }) => {
        const game = games.find((each) => each.name === name);
        return html`<li key=${id + to.id}>
          <span>
            <${Name} of=${to} />
            <small>${game ? about(game, "title") : name} · ${t(`sent.${status}`)}</small>
          </span>
          ${status === "open" && html`<button onClick=${() => withdraw(id)}>${t("withdraw")}</button>`}
        </li>`;
      })}
    </ul>
  </section>`;
}

/** Who is blocked, and a way to change that. */
function useBlocks() {
  const [changes, setChanges] = useState(0);
  const { value } = useLoaded(() => asPerson("api/v1/me/blocks"), [changes]);
  /** @param {string} id @param {boolean} blocks */
  async function setBlocked(id, blocks) {
    await (blocks
      ? asPerson("api/v1/me/blocks", { body: { person: id } })
      : asPerson(`api/v1/me/blocks/${id}`, { method: "DELETE" }));
    setChanges(changes + 1);
  }
  return { blocked: /** @type {Named[]} */ (value?.blocked ?? []), setBlocked };
}

/** The buttons on somebody else's profile. @param {{games: GameInfo[], other: Named}} props */
export function ProfileActions({ games, other }) {
  const { blocked, setBlocked } = useBlocks();
  const [asking, ask] = useState(false);
  const isBlocked = blocked.some(({ id }) => id === other.id);
  const buttons = html`<button type="button" class="primary" onClick=${() => ask(true)}>${t("challenge")}</button>
    <button>${t(isBlocked ? "unblock" : "block")}</button>`;
  return html`<${Form} action=${() => setBlocked(other.id, !isBlocked)} buttons=${buttons}>
      ${isBlocked && html`<p role="status">${t("blocked.help")}</p>`}
    <//>
    ${asking && html`<${Challenge} games=${games} opponent=${other} onClose=${() => ask(false)} />`}`;
}

export function Blocked() {
  const { blocked } = useBlocks();
  if (blocked.length === 0) return null;
  return html`<section class="panel stack">
    <h2>${t("blocked")}</h2>
    <div class="chips">
      ${blocked.map((each) => html`<a class="button" href=${`?person=${each.id}`}><span><${Name} of=${each} /></span></a>`)}
    </div>
  </section>`;
}
