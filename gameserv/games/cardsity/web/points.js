// Everybody's points, and who is judging or done.

import { html, Scores, texts } from "gameserv";

/** @import { TableProps } from "gameserv/types" */

const t = texts("cardsity");

/** The strip may be too short for all, so you and the judge come first. @param {TableProps} props */
export function Points({ view, you, nameOf }) {
  /** @param {number} player */
  function note(player) {
    if (player === view.czar) return t("czar");
    if (view.newcomers.includes(player)) return t("next_round");
    const voting = view.phase === "judging" && view.czar === null;
    const done = voting
      ? !view.judges.includes(player)
      : view.phase === "answering" && view.answered.includes(player);
    return (
      done && html`<span role="img" aria-label=${t(voting ? "has_voted" : "has_answered")}>✓</span>`
    );
  }
  /** @param {any} score */
  const weight = ({ player }) => (player === you ? 2 : player === view.czar ? 1 : 0);
  const scores = [...view.scores].sort((a, b) => weight(b) - weight(a) || b.points - a.points);
  const rows = scores.map((/** @type {any} */ { player, points }) => ({
    key: player,
    name: nameOf(player),
    score: points,
    note: note(player),
    active: player === view.czar,
    you: player === you,
  }));
  return html`<${Scores} rows=${rows} />`;
}
