// The service worker. It only serves alerts, and caches nothing.

/** @type {any} */
const worker = self;
const root = new URL("..", location.href);

/** @param {{type: string, title: string, room: string, game: string, path?: string}} alert */
async function alertOf({ type, title, room, game, path }) {
  // The page that registers this names its language in the query.
  const catalogues = await fetch(
    new URL(`web/texts.json?languages=${location.search.slice(1)}`, root),
  )
    .then((answer) => answer.json())
    .catch(() => ({}));
  /** @param {string} catalogue @param {string} key */
  const text = (catalogue, key) => catalogues[catalogue]?.[0][1][key];
  const about = text(game, "title") ?? title;
  const headline = text("people", `alert.${type}`);
  const page = new URL(path || `r/${encodeURIComponent(room)}`, root).href;
  await worker.registration.showNotification(headline ?? about, {
    body: headline ? about : "",
    tag: room || page,
    renotify: true,
    icon: new URL("web/icon.png", root).href,
    data: page,
  });
}

/** Where a browser does not say what it replaced, the next visit repairs it.
 * @param {{oldSubscription: PushSubscription | null, newSubscription: PushSubscription | null}} change
 */
async function replace({ oldSubscription: old, newSubscription }) {
  if (!old) return;
  const fresh = newSubscription ?? (await worker.registration.pushManager.subscribe(old.options));
  await fetch(new URL("api/v1/push/replacements", root), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ old, new: fresh }),
  });
}

/** @param {string} url */
async function show(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = pages.find((/** @type {any} */ page) => page.url === url);
  await (open ? open.focus() : worker.clients.openWindow(url));
}

worker.onpush = (/** @type {any} */ event) => event.waitUntil(alertOf(event.data.json()));
worker.onpushsubscriptionchange = (/** @type {any} */ event) => event.waitUntil(replace(event));
worker.onnotificationclick = (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
};
