// What does not fit on the screen, in words. Only a room and the way into it must fit in height.
() => {
  const found = [];
  const check = (name, extra) => extra > 1 && found.push(`${name} by ${Math.round(extra)} px`);
  const page = document.documentElement;
  check("the page is too wide", page.scrollWidth - innerWidth);
  if (!document.querySelector(".room, .gate")) return found;
  check("the page is too tall", page.scrollHeight - innerHeight);
  const gate = document.querySelector(".gate");
  if (gate) check("the form is too tall", gate.scrollHeight - gate.clientHeight);
  for (const banner of document.querySelectorAll(".alerts .banner")) {
    const own = banner.getBoundingClientRect();
    const parts = "header, .room-notice button, .result button, .replay";
    for (const part of banner.closest("dialog, .room").querySelectorAll(parts)) {
      if (part.closest("dialog") !== banner.closest("dialog")) continue;
      const { top, right, bottom, left } = part.getBoundingClientRect();
      const overlap = Math.min(bottom - own.top, own.bottom - top, right - own.left, own.right - left);
      check(`a toast covers "${part.textContent.trim().slice(0, 30)}"`, overlap);
    }
  }
  for (const box of document.querySelectorAll(".table-box")) {
    check("the table is too wide", box.scrollWidth - box.clientWidth);
    check("the table is too tall", box.scrollHeight - box.clientHeight);
  }
  for (const each of document.querySelectorAll( ":is(.room, .gate) :is(button, a, input, select, .scrolls)")) {
    const own = each.getBoundingClientRect();
    if (!own.width || each.parentElement.closest(".scrolls, .unseen")) continue;
    const box = !each.closest("dialog") && each.closest(".table-box");
    const frame = box ? box.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
    const extra = Math.max(
      frame.left - own.left,
      frame.top - own.top,
      own.right - frame.right,
      own.bottom - frame.bottom,
    );
    const name = each.getAttribute("aria-label") ?? each.textContent.trim().slice(0, 30);
    check(`"${name}" is cut off`, extra);
  }
  return found;
};
