// The box that narrows a list as it is typed in. Numbers and ranges, as in "3, 7-9", pick rows by their `data-number`.

const only = document.getElementById("only");

function test(typed) {
  if (!/^[\d\s,-]+$/.test(typed)) return (row) => row.textContent.toLowerCase().includes(typed);
  const ranges = [...typed.matchAll(/(\d+)(?:\s*-\s*(\d+))?/g)].map(([, first, last]) => [first, last ?? first].map(Number));
  return ({ dataset }) => ranges.some(([first, last]) => first <= parseInt(dataset.number) && parseInt(dataset.number) <= last);
}

export function showOnly() {
  const typed = only.value.trim().toLowerCase();
  const rows = [...document.querySelectorAll("tr[data-number]")];
  const isWanted = test(typed);
  for (const row of rows) row.hidden = !isWanted(row);
  document.getElementById("no-match").hidden = !typed || rows.some((row) => !row.hidden);
}

only.addEventListener("input", showOnly);
