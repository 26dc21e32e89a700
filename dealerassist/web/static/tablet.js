// The dealer's screen. The server draws it and decides what is legal; the tablet sends taps and shows what comes back.
// This module starts the others, and polls. A tap passes through them in this order:
//
//   touch.js    sees the press
//   tap.js      writes it down
//   queue.js    holds it, and keeps it on a shelf (shelf.js) in case of a reload
//   turns.js    takes it when those before it have been answered
//   verdict.js  finds its button on the screen as it is by then
//   command.js  sends it, through connection.js and wire.js
//   screen.js   shows the answer, and notices.js says what is waiting or was not taken

import * as connection from "./connection.js";
import { tr } from "./language.js";
import * as notices from "./notices.js";
import * as paperQuestion from "./paper_question.js";
import * as queue from "./queue.js";
import * as screen from "./screen.js";
import { keyOf, tapOn, typedDigit, typedEnter } from "./tap.js";
import * as turns from "./turns.js";

const POLL = 2000;
const { entry } = screen;

function addTap(tap, header) {
  notices.dealerTapped();
  queue.add(tap, header);
  turns.saveAndShow();
  turns.run();
}

function onPress({ button, header }) {
  if (keyOf(button)) addTap(tapOn(button, header, queue.all().length > 0), header);
}

function callFloor() {
  const button = document.querySelector('#call[data-command="call-floor"]');
  if (button) onPress({ button, header: screen.header() });
}

// A card reader types the number and then Enter.
function onKey(event) {
  if (document.querySelector("dialog[open]") || event.target.matches("input") || event.ctrlKey || event.metaKey) return;
  const keypadMayBeComing = queue.all().length > 0;
  if (!entry.takesDigits && !keypadMayBeComing) return;
  const header = screen.header();
  if (/^([\d.]|Backspace)$/.test(event.key)) addTap(typedDigit(event.key, header), header);
  const hasDigits = entry.value || queue.all().at(-1)?.digit;
  if (event.key === "Enter" && hasDigits && !event.target.matches("[data-chip], [data-digit]")) {
    event.preventDefault();
    addTap(typedEnter(header), header);
  }
}

function onTyping(event) {
  entry.set(event.target.value);
  queue.save();
}

// A link to another page, such as Change dealer, waits for the taps that were made before it.
async function onLink(event) {
  const link = event.target.closest("a[href]");
  if (!link || !turns.isRunning() || notices.isCutOff()) return;
  event.preventDefault();
  await turns.run();
  if (notices.allWereTaken()) location.assign(link.href);
}

async function poll(evenIfUnchanged = false) {
  if (turns.isRunning() || document.hidden) return;
  const [runs, header] = [turns.runsSoFar(), screen.header()];
  const answer = await connection.wire.getScreen(screen.focus(), evenIfUnchanged ? null : header.dataset.tag);
  if (runs !== turns.runsSoFar() || header !== screen.header()) return;
  if (!answer) return connection.heardNothing();
  connection.heard();
  if (answer.problem && connection.leaveIfOver(answer.problem)) return;
  if (answer.html) connection.show(answer.html, screen.focus(), screen.version());
  // The dealer has chosen another language elsewhere, and the page around the screen is still in the old one.
  if (screen.language() !== document.documentElement.lang) return location.reload();
  if (paperQuestion.mustBeOpened()) turns.run();
}

// The answer to a tap says all that a poll would, so the next poll is due that long after either.
async function keepPolling() {
  const dueIn = POLL - connection.sinceHeard();
  if (dueIn > 0) return setTimeout(keepPolling, dueIn);
  await poll().catch(reportError);
  setTimeout(keepPolling, POLL);
}

function wake() {
  if (document.hidden) return;
  navigator.wakeLock?.request("screen").catch(() => {});
  poll(Boolean(screen.rotationClock())); // a sleeping tablet's own clock stands still
}

// Goes back to the panel that this dealer's last page had open, with its pieces and whatever was keyed in.
async function carryOn(kept) {
  const next = kept.taps[0];
  const justArrived = screen.focusPart("hello") && kept.round === screen.round();
  // The dealer may have tapped the screen that this page came with. It is then not changed under their taps.
  const goBack = next || (justArrived && !presses.early.length);
  // If a request was on its way, its answer will show whether anyone else has touched the table.
  const expectedVersion = next?.request ? screen.version() : kept.version;
  if (goBack) await connection.open(kept.focus, expectedVersion);
  if (kept.keyed?.panel === entry.panel) entry.set(kept.keyed.text);
}

function start() {
  connection.rememberScreen(screen.element.innerHTML);
  const { kept, abandoned } = queue.restore();
  connection.heard();
  notices.tellNotTaken(abandoned, tr("The screen shows what is saved."), tr("Not confirmed before you came"));
  turns.run(() => kept && carryOn(kept));
  presses.onPress = onPress;
  presses.early.forEach(onPress);
  notices.show();
  screen.element.classList.remove("starting");
}

screen.element.addEventListener("input", onTyping);
screen.element.addEventListener("click", onLink);
document.addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", wake);
addEventListener("online", () => poll());
addEventListener("offline", connection.heardNothing);
connection.lostRecords.onCallFloor = callFloor;
navigator.serviceWorker?.register("/worker.js").catch(() => {});

start();
setTimeout(wake);
setTimeout(keepPolling, POLL);
setInterval(screen.countDown, 1000);
