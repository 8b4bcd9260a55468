// The drawing lives in the artist's page, and signals copy it to the other pages.

import { html, useEffect, useMemo, useRef, useState } from "gameserv";

export const PENS = [
  { name: "black", colour: "#222", width: 10 },
  { name: "red", colour: "#d63b28", width: 10 },
  { name: "yellow", colour: "#f0b90b", width: 14 },
  { name: "green", colour: "#23874a", width: 10 },
  { name: "blue", colour: "#2a6fd6", width: 10 },
  { name: "eraser", colour: "#fff", width: 60 },
];

// The server limits the rate and the size of signals, so lines are sent in batches.
const BATCH_MS = 120;
const LINES_A_BATCH = 20;
const NUMBERS_A_LINE = 40;

export function useDrawing({ state, view, you, signal, onSignal, replaying }) {
  const { turn, artist } = view;
  const live = state.status === "playing" && !replaying;
  // The artist's copy is saved in the tab, so that it survives a reload.
  const key = `sketch ${location.pathname} ${you}`;
  const scope = `${turn} ${view.word}`;
  const drawing = useMemo(() => {
    const saved = artist === you && JSON.parse(sessionStorage.getItem(key));
    return { lines: saved?.scope === scope ? saved.lines : [], sent: 0, cleared: false };
  }, [turn, artist, live]);
  const [, redraw] = useState(0);
  const changed = () => redraw((count) => count + 1);

  useEffect(() => {
    if (!live) return;
    const askAgain = () => you !== null && signal({ type: "resend" });
    let asked = artist !== you && askAgain();
    return onSignal((message, player) => {
      if (message.type === "resend" && artist === you) drawing.sent = 0;
      if (message.type !== "draw" || message.turn !== turn || player === you) return;
      if (message.start > drawing.lines.length) {
        // A batch was lost, as when the connection dropped.
        asked ||= askAgain();
        return;
      }
      asked = false;
      if (message.lines.length === 0) drawing.lines = [];
      drawing.lines.splice(message.start, message.lines.length, ...message.lines);
      changed();
    });
  }, [drawing]);

  useEffect(() => {
    if (!live || artist !== you) return;
    const timer = setInterval(() => {
      const start = drawing.sent;
      const lines = drawing.cleared ? [] : drawing.lines.slice(start, start + LINES_A_BATCH);
      if (lines.length === 0 && !drawing.cleared) return;
      signal({ type: "draw", turn, start, lines });
      Object.assign(drawing, { sent: start + lines.length, cleared: false });
      sessionStorage.setItem(key, JSON.stringify({ scope, lines: drawing.lines }));
    }, BATCH_MS);
    return () => clearInterval(timer);
  }, [drawing]);

  return {
    lines: drawing.lines,
    /** Draws from one point to the next. A line that has been sent stays as it is. */
    add(pen, from, to) {
      const last = drawing.lines.length > drawing.sent && drawing.lines.at(-1);
      const joins = last && last.pen === pen && `${last.points.slice(-2)}` === `${from}`;
      if (joins && last.points.length < NUMBERS_A_LINE) last.points.push(...to);
      else drawing.lines.push({ pen, points: [...from, ...to] });
      changed();
    },
    clear() {
      Object.assign(drawing, { lines: [], sent: 0, cleared: true });
      changed();
    },
  };
}

/** `pen` is null for those who only watch. */
export function Canvas({ drawing, pen, label }) {
  const last = useRef(null);

  function draw(event) {
    if (pen === null || event.buttons !== 1 || !event.isPrimary) return;
    const box = event.currentTarget.getBoundingClientRect();
    const point = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height].map(
      (part) => Math.round(1000 * Math.min(Math.max(part, 0), 1)),
    );
    if (event.type === "pointerdown") {
      event.currentTarget.setPointerCapture(event.pointerId);
      last.current = point;
    }
    if (!last.current) return;
    drawing.add(pen, last.current, point);
    last.current = point;
  }

  return html`<svg viewBox="0 0 1000 1000" role="img" aria-label=${label}
    onPointerDown=${draw} onPointerMove=${draw} onPointerUp=${() => (last.current = null)}>
    ${drawing.lines.map(
      (line) => html`<polyline points=${line.points.join(" ")} stroke=${PENS[line.pen].colour}
        stroke-width=${PENS[line.pen].width} />`,
    )}
  </svg>`;
}
