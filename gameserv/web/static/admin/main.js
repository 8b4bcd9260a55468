// The operator's page. It is in English only, like the log and the commands.

import { render } from "preact";
import { useState } from "preact/hooks";
import { site } from "../client.js";
import { html } from "../lib/html.js";
import { forgetSecret } from "../lib/remembered.js";
import { addStyles } from "../tables.js";
import { loadTexts } from "../texts.js";
import { Form, TextField } from "../widgets/forms.js";
import { Logo } from "../widgets/page.js";
import { adminKey, call, keepAdminKey, usePages, usePolled } from "./api.js";
import { Charts, megabytes } from "./charts.js";
import { Announce, BanDialog, Bans, Log, Reports } from "./moderation.js";
import { Invitation, People } from "./people.js";
import { Rooms } from "./rooms.js";
import { Listing } from "./table.js";

function Admin() {
  const [key, setKey] = useState(adminKey());
  /** @param {string} next */
  function use(next) {
    keepAdminKey(next);
    setKey(next);
  }
  function signOut() {
    forgetSecret(key);
    setKey("");
  }
  /** @param {Record<string, string>} fields */
  const signIn = ({ key }) =>
    call("stats", { token: key.trim() }).then(
      () => use(key.trim()),
      ({ code, message }) =>
        Promise.reject({ message: code === "unknown_token" ? "That is not the key." : message }),
    );
  if (key) return html`<${Overview} onSignOut=${signOut} />`;
  return html`<main class="gate panel stack">
    <h1>Operator</h1>
    <${Form} action=${signIn} buttons=${html`<button class="primary">Sign in</button>`}>
      <${TextField} label="The setting admin.key" name="key" type="password" required autofocus />
    <//>
  </main>`;
}

/** @param {{onSignOut: () => void}} props */
function Overview({ onSignOut }) {
  const [version, setVersion] = useState(0);
  const [problem, setProblem] = useState(/** @type {any} */ (null));
  const [banning, ban] = useState(/** @type {import("./moderation.js").Target | null} */ (null));
  const { value: stats, error } = usePolled("stats", 2);
  const pages = usePages("moderation", {}, 5, version);
  const lists = pages.value;
  const refresh = () => setVersion((count) => count + 1);
  /** @param {Promise<unknown>} work */
  const act = (work) => work.then(() => setProblem(null), setProblem).then(refresh);
  function closeBan() {
    ban(null);
    refresh();
  }
  const warning =
    stats?.refusing_new_rooms && "The store is nearly full, so new rooms are refused.";
  const trouble = (error ?? problem)?.message ?? warning;

  return html`<header class="bar">
      <${Logo} /><h1>Operator</h1><button onClick=${onSignOut}>Sign out</button>
    </header>
    <main class="lobby admin">
      ${trouble && html`<p class="problem" role="alert">${trouble}</p>`}
      ${
        lists?.proxies.length > 0 &&
        html`<p class="problem">
          Players come through a proxy at ${lists.proxies.slice(0, 3).join(", ")}, so their addresses
          are unknown and cannot be banned. Add it to the setting web.trusted_proxies.
        </p>`
      }
      ${stats && html`<${Charts} stats=${stats} />`}
      ${lists && html`<${Reports} pages=${pages} act=${act} ban=${ban} />`}
      <${Rooms} version=${version} act=${act} />
      ${site.forMembers && html`<${Invitation} />`}
      <${People} version=${version} act=${act} ban=${ban} />
      <div class="admin-columns">
        ${stats && html`<${Addresses} nodes=${stats.nodes} ban=${ban} /><${Faults} nodes=${stats.nodes} />`}
        ${lists && html`<${Bans} lists=${lists} act=${act} ban=${ban} />`}
        <${Announce} act=${act} />
      </div>
      ${lists && html`<${Log} lists=${lists} />`}
    </main>
    ${banning !== null && html`<${BanDialog} ...${banning} onClose=${closeBan} />`}`;
}

/** @param {{nodes: any[], ban: import("./moderation.js").Actions["ban"]}} props */
function Addresses({ nodes, ban }) {
  /** @type {Map<string, number[]>} */
  const totals = new Map();
  for (const { address, seconds, stored_bytes, connections } of nodes.flatMap((n) => n.addresses)) {
    const [a, b, c] = totals.get(address) ?? [0, 0, 0];
    totals.set(address, [a + seconds, b + stored_bytes, c + connections]);
  }
  const rows = [...totals]
    .sort(([, a], [, b]) => b[0] - a[0])
    .map(([address, [seconds, bytes, connections]]) => [
      address,
      `${seconds.toFixed(2)} s`,
      megabytes(bytes),
      connections,
      html`<button onClick=${() => ban({ target: address })} aria-label=${`Ban the address ${address}`}>Ban</button>`,
    ]);
  return html`<${Listing} title="Heaviest addresses this minute" rows=${rows} empty="Nobody is here."
    headings=${["Address", "Time", "Stored", "Connections", "Actions"]} />`;
}

/** @param {{nodes: any[]}} props */
function Faults({ nodes }) {
  const games = new Set(nodes.flatMap((node) => Object.keys(node.faults)));
  const rows = [...games].map((game) => [
    game,
    nodes.reduce((sum, n) => sum + (n.faults[game] ?? 0), 0),
  ]);
  return html`<${Listing} title="Faults by game" headings=${["Game", "Faults since the start"]}
    rows=${rows} empty="No game has failed." />`;
}

document.title = `Operator · ${site.name}`;
await Promise.all([loadTexts(), addStyles(new URL("admin.css", import.meta.url).href)]);
render(html`<${Admin} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
