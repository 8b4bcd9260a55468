import { toChildArray } from "preact";
import { classes, html } from "../lib/html.js";
import { useRovingFocus } from "./roving.js";

/** A playing card. With `onClick` it is a button.
 * @param {{label?: string, onClick?: (event: Event) => void, selected?: boolean,
 *   playable?: boolean, barred?: boolean, pending?: boolean, faceDown?: boolean,
 *   [more: string]: any}} props
 */
export function Card(props) {
  const { label, onClick, selected, playable, barred, pending, faceDown, children, ...more } =
    props;
  const kind = classes(
    "ui-card",
    selected && "selected",
    playable && "playable",
    barred && "barred",
    pending && "pending",
    faceDown && "face-down",
    more.class,
  );
  const face = !faceDown && children;
  return onClick
    ? html`<button type="button" aria-label=${label} aria-pressed=${selected}
        aria-disabled=${barred || undefined} onClick=${onClick} ...${more} class=${kind}>${face}</button>`
    : html`<span role=${label && "img"} aria-label=${label} ...${more} class=${kind}>${face}</span>`;
}

/** Cards in one row that overlap as needed, or with `wrap` in several rows.
 * @param {{label: string, wrap?: boolean, [more: string]: any}} props
 */
export const Hand = ({ label, wrap, children, ...more }) =>
  html`<div aria-label=${label} ...${useRovingFocus()} ...${more}
    class=${classes("ui-hand", wrap ? "wrapped" : "fanned", more.class)}
    style=${{ "--overlapped": toChildArray(children).length - 1, ...more.style }}>${children}</div>`;
