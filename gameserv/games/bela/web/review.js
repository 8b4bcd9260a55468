// The last finished deal with open hands, a trick at a time, and the expert's choices in it.

import { classes, Dialog, html, Icon, texts, useCountdown, useMemo, useState } from "gameserv";
import { BelaCard, nameOfCard, Suit } from "./cards.js";
import { useHurry } from "./hurry.js";

/** @import { TableProps } from "gameserv/types" */

/** What one player did in a step, and what the expert would have done if that differs.
 * @typedef {{player: number, hand: string[], note?: any, cards?: string[], advised?: string[],
 *   remark?: string | false}} Move
 * @typedef {{title: string, moves: Move[], end?: string | false}} Step
 */

const t = texts("bela");
const PATIENCE_SECONDS = 30;

/** @param {TableProps} props */
export function ReviewButton(props) {
  const { view, may, send } = props;
  const [open, setOpen] = useState(false);
  const hurried = useHurry(props);
  if (hurried && open) setOpen(false);
  const ask = may.find(({ type }) => type === "review_deal");
  if (!ask && !view.review) return null;
  return html`<button disabled=${hurried} onClick=${async () => setOpen(!ask || (await send(ask, { turn: false })))}>
      ${t("review")}
    </button>
    ${open && view.review && html`<${Review} ...${props} onClose=${() => setOpen(false)} />`}`;
}

/** @param {TableProps & {onClose: () => void}} props */
function Review(props) {
  const { view, legal, state, nameOf, onClose } = props;
  const { deal, advice } = view.review;
  const steps = stepsOf(props);
  const [at, setAt] = useState(0);
  const { title, moves, end } = steps[at];
  const remarks = moves.flatMap(({ remark }) => remark || []);
  const openedAt = useMemo(() => performance.now(), []);
  const patient = useCountdown(PATIENCE_SECONDS, openedAt, !advice) > 0;
  const silence = advice ? "review.agrees" : patient ? "review.thinking" : "review.no_answer";

  /** @param {number} by */
  const go = (by) => setAt((now) => Math.min(Math.max(now + by, 0), steps.length - 1));
  /** @param {KeyboardEvent} event */
  const onKeyDown = ({ key }) => go({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
  /** @param {string} icon @param {number} by */
  const arrow = (icon, by) => html`<button class="round" aria-label=${t(`review.${icon}`)}
    aria-disabled=${!steps[at + by]} onClick=${() => go(by)}><${Icon} name=${icon} /></button>`;

  return html`<${Dialog} class="bela bela-review" title=${t("deal", { number: deal.number })}
    onClose=${onClose} onKeyDown=${onKeyDown}>
    <nav>
      ${arrow("back", -1)}
      <div>
        <h3>${title} ${at > 0 && html`<small>${t("trumps")} <${Suit} suit=${deal.trump} /></small>`}</h3>
        <p class="bela-steps" aria-hidden="true">
          ${steps.map(
            (step, index) =>
              html`<i class=${classes(index === at && "now", step.moves.some((move) => move.remark) && "differs")}></i>`,
          )}
        </p>
      </div>
      ${arrow("forward", 1)}
    </nav>
    <ol class="bela-open-hands">
      ${moves.map((move) => html`<${OpenHand} ...${move} name=${nameOf(move.player)} />`)}
    </ol>
    <div class="bela-remarks" role="status">
      ${end && html`<p>${end}</p>`}
      ${remarks.map((remark) => html`<p class="differs">${remark}</p>`)}
      ${remarks.length === 0 && html`<p>${t(silence)}</p>`}
    </div>
    ${state.status === "playing" && legal.length > 0 && html`<button class="primary" onClick=${onClose}>${t("continue_yours")}</button>`}
  <//>`;
}

/** @param {Move & {name: string}} props */
const OpenHand = ({ name, note, hand, cards = [], advised = [] }) => html`<li>
  <span><bdi>${name}</bdi><small>${note}</small></span>
  <span class="bela-open-hand">
    ${hand.map(
      (card) => html`<${BelaCard} key=${card} card=${card} selected=${cards.includes(card)}
        class=${classes(advised.includes(card) && "advised")}
        ...${cards.includes(card) && { label: t("review.chosen", { card: nameOfCard(card) }) }} />`,
    )}
  </span>
</li>`;

/** @param {TableProps} props @returns {Step[]} */
function stepsOf({ view, nameOf }) {
  const { deal } = view.review;
  const advice = view.review.advice ?? { bids: {}, discards: [], cards: {} };
  /** @type {number[]} */
  const seats = view.seats.map((/** @type {any} */ seat) => seat.player);
  /** In order of play. @param {number} first @param {(player: number) => Partial<Move>} move */
  const around = (first, move) =>
    seats.map((_, step) => {
      const player = seats[(seats.indexOf(first) + step) % seats.length];
      const hand = deal.hands[player].filter((/** @type {string} */ card) => !gone.includes(card));
      return { player, hand, ...move(player) };
    });
  /** @type {string[]} */
  const gone = [];
  const first = deal.passed[0] ?? deal.caller;

  /** @param {number} player */
  function bid(player) {
    const [name, suit] = [nameOf(player), advice.bids[player]];
    const called = player === deal.caller && t("review.called", { suit: t(`suit.${deal.trump}`) });
    const better = suit
      ? t("review.would_call", { name, suit: t(`suit.${suit}`) })
      : t("review.would_pass", { name });
    return {
      hand: deal.opening[player],
      note: called || (deal.passed.includes(player) && t("note.passed")),
      remark: player in advice.bids && better,
    };
  }

  /** @param {number} player @param {string} verb @param {string[]} cards @param {string[]} advised */
  const choice = (player, verb, cards, advised) => ({
    cards,
    advised,
    remark:
      advised.length > 0 &&
      t(`review.would_${verb}`, { name: nameOf(player), cards: advised.map(nameOfCard) }),
  });

  /** @type {Step[]} */
  const steps = [{ title: t("review.bidding"), moves: around(first, bid) }];
  if (deal.discards.length > 0) {
    const moves = around(first, (player) =>
      player === deal.caller ? choice(player, "discard", deal.discards, advice.discards) : {},
    );
    steps.push({ title: t("count.discarded"), moves });
    gone.push(...deal.discards);
  }
  for (const [index, { cards, winner, points }] of deal.tricks.entries()) {
    const moves = around(cards[0].player, (player) => {
      const card = cards.find((/** @type {any} */ each) => each.player === player)?.card;
      const note = player === cards[0].player && t("review.leads");
      return card
        ? { note, ...choice(player, "play", [card], [advice.cards[card] ?? []].flat()) }
        : {};
    });
    const end = winner !== null && t("takes", { name: nameOf(winner), count: points });
    steps.push({ title: t("review.trick", { number: index + 1 }), moves, end });
    gone.push(...cards.map((/** @type {any} */ each) => each.card));
  }
  return steps;
}
