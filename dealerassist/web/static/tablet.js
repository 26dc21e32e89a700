// The dealer's screen. The server draws it and decides what is legal; this sends taps and shows what comes back.

import { Entry } from "./entry.js";
import { Guard } from "./guard.js";
import { LostRecords } from "./lost_records.js";
import { attachKeypad } from "./pin.js";
import { Wire } from "./wire.js";

const SLOW = 900;
const POLL = 2000;
const OUTAGE = 120_000; // long enough for a round to have been dealt on paper
const REFUSAL_SHOWN = 8000;

const screen = document.getElementById("screen");
const alertBox = document.getElementById("alert");
const dialog = document.getElementById("signature");
const lostRecords = new LostRecords(screen.dataset, (choice) => choice === "call" && callFloor());
const wire = new Wire(screen.dataset, lostRecords);
const entry = new Entry(screen);
const guard = new Guard(tooQuick);

let focus = location.search.slice(1);
let busy = null; // the key of the tap on its way
let waiting = []; // the keys of taps made meanwhile
let cutOff = false;
let heardAt = Date.now();
let turn = 0;
let lifted = Promise.resolve();
let alertTimer;
let drawnAt = performance.now();

const version = () => Number(screen.querySelector("header").dataset.version);

function say(title, detail = "") {
  clearTimeout(alertTimer);
  alertBox.hidden = !title;
  alertBox.children[0].textContent = title;
  alertBox.children[1].textContent = detail;
}

function sayBriefly(title, detail) {
  say(title, detail);
  alertTimer = setTimeout(() => say(""), REFUSAL_SHOWN);
}

function tooQuick() {
  if (!cutOff) sayBriefly("Too quick: some taps were not taken", "The table shows what is saved. Go on from there.");
}

function status(text) {
  document.getElementById("saved").textContent = text;
}

function setCutOff(title, detail) {
  if (!title && cutOff && Date.now() - heardAt > OUTAGE) setTimeout(() => busy || screen.querySelector(".pot-felt, .all-panel") || run("outage", () => open("panel=resume")));
  if (!title) heardAt = Date.now();
  if (title || cutOff) say(title, detail);
  cutOff = Boolean(title);
  document.body.classList.toggle("cut-off", cutOff);
  status(cutOff ? `✕ ${title.split(":")[0]}` : "✓ Saved");
  if (cutOff) waiting = [];
}

function noConnection() {
  setCutOff("No connection", "Nothing can be saved. This screen may be out of date. Trying again.");
}

async function show(html, newFocus) {
  await lifted; // replacing a button under a finger would lose its tap
  const key = document.activeElement.dataset.key;
  screen.innerHTML = html;
  lostRecords.saw(screen.querySelector("header").dataset);
  focus = newFocus;
  history.replaceState(null, "", focus ? `?${focus}` : location.pathname);
  entry.reset();
  drawnAt = performance.now();
  byKey(key)?.focus();
  document.getElementById("voice").textContent = document.getElementById("prompt").textContent;
}

function byKey(key) {
  return [...screen.querySelectorAll("[data-key]")].find((button) => button.dataset.key === key && !button.hidden);
}

// True if this page is over: its login has ended, or its table is someone else's.
function leaves({ code }) {
  const to = { "sign-in-needed": "/login", "not-your-table": location.pathname, "page-expired": location.href }[code];
  if (to) location.assign(to);
  return Boolean(to);
}

async function open(wanted) {
  const answer = await wire.ask("screen", wanted);
  if (!answer) return noConnection();
  setCutOff("");
  if (answer.html) await show(answer.html, wanted);
  else if (!leaves(answer.problem)) sayBriefly("Not taken", answer.problem.detail);
}

async function send(tap, supervisor) {
  const unconfirmed = () => setCutOff(`Not confirmed: ${tap.label}`, "Trying again. Do not tap it twice, or pay on it yet.");
  const slow = setTimeout(unconfirmed, SLOW);
  status("Saving…");
  const answer = await wire.send(tap, supervisor, unconfirmed);
  clearTimeout(slow);
  if (answer.html) await show(answer.html, tap.focus);
  setCutOff("");
  if (answer.html || leaves(answer.problem)) return;
  waiting = [];
  const { code, detail } = answer.problem;
  if (["wrong-secret", "cannot-sign", "locked-out"].includes(code)) return sign({ ...tap, key: null }, detail);
  await open(["stale", "records-lost"].includes(code) ? "" : focus);
  if (!cutOff) sayBriefly(`Not taken: ${tap.label}`, detail);
}

async function sign(tap, fault) {
  const form = dialog.querySelector("form");
  const what = dialog.querySelector("[data-what]");
  form.reset();
  what.textContent = fault ?? tap.label;
  what.className = fault ? "error" : "";
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const supervisor = Object.fromEntries(new FormData(form));
  form.reset();
  const call = { command: "call-floor", body: { approval: true, note: tap.label.slice(0, 200) }, focus, label: "The call" };
  if (dialog.returnValue === "call") await send(call);
  else if (dialog.returnValue !== "cancel" && supervisor.pin) await send(tap, supervisor);
}

function tapFor(button) {
  const label = button.matches(".pieces *") ? "The hand" : button.querySelector("b").textContent.trim();
  const about = button.dataset.about ?? (button.id === "undo" ? button.querySelector("small").textContent : "");
  const body = JSON.parse(button.dataset.body, (_, value) => (value === "$entry" ? entry.value : value));
  return { command: button.dataset.command, body: { ...body, version: version() }, label: `${label} ${about}`.trim() };
}

async function act(button) {
  const { command, focus: wanted, key } = button.dataset;
  const amount = entry.kind === "dollars" && entry.value ? entry.text : "";
  if (amount && button.matches(".switch")) {
    await open(wanted);
    return entry.press(amount);
  }
  // An amount on the pad is not lost by going on to something else: it is set on the way.
  const setFirst = amount && (command ? button.matches("#repeat, .tabs *") : button.id !== "more");
  const sender = setFirst ? document.getElementById("enter") : button;
  if (!sender.dataset.command) return open(wanted.replace("$entry", encodeURIComponent(entry.value)));
  if (setFirst && command) waiting.unshift(key);
  const tap = { ...tapFor(sender), focus: setFirst && command && button.id !== "repeat" ? focus : wanted };
  return "signed" in sender.dataset ? sign(tap) : send(tap);
}

async function run(key, job) {
  busy = key;
  turn++;
  screen.setAttribute("aria-busy", "true");
  try {
    await job();
  } finally {
    busy = null;
    screen.removeAttribute("aria-busy");
  }
  while (waiting.length && !busy) {
    const next = waiting.shift();
    if (typeof next === "function") next();
    else if (byKey(next)) press(byKey(next));
    else {
      waiting = [];
      tooQuick();
    }
  }
}

function press(button) {
  const { key } = button.dataset;
  if (!busy) return run(key, () => act(button));
  if (key !== (waiting.at(-1) ?? busy)) return waiting.push(key);
  // The same button again, before the screen has changed: impatience, or the next seat? It is never guessed.
  tooQuick();
  guard.halt("Wait…");
}

function callFloor() {
  const button = document.querySelector('#call[data-command="call-floor"]');
  if (button) press(button);
}

function keyIn(change) {
  if (busy) waiting.push(change);
  else change();
}

screen.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || (cutOff && busy)) return;
  if (!cutOff) say("");
  const { chip, digit } = button.dataset;
  if (chip) keyIn(() => entry.kind === "dollars" && entry.addChip(Number(chip)));
  else if (digit) keyIn(() => entry.press(digit));
  else {
    guard.after(button);
    press(button);
  }
});

screen.addEventListener("pointerdown", () => {
  lifted = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve, 30), { once: true });
    setTimeout(resolve, 400);
  });
});

screen.addEventListener("input", () => entry.show());
alertBox.addEventListener("click", () => cutOff || say(""));

// A card reader types the number and then Enter.
document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || !["dollars", "digits"].includes(entry.kind) || event.ctrlKey || event.metaKey) return;
  if (/^([\d.]|Backspace)$/.test(event.key)) keyIn(() => entry.press(event.key));
  if (event.key === "Enter" && entry.value && !event.target.matches("[data-chip], [data-digit]")) {
    event.preventDefault();
    press(document.getElementById("enter"));
  }
});

attachKeypad(dialog.querySelector("form"));
dialog.querySelectorAll("[data-close]").forEach((each) => each.addEventListener("click", () => dialog.close(each.dataset.close)));

async function poll(redraw = false) {
  if (busy || document.hidden) return;
  const asked = ++turn;
  const answer = await wire.ask("screen", focus, { headers: redraw ? {} : { "If-None-Match": `"${screen.querySelector("header").dataset.tag}"` } });
  if (answer?.html) await lifted;
  if (asked !== turn && (answer || busy)) return;
  if (!answer) return noConnection();
  setCutOff("");
  if (answer.html) await show(answer.html, focus);
  if (answer.problem) leaves(answer.problem);
}

async function keepPolling() {
  await poll();
  setTimeout(keepPolling, POLL);
}

function countDown() {
  const clock = screen.querySelector("[data-seconds]");
  if (!clock) return;
  const left = Number(clock.dataset.seconds) - Math.round((performance.now() - drawnAt) / 1000);
  clock.textContent = left > 0 ? `Rotate in ${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Rotation is overdue";
}

function wake() {
  if (document.hidden) return;
  navigator.wakeLock?.request("screen").catch(() => {});
  poll(Boolean(screen.querySelector("[data-seconds]"))); // a sleeping tablet's own clock stands still
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", () => poll());
addEventListener("offline", () => busy || noConnection());
navigator.serviceWorker?.register("/worker.js").catch(() => {});

lostRecords.saw(screen.querySelector("header").dataset);
const left = wire.unconfirmed();
if (left?.staff === wire.staff) run("unconfirmed", () => send(left));
else if (left) {
  wire.forget();
  say(`The last dealer's tap was not confirmed: ${left.label}`, "The screen shows what is saved. Tap here to go on.");
}
wake();
setTimeout(keepPolling, POLL);
setInterval(countDown, 1000);
