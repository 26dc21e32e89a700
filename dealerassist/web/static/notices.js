// What the tablet itself tells the dealer: whether all is saved, that it is cut off, and which taps were not taken.

import { tr } from "./language.js";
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
export function tellNotTaken(taps, why, heading = tr("Not taken")) {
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
  const advice = outage.isLong() ? tr("Deal on paper.") : tr("Trying again.");
  const saved = tr("This is the table as saved at {time}.", { time: outage.lastHeard() });
  if (!taps.length) return { title: tr("No connection"), detail: `${tr("Nothing can be saved.")} ${saved} ${advice}` };
  const title = tr("Not confirmed: {taps}", { taps: taps.map((tap) => tap.label).join(", ") });
  const warning = taps.length > 1 ? tr("Do not tap again, or pay on these yet.") : tr("Do not tap again, or pay on this yet.");
  return { title, detail: `${saved} ${advice} ${warning}` };
}

function currentNotice(taps) {
  if (connection !== "good") return connectionNotice(taps);
  if (!notTaken) return null;
  return { title: `${notTaken.heading}: ${notTaken.labels.join(", ")}`, detail: `${notTaken.why} ${tr("Tap here to go on.")}` };
}

function status(taps) {
  if (connection !== "good") return taps.length ? tr("✕ Not confirmed") : tr("✕ No connection");
  if (taps.length > 1) return tr("Saving {count} taps…", { count: taps.length });
  return taps.length ? tr("Saving…") : tr("✓ Saved");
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
