// A reload with the network down says so, in place of the browser's own error. Nothing of a table is cached.

const KEPT = ["/offline", "/static/base.css"];

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open("offline").then((cache) => cache.addAll(KEPT)));
  self.skipWaiting();
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  const atTable = request.mode === "navigate" && request.method === "GET" && path.startsWith("/tables/");
  if (atTable || KEPT.includes(path)) {
    event.respondWith(fetch(request).catch(() => caches.match(atTable ? KEPT[0] : path)));
  }
});
