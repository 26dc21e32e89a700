// The practice table. It has the real screen's touches and keypad. But no tap changes anything on the server, so it
// needs none of the live tablet's queue, and keeps nothing in the browser.

import * as screen from "./screen.js";
import { keyOf, tapOn, typedDigit, typedEnter } from "./tap.js";

const { entry } = screen;
const alert = document.getElementById("alert");
let turns = Promise.resolve();

function inTurn(tap) {
  screen.element.setAttribute("aria-busy", "true");
  const last = turns.then(() => take(tap)).catch(() => (alert.hidden = false));
  turns = last;
  last.then(() => turns === last && screen.element.removeAttribute("aria-busy"));
}

async function take(tap) {
  // A tap that was made on an earlier step is no answer to this one.
  if (tap.round !== screen.round() && !tap.digit) return;
  if (tap.chip) return entry.addChip(tap.chip);
  if (tap.digit) return entry.takesDigits && entry.press(tap.digit);
  const button = tap.key === "enter" ? screen.element.querySelector("footer .primary:not([hidden])") : screen.buttonWithKey(tap.key);
  if (!button) return;
  if (button.href) return location.assign(button.href);
  await ask(button.dataset);
}

async function ask({ command, body, focus }) {
  const query = new URLSearchParams(`${screen.header().dataset.place}&${focus}`);
  if (command) {
    query.set("command", command);
    query.set("body", JSON.stringify(JSON.parse(body), (_, value) => (value === "$entry" ? entry.value : value)));
  }
  const response = await fetch(`${location.pathname}/screen?${query}`, { headers: { "X-Requested-With": "fetch" } });
  if (!response.ok) return location.reload(); // the page then says why, or asks for a sign-in
  alert.hidden = true;
  if (command) entry.set("");
  screen.draw(await response.text(), "");
  history.replaceState(null, "", `?${screen.header().dataset.place}`);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey) return;
  if (/^([\d.]|Backspace)$/.test(event.key)) inTurn(typedDigit(event.key, screen.header()));
  if (event.key === "Enter" && !event.target.matches("button, a")) inTurn(typedEnter(screen.header()));
}

presses.onPress = ({ button, header }) => keyOf(button) && inTurn(tapOn(button, header, false));
presses.early.forEach(presses.onPress);
document.addEventListener("keydown", onKey);
