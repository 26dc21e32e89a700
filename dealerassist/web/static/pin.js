// A form whose boxes, such as a badge number and a PIN, are filled in turn from a keypad.

import { tr } from "./language.js";

export function attachKeypad(form) {
  const fields = [...form.querySelectorAll("input:not([type=hidden])")];
  const last = fields[fields.length - 1];
  const next = form.querySelector('[data-digit="Enter"]');
  let field = fields.find((each) => each.autofocus) ?? fields[0];

  function use(chosen) {
    field = chosen;
    next.textContent = field === last ? tr("OK") : tr("Next");
    field.focus();
  }

  function press(key) {
    const place = fields.indexOf(field);
    if (key === "Enter") {
      if (field === last) form.requestSubmit();
      else use(field.value ? fields[place + 1] : field);
    } else if (key === "Backspace") {
      if (place > 0 && !field.value) use(fields[place - 1]);
      else field.value = field.value.slice(0, -1);
    } else if (field.value.length < field.maxLength) {
      field.value += key;
    }
  }

  for (const input of fields) input.addEventListener("focus", () => use(input));
  // The keypad leaves the focus in the field, where its outline shows which is being filled.
  form.querySelector(".keypad").addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("click", (event) => {
    const key = event.target.closest("[data-digit]");
    if (key) press(key.dataset.digit);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
    event.preventDefault();
    press("Enter");
  });
}
