// Loads a game's table. The default table stands in if there is none, or if it fails.

import { useErrorBoundary } from "preact/hooks";
import { root } from "./client.js";
import { html, texts, useLoaded } from "./ui.js";

/** @import { GameInfo, TableModule, TableProps } from "./types.js" */

const t = texts("default-table");

/** What the shell calls while it draws, with a harmless answer for each. */
const HELPERS = {
  describe: "",
  headline: "",
  outcome: "",
  sideOf: null,
  ownClock: false,
  keepsTable: false,
  constrain: {},
  logText: undefined,
};

/** @param {GameInfo} game @returns {Promise<TableModule>} */
export async function loadTable(game) {
  const [table, log] = await Promise.all([
    loadOwnOrDefault(game),
    game.has_log && import("./default-table/log.js"),
  ]);
  if (!log) return table;
  return {
    ...table,
    logText: (entry, context) => table.logText?.(entry, context) ?? log.logText(entry, context),
  };
}

/** @param {GameInfo} game @returns {Promise<TableModule>} */
async function loadOwnOrDefault(game) {
  if (!game.has_table) return loadFolder("web/default-table/");
  try {
    return guarded(game, await loadFolder(`web/games/${game.name}/`));
  } catch (error) {
    console.error(error);
    await loadFolder("web/default-table/");
    return { Table: (props) => html`<${Fallback} ...${{ game, error, props }} />` };
  }
}

/** @type {Map<string, Promise<unknown>>} */
const styles = new Map();

/** @param {string} path */
async function loadFolder(path) {
  const href = new URL(`${path}table.css`, root).href;
  if (!styles.has(href)) styles.set(href, addStyles(href));
  const table = await import(new URL(`${path}table.js`, root).href);
  if (typeof table.Table !== "function") throw new TypeError("table.js must export Table");
  await styles.get(href);
  return table;
}

/** @param {string} href */
export const addStyles = (href) =>
  new Promise((done) => {
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("link"), link));
  });

/** The same module, with nothing in it that can blank the page.
 * @param {GameInfo} game @param {any} table @returns {TableModule}
 */
function guarded(game, table) {
  const safe = { ...table };
  safe.Table = withBoundary(
    table.Table,
    (error, props) => html`<${Fallback} ...${{ game, error, props }} />`,
  );
  safe.ScoreSheet &&= withBoundary(table.ScoreSheet, Failure);
  safe.SavedDecks &&= withBoundary(table.SavedDecks, Failure);
  safe.howToPlay &&= table.howToPlay.map((/** @type {unknown} */ step) =>
    typeof step === "function" ? withBoundary(step, Failure) : step,
  );
  safe.fields &&= Object.fromEntries(
    Object.entries(table.fields).map(([key, own]) => [key, own && withBoundary(own, Failure)]),
  );
  for (const [name, harmless] of Object.entries(HELPERS)) {
    safe[name] &&= (/** @type {unknown[]} */ ...given) => {
      try {
        return table[name](...given);
      } catch (error) {
        console.error(error);
        return harmless;
      }
    };
  }
  return safe;
}

/** @param {any} Component @param {(error: any, props: any) => any} instead */
const withBoundary = (Component, instead) => (/** @type {any} */ props) => {
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
  return error ? instead(error, props) : html`<${Component} ...${props} />`;
};

/** @param {any} error */
const Failure = (error) =>
  html`<details class="problem table-failure" role="alert">
    <summary>${t("failed", { error: String(error) })}</summary>
    <pre>${error.stack}</pre>
  </details>`;

/** @param {{game: GameInfo, error: any, props: TableProps}} props */
function Fallback({ game, error, props }) {
  const { value: plain } = useLoaded(() => loadFolder("web/default-table/"), []);
  return html`${Failure(error)}${plain && html`<${plain.Table} ...${props} game=${game} />`}`;
}
