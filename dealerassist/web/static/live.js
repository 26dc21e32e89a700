// Keeps the floor's list fresh.

import { showOnly } from "./show-only.js";
import { timeoutSignal } from "./timeout.js";

const EVERY = 1000;
const live = document.getElementById("live");
let tag = "";
let pressed = false;
let clockAhead = Date.parse(live.dataset.now) - Date.now(); // the server's, of this device's

function inWords(minutes) {
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

// The server sends only when each dealer came, so that its drawing stays the same as the minutes pass.
function countMinutes() {
  for (const since of live.querySelectorAll("time")) {
    const minutes = Math.floor((Date.now() + clockAhead - Date.parse(since.dateTime)) / 60_000);
    const words = inWords(Math.max(0, minutes));
    if (since.textContent !== words) since.textContent = words;
  }
}

async function refresh() {
  const headers = { "X-Requested-With": "fetch", "If-None-Match": tag };
  const response = await fetch(live.dataset.url, { headers, signal: timeoutSignal(4000) });
  if (response.status === 401) return location.reload();
  if (response.headers.has("X-Now")) clockAhead = Date.parse(response.headers.get("X-Now")) - Date.now();
  if (response.status === 304) return;
  if (!response.ok) throw new Error(response.statusText);
  const html = await response.text();
  if (pressed) return; // a row that moved under a finger would open the wrong table
  const focused = live.contains(document.activeElement) && document.activeElement.getAttribute("href");
  live.innerHTML = html;
  tag = response.headers.get("ETag");
  showOnly();
  if (focused) live.querySelector(`[href="${focused}"]`)?.focus({ preventScroll: true });
}

async function keepFresh() {
  const started = performance.now();
  const failed = !document.hidden && (await refresh().then(() => false, () => true));
  countMinutes();
  document.getElementById("cut-off").hidden = !failed;
  setTimeout(keepFresh, Math.max(200, EVERY - (performance.now() - started)));
}

live.addEventListener("pointerdown", () => (pressed = true));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(() => (pressed = false), 50));
live.addEventListener("click", ({ target }) => target.closest("a") ?? target.closest("tbody tr")?.querySelector("a").click());
countMinutes();
keepFresh();
