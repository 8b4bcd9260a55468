import { useLayoutEffect, useRef } from "preact/hooks";
import { classes, html } from "../lib/html.js";

const SMALLEST = 0.2;
const HALVINGS = 7;

/** A box that draws its content as large as fits, up to `most` times its own size.
 * `class` is for the content, which lays itself out anew at each size.
 * @param {{most?: number, [more: string]: any}} props
 */
export function ScaleToFit({ most = 1, children, ...more }) {
  const content = useRef(/** @type {any} */ (null));
  useLayoutEffect(() => {
    const fit = () => fitContent(content.current, most);
    // A child may change by itself, so watching this component's props would not do.
    const [sizes, changes] = [new ResizeObserver(fit), new MutationObserver(fit)];
    sizes.observe(content.current.parentElement);
    changes.observe(content.current, { subtree: true, childList: true, characterData: true });
    fit();
    return () => {
      sizes.disconnect();
      changes.disconnect();
    };
  }, [most]);
  return html`<div class="ui-scale">
    <div ...${more} ref=${content} class=${classes("ui-scaled", more.class)}>${children}</div>
  </div>`;
}

/** A binary search, since text wraps differently at each scale.
 * @param {HTMLElement} content @param {number} most
 */
function fitContent(content, most) {
  /** @param {number} scale */
  function fits(scale) {
    content.style.setProperty("--scale", String(scale));
    return (
      content.scrollHeight <= content.clientHeight && content.scrollWidth <= content.clientWidth
    );
  }
  if (fits(most)) return;
  let [low, high] = [SMALLEST, most];
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  fits(low);
}
