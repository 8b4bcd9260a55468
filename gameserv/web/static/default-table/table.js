// The table of a game that has none of its own, drawn from `view`, `legal` and `may`.

import { html, Prompt, ScaleToFit, Scores, texts } from "gameserv";
import { Actions } from "./actions.js";
import { useChoosing } from "./choosing.js";
import { reach } from "./commands.js";
import { isRecord, layOut } from "./layout.js";
import { Fields } from "./view.js";

/** @import { TableProps } from "../types.js" */

const t = texts("default-table");

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, you, send } = props;
  const { legal, groups, chosen, setChosen, choose, words } = useChoosing(props);
  const { prompt, scores, ...fields } = isRecord(view) ? view : { view };
  const hasPrompt = typeof prompt === "string";
  const hasScores = isRecord(scores) && Object.values(scores).every(Number.isFinite);
  const parts = layOut({ ...fields, ...(!hasPrompt && { prompt }), ...(!hasScores && { scores }) });
  const { taps, rest } = reach(groups, chosen, parts);
  const latest = props.log.at(-1);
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
    ${latest && html`<p class="plain-latest">${props.logText(latest.entry)}</p>`}
    ${!props.big && strip}
    <div class="plain-view scrolls" role="group" aria-label=${t("table")} tabindex="0">
      ${props.big ? html`<${ScaleToFit} most=${2} class="plain-wall">${strip}${drawn}<//>` : drawn}
    </div>
    <${Actions} groups=${rest} chosen=${chosen} words=${words} send=${send}
      onChoose=${choose} onBack=${() => setChosen({})} />
  </div>`;
}
