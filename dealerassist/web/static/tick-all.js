// The buttons that tick every box in their fieldset, or none.

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-tick]")) return;
  for (const box of target.closest("fieldset").querySelectorAll("[type=checkbox]")) box.checked = target.dataset.tick === "all";
});
