import { classes, html } from "../lib/html.js";
import { useRovingFocus } from "./roving.js";

/** A board of equal cells, each a button.
 * @param {{columns: number, label: string, onCursor?: (index: number) => void,
 *   [more: string]: any}} props
 */
export const Grid = ({ columns, label, onCursor, children, ...more }) =>
  html`<div aria-label=${label} ...${useRovingFocus(columns, onCursor)} ...${more}
    class=${classes("ui-grid", more.class)} style=${{ "--columns": columns, ...more.style }}>
    ${children}
  </div>`;

/** The largest box of this ratio (width / height) that the space left can hold.
 * @param {{ratio?: number, [more: string]: any}} props
 */
export const Fit = ({ ratio = 1, children, ...more }) =>
  html`<div ...${more} class=${classes("ui-fit", more.class)}
    style=${{ "--ratio": ratio, ...more.style }}>
    <div class="ui-fitted">${children}</div>
  </div>`;
