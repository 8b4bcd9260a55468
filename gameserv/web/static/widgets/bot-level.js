import { html, words } from "../lib/html.js";
import { lookUp, t, texts } from "../texts.js";
import { Option } from "./forms.js";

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

/** A form's field `level`, if the game's bots have several.
 * @param {{game: import("../types.js").GameInfo}} props
 */
export const BotLevel = ({ game }) =>
  game.bot_levels.length > 1 &&
  html`<${Option} label=${t("bot_level")}>
    <select name="level">
      ${ordered(game.bot_levels).map(
        (level) => html`<option value=${level} defaultSelected=${level === game.bot_levels[0]}>
          ${lookUp(texts(game.name), `bot.${level}`) ?? words(level)}
        </option>`,
      )}
    </select>
  <//>`;
