// Wrong links, and finding a room by its code.

import { home, pageOf, request, roomPath } from "../client.js";
import { roomIdIn } from "../lib/codes.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson, person } from "../lib/person.js";
import { explain, t } from "../texts.js";
import { Form, TextField } from "../widgets/forms.js";
import { MessagePage } from "../widgets/page.js";

/** The room's page, if the room exists. @param {string} text */
async function findRoom(text) {
  await request(`${roomPath(roomIdIn(text))}/invitation`);
  return pageOf(roomIdIn(text));
}

/** @param {{query?: string}} props `query` goes with the room's address */
export function JoinByCode({ query = "" }) {
  /** @param {Record<string, string>} fields */
  const go = async ({ code }) => location.assign((await findRoom(code)) + query);
  return html`<${Form} action=${go}>
    <div class="row end">
      <${TextField} label=${t("room_code")} name="code" required autocomplete="off"
        autocapitalize="off" spellcheck=${false} />
      <button>${t("go_to_room")}</button>
    </div>
  <//>`;
}

/** Goes on to the room that the link seems to mean, or says that there is none.
 * @param {{path: string}} props
 */
export function WrongLink({ path }) {
  const { error } = useLoaded(
    async () => location.replace((await findRoom(path)) + location.search),
    [],
  );
  return error && html`<${Lost} problem=${error} />`;
}

/** @param {{problem: import("../client.js").Problem, id?: string, closed?: boolean}} props */
export function Lost({ problem, id, closed }) {
  if (problem.code === "no_such_room") return html`<${NoRoom} id=${id} closed=${closed} />`;
  const isBanned = problem.code === "banned";
  return html`<${MessagePage} title=${t(isBanned ? "banned" : "went_wrong")}>
    <p>${explain(problem)}</p>
    ${
      isBanned
        ? html`<a class="button" href=${`${home.href}?me`}>${t("banned.data")}</a>`
        : html`<button class="primary" onClick=${() => location.reload()}>${t("try_again")}</button>`
    }
  <//>`;
}

/** Somebody who was away when it was closed has to ask. @param {{id?: string, closed?: boolean}} props */
function NoRoom({ id, closed }) {
  const { value } = useLoaded(async () => id && request(`api/v1/closed-rooms/${id}`), []);
  const { value: me } = useLoaded(async () => id && person() && asPerson("api/v1/me"), []);
  const sent = me?.challenges?.find(
    (/** @type {any} */ each) => each.id === id && !["open", "accepted"].includes(each.status),
  );
  if (sent) {
    return html`<${MessagePage} title=${t(`challenge.${sent.status}`, { name: sent.to.name })}>
      ${sent.reason && html`<p><bdi>${sent.reason}</bdi></p>`}
    <//>`;
  }
  return html`<${MessagePage} title=${t("no_room")}>
    <p>${t(closed || value?.closed ? "no_room.closed" : "no_room.help")}</p>
    <${JoinByCode} />
  <//>`;
}
