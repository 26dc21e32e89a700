// Keeps the floor's list fresh.

import { timeoutSignal } from "./timeout.js";

const EVERY = 1000;
const live = document.getElementById("live");
const only = document.getElementById("only");
let tag = "";
let pressed = false;

function filter() {
  const words = only.value.trim().toLowerCase();
  for (const row of live.querySelectorAll("tbody tr")) row.hidden = !row.textContent.toLowerCase().includes(words);
}

async function refresh() {
  const headers = { "X-Requested-With": "fetch", "If-None-Match": tag };
  const response = await fetch(live.dataset.url, { headers, signal: timeoutSignal(4000) });
  if (response.status === 401) return location.reload();
  if (response.status === 304) return;
  if (!response.ok) throw new Error(response.statusText);
  const html = await response.text();
  if (pressed) return; // a row that moved under a finger would open the wrong table
  const focused = live.contains(document.activeElement) && document.activeElement.getAttribute("href");
  live.innerHTML = html;
  tag = response.headers.get("ETag");
  filter();
  if (focused) live.querySelector(`[href="${focused}"]`)?.focus({ preventScroll: true });
}

async function keepFresh() {
  const started = performance.now();
  const failed = !document.hidden && (await refresh().then(() => false, () => true));
  document.getElementById("cut-off").hidden = !failed;
  setTimeout(keepFresh, Math.max(200, EVERY - (performance.now() - started)));
}

only.addEventListener("input", filter);
live.addEventListener("pointerdown", () => (pressed = true));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(() => (pressed = false), 50));
keepFresh();
