// The screen that the server last drew: showing it, and reading it.

import { Entry } from "./entry.js";
import { fit } from "./fitting.js";
import { tr } from "./language.js";
import { keyOf } from "./tap.js";

export const element = document.getElementById("screen");
export const entry = new Entry(element);

fit(element);
addEventListener("resize", () => fit(element));

let openFocus = location.search.slice(1);
let drawnAt = performance.now();

export const header = () => element.querySelector("header");
export const version = () => Number(header().dataset.version);
export const round = () => Number(header().dataset.round);
export const language = () => element.querySelector("[data-language]").dataset.language;

// What the dealer has opened, as the query of the page's address. See screen/focus.py.
export const focus = () => openFocus;

export function focusPart(name) {
  return new URLSearchParams(openFocus).get(name);
}

export function buttonWithKey(key) {
  return [...element.querySelectorAll("button:enabled:not([hidden])")].find((button) => keyOf(button) === key);
}

const toMoveList = () => element.querySelector(".to-move-list");

export function draw(html, newFocus) {
  const active = document.activeElement;
  const wasTyping = active === entry.field;
  const scrolled = toMoveList()?.scrollTop;
  element.innerHTML = html;
  if (scrolled) toMoveList()?.scrollTo(0, scrolled); // or another row would slide under the dealer's finger
  openFocus = newFocus;
  drawnAt = performance.now();
  putInAddress(newFocus);
  entry.attach();
  fit(element);
  if (wasTyping) entry.field?.focus();
  else if (keyOf(active)) buttonWithKey(keyOf(active))?.focus();
  document.getElementById("voice").textContent = document.getElementById("prompt").textContent;
}

function putInAddress(query) {
  if (location.search.slice(1) === query) return;
  try {
    history.replaceState(null, "", query ? `?${query}` : location.pathname);
  } catch {
    // Safari limits how often the address may change. A later drawing will set it.
  }
}

export function markWaiting(taps) {
  const keys = new Set(taps.map((tap) => tap.key));
  for (const button of element.querySelectorAll("button")) button.classList.toggle("waiting", keys.has(keyOf(button)));
}

export const rotationClock = () => element.querySelector("[data-seconds]");

export function countDown() {
  const clock = rotationClock();
  if (!clock) return;
  const left = Number(clock.dataset.seconds) - Math.round((performance.now() - drawnAt) / 1000);
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.textContent = left > 0 ? tr("Rotate in {time}", { time }) : tr("Rotation is overdue");
}
