// Choosing who gets a sign-in slip, and seeing that the sheet is made once and not kept.

for (const form of document.querySelectorAll("form[data-slips]")) {
  const submit = form.querySelector("button:not([type=button])");
  form.addEventListener("submit", () => (submit.disabled = true)); // a second click would lose the first one's codes
  addEventListener("pageshow", () => (submit.disabled = false));

  for (const button of form.querySelectorAll("[data-tick]")) {
    const boxes = form.querySelectorAll("[name=staff]");
    button.addEventListener("click", () => boxes.forEach((box, place) => (box.checked = place < button.dataset.tick)));
  }
}

const sheet = document.getElementById("slips");
if (sheet) {
  history.replaceState(null, "", location.href); // or a reload would send the form again, and void the printed sheet
  addEventListener("pagehide", () => sheet.remove()); // a browser may keep the page, for its Back button
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
