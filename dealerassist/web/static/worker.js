// A reload with the server out of reach gets our offline page, in place of the browser's or a proxy's own error.
// Nothing of a table is cached here: last_screen.js keeps the copy that the offline page shows.

const OFFLINE = "/offline";
const STYLES = ["base.css", "felt.css", "tablet.css", "poker.css", "settling.css", "bets.css", "buy-ins.css", "wire.css", "languages.css"];
const SCRIPTS = ["browser.js", "offline.js", "language.js", "last_screen.js", "outage.js", "shelf.js", "tap.js", "timeout.js"];
const PARTS = [...STYLES, ...SCRIPTS].map((name) => `/static/${name}`);
// Not reports or set-up, which have downloads: a long one would outlive this worker.
const PAGES = /^\/($|login$|tables($|\/)|floor($|\/))/;
const TABLE = /^\/tables\/[^/]+$/;
const TIME_OUT = 6000; // a network that has gone may swallow a request, and never fail it

let showingOffline = false;

async function keepOfflinePage() {
  const cache = await caches.open("offline");
  await cache.addAll([OFFLINE, ...PARTS]);
}

const fetchOrError = (request) => fetch(request).catch(() => Response.error());
const hasFailed = (response) => response.type === "error" || response.status >= 500;

async function page(event, path) {
  const atTable = TABLE.test(path);
  const attempts = [fetchOrError(event.request)];
  if (atTable || path === "/") attempts.push(new Promise((resolve) => setTimeout(resolve, TIME_OUT, Response.error())));
  const response = await Promise.race(attempts);
  // The app's own error page says more than ours, and tries again too. So does the one in deploy/nginx.conf.
  // But neither shows a dealer their table.
  const saysMore = !atTable && response.headers.has("X-Request-ID");
  const offline = hasFailed(response) && !saysMore && (await caches.match(OFFLINE, { ignoreVary: true }));
  showingOffline = Boolean(offline);
  // The cached styles must suit the screens that this server draws, which an upgrade may change.
  // And the cached page must be in the language of whoever deals now.
  if (atTable && response.ok) event.waitUntil(keepOfflinePage().catch(() => {}));
  return offline || response;
}

async function part(request, path) {
  const cached = await caches.match(path);
  if (cached && showingOffline) return cached;
  const response = await fetchOrError(request);
  return (hasFailed(response) && cached) || response;
}

self.addEventListener("install", (event) => {
  // This worker does nothing with a tap. A browser that has `addRoutes` then need not ask it about each one.
  event.addRoutes?.({ condition: { requestMethod: "POST" }, source: "network" }).catch(() => {});
  event.waitUntil(keepOfflinePage());
  self.skipWaiting();
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && PAGES.test(path)) event.respondWith(page(event, path));
  else if (PARTS.includes(path)) event.respondWith(part(request, path));
});
