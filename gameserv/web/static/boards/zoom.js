// Zooming makes a map larger than its box. The browser's own scrolling then pans it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

export const MOST_ZOOM = 5;
const DRAG_PIXELS = 6;

/** The zoom, a way to change it, and the attributes of the box that scrolls. */
export function usePanAndZoom() {
  const ref = useRef(/** @type {any} */ (null));
  const [zoom, setZoom] = useState(1);
  const gesture = useRef({ spread: 0, dragged: 0, keepStill() {} }).current;
  useLayoutEffect(() => gesture.keepStill(), [zoom]);

  /** The point of the screen stays over the same point of the map.
   * @param {number} factor @param {number} [x] @param {number} [y]
   */
  function zoomBy(factor, x, y) {
    const view = ref.current;
    const box = view.getBoundingClientRect();
    const [atX, atY] = [x ?? box.x + box.width / 2, y ?? box.y + box.height / 2];
    const before = view.firstChild.getBoundingClientRect();
    gesture.keepStill = () => {
      const after = view.firstChild.getBoundingClientRect();
      const scale = after.width / before.width;
      view.scrollBy(
        after.x + (atX - before.x) * scale - atX,
        after.y + (atY - before.y) * scale - atY,
      );
    };
    setZoom((old) => Math.min(Math.max(old * factor, 1), MOST_ZOOM));
  }

  /** @param {TouchEvent} event */
  function pinch(event) {
    const [one, other] = event.touches;
    const spread = other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
    if (spread && event.cancelable) event.preventDefault();
    if (spread && gesture.spread && event.type === "touchmove") {
      const [x, y] = [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2];
      zoomBy(spread / gesture.spread, x, y);
    }
    gesture.spread = spread;
  }

  return {
    zoom,
    zoomBy,
    ref,
    ontouchstart: pinch,
    ontouchmove: pinch,
    /** @param {WheelEvent} event */
    onWheel(event) {
      event.preventDefault();
      zoomBy(2 ** (-event.deltaY / 400), event.clientX, event.clientY);
    },
    onPointerDown() {
      gesture.dragged = 0;
    },
    /** @param {PointerEvent} event */
    onPointerMove({ pointerType, buttons, movementX, movementY }) {
      if (pointerType !== "mouse" || buttons !== 1 || zoom === 1) return;
      gesture.dragged += Math.hypot(movementX, movementY);
      ref.current.scrollBy(-movementX, -movementY);
    },
    /** The end of a drag is no move. @param {MouseEvent} event */
    onClickCapture(event) {
      if (event.detail && gesture.dragged > DRAG_PIXELS) event.stopPropagation();
    },
  };
}
