// Asks before sending a tray count that is not the expected one, since a count cannot be taken back.
// It only asks. The server reads the amounts, and works the variance out.

const cents = (box) => Math.round(Number(box.value.replace(/[$,]/g, "")) * 100);
const dollars = (amount) => (amount / 100).toLocaleString("en-US", { style: "currency", currency: "USD" }).replace(".00", "");

function askIfItIsOff({ target: form }) {
  const { tray, kind, amount } = form.elements;
  const shouldHold = form.closest("[data-should-hold]")?.dataset.shouldHold;
  if (!tray || shouldHold === undefined) return;
  const moved = amount ? cents(amount) * (kind.value === "fill" ? 1 : -1) : 0;
  const expected = Number(shouldHold) + moved;
  const over = cents(tray) - expected;
  const how = `${dollars(Math.abs(over))} ${over > 0 ? "over" : "short of"} the ${dollars(expected)} expected`;
  form.dataset.confirm = over ? `${dollars(cents(tray))} is ${how}. Record that count?` : "";
}

document.addEventListener("submit", askIfItIsOff, { capture: true }); // before forms.js
