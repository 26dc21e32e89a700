// What the dealer is keying in: an amount, a card number or a note. Nothing here is saved until it is sent.

const MOST_DIGITS = { dollars: 8, digits: 20 };

export class Entry {
  constructor(screen) {
    this.screen = screen;
    this.attach();
  }

  // Called for each new drawing of the screen. What was keyed in stays for as long as the same panel does.
  attach() {
    const panel = panelName(this.screen);
    if (panel !== this.panel) this.text = "";
    this.panel = panel;
    this.field = this.screen.querySelector("[data-entry]");
    this.kind = this.field?.dataset.entry;
    this.resting = this.field?.textContent;
    this.show();
  }

  get value() {
    if (this.kind === "text") return this.text.trim();
    return this.kind === "dollars" ? cents(this.text) : this.text;
  }

  get takesDigits() {
    return this.kind in MOST_DIGITS;
  }

  set(text) {
    this.text = text;
    this.show();
  }

  // A note is left alone: it is slow to type, and is never sent unseen.
  clearNumber() {
    if (this.takesDigits) this.set("");
  }

  addChip(chip) {
    const sum = cents(this.text) + chip;
    const odd = sum % 100 ? `.${String(sum % 100).padStart(2, "0")}` : "";
    this.set(`${Math.floor(sum / 100)}${odd}`);
  }

  press(key) {
    let text = this.text + key;
    if (key === "Clear") text = "";
    if (key === "Backspace") text = this.text.slice(0, -1);
    const form = this.kind === "dollars" ? /^(\d*)(\.\d{0,2})?$/ : /^(\d*)$/;
    if (text.match(form)?.[1].length <= MOST_DIGITS[this.kind]) this.set(text);
  }

  show() {
    if (!this.field) return;
    if (this.kind === "text") {
      if (this.field.value !== this.text) this.field.value = this.text;
    } else {
      const written = this.kind === "dollars" ? `$${this.text}` : this.text;
      this.field.textContent = this.text ? written : this.resting;
      this.field.classList.toggle("keyed", Boolean(this.text));
      for (const echo of this.screen.querySelectorAll("[data-echo]")) echo.textContent = written;
    }
    const shown = this.value ? "yes" : "no";
    for (const each of this.screen.querySelectorAll("[data-keyed]")) each.hidden = each.dataset.keyed !== shown;
  }
}

// Enough to tell one seat's pad from another's, and a backline's from the seat's own.
function panelName(screen) {
  const { round } = screen.querySelector("header").dataset;
  const panel = screen.querySelector("#panel");
  const tab = panel.querySelector(".tabs [aria-current]:not(.keeps-amount)");
  return [round, panel.className, panel.querySelector("h2").textContent, tab?.dataset.key].join("|");
}

function cents(text) {
  const [whole, odd = ""] = text.split(".");
  return Number(whole) * 100 + Number(odd.padEnd(2, "0"));
}
