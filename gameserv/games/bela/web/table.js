import { classes, html, listOf, plural, useChoice } from "gameserv";
import { Card, CardFace, nameOfCard, SUITS, Suit } from "./cards.js";

/** @import { Command, State, TableProps } from "gameserv/types" */

/** @type {Record<number, string[]>} Play goes anticlockwise, from you at the bottom. */
const PLACES = { 3: ["south", "east", "west"], 4: ["south", "east", "north", "west"] };

export const howToPlay = [
  "Partners sit opposite each other: the first and third in the list of players against the second and fourth. With three, each plays alone.",
  "In turn, name trumps or pass. The dealer must name them. Whoever does promises more than half of the deal’s points, or else falls and scores nothing.",
  "Then declare runs of three or more, and fours of a kind. Only the side with the best declaration scores. King and queen of trumps is bela, worth 20.",
  "Follow suit, or else play a trump, and beat the winning card if you can. The cards that you may play are raised.",
  "Trumps rank J (20), 9 (14), A (11), 10 (10), K (4), Q (3), 8, 7. Other suits rank A, 10, K, Q, J (2), 9, 8, 7. The last trick adds 10.",
];

export const fields = { dialect: null };

/** @param {State} state */
export const outcome = ({ view }) =>
  view.quitter === null
    ? `${[...view.totals].sort((a, b) => b - a).join(" to ")}.`
    : "A player left the match.";

/** @param {TableProps} props */
export function Table(props) {
  const { state, view, you } = props;
  if (state.status === "over") return html`<div class="bela over"><${Sheet} ...${props} /></div>`;
  const places = PLACES[view.seats.length];
  const first = Math.max(
    view.seats.findIndex((/** @type {any} */ seat) => seat.player === you),
    0,
  );
  const seated = view.seats[first].player === you;
  return html`<div class="bela">
    <div class="stack">
      <div class=${`bela-felt of-${places.length}`}>
        ${places.map(
          (place, step) =>
            html`<${Seat} ...${props} place=${place} seat=${view.seats[(first + step) % places.length]} />`,
        )}
        ${
          view.trump &&
          html`<p class="bela-trump"><${Suit} suit=${view.trump} /><span>Trumps<br /><b>${SUITS[view.trump].name}</b></span></p>`
        }
      </div>
      <p class="prompt" aria-live="polite">${describe(props)}</p>
      ${view.phase === "showing" && html`<${Declarations} ...${props} />`}
      ${seated && html`<${Hand} ...${props} />`}
    </div>
    <div class="stack">
      <${Sheet} ...${props} />
      ${view.last_trick && html`<${LastTrick} ...${props} />`}
      ${view.phase !== "showing" && html`<${Declarations} ...${props} />`}
    </div>
  </div>`;
}

/** @param {TableProps} props @param {number} side */
const nameOfSide = ({ view, nameOf }, side) =>
  listOf(
    view.seats.flatMap((/** @type {any} */ seat) =>
      seat.side === side ? [nameOf(seat.player)] : [],
    ),
  );

/** @param {TableProps} props */
function describe(props) {
  const { view, legal, nameOf } = props;
  const { phase, outcome: row } = view;
  /** @type {Record<string, string[]>} */
  const turns = {
    bidding: ["Name trumps", "is choosing trumps"],
    discarding: ["Lay two cards away", "is laying two cards away"],
    declaring: ["Anything to declare?", "is declaring"],
    playing: ["Your turn", "is to play"],
  };
  if (turns[phase])
    return legal.length > 0 ? turns[phase][0] : `${nameOf(view.turn)} ${turns[phase][1]}`;
  if (row?.belot != null) return `Belot! ${nameOfSide(props, row.belot)} had all eight.`;
  if (row?.stiglja != null) return `Štiglja! ${nameOfSide(props, row.stiglja)} took every trick.`;
  if (row?.fell != null) return `${nameOfSide(props, row.fell)} fell.`;
  if (row) return `The deal goes ${row.points.join(" to ")}.`;
  if (view.trick.winner !== null) return `${nameOf(view.trick.winner)} takes ${view.trick.points}.`;
  return phase === "showing" ? "These declarations count:" : "Dealing…";
}

/** @param {TableProps & {seat: any, place: string}} props */
function Seat({ view, nameOf, seat, place }) {
  const { player } = seat;
  const played = view.trick.cards.find((/** @type {any} */ each) => each.player === player);
  const speaking = ["declaring", "showing"].includes(view.phase) && seat.announced !== null;
  const notes = [
    player === view.dealer && "deals",
    view.phase === "bidding" && seat.passed && "passed",
    player === view.caller && "called",
    speaking && (seat.announced ? `declares ${seat.announced}` : "nothing"),
    player === view.bela && "bela!",
  ];
  return html`<div class=${classes("bela-seat", place, `side-${seat.side}`, player === view.turn && "on-turn")}>
      <bdi>${nameOf(player)}</bdi>
      <small>${notes.filter(Boolean).join(" · ") || plural(seat.cards, "card")}</small>
    </div>
    ${
      played &&
      html`<${Card} key=${played.card} card=${played.card}
        class=${classes("laid", place, player === view.trick.winner && "takes")} />`
    }`;
}

/** @param {TableProps} props */
function Hand({ state, view, legal, send }) {
  const [marked, mark] = useChoice(
    /** @type {string[]} */ ([]),
    `${view.phase} ${view.turn} ${view.hand}`,
  );
  /** @param {Command} command */
  const needs = (command) => command.cards ?? [command.card];
  const discarding = view.phase === "discarding";
  /** @param {string} card */
  const moves = (card) =>
    legal.filter((command) => command.type !== "declare" && needs(command).includes(card));

  /** @param {string} card */
  function tap(card) {
    if (marked.includes(card)) mark(marked.filter((each) => each !== card));
    else if (discarding) mark([...marked.slice(-1), card]);
    else if (moves(card).length === 1) send(moves(card)[0]);
    else mark([card]);
  }

  // A move of cards gets a button once its cards are marked; any other has one at once.
  const offers = legal.filter(
    (command) =>
      !["play", "call_bela", "discard"].includes(command.type) ||
      needs(command).every((/** @type {string} */ card) => marked.includes(card)),
  );
  const awaited = legal.some((command) => command.card);
  return html`<div class="bela-hand" role="group" aria-label="Your hand">
      ${view.hand.map(
        (/** @type {string} */ card) => html`<button key=${card} aria-label=${nameOfCard(card)}
          class=${classes("bela-card", awaited && (moves(card).length > 0 ? "playable" : "barred"))}
          disabled=${moves(card).length === 0} aria-pressed=${marked.includes(card) || undefined} onClick=${() => tap(card)}>
          <${CardFace} card=${card} />
        </button>`,
      )}
      ${Array.from({ length: view.covered }, () => html`<${Card} />`)}
    </div>
    <div class="row actions bela-offers" role="group" aria-label="Your choices">
      ${offers.map((command) => html`<${Offer} key=${state.seq + JSON.stringify(command)} command=${command} send=${send} />`)}
    </div>`;
}

/** @param {{command: Command, send: TableProps["send"]}} props */
function Offer({ command, send }) {
  const { type, suit, cards = [] } = command;
  const labels = {
    pass: "Pass",
    call_trump: suit && html`<${Suit} suit=${suit} /> ${SUITS[suit].name}`,
    discard: "Lay these away",
    declare: cards.length === 0 ? "Nothing" : html`Declare <${Spread} cards=${cards} />`,
    play: "Just play it",
    call_bela: "Bela!",
  };
  const strong = type === "call_bela" || type === "discard";
  return html`<button class=${classes(strong && "primary")} onClick=${() => send(command)}>
    ${labels[/** @type {keyof typeof labels} */ (type)]}
  </button>`;
}

/** @param {{cards: string[]}} props */
const Spread = ({ cards }) =>
  html`<span class="bela-spread">${cards.map((card) => html`<${Card} card=${card} />`)}</span>`;

/** @param {TableProps} props */
const Declarations = ({ view, nameOf }) =>
  view.shown.length > 0 &&
  html`<section class="panel stack">
    <h2>Declarations</h2>
    ${view.shown.map(
      (/** @type {any} */ { player, cards, points }) =>
        html`<div><p><bdi>${nameOf(player)}</bdi>, ${points}</p><${Spread} cards=${cards} /></div>`,
    )}
  </section>`;

/** @param {TableProps} props */
const LastTrick = ({ view: { last_trick: trick }, nameOf }) =>
  html`<section class="panel">
    <h2>Last trick</h2>
    <${Spread} cards=${trick.cards.map((/** @type {any} */ each) => each.card)} />
    <p class="quiet"><bdi>${nameOf(trick.winner)}</bdi> took ${trick.points}</p>
  </section>`;

/** @param {TableProps} props */
function Sheet(props) {
  const { state, view } = props;
  /** @param {any} title @param {number[]} points @param {number | null} [fell] */
  const row = (title, points, fell) =>
    html`<tr>
      <th scope="row">${title}</th>
      ${points.map((number, side) => html`<td>${side === fell ? "fell" : number}</td>`)}
    </tr>`;
  return html`<table class="panel bela-sheet">
    <caption class="unseen">Score sheet</caption>
    <thead>
      <tr>
        <th scope="col"><small>To ${view.target}</small></th>
        ${view.totals.map(
          (/** @type {number} */ _, /** @type {number} */ side) =>
            html`<th scope="col" class=${`side-${side}`}>${nameOfSide(props, side)}</th>`,
        )}
      </tr>
    </thead>
    <tbody>
      ${view.sheet.map((/** @type {any} */ deal, /** @type {number} */ index) =>
        row(
          html`${index + 1} ${deal.trump && html`<${Suit} suit=${deal.trump} />`}`,
          deal.points,
          deal.fell,
        ),
      )}
      ${state.status === "playing" && !view.outcome && row("Now", view.points)}
    </tbody>
    <tfoot>${row("Total", view.totals)}</tfoot>
  </table>`;
}
