import { html, Prompt, useChoice, useCountdown } from "gameserv";
import { MarkingActions, MarkingClock, MoveActions } from "./actions.js";
import { Board } from "./board.js";
import { Side, Tally } from "./panels.js";
import { describe, nameOfPoint, PASS, t } from "./words.js";

/** @import { Options, State, TableProps } from "gameserv/types" */

const SILENCE_WARNING_SECONDS = 20;

export const presets = [
  { id: "friend", options: { duel: true, teams: false } },
  { id: "bot", options: { duel: true, teams: false }, bots: 1 },
  { id: "crowd", options: { duel: false, teams: false } },
  { id: "teams", options: { duel: false, teams: true } },
];
export const mainOptions = ["size"];
export const fields = { duel: null, teams: null };

/** @param {Options} options */
export const constrain = ({ duel, teams, clock_seconds, days_per_move }) => ({
  silence_passes: { hidden: duel || !teams },
  komi: { hidden: !duel, enum: [null, 0, 0.5, 3.5, 5.5, 6.5, 7, 7.5] },
  handicap: { hidden: !duel, enum: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] },
  clock_seconds: { hidden: !duel || !!days_per_move, enum: [null, 180, 300, 600, 1200, 3600] },
  increment_seconds: { hidden: !duel || !!days_per_move || !clock_seconds, enum: [0, 5, 10, 30] },
  days_per_move: { hidden: !duel, enum: [null, 1, 3, 7, 14] },
});

export const record = {
  get label() {
    return t("save");
  },
  path: (/** @type {string} */ room) => `go/rooms/${room}/game.sgf`,
};

/** @param {State} state */
export function outcome({ view, result }) {
  if (!view.score) return "";
  const line = t("score", { ...view.score, bonus: view.komi + view.handicap });
  // A crowd has no winners among its players, so the shell names none.
  if (result?.winners.length) return line;
  return `${t(view.winner === 1 ? "wins.black" : "wins.white")} ${line}`;
}

export const ownClock = () => true;

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, legal, may, pending, send, notify, announce, replaying } = props;
  const [aim, choose] = useChoice(/** @type {number | null} */ (null), state.turn);
  const live = state.status === "playing" && !replaying;
  const marking = view.phase === "counting" || view.phase === "marking";
  // A player who has voted is not awaited, but may change the vote.
  const mayMove = live && !marking && (legal.length > 0 || view.mine?.vote != null);
  const mayMark = may.some(({ type }) => type === "mark");
  const silent = live && view.clock === "silence";
  const left = useCountdown(state.seconds_left ?? 0, props.receivedAt, silent);
  const warned = silent && left <= SILENCE_WARNING_SECONDS;
  const stones = view.board.flatMap((/** @type {number} */ colour, /** @type {number} */ point) =>
    colour ? [point] : [],
  );
  const usable = new Set(mayMark ? stones : mayMove ? view.open_points : []);

  /** @param {number} move */
  async function submit(move) {
    const command = move === PASS ? { type: "pass" } : { type: "vote", point: move };
    if (await send(command, { turn: true })) choose(null);
  }

  /** @param {number} point */
  function setAim(point) {
    choose(point);
    announce(t(usable.has(point) ? "aimed" : "barred", { point: nameOfPoint(point, view.size) }));
  }

  /** @param {number} point */
  function onPoint(point) {
    if (mayMark && usable.has(point)) send({ type: "mark", point });
    if (!mayMove) return;
    if (point === aim && usable.has(point)) return submit(point);
    if (!usable.has(point) && view.board[point] === 0) notify(t("illegal"));
    // On a large board a near miss is kept, for the arrows to correct.
    if (usable.has(point) || view.size > 9) setAim(point);
  }

  const voting = !view.duel && (!state.options.teams || state.player_count > 2);
  return html`<div class="table go">
    <div class="go-layout">
      <div class="go-sides">
        ${[1, -1].map((colour) => html`<${Side} ...${props} colour=${colour} />`)}
      </div>
      ${
        (live || replaying) &&
        html`<${Prompt} yours=${legal.length > 0} class=${warned && "warning"}>
          ${describe(state, mayMove, warned)}
        <//>`
      }
      <${Board} view=${view} aim=${mayMove ? aim : null} usable=${usable} onPoint=${onPoint}
        sent=${pending.at(-1)?.point ?? null} />
      ${voting && html`<${Tally} view=${view} />`}
      ${live && view.phase === "marking" && html`<${MarkingClock} ...${props} />`}
      ${
        live &&
        view.mine &&
        html`<${marking ? MarkingActions : MoveActions} ...${props} mayMove=${mayMove} aim=${aim}
          setAim=${setAim} submit=${submit} />`
      }
    </div>
  </div>`;
}
