import { html, words } from "../lib/html.js";
import { lookUp, t, texts } from "../texts.js";
import { Option } from "./forms.js";

/** A form's field `level`, if the game's bots have several.
 * @param {{game: import("../types.js").GameInfo}} props
 */
export const BotLevel = ({ game }) =>
  game.bot_levels.length > 1 &&
  html`<${Option} label=${t("bot_level")}>
    <select name="level">
      ${game.bot_levels.map(
        (level) =>
          html`<option value=${level}>${lookUp(texts(game.name), `bot.${level}`) ?? words(level)}</option>`,
      )}
    </select>
  <//>`;
