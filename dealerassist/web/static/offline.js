// The page that stands in for another while the server is out of reach. It shows the table as last saved, so that it
// can be copied to paper, and loads the real page as soon as there is one.

import { tr } from "./language.js";
import { readLastScreen } from "./last_screen.js";
import { Outage } from "./outage.js";
import { readShelves } from "./shelf.js";
import { timeoutSignal } from "./timeout.js";

const EVERY = 2000;
const TIME_OUT = 4000;

const copy = readLastScreen();

function showCopy() {
  const outage = new Outage(copy);
  outage.heardNothing();
  const screen = Object.assign(document.createElement("div"), { id: "screen", innerHTML: copy.html });
  const words = document.getElementById("with-copy").content;
  words.querySelector("#alert p").textContent = tr(
    "This is a copy of the table as saved at {time}, and takes no taps. Copy it to paper if play must go on. The tablet is trying again by itself.",
    { time: outage.lastHeard() },
  );
  const unsent = readShelves(copy).flatMap((shelf) => shelf.taps);
  if (unsent.length) words.querySelector("#unsent").textContent = tr("Not confirmed: {taps}", { taps: unsent.map((tap) => tap.label).join(", ") });

  const toMove = [...screen.querySelectorAll("#to-move:not(.answered) > :first-child > *")].map((line) => line.textContent);
  if (toMove.length) words.querySelector("#unsent").append(" ", tr("Still to put right: {chips}", { chips: toMove.join("; ") }));

  const feltBehindPanel = screen.querySelector("#covered-felt");
  if (feltBehindPanel) {
    screen.querySelector("main").classList.remove("all-panel");
    screen.querySelector("#panel").before(feltBehindPanel.content);
  }
  // The prompt may be out of date, and no button works here. Those on the felt stay, since they hold its figures.
  for (const part of screen.querySelectorAll("header :is(a, button), #panel :is(a, button, label, h3):not(.bank-line *)")) part.remove();
  for (const button of screen.querySelectorAll("button")) button.setAttribute("aria-disabled", "true");
  screen.querySelector("#saved").textContent = tr("✕ No connection");
  screen.querySelector("#prompt").replaceChildren(words.querySelector("#alert"));
  screen.querySelector("footer").replaceChildren(words.querySelector("#unsent"));
  document.body.className = "tablet copy";
  document.body.replaceChildren(screen);
}

async function serverIsBack() {
  const response = await fetch(location.href, { signal: timeoutSignal(TIME_OUT) });
  return response.status < 500;
}

async function keepTrying() {
  if (await serverIsBack().catch(() => false)) location.reload();
  else setTimeout(keepTrying, EVERY);
}

setTimeout(keepTrying, EVERY);
if (copy) showCopy();
