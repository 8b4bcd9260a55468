// Finds a game's table: its own, or a plain one drawn from `view` and `legal`.

import { root } from "./client.js";
import { html, words } from "./ui.js";

/** @import { GameInfo, TableModule, TableProps } from "./types.js" */

/** @param {GameInfo} game @returns {Promise<TableModule>} */
export async function loadTable(game) {
  if (!game.has_table) return { Table: PlainTable, howToPlay: [game.summary] };
  const folder = new URL(`web/games/${game.name}/`, root);
  const styled = new Promise((done) => {
    const href = new URL("table.css", folder).href;
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
  const table = await import(new URL("table.js", folder).href);
  await styled;
  return table;
}

/** @param {TableProps} props */
const PlainTable = ({ state, view, legal, send }) =>
  html`<div class="panel stack">
    <dl class="facts">
      ${Object.entries(view).map(
        ([key, value]) => html`<dt>${words(key)}</dt><dd>${JSON.stringify(value)}</dd>`,
      )}
    </dl>
    <div class="row">
      ${(state.status === "playing" ? legal : []).map(
        (command) =>
          html`<button onClick=${() => send(command)}>
            ${words(Object.values(command).join(" "))}
          </button>`,
      )}
    </div>
  </div>`;
