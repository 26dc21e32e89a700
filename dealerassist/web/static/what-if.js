// On leaving What if's boxes for a ruling, their edits go into this page's address, so that Back finds them there.

const boxes = document.querySelector("form.changes");

document.addEventListener("submit", () => {
  if (!boxes) return;
  const edits = new URLSearchParams(new FormData(boxes));
  edits.set("edit", "");
  history.replaceState(null, "", `?${edits}`);
});
