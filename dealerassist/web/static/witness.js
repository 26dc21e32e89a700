// This browser keeps a checkpoint of the log, where the server cannot change it. It takes a newer one only after
// checking, itself, the signature and that the log has only grown. What a browser cannot check it asks the server to,
// and such a checkpoint is kept apart and shown as unchecked.

import { grewFrom, read, signedBy } from "./checkpoint.js";
import { timeoutSignal } from "./timeout.js";

const EVERY = 60_000;
const TIME_OUT = 30_000;

// Names in localStorage.
const HELD = "checkpoint"; // only a checked one ever replaces it
const UNCHECKED = "unchecked checkpoint";
const CONTRADICTED = "contradicted checkpoints"; // each with whether it has been handed in
const CHECKED = "checked signatures"; // those of the above whose signatures this browser has checked

const held = () => [HELD, UNCHECKED].map((name) => localStorage.getItem(name)).filter(Boolean);
const contradicted = () => JSON.parse(localStorage.getItem(CONTRADICTED) ?? "{}");
const checked = () => JSON.parse(localStorage.getItem(CHECKED) ?? "[]");
const kept = () => [...held(), ...Object.keys(contradicted())];

function keepAsContradicted(note, handedIn) {
  localStorage.setItem(CONTRADICTED, JSON.stringify({ ...contradicted(), [note]: handedIn }));
}

function markAsChecked(note) {
  localStorage.setItem(CHECKED, JSON.stringify(kept().filter((each) => each === note || checked().includes(each))));
}

// The server's answer or its `bad-request`. Any other failure ends this look.
async function ask(path, options) {
  const headers = { "X-Requested-With": "fetch", "X-CSRFToken": document.querySelector("meta[name=csrf]").content };
  const response = await fetch(path, { ...options, headers, signal: timeoutSignal(TIME_OUT) });
  const answer = await response.json();
  if (!response.ok && answer.code !== "bad-request") throw new Error(answer.detail);
  return answer;
}

// The server refuses a checkpoint that the room did not sign, and raises the alarm if the log contradicts one that it did.
async function handIn(note) {
  const answer = await ask("/do/check_checkpoint", { method: "POST", body: new URLSearchParams({ checkpoint: note }) });
  return { signed: answer.code !== "bad-request", agrees: answer.contradicted === false };
}

async function follow() {
  const notes = held();
  const sizes = notes.length ? notes.map((note) => read(note).size) : [0];
  const answers = await Promise.all(sizes.map((size) => ask(`/witness?size=${size}`)));
  const { checkpoint: latest, keys } = answers[0];
  if (answers.some((answer) => answer.checkpoint !== latest)) return; // a newer one was signed between the two

  const signedHere = latest ? await signedBy(read(latest), keys) : false;
  // Without the server's word, a forged checkpoint could push out a real one that this browser cannot tell from it.
  const signed = signedHere ?? (await handIn(latest)).signed;

  for (const [i, note] of notes.entries()) {
    if (note in contradicted()) continue;
    const grew = signed ? await grewFrom(read(note), read(latest), answers[i].proof) : null;
    if (grew === false) keepAsContradicted(note, false);
    // With no signed checkpoint to compare it with, or no way to hash, the server is asked.
    else if (grew === null && !(await handIn(note)).agrees) keepAsContradicted(note, true);
  }
  for (const note of kept()) {
    if (!checked().includes(note) && (await signedBy(read(note), keys))) markAsChecked(note);
  }

  // Another tab may have taken a newer checkpoint meanwhile.
  if (!signed || held().join() !== notes.join()) return;
  if (signedHere) {
    localStorage.setItem(HELD, latest);
    localStorage.removeItem(UNCHECKED);
    markAsChecked(latest);
  } else if (latest !== localStorage.getItem(HELD)) {
    localStorage.setItem(UNCHECKED, latest);
  }
}

async function handInContradicted() {
  for (const [note, handedIn] of Object.entries(contradicted())) {
    if (handedIn) continue;
    await handIn(note);
    keepAsContradicted(note, true);
  }
}

// Unless storage is persistent, a browser may clear it when space is short or the site has not been used.
let persistent = false;

async function askForPersistentStorage() {
  persistent = Boolean(await navigator.storage?.persist?.().catch(() => false));
  show();
}

function download(label, note) {
  const { size } = read(note);
  return Object.assign(document.createElement("a"), {
    className: "button",
    download: `${size}.checkpoint`,
    href: `data:text/plain;charset=utf-8,${encodeURIComponent(note)}`,
    textContent: `${label}, of ${size} entries (${checked().includes(note) ? "signature checked" : "unchecked"})`,
  });
}

function line(className, textContent) {
  return Object.assign(document.createElement("span"), { className: `wide ${className}`, textContent });
}

function show() {
  const place = document.getElementById("held");
  if (!place) return;
  place.replaceChildren(
    ...held().map((note) => download("This browser's checkpoint", note)),
    ...Object.keys(contradicted()).map((note) => download("⚑ A checkpoint that the log contradicted", note)),
  );
  if (kept().some((note) => !checked().includes(note))) {
    place.append(line("flagged", "Unchecked means that this browser has not confirmed the room's signature. That takes Safari 17, Chrome 137 or Firefox 129. Download the checkpoint, and give it to dealerassist verify."));
  }
  place.append(
    persistent
      ? line("quiet", "Persistent storage is granted: this browser will not clear its checkpoints by itself.")
      : line("flagged", "Persistent storage is not granted: this browser may clear its checkpoints by itself. Download a copy."),
  );
}

async function keepLooking() {
  // Whatever fails, as when the server is out of reach, is tried again at the next look.
  await follow().catch(console.warn);
  await handInContradicted().catch(console.warn);
  show();
  setTimeout(keepLooking, EVERY);
}

askForPersistentStorage();
keepLooking();
