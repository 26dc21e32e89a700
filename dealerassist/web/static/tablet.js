// The dealer's screen. The server draws it and decides what is legal; this sends taps and shows what comes back.

import { Entry } from "./entry.js";
import { attachKeypad } from "./pin.js";
import { Wire } from "./wire.js";

const DOUBLE_TAP = 320;
const SLOW = 900;
const POLL = 2000;
const REFUSAL_SHOWN = 8000;

const screen = document.getElementById("screen");
const alertBox = document.getElementById("alert");
const dialog = document.getElementById("signature");
const wire = new Wire(screen.dataset);
const entry = new Entry(screen);

let focus = location.search.slice(1);
let busy = null; // the key of the tap on its way
let waiting = []; // the keys of taps made meanwhile
let cutOff = false;
let turn = 0;
let lifted = Promise.resolve();
let alertTimer;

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

function status(text) {
  document.getElementById("saved").textContent = text;
}

function setCutOff(title, detail) {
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
  focus = newFocus;
  history.replaceState(null, "", focus ? `?${focus}` : location.pathname);
  entry.reset();
  byKey(key)?.focus();
  document.getElementById("voice").textContent = document.getElementById("prompt").textContent;
}

function byKey(key) {
  return [...screen.querySelectorAll("[data-key]")].find((button) => button.dataset.key === key && !button.hidden);
}

// True if this page is over: its login has ended, or its table is someone else's.
function leaves({ code }) {
  const to = { "sign-in-needed": "/login", "not-your-table": "/tables", "page-expired": location.href }[code];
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
  await open(code === "stale" ? "" : focus);
  if (!cutOff) sayBriefly(`Not taken: ${tap.label}`, detail);
}

async function sign(tap, fault) {
  const form = dialog.querySelector("form");
  const what = dialog.querySelector("[data-what]");
  form.reset();
  what.textContent = fault ?? tap.about;
  what.className = fault ? "error" : "";
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const supervisor = Object.fromEntries(new FormData(form));
  form.reset();
  if (dialog.returnValue !== "cancel" && supervisor.pin) await send(tap, supervisor);
}

function tapFor(button) {
  const label = button.querySelector("b")?.textContent.trim() ?? "the hand";
  const subject = button.id === "undo" ? button.querySelector("small") : screen.querySelector("h2");
  const body = JSON.parse(button.dataset.body, (_, value) => (value === "$entry" ? entry.value : value));
  return {
    command: button.dataset.command,
    body: { ...body, version: version() },
    focus: button.dataset.focus,
    label,
    about: `${label} (${subject.textContent})`,
  };
}

function act(button) {
  // An amount on the pad is not lost by going on to another seat or spot: it is set on the way.
  const onPad = entry.kind === "dollars" && entry.value && button.matches("[data-saves], .tab");
  const sender = onPad ? document.getElementById("enter") : button;
  if (!sender.dataset.command) return open(button.dataset.focus.replace("$entry", encodeURIComponent(entry.value)));
  const tap = { ...tapFor(sender), focus: button.dataset.focus };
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
    else waiting = [];
  }
}

function press(button) {
  const { key } = button.dataset;
  if (!busy) run(key, () => act(button));
  else if (key !== busy && key !== waiting.at(-1)) waiting.push(key);
}

function keyIn(change) {
  if (busy) waiting.push(change);
  else change();
}

// The next screen may put another button in the same place, so the guard is on the place and not the button.
function shield(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  const cover = Object.assign(document.createElement("div"), { className: "shield" });
  Object.assign(cover.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP);
}

screen.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || (cutOff && busy)) return;
  if (!cutOff) say("");
  const { chip, digit } = button.dataset;
  if (chip) keyIn(() => entry.kind === "dollars" && entry.addChip(Number(chip)));
  else if (digit) keyIn(() => entry.press(digit));
  else {
    shield(button);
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
  if (dialog.open || !["dollars", "digits"].includes(entry.kind) || event.ctrlKey || event.metaKey) return;
  if (/^([\d.]|Backspace)$/.test(event.key)) keyIn(() => entry.press(event.key));
  if (event.key === "Enter" && entry.value && !event.target.matches("[data-chip], [data-digit]")) {
    event.preventDefault();
    press(document.getElementById("enter"));
  }
});

attachKeypad(dialog.querySelector("form"));
dialog.querySelector("[data-cancel]").addEventListener("click", () => dialog.close("cancel"));

async function poll() {
  if (busy || document.hidden) return;
  const asked = ++turn;
  const answer = await wire.ask("screen", focus, { headers: { "If-None-Match": `"${version()}"` } });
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

function wake() {
  if (document.hidden) return;
  navigator.wakeLock?.request("screen").catch(() => {});
  poll();
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", poll);
addEventListener("offline", () => busy || noConnection());
navigator.serviceWorker?.register("/worker.js").catch(() => {});

const left = wire.unconfirmed();
if (left?.staff === wire.staff) run("unconfirmed", () => send(left));
else if (left) {
  wire.forget();
  say(`The last dealer's tap was not confirmed: ${left.label}`, "The screen shows what is saved. Tap here to go on.");
}
wake();
setTimeout(keepPolling, POLL);
