// The table itself: the seats, the trick and the trumps.

import { classes, html, ScaleToFit, texts } from "gameserv";
import { BelaCard, Spread, Suit } from "./cards.js";
import { Declarations } from "./sheet.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("bela");

/** @type {Record<number, string[]>} Play goes anticlockwise, from you at the bottom. */
const PLACES = { 3: ["south", "east", "west"], 4: ["south", "east", "north", "west"] };

/** @param {TableProps & {children?: any}} props */
export function Felt(props) {
  const { view, you, nameOf, big, children } = props;
  const { seats, trump, last_trick: last } = view;
  const places = PLACES[seats.length];
  const own = seats.findIndex((/** @type {any} */ seat) => seat.player === you);
  const first = Math.max(own, 0);
  const declared = html`<${Declarations} ...${props} shown=${view.shown} beaten=${view.beaten} />`;
  return html`<div class=${`bela-felt of-${places.length}`}>
    ${places.map(
      (place, step) =>
        html`<${Seat} ...${props} place=${place} seat=${seats[(first + step) % places.length]} />`,
    )}
    ${
      trump &&
      html`<p class="bela-trump">
        <${Suit} suit=${trump} /><span>${t("trumps")}<br /><b>${t(`suit.${trump}`)}</b></span>
      </p>`
    }
    ${
      view.tricks.some(Boolean) &&
      html`<figure class="bela-last">
        <figcaption>${t("last_trick", { name: nameOf(last.winner) })}</figcaption>
        <${Spread} cards=${last.cards.map((/** @type {any} */ each) => each.card)} />
      </figure>`
    }
    ${
      view.phase === "showing" &&
      (big
        ? html`<div class="bela-centre"><${ScaleToFit}>${declared}<//></div>`
        : html`<div class="bela-centre scrolls" tabindex="0">${declared}</div>`)
    }
    ${children}
  </div>`;
}

/** @param {TableProps & {seat: any, place: string}} props */
function Seat({ state, view, nameOf, seat, place }) {
  const { player } = seat;
  const played = view.trick.cards.find((/** @type {any} */ each) => each.player === player);
  const declared = ["declaring", "showing"].includes(view.phase) && seat.announced !== null;
  const notes = [
    !view.trump && player === view.dealer && t("note.dealer"),
    !view.trump && seat.passed && t("note.passed"),
    !declared && player === view.caller && t("note.caller", { needed: view.needed }),
    declared && t(seat.announced ? "note.declares" : "note.nothing", { points: seat.announced }),
    player === view.bela && t("note.bela"),
  ];
  const awaited = state.status === "playing" && player === view.turn;
  return html`<div class=${classes("bela-seat", place, `side-${seat.side}`, awaited && "on-turn")}>
      <bdi>${nameOf(player)}</bdi>
      ${notes.filter(Boolean).map((note) => html`<small>${note}</small>`)}
    </div>
    ${
      played &&
      html`<${BelaCard} key=${played.card} card=${played.card}
        class=${classes("laid", place, player === view.trick.winner && "takes")} />`
    }`;
}
