// The table of a game that has none of its own, drawn from `view`, `legal` and `may`.

import { html, Prompt, ScaleToFit, Scores, texts, useChoice, useLoaded, useMemo } from "gameserv";
import { Actions } from "./actions.js";
import { groupsOf, isComplete, narrow, reach } from "./commands.js";
import { isRecord, layOut } from "./layout.js";
import { Fields } from "./view.js";
import { wording } from "./wording.js";

/** @import { Command, GameInfo, TableProps } from "../types.js" */
/** @import { Choice } from "./commands.js" */

const t = texts("default-table");

/** @param {TableProps & {game: GameInfo}} props */
export function Table(props) {
  const { game, state, view, you, send } = props;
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

  const { prompt, scores, ...fields } = isRecord(view) ? view : { view };
  const hasPrompt = typeof prompt === "string";
  const hasScores = isRecord(scores) && Object.values(scores).every(Number.isFinite);
  const parts = layOut({ ...fields, ...(!hasPrompt && { prompt }), ...(!hasScores && { scores }) });
  const { taps, rest } = reach(narrow(groups, chosen), chosen, parts);
  const awaited = legal.length > 0;
  const playing = state.status === "playing" && !props.replaying;
  const status = awaited ? "your_turn" : you === null ? "watching" : "waiting";
  const strip =
    hasScores &&
    html`<${Scores} rows=${Object.entries(scores).map(([key, score]) => ({
      key,
      name: words.key(key, "scores", scores),
      score,
      you: key === String(you),
    }))} />`;
  const drawn = html`<${Fields} parts=${parts} words=${words} taps=${taps} onTap=${choose} />`;

  return html`<div class="table default-table">
    ${
      (hasPrompt || playing) &&
      html`<${Prompt} yours=${awaited}>${hasPrompt ? words.prompt(prompt) : t(status)}<//>`
    }
    ${!props.big && strip}
    <div class="plain-view scrolls" role="group" aria-label=${t("table")} tabindex="0">
      ${props.big ? html`<${ScaleToFit} most=${2} class="plain-wall">${strip}${drawn}<//>` : drawn}
    </div>
    <${Actions} groups=${rest} chosen=${chosen} words=${words} send=${send}
      onChoose=${choose} onBack=${() => setChosen({})} />
  </div>`;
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
