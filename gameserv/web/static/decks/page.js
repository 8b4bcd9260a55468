// The page "My decks". Each game that has decks draws its own.

import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { person } from "../lib/person.js";
import { SiteBar } from "../lobby/site.js";
import { loadTable } from "../tables.js";
import { texts } from "../texts.js";
import { MessagePage } from "../widgets/page.js";

/** @import { GameInfo } from "../types.js" */

const t = texts("decks");

/** @param {{games: GameInfo[]}} props */
export function DecksPage({ games }) {
  if (!person()) return html`<${MessagePage} title=${t("title")}><p>${t("no_profile")}</p><//>`;
  return html`<${SiteBar} /><main class="lobby">
      <h1>${t("title")}</h1>
      <p>${t("help")}</p>
      ${games.filter((game) => game.has_decks).map((game) => html`<${OfGame} game=${game} />`)}
    </main>`;
}

/** @param {{game: GameInfo}} props */
function OfGame({ game }) {
  const { value: table } = useLoaded(() => loadTable(game), []);
  if (!table?.SavedDecks) return null;
  return html`<section class="panel stack"><h2>${game.title}</h2><${table.SavedDecks} /></section>`;
}
