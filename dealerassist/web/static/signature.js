// The dialog in which a supervisor signs for a tap.

import { attachKeypad } from "./pin.js";

const dialog = document.getElementById("signature");
const form = dialog.querySelector("form");

attachKeypad(form);
for (const button of dialog.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => dialog.close(button.dataset.close));
}

// Gives { supervisor } with their badge and PIN, or { callFloor: true }, or neither if it was cancelled.
export async function askForSignature(label, fault) {
  const what = dialog.querySelector("[data-what]");
  what.textContent = fault ?? label;
  what.className = fault ? "error" : "";
  form.reset();
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const supervisor = Object.fromEntries(new FormData(form));
  form.reset();
  if (dialog.returnValue === "call") return { callFloor: true };
  return dialog.returnValue !== "cancel" && supervisor.pin ? { supervisor } : {};
}
