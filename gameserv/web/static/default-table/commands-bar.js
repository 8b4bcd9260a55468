// The default table's controls, for a table of a game's own.

import { html, texts, useChoice } from "gameserv";
import { Actions } from "./actions.js";
import { useChoosing } from "./choosing.js";

/** @import { TableProps } from "../types.js" */

/** A form opens only when its button is pressed, which leaves a phone's screen to the board.
 * @param {TableProps & {except?: string[]}} props
 */
export function Commands({ except = [], ...props }) {
  const { groups: offered, chosen, setChosen, choose, words } = useChoosing(props);
  const { send, state, game } = props;
  const [opened, open] = useChoice("", state.seq);
  const groups = offered.filter(({ type }) => !except.includes(type));
  const isFolded = (/** @type {typeof groups[0]} */ group) =>
    groups.length > 1 && group.free.length > 0 && !chosen.type;
  const folded = new Set(groups.filter(isFolded).map(({ type }) => type));
  const shown = groups.filter((group) => (opened ? group.type === opened : !isFolded(group)));
  const undo = props.may.find(({ type }) => type === "undo");
  const isRooms = game.commands.oneOf.some(
    (/** @type {any} */ each) => each["x-room"] && each.properties.type.const === "undo",
  );
  const button = (/** @type {string} */ label, /** @type {() => unknown} */ onClick) =>
    html`<button type="button" key=${label} onClick=${onClick}>${label}</button>`;

  return html`<${Actions} groups=${shown} chosen=${opened ? { type: opened, ...chosen } : chosen}
    words=${words} send=${send} onChoose=${choose} onBack=${() => [open(""), setChosen({})]}>
    ${
      !(opened || chosen.type) &&
      [
        undo && isRooms && !state.undo && button(texts("default-table")("undo"), () => send(undo)),
        ...[...folded].map((type) => button(`${words.command(type)} …`, () => open(type))),
      ].filter(Boolean)
    }
  <//>`;
}
