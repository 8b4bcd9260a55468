import { html, words } from "../lib/html.js";
import { nameWithTag } from "../people/name.js";
import { lookUp, t, texts } from "../texts.js";
import { Option } from "./forms.js";

/** @import { GameInfo, OnlineBot } from "../types.js" */

const WEAKEST_FIRST = "random easy standard normal medium search hard strong expert engine".split(
  " ",
);

/** A game names its default level first, but a menu reads better from weak to strong.
 * @param {string[]} levels
 */
const ordered = (levels) =>
  levels.every((level) => WEAKEST_FIRST.includes(level))
    ? WEAKEST_FIRST.filter((level) => levels.includes(level))
    : levels;

/** @param {string} game @param {string} level */
export const levelName = (game, level) => lookUp(texts(game), `bot.${level}`) ?? words(level);

/** A form's field `level`, if there is a choice. It is empty for an outside bot.
 * @param {{game: GameInfo, online?: OnlineBot[], onChoose?: (bot?: OnlineBot) => void}} props
 */
export function BotLevel({ game, online = [], onChoose }) {
  const levels = game.bot_levels;
  if (levels.length < 2 && online.length === 0) return null;
  const choose = (/** @type {any} */ { target }) =>
    onChoose?.(online.find(({ id }) => id === target.selectedOptions[0].dataset.bot));
  return html`<${Option} label=${t("bot_level")}>
    <select name="level" onChange=${choose}>
      ${levels.length === 0 && html`<option value="">${t("bot.built_in")}</option>`}
      ${ordered(levels).map(
        (level) => html`<option value=${level} defaultSelected=${level === levels[0]}>
          ${levelName(game.name, level)}
        </option>`,
      )}
      ${
        online.length > 0 &&
        html`<optgroup label=${t("bots_online")}>
          ${online.map((bot) => html`<option value="" data-bot=${bot.id}>${nameWithTag(bot)}</option>`)}
        </optgroup>`
      }
    </select>
  <//>`;
}
