// After a long cut, asks who banked last on paper. While a round is open it only reminds. It stays until it is answered.

import { tr } from "./language.js";
import { Outage } from "./outage.js";
import * as screen from "./screen.js";

export const FOCUS = "panel=resume";

const outage = new Outage(screen.element.dataset);
let shown = false;

// "now", "later" or "never": see `when_to_ask_about_paper` in screen/banked/panels.py.
const whenToAsk = () => document.getElementById("paper-question").dataset.when;
const isDue = () => outage.read().questionDue;

// Once it has been shown, the dealer may open a seat, to seat whoever banked. It comes back when they have finished.
export function mustBeOpened() {
  if (!isDue() || whenToAsk() !== "now") {
    shown = false;
    return false;
  }
  if (screen.element.querySelector("#panel.for-resume") || screen.focus() === FOCUS) {
    shown = true;
    return false;
  }
  return !shown || screen.focus() === "";
}

export function answered() {
  outage.questionAnswered();
}

export function remind() {
  if (isDue() && whenToAsk() === "never") answered();
  document.getElementById("paper-reminder")?.remove();
  if (!isDue() || whenToAsk() !== "later") return;
  const reminder = Object.assign(document.createElement("span"), { id: "paper-reminder" });
  reminder.textContent = tr("Paper rounds? Answer at close");
  screen.header().firstElementChild.after(reminder);
}
