// A double tap acts once. And since a tap that is left out would put the ones after it on the wrong seats, the
// screen then takes nothing until the dealer's hand has paused, and says so.

const DOUBLE_TAP = { command: 450, other: 280 };
const PAUSE = 700;

export class Guard {
  constructor(onBurst) {
    this.onBurst = onBurst;
  }

  // The next screen may put another button in the same place, so it is the place that is covered.
  after(button) {
    const { left, top, width, height } = button.getBoundingClientRect();
    const cover = this.cover("shield", () => this.halt("Second tap ignored"));
    Object.assign(cover.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    setTimeout(() => cover.remove(), DOUBLE_TAP[button.dataset.command ? "command" : "other"]);
  }

  halt(text) {
    this.halted ??= this.cover("shield halt", () => {
      this.onBurst();
      this.halt("Wait…");
    });
    this.halted.dataset.says = text;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.halted.remove();
      this.halted = null;
    }, PAUSE);
  }

  cover(className, onTap) {
    const cover = Object.assign(document.createElement("div"), { className });
    cover.addEventListener("pointerdown", onTap);
    return document.body.appendChild(cover);
  }
}
