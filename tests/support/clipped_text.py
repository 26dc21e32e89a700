"""Finding text that a page cuts off, or lets spill out of its box."""

TABLET_SIZES = [(768, 1024), (1024, 768)]

# Each line of text is compared with the screen, its button, and every box around it that hides what overflows.
_CLIPPED = """(mayBeCut) => {
  const faults = new Set(), top = document.querySelector("dialog[open]") ?? document.body;
  const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (texts.nextNode()) {
    const text = texts.currentNode, words = text.data.trim(), element = text.parentElement;
    if (!words || element.closest(mayBeCut) || !element.checkVisibility({ checkVisibilityCSS: true })) continue;
    range.selectNodeContents(text);
    // A font's own box is taller than its letters, most of all a Chinese font's.
    const slack = parseFloat(getComputedStyle(element).fontSize) * 0.3;
    for (const line of range.getClientRects()) {
      if (line.left < -1 || line.right > innerWidth + 1) faults.add(`"${words}" is off the screen`);
      for (let box = element; box !== document.documentElement; box = box.parentElement) {
        if (box.matches("[tabindex]") && getComputedStyle(box).overflowY === "auto") break; // it is made to be scrolled
        if (getComputedStyle(box).overflow === "visible" && !box.matches("button, .button")) continue;
        const edge = box.getBoundingClientRect();
        const tooWide = line.left < edge.left - 1 || line.right > edge.right + 1;
        const tooTall = line.top + slack < edge.top - 1 || line.bottom - slack > edge.bottom + 1;
        const name = box.id || box.className.trim() || box.localName;
        if (tooWide || tooTall) faults.add(`"${words}" is too ${tooWide ? "wide" : "tall"} for ${name}`);
      }
    }
  }
  return [...faults];
}"""
# Text for screen readers alone, drawings, and a patron's name, which is shortened on purpose.
_MAY_BE_CUT = ".unseen, svg, .seat .name"


def clipped_screens(page, screens):
    """As `clipped_text`, for each of these drawings of the page's screen. They are by name."""
    draw = "(html) => (document.getElementById('screen').innerHTML = html)"
    check_each = f"""([screens, mayBeCut]) => Object.entries(screens).flatMap(([name, html]) => {{
      ({draw})(html);
      return ({_CLIPPED})(mayBeCut).map((fault) => `${{name}}: ${{fault}}`);
    }})"""
    faults, may_be_cut = [], f"{_MAY_BE_CUT}, .for-players"  # which a script hides where it has no room
    for width, height in TABLET_SIZES:
        page.set_viewport_size({"width": width, "height": height})
        faults += [f"At {width} by {height}, {fault}" for fault in page.evaluate(check_each, [screens, may_be_cut])]
    return faults


def clipped_text(page):
    """A sentence about each text that is clipped at either size of tablet. The page keeps the size that it had."""
    before, faults = page.viewport_size, []
    for width, height in TABLET_SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")  # for it to fit itself
        faults += [f"At {width} by {height}, {fault}" for fault in page.evaluate(_CLIPPED, _MAY_BE_CUT)]
    page.set_viewport_size(before)
    return faults
