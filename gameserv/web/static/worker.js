// The service worker. It only shows turn alerts, and caches nothing.

/** @type {any} */
const worker = self;
const root = new URL("..", location.href);

/** @param {{room: string, game: string, title: string}} turn */
async function alertOf({ room, game, title }) {
  // The page that registers this names its language in the query.
  const catalogues = await fetch(
    new URL(`web/texts.json?languages=${location.search.slice(1)}`, root),
  )
    .then((answer) => answer.json())
    .catch(() => ({}));
  await worker.registration.showNotification(catalogues.gameserv?.[0][1].your_turn ?? "Your turn", {
    body: catalogues[game]?.[0][1].title ?? title,
    tag: room,
    renotify: true,
    icon: new URL("web/icon.png", root).href,
    data: new URL(`r/${encodeURIComponent(room)}`, root).href,
  });
}

/** @param {string} url */
async function show(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = pages.find((/** @type {any} */ page) => page.url === url);
  await (open ? open.focus() : worker.clients.openWindow(url));
}

worker.onpush = (/** @type {any} */ event) => event.waitUntil(alertOf(event.data.json()));
worker.onnotificationclick = (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
};
