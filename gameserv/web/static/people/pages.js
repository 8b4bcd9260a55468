// The pages of people: your own, somebody else's, the members, and a leaderboard.

import { useState } from "preact/hooks";
import { download, home } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson, keepPerson, person } from "../lib/person.js";
import { remember } from "../lib/remembered.js";
import { SiteBar } from "../lobby/site.js";
import { explain, texts } from "../texts.js";
import { Dialog } from "../widgets/dialog.js";
import { checkedName, Form, NameField } from "../widgets/forms.js";
import { Blocked } from "./challenges.js";
import { Devices, SignIn } from "./devices.js";
import { Members } from "./members.js";
import { TurnAlerts } from "./push.js";
import { BigLeaderboard, Leaderboard, Profile } from "./ratings.js";

/** @import { GameInfo } from "../types.js" */

const t = texts("people");

/** @param {{games: GameInfo[], query: URLSearchParams}} props */
export function PeoplePage({ games, query }) {
  let page = html`<${Own} games=${games} />`;
  if (query.has("person")) page = html`<${Profile} games=${games} id=${query.get("person")} />`;
  if (query.has("members")) page = html`<${Members} games=${games} />`;
  if (query.has("leaderboard")) {
    const game = query.get("leaderboard") || games[0].name;
    if (query.has("tv")) return html`<${BigLeaderboard} games=${games} game=${game} />`;
    page = html`<${Leaderboard} games=${games} game=${game} />`;
  }
  return html`<${SiteBar} /><main class="lobby people">${page}</main>`;
}

/** @param {{games: GameInfo[]}} props */
function Own({ games }) {
  const [changes, setChanges] = useState(0);
  const [problem, setProblem] = useState(null);
  const [erasing, setErasing] = useState(false);
  const { value: listed, error } = useLoaded(
    async () => person() && asPerson("api/v1/me/devices"),
    [changes],
  );
  const own = person();
  const isAsked = location.hash || new URLSearchParams(location.search).get("me");
  if (!own || isAsked) return html`<h1>${t("your_profile")}</h1><${SignIn} />`;
  const banner =
    (problem || error) && html`<p class="problem" role="alert">${explain(problem || error, t)}</p>`;
  if (!listed) return banner;

  /** @param {Promise<unknown>} work */
  const act = (work) =>
    work.then(() => setProblem(null), setProblem).then(() => setChanges((count) => count + 1));

  /** @param {Record<string, string>} fields */
  async function rename(fields) {
    const name = checkedName(fields.name);
    await asPerson("api/v1/me", { body: { name } });
    remember("name", name);
    setChanges(changes + 1);
  }
  const save = () => act(download("api/v1/me/export", { person: own.key }, "gameserv.json"));

  return html`<${Profile} key=${changes} games=${games} id=${own.id} />
    ${banner}
    ${games.some((game) => game.has_decks) && html`<a class="button" href="?decks">${texts("decks")("title")}</a>`}
    <${Devices} listed=${listed} act=${act} />
    <section class="panel">
      <h2>${t("alerts")}</h2>
      <${TurnAlerts} />
    </section>
    <${Blocked} />
    <section class="panel stack">
      <h2>${t("your_data")}</h2>
      <${Form} action=${rename} buttons=${html`<button>${t("rename")}</button>`}><${NameField} /><//>
      <div class="row actions">
        <button onClick=${save}>${t("export")}</button>
        <button onClick=${() => setErasing(true)}>${t("erase")}</button>
      </div>
    </section>
    <${SignIn} />
    ${erasing && html`<${Erase} onClose=${() => setErasing(false)} />`}`;
}

/** @param {{onClose: () => void}} props */
function Erase({ onClose }) {
  async function erase() {
    await asPerson("api/v1/me", { method: "DELETE" });
    await keepPerson(null);
    remember("name", "");
    remember("alerts", false);
    location.assign(home);
  }
  return html`<${Dialog} title=${t("erase.ask")} onClose=${onClose}>
    <${Form} action=${erase} buttons=${html`<button class="primary">${t("erase.yes")}</button>`}>
      <p>${t("erase.help")}</p>
    <//>
  <//>`;
}
