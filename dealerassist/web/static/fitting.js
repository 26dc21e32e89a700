// The server sizes a seat, and baccarat's list, by its number of lines. But long lines wrap, and only the browser knows
// by how much. No payment may be out of sight, so whatever overflows is drawn smaller.

const LANGUAGE_ROW_PIXELS = 48;

export function fit(screen) {
  shrink(screen, "#prompt", 2, (prompt) => prompt.scrollHeight > prompt.clientHeight + 1);
  shrink(screen, ".in-order", 3, (list) => list.scrollWidth > list.clientWidth);
  shrink(screen, ".seat:has(.line)", 3, (seat) => seat.scrollHeight > seat.clientHeight + 2);
  shrink(screen, ".for-players", 1, (row) => row.clientHeight < LANGUAGE_ROW_PIXELS);
}

// The styles say what each step of `data-shrunk` does.
function shrink(screen, selector, mostSteps, overflows) {
  let boxes = [...screen.querySelectorAll(selector)];
  for (const box of boxes) delete box.dataset.shrunk; // the tablet may have been turned
  for (let step = 1; step <= mostSteps; step++) {
    boxes = boxes.filter(overflows);
    for (const box of boxes) box.dataset.shrunk = step;
  }
}
