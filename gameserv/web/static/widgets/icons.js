import { html } from "../lib/html.js";

const ICONS = {
  alert: "M6 17V11a6 6 0 0 1 12 0v6l2 2H4zM10 22h4",
  back: "M15 5l-7 7 7 7",
  bot: "M5 8h14v11H5zM12 8V4M9 12v1.5M15 12v1.5M9.5 16.5h5M2 12v3M22 12v3",
  chat: "M4 4h16v12H10l-6 5z",
  check: "M4 13l5 5L20 7",
  close: "M6 6l12 12M18 6 6 18",
  download: "M12 3v12M7 10l5 5 5-5M4 20h16",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  first: "M18 5l-7 7 7 7M6 5v14",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  forward: "M9 5l7 7-7 7",
  globe: "M12 2a10 10 0 1 0 .01 0M2 12h20M12 2c-6 6-6 14 0 20M12 2c6 6 6 14 0 20",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 17.5v.1M12 2a10 10 0 1 0 .01 0",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  history: "M3 12a9 9 0 1 0 3-6.7L3 8M3 3v5h5M12 8v4l3 2",
  invite: "M9 3a4 4 0 1 0 .01 0M2 21c0-4 3-6.5 7-6.5s7 2.5 7 6.5M19 7v6M16 10h6",
  last: "M6 5l7 7-7 7M18 5v14",
  leave: "M10 4H4v16h6M9 12h12M17 8l4 4-4 4",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  log: "M4 6h.1M4 12h.1M4 18h.1M9 6h11M9 12h11M9 18h7",
  menu: "M4 6h16M4 12h16M4 18h16",
  muted: "M3 9v6h4l5 4V5L7 9zM16 9l6 6M22 9l-6 6",
  options: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0",
  person: "M12 3a4.5 4.5 0 1 0 .01 0M4 21c0-4 3.5-6 8-6s8 2 8 6",
  players:
    "M9 4a3.5 3.5 0 1 0 .01 0M2 20c0-4 3-6 7-6s7 2 7 6M16 4.5a3.3 3.3 0 0 1 0 6M19 14.5c2 1 3 3 3 5.5",
  scores: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3",
  send: "M4 12h15M13 5l7 7-7 7",
  sound: "M3 9v6h4l5 4V5L7 9zM16 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  undo: "M8 4 3 9l5 5M3 9h11a6 6 0 0 1 0 12h-3",
  up: "M6 14l6-6 6 6",
};

/** @param {{name: keyof typeof ICONS}} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/** @param {{icon: string, label: string, [more: string]: any}} props */
export const IconButton = ({ icon, label, ...more }) =>
  html`<button type="button" class="round" aria-label=${label} title=${label} ...${more}>
    <${Icon} name=${icon} />
  </button>`;
