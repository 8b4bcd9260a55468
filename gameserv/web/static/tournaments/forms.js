// The dialogs that make a tournament, and that pick a night's next game.

import { useState } from "preact/hooks";
import { request } from "../client.js";
import { useChoice, useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asAnybody } from "../lib/person.js";
import { remember } from "../lib/remembered.js";
import { loadTable } from "../tables.js";
import { about, t as shell } from "../texts.js";
import { Dialog } from "../widgets/dialog.js";
import { checkedName, Form, NameField, Option, TextField } from "../widgets/forms.js";
import { OptionFields } from "../widgets/options.js";
import { Picture } from "../widgets/page.js";
import { linkTo, t } from "./follow.js";

/** @import { GameInfo, Options } from "../types.js" */

const FORMATS = ["swiss", "round_robin", "knockout", "league", "night"];

/** A game's options as a tournament has them, and the fields that change them.
 * @param {GameInfo} game
 */
function useGame(game) {
  const { value } = useLoaded(async () => {
    const [table, found] = await Promise.all([
      loadTable(game),
      request(`api/v1/games/${game.name}/tables`),
    ]);
    return { game, table, ...found };
  }, [game]);
  const [changed, onChange] = useChoice(/** @type {Options | null} */ (null), game);
  if (value?.game !== game) return { shapes: [] };
  const { table, shapes } = value;
  const options = changed ?? value.options;
  const fields = html`<details>
    <summary>${t("game_options")}</summary>
    <div class="stack">
      <${OptionFields} game=${game} table=${table} values=${options} onChange=${onChange} />
    </div>
  </details>`;
  return { options, shapes, fields };
}

/** @param {{name: string, [more: string]: any}} props */
const Count = ({ name, ...more }) =>
  html`<${Option} label=${t(`plan.${name}`)} help=${t(`plan.${name}.help`)}>
    <input type="number" name=${name} min="1" step="1" ...${more} />
  <//>`;

/** @param {{name: string}} props */
const Switch = ({ name }) =>
  html`<${Option} label=${t(`plan.${name}`)}><input type="checkbox" name=${name} /><//>`;

/** @param {{games: GameInfo[], onClose: () => void}} props */
export function NewTournament({ games, onClose }) {
  const [format, setFormat] = useState(FORMATS[0]);
  const [game, setGame] = useState(games[0]);
  const { options, shapes, fields } = useGame(game);
  const [isNight, isLeague] = [format === "night", format === "league"];

  /** @param {Record<string, string>} given */
  async function create(given) {
    const name = checkedName(given.name);
    const count = (/** @type {string} */ key, unit = 1) => Number(given[key]) * unit || undefined;
    const body = {
      ...(isNight ? {} : { game: game.name, options, ...shapes[Number(given.shape)] }),
      name: given.title,
      format: isLeague ? "round_robin" : format,
      ends_at: isLeague ? new Date(`${given.until}T23:59:59`).getTime() / 1000 : undefined,
      rounds: count("rounds"),
      lives: count("lives"),
      best_of: count("best_of"),
      round_seconds: count("cap", 60),
      wait_seconds: count("wait", 60),
      break_seconds: count("break", 60),
      ...Object.fromEntries(["rated", "bots", "listed"].map((key) => [key, key in given])),
    };
    const { id } = await asAnybody("api/v1/tournaments", { body }, name);
    remember("name", name);
    location.assign(linkTo(id));
    await new Promise((back) => addEventListener("pageshow", back, { once: true }));
  }

  return html`<${Dialog} title=${t("new")} onClose=${onClose}>
    <${Form} action=${create} gameTexts=${t}
      buttons=${html`<button class="primary" disabled=${!isNight && !options}>${t("create")}</button>`}>
      <${TextField} label=${t("plan.title")} name="title" required maxlength="80" />
      <${NameField} />
      <${Option} label=${t("plan.format")} help=${t(`format.${format}.help`)}>
        <select onChange=${(/** @type {any} */ { target }) => setFormat(target.value)}>
          ${FORMATS.map((each) => html`<option value=${each}>${t(`format.${each}`)}</option>`)}
        </select>
      <//>
      ${
        !isNight &&
        html`<${Option} label=${t("plan.game")}>
          <select onChange=${(/** @type {any} */ { target }) => setGame(games[target.selectedIndex])}>
            ${games.map((each) => html`<option selected=${each === game}>${about(each, "title")}</option>`)}
          </select>
        <//>
        <${Option} label=${t("plan.shape")}>
          <select name="shape" key=${game.name}>
            ${shapes.map(
              (
                /** @type {any} */ { table_size: count, team_size: size },
                /** @type {number} */ index,
              ) =>
                html`<option value=${index}>${t(`shape.${["alone", "pairs"][size - 1] ?? "teams"}`, { count, size })}</option>`,
            )}
          </select>
        <//>`
      }
      ${format === "swiss" && html`<${Count} name="rounds" max="200" />`}
      ${format === "knockout" && html`<${Count} name="lives" max="5" placeholder="1" />`}
      ${isLeague ? html`<${Option} label=${t("plan.until")}><input type="date" name="until" required /><//>` : html`<${Count} name="cap" />`}
      ${!isNight && fields}
      <details>
        <summary>${shell("more")}</summary>
        <div class="stack">
          ${!isNight && html`<${Count} name="best_of" max="9" placeholder="1" />`}
          ${!isLeague && html`<${Count} name="wait" placeholder=${isNight ? 2 : 5} />`}
          ${!isNight && !isLeague && html`<${Count} name="break" />`}
          <${Switch} name="rated" /><${Switch} name="bots" /><${Switch} name="listed" />
        </div>
      </details>
    <//>
  <//>`;
}

/** @param {{onChoose: (round: {game: string, options?: Options}) => Promise<unknown>,
 *   onClose: () => void}} props
 */
export function NextGame(props) {
  const { value } = useLoaded(() => request("api/v1/games"), []);
  return value && html`<${GameChooser} games=${value.games} ...${props} />`;
}

/** @param {{games: GameInfo[]} & Parameters<typeof NextGame>[0]} props */
function GameChooser({ games, onChoose, onClose }) {
  const [game, setGame] = useState(games[0]);
  const { options, fields } = useGame(game);
  return html`<${Dialog} title=${t("something_else")} onClose=${onClose}>
    <${Form} action=${() => onChoose({ game: game.name, options }).then(onClose)} gameTexts=${t}
      buttons=${html`<button class="primary">${t("play_game", { title: about(game, "title") })}</button>`}>
      <p class="quiet">${t("something_else.help")}</p>
      <div class="cup-games" role="radiogroup" aria-label=${t("plan.game")}>
        ${games.map(
          (each) => html`<label key=${each.name}>
            <${Picture} game=${each} />
            <span><input type="radio" name="game" checked=${each === game}
              onChange=${() => setGame(each)} /> ${about(each, "title")}</span>
          </label>`,
        )}
      </div>
      ${fields}
    <//>
  <//>`;
}
