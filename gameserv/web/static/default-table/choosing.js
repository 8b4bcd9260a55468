// The commands on offer, and how far the player has narrowed them.

import { useChoice, useLoaded, useMemo } from "gameserv";
import { groupsOf, isComplete, narrow } from "./commands.js";
import { wording } from "./wording.js";

/** @import { Command, TableProps } from "../types.js" */
/** @import { Choice } from "./commands.js" */

/** @param {TableProps} props */
export function useChoosing(props) {
  const { game, state, send } = props;
  const legal = useLegal(props);
  const words = wording(game, state, props.nameOf);
  const groups = useMemo(
    () =>
      groupsOf(
        game,
        [...legal, ...(props.may ?? [])],
        [...(state.choices ?? []), ...(legal.choices ?? [])],
      ),
    [legal, props.may, state.choices],
  );
  const [chosen, setChosen] = useChoice(/** @type {Choice} */ ({}), JSON.stringify(props.legal));

  /** Sends the command once the choice leaves nothing open. @param {Choice} more */
  function choose(more) {
    const choice = { ...chosen, ...more };
    const [group] = narrow(groups, choice);
    if (!isComplete(group, choice)) return setChosen(choice);
    setChosen({});
    send(group.commands[0]);
  }

  return { legal, groups: narrow(groups, chosen), chosen, setChosen, choose, words };
}

/** @type {Command[]} */
const NONE = [];

/** A state lists only the first commands; the others are fetched.
 * @param {TableProps} props @returns {Awaited<ReturnType<TableProps["allLegal"]>>}
 */
function useLegal({ state, legal, allLegal }) {
  const truncated = state.legal_truncated && legal.length > 0;
  const { value } = useLoaded(
    async () => truncated && { seq: state.seq, legal: await allLegal() },
    [state.seq, truncated],
  );
  if (state.status !== "playing") return NONE;
  return value && value.seq === state.seq ? value.legal : legal;
}
