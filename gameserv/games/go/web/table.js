import { classes, html, Prompt, sound, useChange, useChoice, useCountdown } from "gameserv";
import { MarkingActions, MarkingClock, MoveActions } from "./actions.js";
import { Board } from "./board.js";
import { Side, Tally, Turnout } from "./panels.js";
import { Review, StartReview } from "./review.js";
import { describeTurn, keyOf, nameOfColour, nameOfPoint, PASS, t } from "./words.js";

/** @import { Command, Options, State, TableProps } from "gameserv/types" */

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
export const constrain = ({ duel, teams, clock_seconds, periods, days_per_move }) => ({
  silence_passes: { hidden: duel || !teams },
  rules: { hidden: !duel },
  black: { hidden: !duel },
  komi: { hidden: !duel, enum: [null, 0, 0.5, 3.5, 5.5, 6.5, 7, 7.5] },
  handicap: { hidden: !duel, enum: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] },
  clock_seconds: { hidden: !duel || !!days_per_move, enum: [null, 180, 300, 600, 1200, 3600] },
  periods: { hidden: !duel || !!days_per_move, enum: [0, 1, 3, 5] },
  period_seconds: { hidden: !duel || !!days_per_move || !periods, enum: [10, 20, 30, 60] },
  increment_seconds: {
    hidden: !duel || !!days_per_move || !clock_seconds || !!periods,
    enum: [0, 5, 10, 30],
  },
  days_per_move: { hidden: !duel, enum: [null, 1, 3, 7, 14] },
});

export const record = {
  get label() {
    return t("save");
  },
  path: (/** @type {string} */ room) => `go/rooms/${room}/game.sgf`,
};

/** A crowd has no winners among its players, so the shell names none. @param {State} state */
export const headline = ({ view, result }) =>
  view.score && !result?.winners.length ? t(`wins.${keyOf(view.winner)}`) : "";

/** @param {State} state */
export const outcome = ({ view: { score, komi, handicap, japanese } }) =>
  score ? t("score", { ...score, bonus: komi + (japanese ? 0 : handicap) }) : "";

/** @param {Command} command @param {State} state */
export function describe({ type, point }, { view }) {
  const name = point === undefined ? "" : nameOfPoint(point, view.size);
  return t(type === "vote" ? "play" : type, { point: name });
}

/** @param {State} state */
export const keepsTable = ({ view }) => Boolean(view.review);

export const ownClock = () => true;

/** @param {any} entry @param {import("gameserv/types").LogContext} context */
export function logText({ type, team, point, captured }, { state }) {
  if (type === "resume") return t("resumed");
  if (type === "pass") return t("passed", { colour: nameOfColour(team) });
  if (type !== "stone") return undefined;
  const [colour, count] = [nameOfColour(team), captured.length];
  return t(count ? "captured" : "played", {
    colour,
    count,
    point: nameOfPoint(point, state.view.size),
  });
}

/** @param {TableProps} props */
export function Table(props) {
  const { view } = props;
  const { board, last } = view.review ?? view;
  useChange(board.join(), () => last && last.move !== PASS && sound("stone"));
  return html`<div class="table go">
    <div class=${classes("go-layout", view.review && "reviewing")}>
      <div class="go-sides">
        ${[1, -1].map((colour) => html`<${Side} ...${props} colour=${colour} />`)}
      </div>
      <${view.review ? Review : Match} ...${props} />
    </div>
  </div>`;
}

/** @param {TableProps} props */
function Match(props) {
  const { state, view, legal, may, pending, send, notify, announce, replaying, big } = props;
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

  useChange(props.hint, () => props.hint?.type === "vote" && choose(props.hint.point));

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
  return html`${
    (live || replaying) &&
    html`<${Prompt} yours=${legal.length > 0} class=${warned && "warning"}>
      ${replaying && view.moves > 0 && `${t("move", { move: view.moves })} `}
      ${describeTurn(state, mayMove, warned)}
    <//>`
  }
    <${Board} view=${view} aim=${mayMove ? aim : null} usable=${usable} onPoint=${onPoint}
      sent=${pending.at(-1)?.point ?? null} />
    ${voting && html`<${Tally} view=${view} />`}
    ${live && view.phase === "marking" && html`<${MarkingClock} ...${props} />`}
    ${big && live && voting && html`<${Turnout} ...${props} />`}
    ${!big && html`<${StartReview} ...${props} />`}
    ${
      !big &&
      live &&
      view.mine &&
      html`<${marking ? MarkingActions : MoveActions} ...${props} mayMove=${mayMove} aim=${aim}
        setAim=${setAim} submit=${submit} />`
    }`;
}
