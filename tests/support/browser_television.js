// What is wrong with a television's picture, in words. Nobody scrolls or presses there.
() => {
  const found = new Set();
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const nameOf = (element) =>
    `<${element.localName} class="${element.getAttribute("class") ?? ""}"> ` +
    `"${element.textContent.trim().slice(0, 30)}"`;
  const isDrawn = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !element.closest(".unseen");

  /** A line of text has some air above and below its letters, which is `slack`. */
  function checkInside(element, box, slack, from) {
    const frames = [screen];
    for (let each = from; each; each = each.parentElement) {
      const style = getComputedStyle(each);
      if (style.overflow !== "visible") frames.push(each.getBoundingClientRect());
      if (style.position === "fixed") break;
    }
    for (const frame of frames) {
      const across = Math.max(frame.left - box.left, box.right - frame.right);
      const down = Math.max(frame.top - box.top, box.bottom - frame.bottom) - slack;
      if (Math.max(across, down) > 1) found.add(`${nameOf(element)} is cut off`);
    }
  }

  function checkText(element, node) {
    const range = new Range();
    range.selectNode(node);
    for (const line of range.getClientRects()) {
      if (!line.width) continue;
      checkInside(element, line, line.height / 5, element);
      if (line.height < innerHeight / 60) found.add(`${nameOf(element)} is too small to read`);
    }
  }

  for (const element of document.querySelectorAll("html, .room, .room *")) {
    if (!isDrawn(element)) continue;
    const style = getComputedStyle(element);
    const extra = Math.max(
      element.scrollHeight - element.clientHeight,
      element.scrollWidth - element.clientWidth,
    );
    if (extra > 1 && (element.localName === "html" || /auto|scroll/.test(style.overflow))) {
      found.add(`${nameOf(element)} scrolls by ${extra} px`);
    }
    // The cells of a board and cards are buttons only to a keyboard.
    if (element.matches("a, button, input, select, summary") && !element.matches(".ui-grid > *, .ui-card")) {
      found.add(`${nameOf(element)} is a control`);
    }
    if (element.matches("img, svg, canvas, .ui-card, .ui-grid")) {
      checkInside(element, element.getBoundingClientRect(), 0, element.parentElement);
    }
    for (const node of element.childNodes) {
      if (node.nodeType === Node.TEXT_NODE && node.data.trim()) checkText(element, node);
    }
  }
  return [...found];
};
