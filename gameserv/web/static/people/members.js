// Whom there is to play with: a club's members, or else your recent opponents.

import { useState } from "preact/hooks";
import { request, site } from "../client.js";
import { html } from "../lib/html.js";
import { asPerson, person } from "../lib/person.js";
import { useRefreshed } from "../lobby/refresh.js";
import { explain, language, texts } from "../texts.js";
import { TextField } from "../widgets/forms.js";
import { Challenge } from "./challenges.js";
import { Name, nameWithTag } from "./name.js";

/** @import { GameInfo } from "../types.js" */
/** @typedef {{id: string, name: string, online?: boolean}} Listed */

const t = texts("people");
const MOST_ON_FRONT_PAGE = 8;

/** Those online come first, and names keep their places between refreshes.
 * @returns {Promise<Listed[]>}
 */
async function otherPeople() {
  if (!site.forMembers) return person() ? (await asPerson("api/v1/me/opponents")).opponents : [];
  /** @type {{members: Listed[]}} */
  const { members } = await request("api/v1/members");
  const order = (/** @type {Listed} */ a, /** @type {Listed} */ b) =>
    nameWithTag(a).localeCompare(nameWithTag(b), language);
  return members
    .filter(({ id }) => id !== person()?.id)
    .sort((a, b) => Number(b.online) - Number(a.online) || order(a, b));
}

/** For the front page. A tap on a name challenges. @param {{games: GameInfo[]}} props */
export function Nearby({ games }) {
  const { value: all } = useRefreshed(otherPeople);
  const [opponent, challenge] = useState(/** @type {Listed | null} */ (null));
  if (!all || (all.length === 0 && !site.forMembers)) return null;
  const shown = all.filter(({ online }) => online !== false).slice(0, MOST_ON_FRONT_PAGE);
  return html`<section class="panel stack">
    <h2>${t(site.forMembers ? "online" : "opponents")}</h2>
    ${shown.length === 0 && html`<p class="quiet">${t("online.none")}</p>`}
    <div class="chips">
      ${shown.map(
        (each) => html`<button key=${each.id} onClick=${() => challenge(each)}
          aria-label=${t("challenge.whom", { name: nameWithTag(each) })}><${Name} of=${each} /></button>`,
      )}
      ${(site.forMembers || all.length > shown.length) && html`<a href="?members">${t(site.forMembers ? "all_members" : "all_opponents")}</a>`}
    </div>
    ${opponent && html`<${Challenge} games=${games} opponent=${opponent} onClose=${() => challenge(null)} />`}
  </section>`;
}

/** @param {{games: GameInfo[]}} props */
export function Members({ games }) {
  const { value: all, error } = useRefreshed(otherPeople);
  const [opponent, challenge] = useState(/** @type {Listed | null} */ (null));
  const [sought, seek] = useState("");
  if (!all) return error && html`<p class="problem" role="alert">${explain(error)}</p>`;
  const shown = all.filter((each) => plain(nameWithTag(each)).includes(plain(sought)));
  return html`<h1>${t(site.forMembers ? "members" : "opponents")}</h1>
    <section class="panel stack">
      <${TextField} label=${t("find")} type="search" onInput=${(/** @type {any} */ { target }) => seek(target.value)} />
      <ul class="people-list">
        ${shown.map(
          (each) => html`<li key=${each.id}>
            <span>
              <a href=${`?person=${each.id}`}><${Name} of=${each} /></a>
              ${each.online && html`<small>${t("online.now")}</small>`}
            </span>
            <button onClick=${() => challenge(each)}
              aria-label=${t("challenge.whom", { name: nameWithTag(each) })}>${t("challenge")}</button>
          </li>`,
        )}
      </ul>
      ${shown.length === 0 && html`<p class="quiet">${t("find.none")}</p>`}
    </section>
    ${opponent && html`<${Challenge} games=${games} opponent=${opponent} onClose=${() => challenge(null)} />`}`;
}

/** So that "ced" finds "Čedo". @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
