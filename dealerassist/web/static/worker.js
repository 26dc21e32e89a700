// A reload with the server out of reach says so and tries again, in place of the browser's or a proxy's own error.
// Nothing of a table is cached.

const OFFLINE = "/offline";
const KEPT = [OFFLINE, "/static/base.css", "/static/browser.js"];
// Not reports or set-up, which have downloads: a long one would outlive this worker.
const PAGES = /^\/($|login$|tables($|\/)|floor($|\/))/;

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open("offline").then((cache) => cache.addAll(KEPT)));
  self.skipWaiting();
});

async function fetchOr(request, fallback) {
  const response = await fetch(request).catch(() => Response.error());
  // The app's own error page says more than ours, and tries again too. So does the one in deploy/nginx.conf.
  const ourErrorPage = request.mode === "navigate" && response.headers.has("X-Request-ID");
  const failed = response.type === "error" || (response.status >= 500 && !ourErrorPage);
  return (failed && (await caches.match(fallback))) || response;
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && PAGES.test(path)) event.respondWith(fetchOr(request, OFFLINE));
  else if (KEPT.includes(path)) event.respondWith(fetchOr(request, path));
});
