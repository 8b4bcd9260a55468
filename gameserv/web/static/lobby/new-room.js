// The dialog that creates a room.

import { useRef, useState } from "preact/hooks";
import { pageOf, request } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html, words } from "../lib/html.js";
import { constrained, defaultOptions, schemasOf } from "../lib/options.js";
import { asAnybody } from "../lib/person.js";
import { loadTable } from "../tables.js";
import { about, lookUp, t, texts } from "../texts.js";
import { BotLevel } from "../widgets/bot-level.js";
import { Dialog } from "../widgets/dialog.js";
import { checkedName, Form, NameField, Option } from "../widgets/forms.js";
import { OptionFields } from "../widgets/options.js";
import { fillWithBots, quickPlay, startWithBots, takeSeat } from "./seating.js";

/** @import { GameInfo, OnlineBot, Options, Preset, TableModule } from "../types.js" */

/** @typedef {{id: string, name: string, bot?: boolean}} Opponent */

/** With an `opponent`, the room is a challenge.
 * @param {{game: GameInfo, opponent?: Opponent, onClose: () => void}} props
 */
export function NewRoom({ game, opponent, onClose }) {
  const { value: table, error } = useLoaded(() => loadTable(game), [game]);
  const { value: online } = useLoaded(() => onlineBots(game), [game]);
  if (!(table && online) && !error) return null;
  const title = about(game, "title");
  return html`<${Dialog} title=${opponent ? t("challenge.title", { title, name: opponent.name }) : title} onClose=${onClose}>
    ${
      table
        ? html`<${NewRoomForm} game=${game} table=${table} opponent=${opponent} online=${online} />`
        : html`<p class="problem" role="alert">${t("table_failed")}</p>`
    }
  <//>`;
}

/** A room can be made without them. @param {GameInfo} game @returns {Promise<OnlineBot[]>} */
const onlineBots = (game) =>
  request(`api/v1/games/${game.name}/bots`).then(
    ({ bots }) => bots,
    () => [],
  );

/** @param {GameInfo} game @param {TableModule} table @param {OnlineBot[]} online @returns {Preset[]} */
function presetsOf(game, table, online) {
  if (table.presets) return table.presets;
  const bots = Math.max(game.min_players - 1, 1);
  const friends = { id: game.max_players === 2 ? "friend" : "friends" };
  const hasBots = game.bot_levels.length + online.length > 0 && game.max_players > 1;
  return hasBots ? [friends, { id: bots > 1 ? "bots" : "bot", bots }] : [friends];
}

/** The preset's options, under those that the player changed and can still see.
 * @param {GameInfo} game @param {TableModule} table @param {Preset} preset @param {Options} changed
 */
function chosenOptions(game, table, preset, changed) {
  const base = { ...defaultOptions(game), ...preset.options };
  const values = { ...base, ...changed };
  for (const [key, schema] of schemasOf(game, table, values)) {
    if (schema.hidden) values[key] = base[key];
  }
  return values;
}

/** @param {Options} values @param {Options} before */
const differences = (values, before) =>
  Object.fromEntries(Object.entries(values).filter(([key, value]) => value !== before[key]));

/** @param {{game: GameInfo, table: TableModule, opponent?: Opponent, online: OnlineBot[]}} props */
function NewRoomForm({ game, table, opponent, online }) {
  const all = presetsOf(game, table, online);
  // The others may be for a crowd, or for one player.
  const presets = opponent ? [all.find(({ bots }) => !bots) ?? { id: "friend" }] : all;
  const [{ preset, changed }, setChoice] = useState(() => choiceOf(presets[0], {}));
  const [outsideBot, setOutsideBot] = useState(online.find(({ id }) => id === opponent?.id));
  const challenged = opponent ?? outsideBot;
  const fixed = outsideBot?.options ?? {};
  const options = { ...chosenOptions(game, table, preset, changed), ...fixed };
  const bots = typeof preset.bots === "function" ? preset.bots(options) : (preset.bots ?? 0);
  const created = useRef({ request: "", id: "" });
  const [password, setPassword] = useState("");

  /** @param {Preset} next @param {Options} earlier */
  function choiceOf(next, earlier) {
    const kept = Object.fromEntries(
      Object.entries(earlier).filter(([key]) => !(key in (next.options ?? {}))),
    );
    const values = chosenOptions(game, table, next, kept);
    const pulled = differences(constrained(game, table, values), values);
    return { preset: next, changed: { ...kept, ...pulled } };
  }

  /** A second try after a failed join uses the same room. @param {object} body */
  async function create(body) {
    if (created.current.request !== JSON.stringify(body)) {
      const { id } = await asAnybody("api/v1/rooms", { body });
      created.current = { request: JSON.stringify(body), id };
    }
    return created.current.id;
  }

  /** @param {Record<string, string>} fields @param {string} button */
  async function begin({ name: typed, listed, level, rated }, button) {
    const name = checkedName(typed);
    if (button === "quick") {
      const keys = Object.keys({ ...preset.options, ...changed });
      const wanted = [...keys, ...(table.mainOptions ?? [])].map((key) => [key, options[key]]);
      location.assign(
        pageOf(await quickPlay(game.name, name, Object.fromEntries(wanted), Boolean(rated))),
      );
    } else {
      const me = challenged && (await asAnybody("api/v1/me", undefined, name));
      const id = await create({
        game: game.name,
        options,
        password,
        listed: Boolean(listed),
        rated: Boolean(rated),
        seats: challenged && [me.id, challenged.id],
      });
      const token = await takeSeat(id, name, password);
      // The seat is taken, and whatever is missing can be done in the waiting room.
      if (challenged) await fillWithBots(id, token).catch(() => {});
      else if (bots > 0) await startWithBots(id, token, bots, level || undefined).catch(() => {});
      location.assign(pageOf(id) + (bots > 0 || opponent ? "" : "#invite"));
    }
    await leaving();
  }

  const isMain = (/** @type {string} */ key) => table.mainOptions?.includes(key) ?? false;
  /** @param {boolean} main */
  const shown = (main) => (/** @type {string} */ key) => isMain(key) === main && !(key in fixed);
  /** @param {Preset} next */
  function choosePreset(next) {
    setOutsideBot(undefined);
    setChoice(choiceOf(next, changed));
  }
  const form = {
    game,
    table,
    values: options,
    onChange: (/** @type {Options} */ values) =>
      setChoice({ preset, changed: { ...changed, ...differences(values, options) } }),
  };
  const ratedOption = html`<${Option} label=${t("rated")} help=${t("rated.help")}>
    <input type="checkbox" name="rated" />
  <//>`;
  const buttons = html`<button class="primary">${t(opponent ? "challenge.send" : bots > 0 ? "play" : "create_room")}</button>
    ${bots === 0 && !opponent && !password && html`<button value="quick" title=${t("quick_play.help")}>${t("quick_play")}</button>`}`;

  return html`<${Form} action=${begin} gameTexts=${texts(game.name)} buttons=${buttons}>
    <${Presets} game=${game} presets=${presets} chosen=${preset}
      onChoose=${choosePreset} />
    <${NameField} />
    ${bots > 0 && html`<${BotLevel} key=${preset.id} game=${game} online=${online} onChoose=${setOutsideBot} />`}
    <${OptionFields} ...${form} only=${shown(true)} />
    ${opponent && (game.min_players > 2 ? html`<p class="quiet">${t("challenge.bots")}</p>` : !opponent.bot && ratedOption)}
    <details>
      <summary>${t("more")}</summary>
      <div class="stack">
        <${OptionFields} ...${form} only=${shown(false)} />
        ${bots === 0 && !opponent && ratedOption}
        <${Option} label=${t("public")} help=${t("public.help")}>
          <input type="checkbox" name="listed" />
        <//>
        <${Option} label=${t("password")} help=${t("password.help")}>
          <input type="text" maxlength="128" autocomplete="off" autocapitalize="off"
            onInput=${(/** @type {any} */ { target }) => setPassword(target.value.trim())} />
        <//>
      </div>
    </details>
    <a href=${`?leaderboard=${game.name}`}>${t("leaderboard")}</a>
  <//>`;
}

/** Keeps the form busy while the next page loads, so that a second tap makes no second room. */
const leaving = () => new Promise((back) => addEventListener("pageshow", back, { once: true }));

/**
 * @param {{game: GameInfo, presets: Preset[], chosen: Preset,
 *   onChoose: (preset: Preset) => void}} props
 */
function Presets({ game, presets, chosen, onChoose }) {
  if (presets.length < 2) return null;
  const own = texts(game.name);
  return html`<div class="room-presets" role="radiogroup" aria-label=${t("play_with")}>
      ${presets.map(
        (preset) => html`<label key=${preset.id}>
          <input type="radio" name="preset" checked=${preset.id === chosen.id}
            onChange=${() => onChoose(preset)} />
          ${lookUp(own, `preset.${preset.id}`) ?? words(preset.id)}
        </label>`,
      )}
    </div>
    <p class="quiet centred">${lookUp(own, `preset.${chosen.id}.help`)}</p>`;
}
