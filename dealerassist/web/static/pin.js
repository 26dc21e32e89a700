// A form with a badge number, a PIN and a keypad.

export function attachKeypad(form) {
  const { badge, pin } = form.elements;
  const next = form.querySelector('[data-digit="Enter"]');
  let field = badge;

  function use(chosen) {
    field = chosen;
    next.textContent = field === pin ? "OK" : "Next";
    field.focus();
  }

  function press(key) {
    if (key === "Enter") {
      if (field === badge) use(badge.value ? pin : badge);
      else form.requestSubmit();
    } else if (key === "Backspace") {
      if (field === pin && !pin.value) use(badge);
      else field.value = field.value.slice(0, -1);
    } else if (field.value.length < field.maxLength) {
      field.value += key;
    }
  }

  for (const input of [badge, pin]) input.addEventListener("focus", () => use(input));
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
