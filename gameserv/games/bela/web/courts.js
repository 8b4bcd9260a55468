// The jack, queen and king, as busts on a card of 64 × 96. The top left stays free for the rank.

import { html } from "gameserv";

const [INK, SKIN, GOLD, FUR] = ["#3a2a20", "#f9d5b0", "#f2b826", "#fffdf8"];

/** @typedef {{robe: string, trim: string, hair: string}} Dress */
/** @type {Record<string, Dress>} */
const DRESSES = {
  H: { robe: "#c9281b", trim: "#27407a", hair: "#e0a53a" },
  C: { robe: "#8a5526", trim: "#2f7d6d", hair: "#4a2f1c" },
  S: { robe: "#1f7a3c", trim: "#b5372a", hair: "#b4531f" },
  D: { robe: "#2f58a8", trim: "#d9731a", hair: "#6b4526" },
};

/** @param {string} robe */
const shoulders = (robe) =>
  html`<path fill=${robe} d="M9 92c0-20 6-31 22-35h18c8 2 12 6 12 12v19q0 4-4 4z" />`;

const face = () => html`<path fill=${SKIN} d="M36 48h8v10q-4 4-8 0z" />
  <path fill=${SKIN} d="M29.5 28h21v12c0 8-5 13-10.5 13s-10.5-5-10.5-13z" />
  <g stroke="none">
    <path fill="#f0a08a" d="M33 41a2.2 2.2 0 1 0 .1 0M47 41a2.2 2.2 0 1 0 .1 0" />
    <path fill=${INK} d="M35.5 36a1.4 1.4 0 1 0 .1 0M44.5 36a1.4 1.4 0 1 0 .1 0" />
  </g>
  <path fill="none" stroke-width=".7" d="M33 34.5q2.5-1.5 4.5-.3M47 34.5q-2.5-1.5-4.5-.3M40.3 38.5l1 4.5h-2" />`;

/** @type {Record<string, (dress: Dress) => any>} */
const FIGURES = {
  J: ({ robe, trim, hair }) => html`${shoulders(robe)}
    <path fill=${trim} d="M9 92c0-13 2-22 9-28l5 28zM61 69c0-4-2-7-5-9l-1 32h2q4 0 4-4z" />
    <path fill=${hair} d="M28 28c-3 8-3 15-1 19h26c2-4 2-11-1-19z" />
    <path fill=${FUR} d="M33 54l-8 8 11 3 4-6 4 6 11-3-8-8z" />
    ${face()}
    <path fill="none" d="M36.5 46.5q3.5 3 7 0" />
    <path fill=${FUR} d="M45 22C43 12 50 5 60 4c1 9-4 16-15 18zl11-13" />
    <path fill=${trim} d="M25 28c-2-7 8-12 19-11 9 1 14 6 10 11z" />
    <path fill=${GOLD} d="M28 27h24v4.5H28z" />`,
  Q: ({ robe, trim, hair }) => html`
    <path fill=${hair} d="M40 22c-12 0-14 9-14 19 0 8-5 12-4 21h36c1-9-4-13-4-21 0-10-2-19-14-19z" />
    ${shoulders(robe)}
    <path fill=${trim} d="M23 60c3 16 31 16 34 0l-8-3H31z" />
    <path fill=${SKIN} d="M29 57.5c2 12 20 12 22 0l-7-1.5h-8z" />
    ${face()}
    <path fill="none" stroke=${FUR} stroke-width="2.2" stroke-dasharray="0 2.7" d="M34 58q6 8 12.5 0" />
    <path fill="#c9281b" stroke="none" d="M36.5 47q2-2 3.5-1 1.5-1 3.5 1-3.5 4-7 0z" />
    <path fill=${hair} d="M28 38c-2-9 2-14 12-14s14 5 12 14c-3-4-9-5-12-9-3 4-9 5-12 9z" />
    <path fill=${GOLD} d="M31 26l-2-9 6 4 5-8 5 8 6-4-2 9q-9-3-18 0z" />
    <path fill=${FUR} d="M29 14a1.7 1.7 0 1 0 .1 0M40 10a1.9 1.9 0 1 0 .1 0M51 14a1.7 1.7 0 1 0 .1 0" />`,
  K: ({ robe, trim }) => html`${shoulders(robe)}
    <path fill=${FUR} d="M14 69c3-6 8-10 17-12h18c8 2 12 6 12 12-8 3-16 1-21-3-6 5-17 6-26 3z" />
    <path stroke-width="1.6" d="M21 65v2M27 62v2M55 64v2" />
    <path fill="#c9c6c0" d="M28 27c-4 8-4 16-1 22h26c3-6 3-14-1-22z" />
    ${face()}
    <path fill="#e9e6df" d="M29 41c-2 12 4 20 11 25 7-5 13-13 11-25-2 5-6 5-11 5s-9 0-11-5z" />
    <path fill="#c9c6c0" d="M40 44c-4-1-6 3-9 4 4 2 8 0 9-2 1 2 5 4 9 2-3-1-5-5-9-4z" />
    <path fill="none" d="M38 50.5h4" />
    <path fill=${trim} d="M29 24c-2-16 24-16 22 0z" />
    <path fill=${GOLD} d="M28 30l-3-18 8.5 9L40 8l6.5 13L55 12l-3 18zM27.3 25.5h25.4M40 4a2 2 0 1 0 .1 0" />
    <path fill="#c9281b" stroke="none" d="M40 18l2 3-2 3-2-3z" />`,
};

/** @param {string} rank */
export const isCourt = (rank) => rank in FIGURES;

/** It wears a round badge, for the suit. @param {{suit: string, rank: string}} props */
export const Court = ({ suit, rank }) =>
  html`<g stroke=${INK} stroke-width=".9" stroke-linejoin="round" stroke-linecap="round">
    ${FIGURES[rank](DRESSES[suit])}
    <circle cx="39" cy="79" r="11" fill=${FUR} />
  </g>`;
