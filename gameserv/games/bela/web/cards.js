// The pack of 32: hearts, acorns, leaves and bells.

import { Card, classes, html, texts } from "gameserv";
import { Court, isCourt } from "./courts.js";

const t = texts("bela");

/** @type {Record<string, () => any>} Each on a 100 × 100 sheet. */
const SUITS = {
  H: () => html`<path fill="#c9281b" d="M50 92C-22 42 22-12 50 26c28-38 72 16 0 66z" />`,
  C: () => html`<path fill="#c77a2b" d="M27 56C24 24 40 10 50 2c10 8 26 22 23 54z" />
      <path fill="#5a3a1c" d="M18 50h64c0 20-12 30-27 32v16H45V82C30 80 18 70 18 50z" />`,
  S: () => html`<path fill="#1f7a3c" d="M50 2c20 22 44 34 40 58-3 18-24 22-36 12v26h-8V72C34 82 13 78 10 60 6 36 30 24 50 2z" />
      <path fill="none" stroke="#bfe6a8" stroke-width="4" d="M50 22v50M50 62 28 48M50 62l22-14M50 44 38 34M50 44l12-10" />`,
  D: () => html`<circle cx="50" cy="14" r="9" fill="none" stroke="#8a5a00" stroke-width="6" />
      <circle cx="50" cy="58" r="38" fill="#f0ad12" />
      <path fill="#b5372a" d="M14 46h72l2 14H12z" />
      <path stroke="#5a3a1c" stroke-width="7" stroke-linecap="round" d="M50 76v16" />`,
};

/** @param {string} card */
export const nameOfCard = ([suit, rank]) =>
  t("card", { rank: t(`rank.${rank}`), suit: t(`suit.${suit}`) });

/** @param {{suit: string}} props */
export const Suit = ({ suit }) =>
  html`<svg class="suit" viewBox="0 0 100 100" aria-hidden="true">${SUITS[suit]()}</svg>`;

/** The rank and suit are at the left edge, which shows when cards overlap.
 * @param {{card: string, [more: string]: any}} props
 */
export function BelaCard({ card, ...more }) {
  const [suit, rank] = card;
  return html`<${Card} label=${nameOfCard(card)} ...${more} class=${classes("bela-card", more.class)}>
    <svg viewBox="0 0 64 96" aria-hidden="true">
      <text x="13" y="22" text-anchor="middle" font-size=${rank === "X" ? 18 : 21} font-weight="700"
        letter-spacing="-2" fill="#2a2320">${rank === "X" ? "10" : rank}</text>
      <g transform="translate(4 28) scale(.19)">${SUITS[suit]()}</g>
      ${isCourt(rank) && html`<${Court} suit=${suit} rank=${rank} />`}
      <g transform=${isCourt(rank) ? "translate(31 71) scale(.16)" : "translate(20 49) scale(.4)"}>${SUITS[suit]()}</g>
    </svg>
  <//>`;
}

/** A few small cards side by side. @param {{cards: string[]}} props */
export const Spread = ({ cards }) =>
  html`<span class="bela-spread">${cards.map((card) => html`<${BelaCard} card=${card} />`)}</span>`;
