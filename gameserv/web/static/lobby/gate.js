// The way into a room: by a remembered seat, by a name, or as a spectator.

import { useEffect, useState } from "preact/hooks";
import { home, request, roomPath, root } from "../client.js";
import { withPassword } from "../lib/codes.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asAnybody, asPerson } from "../lib/person.js";
import {
  forgetSeat,
  keepWatchingPassword,
  recall,
  seatAt,
  watchingPassword,
} from "../lib/remembered.js";
import { nameWithTag } from "../people/name.js";
import { Room } from "../room/room.js";
import { about, explain, listOf, t } from "../texts.js";
import { checkedName, Form, NameField, TextField } from "../widgets/forms.js";
import { termsInWords } from "../widgets/options.js";
import { Picture } from "../widgets/page.js";
import { Lost } from "./lost.js";
import { decline, hasUnansweredJoin, takeSeat } from "./seating.js";

/** @import { Credentials, GameInfo, Invitation, State } from "../types.js" */
/** @import { Problem } from "../client.js" */

/** @param {string} id @param {boolean} watching @returns {Credentials | undefined} */
function remembered(id, watching) {
  if (!watching) return seatAt(id);
  const password = watchingPassword(id);
  return password ? { password } : undefined;
}

/** Why the room let a player or spectator go. @param {Problem} problem @param {string} [by] */
function farewell(problem, by) {
  if (problem.details.removed_by === "operator") return t("removed.you.operator");
  if (problem.details.removed) return t("error.removed");
  if (problem.details.removed_by) return by ? t("removed.you.by", { by }) : t("error.kicked");
  return problem.code === "wrong_password" ? t("password.changed") : explain(problem);
}

/** @param {{id: string, games: GameInfo[]}} props */
export function Gate({ id, games }) {
  const query = new URLSearchParams(location.search);
  const big = query.has("tv");
  const watching = big || query.has("watch");
  const [entered, enter] = useState(() => remembered(id, watching));
  const [ended, setEnded] = useState({ note: "", closed: false });
  const path = `${roomPath(id)}/invitation?base=${encodeURIComponent(root.href)}`;
  const { value: invitation, error } = useLoaded(invited, [ended]);

  /** A seat that this person took on another device is theirs here too. */
  async function invited() {
    const found = await asAnybody(path);
    if (found.yours && !watching && !seatAt(id)) {
      enter({ token: await takeSeat(id, recall("name", "") || "?") });
    }
    return found;
  }

  if (error) return html`<${Lost} problem=${error} id=${id} closed=${ended.closed} />`;
  if (!invitation) return null;
  const game = games.find((each) => each.name === invitation.game);
  const onlyLooking = watching || query.has("review");
  const credentials = entered ?? (onlyLooking && !invitation.locked ? {} : undefined);
  if (!credentials) {
    return html`<${JoinForm} id=${id} game=${game} invitation=${invitation} note=${ended.note}
      watching=${onlyLooking} onEnter=${enter} />`;
  }

  /** @param {Problem} problem @param {string} [by] the name of whoever removed the player */
  function onEnded(problem, by) {
    if (problem.code !== "banned") forgetSeat(credentials?.token);
    keepWatchingPassword(id, "");
    setEnded({ note: farewell(problem, by), closed: Boolean(problem.details.closed) });
    enter(undefined);
  }
  return html`<${Room} key=${credentials.token} id=${id} game=${game} big=${big}
    invitation=${invitation} credentials=${credentials} onEnded=${onEnded} />`;
}

/**
 * @param {{id: string, game: GameInfo, invitation: Invitation, note: string, watching: boolean,
 *   onEnter: (credentials: Credentials) => void}} props
 */
function JoinForm({ id, game, invitation, note, watching, onEnter }) {
  const { closed, rated, expected } = invitation;
  const locked = invitation.locked && (watching || !expected);
  const { value: me } = useLoaded(async () => (expected ? asPerson("api/v1/me") : null), []);
  const challenge = me?.invitations.find((/** @type {any} */ each) => each.id === id)?.challenge;
  /** @type {{value?: State | null}} */
  const { value: state } = useLoaded(
    async () => (invitation.locked ? null : request(roomPath(id))),
    [],
  );
  const names = state?.players.slice(0, 8).map((player) => player.label) ?? [];
  const title = about(game, "title");
  const joining = !watching && (!closed || hasUnansweredJoin(id));
  useEffect(() => {
    document.title = t("join_title", { title });
    /** @type {HTMLElement | null} */ (document.querySelector(".gate input"))?.focus();
  }, []);

  /** @param {Record<string, string>} fields @param {string} button */
  const go = ({ name, password }, button) =>
    withPassword(password, (tried) => enter(name, tried, button));

  /** @param {string} name @param {string | undefined} password @param {string} button */
  async function enter(name, password, button) {
    if (button === "decline") return decline(id).then(() => location.assign(home));
    if (joining && button !== "watch") {
      onEnter({ token: await takeSeat(id, checkedName(name), password) });
      return;
    }
    await request(roomPath(id), { password });
    keepWatchingPassword(id, password ?? "");
    if (!watching) history.replaceState(null, "", "?watch");
    onEnter({ password });
  }

  const buttons = joining
    ? html`<button class="primary">${t(challenge ? "challenge.accept" : "join")}</button>
        ${challenge && html`<button value="decline" formnovalidate>${t("challenge.decline")}</button>`}
        ${!challenge && locked === invitation.locked && html`<button value="watch" formnovalidate>${t("just_watch")}</button>`}`
    : html`<button class="primary">${t("just_watch")}</button>`;

  return html`<main class="gate panel stack">
    <${Picture} game=${game} />
    <h1>${title}</h1>
    <p class="quiet gate-about">
      ${names.length > 0 ? t("at_the_table", { names: listOf(names) }) : about(game, "summary")}
    </p>
    ${joining && challenge?.by && html`<p>${t("challenge.by", { name: nameWithTag(challenge.by) })}</p>`}
    <p class="gate-terms">
      <b>${termsInWords(game, invitation)}</b> ${rated && joining && html`<small>${t("rated.help")}</small>`}
    </p>
    ${note && html`<p class="problem" role="alert">${note}</p>`}
    ${!joining && !watching && html`<p class="problem">${explain({ code: closed, message: t("error.not_joinable") })}</p>`}
    <${Form} action=${go} buttons=${buttons}>
      ${joining && html`<${NameField} />`}
      ${locked && html`<${TextField} label=${t("password")} name="password" type="password" required />`}
    <//>
    ${!joining && !watching && html`<a href=${`${home.href}?me=${id}`}>${t("other_device")}</a>`}
    <a href=${home.href}>${t("all_games")}</a>
  </main>`;
}
