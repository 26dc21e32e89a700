// After a form is refused as stale: loading the latest, and putting this person's edits back on top of it.
// An edit is carried over only where nobody else has changed the same thing.

import { labelOf } from "./refusals.js";

const BOXES = "input:not([type=hidden], [type=password]), select, textarea";

// What is edited as one: a single box, or all the bands of a fee schedule, whose rows mean nothing apart.
function partsOf(form) {
  const parts = new Map();
  for (const box of form.querySelectorAll(BOXES)) {
    const schedule = box.closest("fieldset.bands");
    const name = schedule ? schedule.querySelector("input").name : `${box.name} ${box.type === "checkbox" ? box.value : ""}`;
    if (!parts.has(name)) parts.set(name, { label: schedule?.querySelector("legend").firstChild.textContent.trim() ?? labelOf(box), boxes: [] });
    parts.get(name).boxes.push(box);
  }
  return parts;
}

export const typed = (box) => (box.type === "checkbox" ? box.checked : box.value);

export function loaded(box) {
  if (box.type === "checkbox") return box.defaultChecked;
  if (box.options) return ([...box.options].find((each) => each.defaultSelected) ?? box.options[0])?.value ?? "";
  return box.defaultValue;
}

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// A form is known again, after a reload, by where it is sent and by its hidden boxes other than the version.
const nameOf = (form) =>
  [form.getAttribute("action"), ...[...form.querySelectorAll("[type=hidden]:not([name=seen])")].map(({ value }) => value)].join();

export function reloadButton(form, refusal) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Load the latest, and keep my edits" });
  button.addEventListener("click", () => {
    const parts = [...partsOf(form)].map(([name, { label, boxes }]) => ({ name, label, was: boxes.map(loaded), now: boxes.map(typed) }));
    const edits = parts.filter(({ was, now }) => !same(was, now));
    sessionStorage.setItem("edits", JSON.stringify({ form: nameOf(form), edits, refusal }));
    location.reload();
  });
  return button;
}

// What to tell them, if there were edits to restore.
export function restoreEdits() {
  const kept = JSON.parse(sessionStorage.getItem("edits"));
  sessionStorage.removeItem("edits");
  if (!kept) return null;
  const form = [...document.querySelectorAll("form[data-send]")].find((each) => nameOf(each) === kept.form);
  if (!form) return "This is the latest, and that form no longer applies. Nothing of yours is saved.";
  const parts = partsOf(form);
  const clashes = [];
  for (const { name, label, was, now } of kept.edits) {
    const boxes = parts.get(name)?.boxes ?? [];
    const latest = boxes.map(loaded);
    if (same(latest, was)) boxes.forEach((box, n) => (box[box.type === "checkbox" ? "checked" : "value"] = now[n]));
    else if (!same(latest, now)) clashes.push(`You both changed “${label}”, so it shows theirs. You had typed: ${now.filter((value) => value !== "").join(", ")}.`);
  }
  for (let fold = form.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const edits = clashes.length ? "your other edits" : "your edits";
  return [`This is the latest, with ${edits} on top.`, kept.refusal, ...clashes].join(" ");
}
