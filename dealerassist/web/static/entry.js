// What the dealer is keying in: an amount, a card number or a note. Nothing here is saved until it is sent.

const MOST_DIGITS = { dollars: 8, digits: 20 };

export class Entry {
  constructor(screen) {
    this.screen = screen;
    this.reset();
  }

  // Called for each new screen.
  reset() {
    this.field = this.screen.querySelector("[data-entry]");
    this.kind = this.field?.dataset.entry;
    this.resting = this.field?.textContent;
    this.text = "";
  }

  get value() {
    if (this.kind === "text") return this.field.value.trim();
    return this.kind === "dollars" ? cents(this.text) : this.text;
  }

  addChip(chip) {
    const sum = cents(this.text) + chip;
    this.text = `${Math.floor(sum / 100)}${sum % 100 ? `.${String(sum % 100).padStart(2, "0")}` : ""}`;
    this.show();
  }

  press(key) {
    if (!(this.kind in MOST_DIGITS)) return;
    const text = key === "Clear" ? "" : key === "Backspace" ? this.text.slice(0, -1) : this.text + key;
    const form = this.kind === "dollars" ? /^(\d*)(\.\d{0,2})?$/ : /^(\d*)$/;
    if (text.match(form)?.[1].length <= MOST_DIGITS[this.kind]) this.text = text;
    this.show();
  }

  show() {
    const keyed = Boolean(this.value);
    if (this.kind !== "text") {
      const written = this.kind === "dollars" ? `$${this.text}` : this.text;
      this.field.textContent = this.text ? written : this.resting;
      this.field.classList.toggle("keyed", Boolean(this.text));
      this.screen.querySelectorAll("[data-echo]").forEach((echo) => (echo.textContent = written));
    }
    this.screen.querySelectorAll("[data-keyed]").forEach((each) => (each.hidden = (each.dataset.keyed === "yes") !== keyed));
  }
}

function cents(text) {
  const [whole, odd = ""] = text.split(".");
  return Number(whole) * 100 + Number(odd.padEnd(2, "0"));
}
