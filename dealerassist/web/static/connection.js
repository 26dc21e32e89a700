// Asking the server until it answers, and showing the screen that it sends.

import { forgetLastScreen, keepLastScreen } from "./last_screen.js";
import { LostRecords } from "./lost_records.js";
import * as notices from "./notices.js";
import { Outage } from "./outage.js";
import * as queue from "./queue.js";
import * as screen from "./screen.js";
import { Wire } from "./wire.js";

const SLOW = 900;
const PAUSES = [300, 700, 1500];

const table = screen.element.dataset;
const outage = new Outage(table);
export const lostRecords = new LostRecords(table);
export const wire = new Wire(table, lostRecords);

let heardAt = -Infinity;

// In milliseconds.
export const sinceHeard = () => performance.now() - heardAt;

export function heard() {
  heardAt = performance.now();
  if (outage.isLong()) queue.markLate();
  outage.heard();
  notices.setConnection("good");
}

export function heardNothing() {
  outage.heardNothing();
  notices.setConnection("cut");
}

// If this page is over, because its login has ended or its table is someone else's, goes to the one that follows.
// The queue stays on its shelf, for when this dealer is back.
export function leaveIfOver({ code }) {
  const next = { "sign-in-needed": "/login", "not-your-table": location.pathname, "page-expired": location.href }[code];
  if (!next) return false;
  if (code === "not-your-table" && queue.first()?.action.command === "release") queue.removeAll(); // that is why the table is no longer theirs
  if (code !== "page-expired") {
    forgetLastScreen();
    queue.markLate();
  }
  queue.save();
  location.assign(next);
  return true;
}

// `ask` makes one request. If the answer ends this page, nothing after this call runs.
export async function untilAnswered(ask) {
  const slow = setTimeout(() => notices.setConnection("slow"), SLOW);
  let answer = await ask();
  for (let tries = 0; !answer; tries++) {
    heardNothing();
    await new Promise((resolve) => setTimeout(resolve, PAUSES[tries] ?? PAUSES.at(-1)));
    answer = await ask();
  }
  clearTimeout(slow);
  heard();
  if (answer.problem && leaveIfOver(answer.problem)) await new Promise(() => {});
  return answer;
}

export function rememberScreen(html) {
  lostRecords.saw(screen.header().dataset);
  keepLastScreen(table, html);
}

// `expectedVersion` is the table's version if nobody else has touched it.
export function show(html, focus, expectedVersion) {
  screen.draw(html, focus);
  rememberScreen(html);
  if (screen.version() !== expectedVersion) queue.changedByOthers();
  notices.show();
}

// Draws the screen with this focus. Gives the problem, if the server refuses.
export async function open(focus, expectedVersion = screen.version()) {
  const { html, problem } = await untilAnswered(() => wire.getScreen(focus));
  if (html) show(html, focus, expectedVersion);
  return problem;
}
