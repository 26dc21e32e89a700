// A question's keypad and pieces. Without this, its form still takes a keyboard and can be sent.
"use strict";

{
  const DOUBLE_TAP_MS = 350;

  function enableKeypad(form, typed) {
    for (const key of form.querySelectorAll(".keypad button")) {
      // The box keeps the focus, so that a keyboard can carry on where a finger left off.
      key.addEventListener("mousedown", (event) => event.preventDefault());
      key.addEventListener("click", () => {
        const text = "erases" in key.dataset ? typed.value.slice(0, -1) : typed.value + key.dataset.types;
        typed.value = text.slice(0, typed.maxLength);
      });
    }
  }

  // A third tap takes the place of the first.
  function keepTwoPieces(form, boxes) {
    let tapped = boxes.filter((box) => box.checked);
    const send = form.querySelector(".primary");
    send.disabled = tapped.length !== 2;
    for (const box of boxes) {
      box.addEventListener("change", () => {
        tapped = box.checked ? [...tapped, box] : tapped.filter((other) => other !== box);
        if (tapped.length > 2) tapped.shift().checked = false;
        send.disabled = tapped.length !== 2;
      });
    }
  }

  // The second half of a double tap can land on the next page, on whatever is now under the finger.
  function ignoreEarlyTaps(question) {
    question.classList.add("just-shown");
    setTimeout(() => question.classList.remove("just-shown"), DOUBLE_TAP_MS);
  }

  for (const question of document.querySelectorAll(".question")) {
    const typed = question.querySelector(".typed input");
    const boxes = [...question.querySelectorAll(".pieces input")];
    if (typed) enableKeypad(question, typed);
    if (boxes.length) keepTwoPieces(question, boxes);
    ignoreEarlyTaps(question);
  }
}
