// Gives each tap in the queue its turn, one at a time.

import { prepare, send } from "./command.js";
import { lostRecords, open } from "./connection.js";
import { tr } from "./language.js";
import * as notices from "./notices.js";
import * as paperQuestion from "./paper_question.js";
import * as queue from "./queue.js";
import * as screen from "./screen.js";
import { fullNameOf, seatOpenedBy, tapOn } from "./tap.js";
import { verdictOn } from "./verdict.js";

const { entry } = screen;

let running = null;
let runs = 0;

export const isRunning = () => running !== null;
// A poll compares this before and after, since its answer is out of date if a tap has had a turn meanwhile.
export const runsSoFar = () => runs;

// Works until the queue is empty. `firstOfAll` is done before any tap.
export function run(firstOfAll) {
  running ??= takeTurns(firstOfAll).finally(() => {
    running = null;
    screen.element.removeAttribute("aria-busy");
  });
  return running;
}

export function saveAndShow() {
  queue.save();
  notices.show();
}

async function takeTurns(firstOfAll) {
  runs++;
  screen.element.setAttribute("aria-busy", "true");
  await firstOfAll?.();
  for (;;) {
    const tap = queue.first();
    // A request that may have arrived is settled before anything else.
    if (tap?.request) await finish(tap, () => send(tap));
    else if (paperQuestion.mustBeOpened()) await askAboutPaper();
    else if (!tap) return saveAndShow();
    else if (notices.isCutOff()) await open(screen.focus());
    else await finish(tap, () => takeTurn(tap));
  }
}

async function askAboutPaper() {
  const problem = await open(paperQuestion.FOCUS);
  if (problem) throw new Error(problem.detail);
  notices.tellNotTaken(queue.removeAll(), tr("First say whether rounds were dealt on paper."));
  saveAndShow();
}

// `turn` gives an outcome, as `send` in command.js does.
async function finish(tap, turn) {
  const outcome = await turn().catch((error) => {
    reportError(error); // a fault with one tap must not jam the queue
    return { refused: tr("The tablet failed. Check the screen.") };
  });
  if (outcome.taken || outcome.cancelled || outcome.refused) queue.remove(tap);
  if (outcome.taken && seatOpenedBy(tap)) queue.openSeat(seatOpenedBy(tap));
  if (outcome.cancelled || outcome.refused) queue.doubtAll();
  if (outcome.refused) notices.tellNotTaken([tap, ...(outcome.andTheRest ? queue.removeAll() : [])], outcome.refused);
  // What is left of an amount, when one of its chips was not taken, must not be set by the next tap.
  const usedTheEntry = outcome.taken && tap.request && tap.buttonId !== "call";
  if (outcome.refused || usedTheEntry) entry.clearNumber();
  saveAndShow();
}

async function takeTurn(tap) {
  if (lostRecords.isUnread()) return { refused: tr("Records have been lost."), andTheRest: true };
  const { action, button, ignore, refuse, andTheRest } = verdictOn(tap);
  if (ignore) return { taken: true };
  if (refuse) return { refused: refuse, andTheRest };
  if (tap.chip || tap.digit) return keyIn(tap);
  if (button && setsTheAmountFirst(button)) return setTheAmountFirst(tap, action);
  if (!action.command) return follow(action, button);
  prepare(tap, action, button ? fullNameOf(button) : tap.label);
  return { again: true };
}

function keyIn({ chip, digit }) {
  if (chip) entry.addChip(chip);
  else entry.press(digit);
  return { taken: true };
}

// A button with no command opens something.
async function follow(action, button) {
  if (button.matches(".nothing-on-paper")) paperQuestion.answered();
  const focus = (action.focus ?? screen.focus()).replace("$entry", encodeURIComponent(entry.value));
  const problem = focus === screen.focus() ? null : await open(focus);
  if (problem) return { refused: problem.detail };
  if (!button.matches(".switch, .keeps-amount")) entry.clearNumber();
  return { taken: true };
}

// An amount on the pad is not lost by going on to something else: it is set on the way.
function setsTheAmountFirst(button) {
  if (entry.kind !== "dollars" || !entry.value || !document.getElementById("enter")?.dataset.command) return false;
  if (button.dataset.command) return button.matches("#repeat, .tabs *, #buy-in *");
  return !button.matches("#more, .switch, .keeps-amount, .presets *");
}

function setTheAmountFirst(tap, action) {
  const set = { ...tapOn(document.getElementById("enter"), screen.header(), false), id: `${tap.id}-set`, at: tap.at };
  Object.assign(set, { doubted: tap.doubted, late: tap.late });
  const verdict = verdictOn(set);
  if (verdict.refuse) {
    notices.tellNotTaken([set], verdict.refuse);
    entry.clearNumber();
    queue.doubtAll();
    return { again: true };
  }
  const staysOnThePad = action.command && tap.buttonId !== "repeat";
  prepare(set, { ...set.action, focus: staysOnThePad ? screen.focus() : action.focus }, set.label);
  // Set's answer opens what a link would have. A seat's tap stays, so that it still opens its seat if Set is refused.
  if (!action.command && !seatOpenedBy(tap)) queue.remove(tap);
  queue.putFirst(set);
  return { again: true };
}
