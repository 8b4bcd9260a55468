// A seated player's cards and choices.

import { Card, classes, Hand, html, texts, useChoice } from "gameserv";
import { BelaCard, nameOfCard, Spread, Suit } from "./cards.js";
import { Felt } from "./felt.js";

/** @import { Command, TableProps } from "gameserv/types" */

const t = texts("bela");
const CARD_MOVES = ["play", "call_bela", "discard"];

/** @param {Command} move @returns {string[]} */
const cardsOf = (move) => (CARD_MOVES.includes(move.type) ? (move.cards ?? [move.card]) : []);

/** A hinted move in words. @param {Command} move */
export function describe(move) {
  const cards = (move.cards ?? cardsOf(move)).map(nameOfCard);
  if (move.type === "declare" && cards.length === 0) return t("move.declare_nothing");
  return t(`hint.${move.type}`, { cards, suit: move.suit && t(`suit.${move.suit}`) });
}

/** @param {TableProps & {prompt: any}} props */
export function OwnCards(props) {
  const { view, legal, pending, send, notify, prompt, hint } = props;
  const [marked, mark] = useChoice(
    /** @type {string[]} */ ([]),
    `${view.phase} ${view.turn} ${view.hand}`,
  );
  const sent = pending.flatMap(cardsOf);
  const advised = hint ? cardsOf(hint) : [];
  /** @param {string} card */
  const movesWith = (card) => legal.filter((move) => cardsOf(move).includes(card));

  /** @param {string} card @param {MouseEvent} event */
  function tap(card, event) {
    const moves = movesWith(card);
    const discarding = moves[0]?.type === "discard";
    // A double tap must not mark a card and at once unmark it.
    if (pending.length > 0 || (event.detail > 1 && marked.includes(card))) return;
    if (moves.length === 0) notify(whyNot(props, card));
    else if (marked.includes(card)) mark(marked.filter((each) => each !== card));
    else if (discarding) mark([...marked.slice(-1), card]);
    else if (moves.length === 1) send(moves[0]);
    else mark([card]);
  }

  // A move with cards gets its button once they are marked; any other has one at once.
  const offers = legal.filter((move) => cardsOf(move).every((card) => marked.includes(card)));
  return html`<${Felt} ...${props}>
      ${offers.length > 0 && html`<${Choices} ...${props} offers=${offers} />`}
    <//>
    ${prompt}
    <${Hand} label=${t("your_hand")} class="bela-hand">
      ${view.hand.map(
        (/** @type {string} */ card) => html`<${BelaCard} key=${card} card=${card}
          class=${classes(advised.includes(card) && "advised")}
          playable=${view.phase === "playing" && movesWith(card).length > 0}
          barred=${card in view.barred} selected=${marked.includes(card) || undefined}
          pending=${sent.includes(card)} onClick=${(/** @type {MouseEvent} */ event) => tap(card, event)} />`,
      )}
      ${Array.from({ length: view.covered }, () => html`<${Card} faceDown class="bela-card" label=${t("covered")} />`)}
    <//>`;
}

/** @param {TableProps} props @param {string} card */
function whyNot({ view, legal }, card) {
  if (legal.length === 0) return t("error.not_your_turn");
  const reason = view.barred[card];
  if (!reason) return t(`barred.${view.phase}`);
  const led = view.trick.cards[0].card[0];
  return t(`barred.${reason}`, {
    card: nameOfCard(card),
    led: t(`suit.${led}`),
    trump: t(`suit.${view.trump}`),
  });
}

/** @param {TableProps & {offers: Command[]}} props */
function Choices({ view, pending, send, offers, hint }) {
  /** @param {Command} move */
  const isMain = (move) => move === offers[0] && view.phase !== "bidding";
  /** @param {Command} move */
  const isAdvised = (move) => hint && describe(hint) === describe(move);
  return html`<div class=${`bela-centre bela-choices scrolls ${view.phase}`} role="group" aria-label=${t("your_choices")}>
    ${offers.map(
      (
        move,
      ) => html`<button key=${JSON.stringify(move)} class=${classes(move.type, isMain(move) && "primary", isAdvised(move) && "advised")}
        onClick=${() => pending.length > 0 || send(move)}>
        ${labelOf(move, view)}
      </button>`,
    )}
  </div>`;
}

/** @param {Command} move @param {any} view */
function labelOf({ type, suit, cards }, view) {
  if (type === "call_trump") return html`<${Suit} suit=${suit} /> ${t(`suit.${suit}`)}`;
  if (type !== "declare") return t(`move.${type}`);
  if (cards.length === 0) return t("move.declare_nothing");
  const points = view.declarable
    .filter((/** @type {any} */ each) =>
      each.cards.every((/** @type {string} */ card) => cards.includes(card)),
    )
    .reduce((/** @type {number} */ sum, /** @type {any} */ each) => sum + each.points, 0);
  return html`<span>${t("move.declare", { points })}</span> <${Spread} cards=${cards} />`;
}
