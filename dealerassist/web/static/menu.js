// On a narrow screen the menu covers the page, and the bottom bar's last button opens and shuts it.

const more = document.querySelector("[aria-controls=menu]");

function show(open) {
  more.setAttribute("aria-expanded", open);
  document.querySelector("main").inert = open;
  (open ? document.querySelector("#menu a") : more).focus({ preventScroll: true });
}

const isOpen = () => more.getAttribute("aria-expanded") === "true";
const shut = () => isOpen() && show(false);

more.addEventListener("click", () => show(!isOpen()));
addEventListener("keydown", ({ key }) => key === "Escape" && shut());
addEventListener("pageshow", shut); // Back may restore the page as it was left
matchMedia("(min-width: 1000px)").addEventListener("change", shut);
