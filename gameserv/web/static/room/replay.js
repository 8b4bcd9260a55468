// Steps through one finished match, showing what this viewer could see at the time.

import { useMemo, useRef } from "preact/hooks";
import { useChoice, useKeys, useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { explain, t } from "../texts.js";
import { IconButton } from "../widgets/icons.js";
import { History } from "./history.js";
import { nameIn } from "./wording.js";

/** @import { RoomContext, State } from "../types.js" */

const ignore = () => {};
const refuse = async () => false;

/** @param {{room: RoomContext, onClose: () => void}} props */
export function Replay({ room, onClose }) {
  const { id, credentials, state } = room;
  const history = useMemo(() => new History(id, credentials), []);
  const finished = state.match - (state.status === "playing" ? 1 : 0);
  // A link from a list of past games names the `seq` at which its match ended.
  const linked = Number(new URLSearchParams(location.search).get("review"));
  const { value: ending } = useLoaded(async () => (linked ? history.at(linked - 1) : null), []);
  const [match, setMatch] = useChoice(ending?.match || finished, ending);
  const { value: range, error: noRange } = useLoaded(
    () => history.range(match, state.seq),
    [match],
  );
  const { first = 0, last = 0 } = range ?? {};
  const [seq, go] = useChoice(first, range);
  const { value: past, error } = useLoaded(async () => range && history.at(seq), [range, seq]);

  // Steps queue up, so that three quick taps go three steps.
  const steps = useRef(Promise.resolve());
  const position = useRef(seq);
  position.current = seq;
  /** @param {number} end */
  function step(end) {
    steps.current = steps.current
      .then(async () => {
        position.current = await history.step(position.current, end);
        go(position.current);
      })
      .catch((problem) => void room.warn(problem));
  }

  useKeys({
    ArrowLeft: () => range && step(first),
    ArrowRight: () => range && step(last),
    Home: () => go(first),
    End: () => go(last),
  });

  /** @param {string} icon @param {number} end @param {(end: number) => void} move */
  const control = (icon, end, move) =>
    html`<${IconButton} icon=${icon} label=${t(`review.${icon}`)} aria-disabled=${seq === end}
      onClick=${() => range && move(end)} />`;

  return html`<section class="panel replay" aria-label=${t("review")} data-shown=${past?.seq}>
      <div class="row">
        <${MatchMenu} count=${finished} match=${match} onChoose=${setMatch} />
        <input type="range" aria-label=${t("review.step")} min=${first} max=${last} value=${seq}
          onChange=${(/** @type {any} */ { target }) => go(target.valueAsNumber)} />
      </div>
      <div class="row">
        ${control("first", first, go)} ${control("back", first, step)}
        ${control("forward", last, step)} ${control("last", last, go)}
        <button onClick=${onClose}>${t("review.close")}</button>
      </div>
    </section>
    ${(noRange || error) && html`<p class="problem" role="alert">${explain(noRange ?? error)}</p>`}
    ${past && !past.error && html`<${PastTable} room=${room} past=${past} />`}`;
}

/** @param {{count: number, match: number, onChoose: (match: number) => void}} props */
const MatchMenu = ({ count, match, onChoose }) =>
  count > 1 &&
  html`<select aria-label=${t("review.which")} value=${match}
    onChange=${(/** @type {any} */ { target }) => onChoose(Number(target.value))}>
    ${Array.from({ length: count }, (_, index) => count - index).map(
      (number) => html`<option value=${number}>${t("review.match", { number })}</option>`,
    )}
  </select>`;

/** @param {{room: RoomContext, past: State}} props */
function PastTable({ room, past }) {
  /** @type {import("../types.js").TableProps} */
  const props = {
    ...room.tableProps,
    state: { ...past, you: null, legal: [], may: [], seconds_left: null },
    view: past.view,
    legal: [],
    may: [],
    pending: [],
    hint: null,
    log: room.tableProps.log.filter(({ seq, match }) => match === past.match && seq <= past.seq),
    news: [],
    you: past.you?.player ?? null,
    replaying: true,
    nameOf: (player) => nameIn(past, player),
    allLegal: async () => [],
    send: refuse,
    stream: ignore,
    signal: ignore,
    onSignal: () => ignore,
  };
  return html`<fieldset disabled class="past">
    <div class="table-box"><${room.table.Table} ...${props} /></div>
  </fieldset>`;
}
