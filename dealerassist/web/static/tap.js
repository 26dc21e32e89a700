// A tap: what the dealer pressed, as plain data that can wait in the queue and outlive a reload.

import { tr } from "./language.js";

export function randomId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join("-");
}

// What the same button is known by on every drawing of the screen.
export function keyOf(button) {
  const { key, chip, digit } = button.dataset;
  if (chip) return `chip:${chip}`;
  if (digit) return `digit:${digit}`;
  return key;
}

// The number of the seat that this tap opens, or null.
export function seatOpenedBy(tap) {
  const match = tap.key.match(/^seat:(\d+)$/);
  return match ? Number(match[1]) : null;
}

// What a button does.
export function actionOf(button) {
  const { command, body, focus, english } = button.dataset;
  return { command, body, focus, english, signed: "signed" in button.dataset };
}

// What the dealer would call it.
export function nameOf(button) {
  if (button.dataset.chip) return tr("{amount} chip", { amount: button.textContent.trim() });
  if (button.id === "bank") return tr("The bank");
  if (button.matches(".pieces *")) return button.querySelector("[aria-label]")?.getAttribute("aria-label") ?? button.textContent.trim();
  const name = button.getAttribute("aria-label") ?? (button.querySelector("b") ?? button).textContent;
  return name.trim();
}

// With whom or what it is for.
export function fullNameOf(button) {
  const name = button.matches(".pieces [data-command]") ? tr("The hand") : nameOf(button);
  const about = button.id === "undo" ? button.querySelector("small")?.textContent : button.dataset.about;
  return about ? `${name} ${about}` : name;
}

function blankTap(key, label, header) {
  return {
    id: randomId(),
    key,
    label,
    at: Date.now(),
    round: Number(header.dataset.round), // of the screen that it was made on
    version: Number(header.dataset.version),
    repeats: false, // the tap before it had the same key
    doubted: false, // something that it may lean on did not go as the dealer expected
    late: false, // it has waited through a long cut or a sign-in
    refusals: 0,
    request: null, // once it has been sent: exactly what was sent
  };
}

// Behind other taps, a button such as a preset may turn out to be for another seat than the one that it shows.
export function tapOn(button, header, behindOthers) {
  // A button that sends what is keyed in leans on the taps that keyed it.
  const namesSeat = "namesSeat" in button.dataset && !button.dataset.body?.includes("$entry");
  const isPiece = button.matches(".pieces *");
  const label = namesSeat || !(behindOthers || isPiece) ? fullNameOf(button) : nameOf(button);
  return {
    ...blankTap(keyOf(button), label, header),
    action: actionOf(button),
    buttonId: button.id,
    chip: Number(button.dataset.chip) || undefined,
    digit: button.dataset.digit,
    namesSeat,
    isPiece,
  };
}

export function typedDigit(digit, header) {
  return { ...blankTap(`digit:${digit}`, digit, header), action: {}, digit };
}

export function typedEnter(header) {
  // Translators: the Enter key of a keyboard.
  return { ...blankTap("enter", tr("Enter"), header), action: {}, buttonId: "main" };
}
