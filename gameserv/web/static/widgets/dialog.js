import { useLayoutEffect, useRef } from "preact/hooks";
import { classes, html } from "../lib/html.js";
import { t } from "../texts.js";
import { IconButton } from "./icons.js";

/** A modal dialog, open while it is rendered. On a phone it is a sheet at the bottom.
 * @param {{title: string, onClose: () => void, [more: string]: any}} props
 */
export function Dialog({ title, onClose, children, ...more }) {
  const dialog = useRef(/** @type {any} */ (null));
  const pressedOutside = useRef(false);
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, /** @type {any} */ (document.activeElement)];
    element.showModal();
    // On the close button, the arrow keys would not scroll a long text.
    if (element.firstChild.contains(document.activeElement)) element.lastChild.focus();
    // A browser returns the focus when a dialog closes, but not when it is removed.
    return () =>
      queueMicrotask(() => document.activeElement === document.body && opener?.focus?.());
  }, []);
  const close = () => dialog.current.close();

  /** The second tap of a double tap lands on the backdrop, and must not close it.
   * @param {MouseEvent} event
   */
  function onMouseDown({ target, detail }) {
    pressedOutside.current = target === dialog.current && detail < 2;
  }

  return html`<dialog ref=${dialog} onClose=${onClose} aria-label=${title} ...${more}
    class=${classes("ui-dialog", more.class)} onMouseDown=${onMouseDown}
    onClick=${() => pressedOutside.current && close()}>
    <header>
      <h2>${title}</h2>
      <${IconButton} icon="close" label=${t("close")} onClick=${close} />
    </header>
    <div class="dialog-body scrolls" tabindex="0">${children}</div>
  </dialog>`;
}
