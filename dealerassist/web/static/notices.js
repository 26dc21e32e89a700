// What the tablet itself tells the dealer: whether all is saved, that it is cut off, and which taps were not taken.

import { Outage } from "./outage.js";
import * as paperQuestion from "./paper_question.js";
import * as queue from "./queue.js";
import * as screen from "./screen.js";

const TIME_TO_READ = 1500; // a dealer who is tapping quickly must not close a notice unread

const outage = new Outage(screen.element.dataset);
const box = document.getElementById("alert");

let connection = "good"; // or "slow", or "cut"
let notTaken = null; // { heading, labels, why }
let quietSince = 0;

export const isCutOff = () => connection === "cut";

export function setConnection(state) {
  if (state !== "slow" || connection === "good") connection = state;
  show();
}

// It adds to a notice that is still up, and keeps that one's reason: the first is the cause of the others.
export function tellNotTaken(taps, why, heading = "Not taken") {
  if (!taps.length) return;
  notTaken ??= { heading, labels: [], why };
  notTaken.labels.push(...taps.map((tap) => tap.label));
  quietSince = performance.now();
  show();
}

// The notice goes at the first tap after a pause.
export function dealerTapped() {
  if (connection === "good" && performance.now() - quietSince > TIME_TO_READ) notTaken = null;
  quietSince = performance.now();
}

box.addEventListener("click", () => {
  if (connection === "good") notTaken = null;
  show();
});

function connectionNotice(taps) {
  const advice = outage.isLong() ? "Deal on paper." : "Trying again.";
  const saved = `This is the table as saved at ${outage.lastHeard()}.`;
  if (!taps.length) return { title: "No connection", detail: `Nothing can be saved. ${saved} ${advice}` };
  const title = `Not confirmed: ${taps.map((tap) => tap.label).join(", ")}`;
  return { title, detail: `${saved} ${advice} Do not tap again, or pay on ${taps.length > 1 ? "these" : "this"} yet.` };
}

function currentNotice(taps) {
  if (connection !== "good") return connectionNotice(taps);
  if (!notTaken) return null;
  return { title: `${notTaken.heading}: ${notTaken.labels.join(", ")}`, detail: `${notTaken.why} Tap here to go on.` };
}

function status(taps) {
  if (connection !== "good") return taps.length ? "✕ Not confirmed" : "✕ No connection";
  if (taps.length > 1) return `Saving ${taps.length} taps…`;
  return taps.length ? "Saving…" : "✓ Saved";
}

// A screen reader says an alert again whenever its text is set.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function show() {
  const taps = queue.all();
  const notice = currentNotice(taps);
  box.hidden = !notice;
  box.classList.toggle("long", notice?.title.length > 50);
  setText(box.querySelector("b"), notice?.title ?? "");
  setText(box.querySelector("span"), notice?.detail ?? "");
  setText(document.getElementById("saved"), status(taps));
  document.body.classList.toggle("cut-off", connection !== "good");
  screen.markWaiting(taps);
  paperQuestion.remind();
}

export const allWereTaken = () => notTaken === null;
