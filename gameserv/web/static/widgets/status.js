// Widgets that say how the match stands.

import { classes, html } from "../lib/html.js";
import { clockFace, useCountdown } from "../lib/time.js";
import { formatNumber, t } from "../texts.js";

/** What happened and who is awaited. Screen readers read each change.
 * @param {{yours?: boolean, [more: string]: any}} props
 */
export const Prompt = ({ yours, children, ...more }) =>
  html`<p role="status" ...${more} class=${classes("ui-prompt", yours && "yours", more.class)}>
    <span>${children}</span>
  </p>`;

/**
 * @param {{seconds: number, running?: boolean, since?: number, label?: string, urgent?: number,
 *   [more: string]: any}} props
 */
export function Clock({ seconds, running = false, since = 0, label, urgent = 10, ...more }) {
  const left = useCountdown(seconds, since, running);
  const face = clockFace(left);
  const kind = classes("ui-clock", running && "running", running && left <= urgent && "urgent");
  return html`<span role="timer" aria-label=${`${label ?? t("time_left")}: ${face}`} ...${more}
    class=${classes(kind, more.class)}>${face}</span>`;
}

/**
 * @param {{rows: {key?: unknown, name: any, score?: any, note?: any, active?: boolean,
 *   you?: boolean}[], label?: string, [more: string]: any}} props
 */
export const Scores = ({ rows, label, ...more }) =>
  html`<ul aria-label=${label ?? t("scores")} tabindex="0" ...${more}
    class=${classes("ui-scores scrolls", more.class)}>
    ${rows.map(
      ({ key, name, score, note, active, you }) => html`<li key=${key}
        class=${classes(active && "active", you && "you")} aria-current=${active || undefined}>
        <bdi>${name}</bdi>
        ${note && html`<small>${note}</small>`}
        ${score != null && html`<b>${typeof score === "number" ? formatNumber(score) : score}</b>`}
      </li>`,
    )}
  </ul>`;
