// The score sheet, and the summary of a finished deal.

import { Dialog, html, listOf, texts, useState } from "gameserv";
import { Spread, Suit } from "./cards.js";
import { useHurry } from "./hurry.js";
import { ReviewButton } from "./review.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("bela");
const COUNTED = ["taken", "discarded", "declared", "bela", "stiglja"];

/** @param {any} view @param {number | null} player @returns {number | undefined} */
const sideOf = (view, player) =>
  view.seats.find((/** @type {any} */ seat) => seat.player === player)?.side;

/** @param {TableProps} props @param {number} side */
const playersOf = ({ view, nameOf }, side) =>
  view.seats.flatMap((/** @type {any} */ seat) =>
    seat.side === side ? [nameOf(seat.player)] : [],
  );

/** Players in teams keep the score as "We" and "They".
 * @param {TableProps} props @param {number} side
 */
export function nameOfSide(props, side) {
  const own = sideOf(props.view, props.you);
  if (own === undefined || props.view.seats.length === 3) return listOf(playersOf(props, side));
  return t(side === own ? "we" : "they");
}

/** How a deal ended, in one line. @param {TableProps} props @param {any} row */
export function verdict(props, row) {
  const kind = ["belot", "reached", "stiglja", "fell"].find((each) => row[each] !== null) ?? "made";
  const names = playersOf(props, row[kind] ?? sideOf(props.view, row.caller));
  return t(`verdict.${kind}`, { names, count: names.length });
}

/** @param {TableProps} props */
export const ScoreSheet = (props) => html`<div class="bela bela-score-sheet">
  <${Sheet} ...${props} />
  ${
    props.view.shown.length > 0 &&
    !props.view.outcome &&
    html`<section><h3>${t("declared_now")}</h3><${Declarations} ...${props} shown=${props.view.shown} beaten=${props.view.beaten} /></section>`
  }
  ${props.view.summary && html`<${Summary} ...${props} />`}
</div>`;

/** Open until it is dismissed, the player has moved, or their time is running out.
 * @param {TableProps} props
 */
export function DealDialog(props) {
  const { view, you, legal } = props;
  const hurried = useHurry(props);
  const seat = view.seats.find((/** @type {any} */ each) => each.player === you);
  const [closed, setClosed] = useState(!seat && view.trump !== null);
  if (!closed && seat && (hurried || hasMoved(view, seat))) setClosed(true);
  if (closed) return null;
  const close = () => setClosed(true);
  return html`<${Dialog} class="bela bela-deal" title=${t("deal", { number: view.summary.number })} onClose=${close}>
    <${Summary} ...${props} untitled />
    <button class="primary" autofocus onClick=${close}>
      ${t(legal.length > 0 ? "continue_yours" : "continue")}
    </button>
  <//>`;
}

/** @param {any} view @param {any} seat */
const hasMoved = (view, { player, passed, announced }) =>
  passed ||
  announced !== null ||
  view.caller === player ||
  view.tricks.some(Boolean) ||
  view.trick.cards.some((/** @type {any} */ each) => each.player === player);

/** `brief` leaves out the explanation and the cards.
 * @param {TableProps & {brief?: boolean, untitled?: boolean}} props
 */
export function Summary(props) {
  const { view, nameOf, brief, untitled, big, replaying } = props;
  const { summary } = view;
  const { row } = summary;
  const facts = {
    name: nameOf(row.caller),
    suit: t(`suit.${row.trump}`),
    needed: summary.needed,
    made: summary.made,
    gainers: playersOf(props, row.gained),
  };
  const reasons = [
    row.belot === null && row.reached === null && t("summary.needed", facts),
    !brief && row.reached !== null && t("summary.reached"),
    !brief && row.stiglja !== null && t("summary.stiglja"),
    row.stiglja === null && row.gained !== null && t("summary.gained", facts),
  ];
  return html`<section class="bela-summary">
    ${!untitled && html`<h3>${t("deal", { number: summary.number })}</h3>`}
    <p><b>${verdict(props, row)}</b> ${reasons.filter(Boolean).join(" ")}</p>
    <table class="bela-sheet">
      <${Columns} ...${props} corner=${t("points")} />
      <tbody>
        ${COUNTED.filter((key) => summary[key].some(Boolean)).map(
          (key) => html`<${Line} title=${t(`count.${key}`)} points=${summary[key]} />`,
        )}
      </tbody>
      <tfoot>
        <${Line} title=${t("count.written")} points=${row.points} />
        ${untitled && html`<${Line} title=${t("total")} points=${view.totals} />`}
      </tfoot>
    </table>
    ${!brief && html`<${Declarations} ...${props} shown=${summary.shown} beaten=${summary.beaten} />`}
    ${!big && !replaying && html`<${ReviewButton} key=${summary.number} ...${props} />`}
  </section>`;
}

/** Those that count, and who announced one that lost.
 * @param {TableProps & {shown: any[], beaten: Record<string, number>}} props
 */
export const Declarations = ({ shown, beaten, nameOf }) =>
  shown.length > 0 &&
  html`<ul class="bela-declarations">
    ${[...new Set(shown.map(({ player }) => player))].map((player) => {
      const own = shown.filter((each) => each.player === player);
      return html`<li>
        <span><bdi>${nameOf(player)}</bdi> <b>${own.map(({ points }) => points).join(" + ")}</b></span>
        <span class="bela-declared">${own.map(({ cards }) => html`<${Spread} cards=${cards} />`)}</span>
      </li>`;
    })}
    ${Object.entries(beaten).map(
      ([player, points]) =>
        html`<li class="beaten">${t("beaten", { name: nameOf(Number(player)), points })}</li>`,
    )}
  </ul>`;

/** With `rows`, only that many of the latest deals. @param {TableProps & {rows?: number}} props */
export function Sheet(props) {
  const { state, view, rows = Number.POSITIVE_INFINITY } = props;
  const deals = view.sheet.map((/** @type {any} */ deal, /** @type {number} */ index) => {
    const title = html`${index + 1} <${Suit} suit=${deal.trump} /><span class="unseen">${t(`suit.${deal.trump}`)}</span>`;
    return html`<${Line} title=${title} points=${deal.points} fell=${deal.fell} />`;
  });
  return html`<table class="bela-sheet" aria-label=${t("sheet")}>
    <${Columns} ...${props} corner=${goalOf(view)} />
    <tbody>
      ${deals.slice(-rows)}
      ${state.status === "playing" && !view.outcome && html`<${Line} title=${t("this_deal")} points=${view.points} />`}
    </tbody>
    <tfoot><${Line} title=${t("total")} points=${view.totals} /></tfoot>
  </table>`;
}

/** @param {any} view */
const goalOf = ({ deals, target, ending }) =>
  deals ? t("goal.deals", { count: deals }) : t(`goal.${ending}`, { target });

/** @param {TableProps & {corner: string}} props */
const Columns = (props) => html`<thead>
  <tr>
    <th scope="col"><small>${props.corner}</small></th>
    ${props.view.totals.map(
      (/** @type {number} */ _, /** @type {number} */ side) =>
        html`<th scope="col" class=${`side-${side}`}>${nameOfSide(props, side)}</th>`,
    )}
  </tr>
</thead>`;

/** @param {{title: any, points: number[], fell?: number | null}} props */
const Line = ({ title, points, fell }) => html`<tr>
  <th scope="row">${title}</th>
  ${points.map((number, side) => html`<td>${side === fell ? t("fell") : number}</td>`)}
</tr>`;
