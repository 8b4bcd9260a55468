// Chooses the page from the address.

import { render } from "preact";
import { root } from "./client.js";
import { html } from "./lib/html.js";
import { recall } from "./lib/remembered.js";
import { Gate } from "./lobby/gate.js";
import { WrongLink } from "./lobby/lost.js";
import { loadGames } from "./lobby/membership.js";
import { loadTexts } from "./texts.js";

const RETRY_MS = 2000;

/** @param {import("./types.js").GameInfo[] | null} games null for a stranger */
async function pageFor(games) {
  if (!games) return html`<${(await import("./lobby/door.js")).Door} />`;
  const query = new URLSearchParams(location.search);
  const path = location.pathname.slice(root.pathname.length).replace(/^web\/$/, "");
  if (path === "" && ["me", "person", "members", "leaderboard"].some((page) => query.has(page))) {
    const { PeoplePage } = await import("./people/pages.js");
    return html`<${PeoplePage} games=${games} query=${query} />`;
  }
  if (path === "" && query.has("decks")) {
    return html`<${(await import("./decks/page.js")).DecksPage} games=${games} />`;
  }
  if (path === "" && query.has("tv")) {
    return html`<${(await import("./lobby/screen.js")).ScreenChoice} games=${games} />`;
  }
  if (path === "") return html`<${(await import("./lobby/lobby.js")).Lobby} games=${games} />`;
  const cup = path.match(/^t\/(\w+)$/)?.[1];
  if (cup) {
    const { TournamentPage } = await import("./tournaments/page.js");
    return html`<${TournamentPage} id=${cup.toLowerCase()} games=${games} />`;
  }
  const id = path.match(/^r\/([\w-]+)$/)?.[1];
  return id
    ? html`<${Gate} id=${id.toLowerCase()} games=${games} />`
    : html`<${WrongLink} path=${path} />`;
}

function start() {
  const app = /** @type {HTMLElement} */ (document.getElementById("app"));
  Promise.all([loadGames(), loadTexts()])
    .then(([games]) => pageFor(games))
    .then(
      (page) => {
        render(page, app);
        if (recall("alerts", false)) import("./people/push.js").then((it) => it.repairAlerts());
      },
      (problem) => {
        // The translations may be what failed to load.
        render(html`<p class="banner" role="alert">${problem.message}</p>`, app);
        if (problem.code !== "banned") setTimeout(start, RETRY_MS);
      },
    );
}

start();
