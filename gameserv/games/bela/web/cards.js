// The pack of 32: hearts, acorns, leaves and bells.

import { classes, html } from "gameserv";

/** @type {Record<string, {name: string, draw: () => any}>} Each on a 100 × 100 sheet. */
export const SUITS = {
  H: {
    name: "hearts",
    draw: () => html`<path fill="#c9281b" d="M50 92C-22 42 22-12 50 26c28-38 72 16 0 66z" />`,
  },
  C: {
    name: "acorns",
    draw: () => html`<path fill="#c77a2b" d="M27 56C24 24 40 10 50 2c10 8 26 22 23 54z" />
      <path fill="#5a3a1c" d="M18 50h64c0 20-12 30-27 32v16H45V82C30 80 18 70 18 50z" />`,
  },
  S: {
    name: "leaves",
    draw: () => html`<path fill="#1f7a3c" d="M50 2c20 22 44 34 40 58-3 18-24 22-36 12v26h-8V72C34 82 13 78 10 60 6 36 30 24 50 2z" />
      <path fill="none" stroke="#bfe6a8" stroke-width="4" d="M50 22v50M50 62 28 48M50 62l22-14M50 44 38 34M50 44l12-10" />`,
  },
  D: {
    name: "bells",
    draw: () => html`<circle cx="50" cy="14" r="9" fill="none" stroke="#8a5a00" stroke-width="6" />
      <circle cx="50" cy="58" r="38" fill="#f0ad12" />
      <path fill="#b5372a" d="M14 46h72l2 14H12z" />
      <path stroke="#5a3a1c" stroke-width="7" stroke-linecap="round" d="M50 76v16" />`,
  },
};

/** @type {Record<string, string>} */
const RANKS = { X: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

/** @param {string} card */
export const nameOfCard = ([suit, rank]) => `${RANKS[rank] ?? rank} of ${SUITS[suit].name}`;

/** @param {{suit: string}} props */
export const Suit = ({ suit }) =>
  html`<svg class="suit" viewBox="0 0 100 100" aria-hidden="true">${SUITS[suit].draw()}</svg>`;

/** @param {{card: string}} props */
export const CardFace = ({ card: [suit, rank] }) =>
  html`<svg viewBox="0 0 64 96" aria-hidden="true">
    <text x="18" y="23" text-anchor="middle" font-size="21" font-weight="700" letter-spacing="-2" fill="#2a2320">
      ${rank === "X" ? "10" : rank}
    </text>
    <g transform="translate(39 6) scale(.2)">${SUITS[suit].draw()}</g>
    <g transform="translate(8 37) scale(.48)">${SUITS[suit].draw()}</g>
  </svg>`;

/** A card that is only to be looked at; with no `card`, its back.
 * @param {{card?: string, class?: string}} props
 */
export const Card = ({ card, class: kind }) =>
  html`<span class=${classes("bela-card", !card && "back", kind)} role="img"
    aria-label=${card ? nameOfCard(card) : "covered card"}>
    ${card && html`<${CardFace} card=${card} />`}
  </span>`;
