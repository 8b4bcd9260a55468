// Wrong links, and finding a room by its code.

import { pageOf, request, roomPath } from "../client.js";
import { roomIdIn } from "../lib/codes.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { explain, t } from "../texts.js";
import { Form, TextField } from "../widgets/forms.js";
import { MessagePage } from "../widgets/page.js";

/** The room's page, if the room exists. @param {string} text */
async function findRoom(text) {
  await request(`${roomPath(roomIdIn(text))}/invitation`);
  return pageOf(roomIdIn(text));
}

export function JoinByCode() {
  /** @param {Record<string, string>} fields */
  const go = async ({ code }) => location.assign(await findRoom(code));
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

/** @param {{problem: import("../client.js").Problem}} props */
export const Lost = ({ problem }) =>
  problem.code === "no_such_room"
    ? html`<${MessagePage} title=${t("no_room")}>
        <p>${t("no_room.help")}</p>
        <${JoinByCode} />
      <//>`
    : html`<${MessagePage} title=${t("went_wrong")}>
        <p>${explain(problem)}</p>
        <button class="primary" onClick=${() => location.reload()}>${t("try_again")}</button>
      <//>`;
