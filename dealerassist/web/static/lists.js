// No page scrolls sideways. A table that has no room is stacked, as every one but a small grid is on a phone: see lists.css.

const PHONE = matchMedia("(max-width: 640px)");
const CHARACTERS = 10; // that fit in one column of a stacked row
const WHOLE_ROW = 4; // columns
const main = document.querySelector("main");

const lengthOf = (node) => node.textContent.replace(/\s+/g, " ").trim().length;

// How many columns of a stacked row this cell needs. Each `small` in it is a line of its own.
function spanOf(cell) {
  if (cell.querySelector("form")) return WHOLE_ROW;
  if (cell.querySelector("input, select")) return 2;
  const smalls = [...cell.querySelectorAll(":scope > small")].map(lengthOf);
  const longest = Math.max(smalls.reduce((rest, each) => rest - each, lengthOf(cell)), ...smalls);
  return Math.min(WHOLE_ROW, Math.ceil(longest / CHARACTERS));
}

// The cells under one heading are all as wide as the widest, so that the rows look alike.
function label(table) {
  const headings = [...(table.tHead?.rows[0]?.cells ?? [])].map((cell) => cell.textContent.trim());
  const cells = [...table.querySelectorAll(":scope > tbody > tr > td:not([colspan])")].map((cell) => [cell, spanOf(cell)]);
  const widest = headings.map((heading) => (heading.length > CHARACTERS * 1.4 ? 2 : 1)); // its type is smaller
  for (const [{ cellIndex }, span] of cells) widest[cellIndex] = Math.max(widest[cellIndex] ?? 0, span);
  for (const [cell, span] of cells) {
    if (headings[cell.cellIndex] && !cell.querySelector("button")) cell.dataset.heading = headings[cell.cellIndex];
    cell.dataset.span = span && widest[cell.cellIndex];
  }
}

const overflows = (table) => table.getBoundingClientRect().right > table.parentElement.getBoundingClientRect().right + 1;

function fit(table) {
  if (!PHONE.matches || table.matches(".grid")) {
    table.classList.remove("stacked", "tight");
    if (!overflows(table)) return;
    table.classList.add("tight");
    if (!overflows(table)) return;
  }
  label(table);
  table.classList.add("stacked", "tight");
}

const fitLists = () => main.querySelectorAll("table.list").forEach(fit);

let fittedTo = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedTo) fitLists(); // a phone's height changes as it scrolls
  fittedTo = innerWidth;
});
main.addEventListener("toggle", fitLists, true);
new MutationObserver(fitLists).observe(main, { childList: true, subtree: true });
document.fonts.ready.then(fitLists);
fitLists();
