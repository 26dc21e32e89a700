// Turns touches, clicks and keys on the screen's buttons into presses.
//
// This is a plain script, not a module, so it runs before the page is drawn. Presses wait in `presses.early` until
// tablet.js has loaded and set `presses.onPress`.
//
// A press is the button that the finger came down on, and counts when the finger lifts. The browser's own click will
// not do: there is none if the screen is redrawn under the finger, or if two fingers overlap.

window.presses = { early: [], onPress: null };

{
  const BOUNCE_MILLISECONDS = 200;
  // A button that cannot be undone waits longer, when it appears under the finger: after another like it, or after any.
  const FINAL_AFTER_FINAL = 1000;
  const FINAL_AFTER_OTHER = 600;
  const BOUNCE_PIXELS = 24;
  // A slower double is one tap too, if the finger has not moved and a new panel has put another button under it.
  const DOUBLE_MILLISECONDS = 450;
  const DOUBLE_PIXELS = 12;
  const SLIP_PIXELS = 24; // how far a finger may slide off its button and still press it
  const CLICK_FOLLOWS_WITHIN = 500;
  const COUNTED = "[data-chip], [data-digit], .pieces button, .stepper button"; // two of these in a row mean two

  let lastTouch = null;
  let ownsClick = false; // the click that follows this touch has been dealt with here
  let liftedAt = 0;

  const pressAt = (target) => {
    // Even a disabled one, if it has a key: a suit is disabled until the tap on its rank has been answered.
    const button = target.closest?.("#screen button:is(:enabled, [data-key])");
    // The header says which drawing of the screen the dealer was looking at.
    return button ? { button, header: document.querySelector("#screen > header") } : null;
  };

  const deliver = (press) => {
    if (presses.onPress) return presses.onPress(press);
    presses.early.push(press);
    press.button.classList.add("waiting");
  };

  const isBounce = (event) => {
    if (!lastTouch || event.pointerType !== "touch") return false;
    if (lastTouch.counted && event.target.closest(COUNTED)) return false;
    const distance = Math.hypot(event.clientX - lastTouch.x, event.clientY - lastTouch.y);
    const since = event.timeStamp - lastTouch.at;
    const final = event.target.closest("[data-final]");
    if (final && isNear(final.getBoundingClientRect(), { clientX: lastTouch.x, clientY: lastTouch.y }, 0)) {
      return since < (lastTouch.final ? FINAL_AFTER_FINAL : FINAL_AFTER_OTHER);
    }
    const button = event.target.closest("#screen main button");
    const isAnother = lastTouch.key && button && button.dataset.key !== lastTouch.key;
    if (isAnother && !lastTouch.counted && since < DOUBLE_MILLISECONDS && distance < DOUBLE_PIXELS) return true;
    return since < BOUNCE_MILLISECONDS && distance < BOUNCE_PIXELS;
  };

  const isNear = (box, { clientX, clientY }, pixels) =>
    clientX > box.left - pixels && clientX < box.right + pixels && clientY > box.top - pixels && clientY < box.bottom + pixels;

  const deliverOnLift = (press, pointerId) => {
    const box = press.button.getBoundingClientRect();
    const listening = new AbortController();
    const end = (event) => {
      if (event.pointerId !== pointerId) return;
      listening.abort();
      press.button.classList.remove("pressed");
      if (event.type === "pointerup" && isNear(box, event, SLIP_PIXELS)) deliver(press);
    };
    press.button.classList.add("pressed");
    // Once a redraw has removed the button, a browser may tell either the button or the window.
    for (const target of [window, press.button]) {
      target.addEventListener("pointerup", end, { signal: listening.signal });
      target.addEventListener("pointercancel", end, { signal: listening.signal });
    }
  };

  addEventListener("pointerdown", (event) => {
    const press = event.button === 0 ? pressAt(event.target) : null;
    const bounced = isBounce(event);
    ownsClick = bounced || press !== null;
    if (ownsClick) event.preventDefault(); // so that the touch does not move the focus in a dialog that it opens
    if (bounced) return;
    lastTouch = null;
    if (!press) return;
    lastTouch = { at: event.timeStamp, x: event.clientX, y: event.clientY, counted: press.button.matches(COUNTED) };
    lastTouch.key = press.button.dataset.key;
    lastTouch.final = press.button.matches("[data-final]");
    deliverOnLift(press, event.pointerId);
  });

  addEventListener("pointerup", (event) => (liftedAt = event.timeStamp));

  const onClick = (event) => {
    const followsTouch = event.detail > 0 && event.timeStamp - liftedAt < CLICK_FOLLOWS_WITHIN;
    if (followsTouch && ownsClick) {
      // By now a link, or a dialog's button, may be where the finger was.
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const press = pressAt(event.target); // from a keyboard or a screen reader
    if (press) deliver(press);
  };
  addEventListener("click", onClick, { capture: true });
}
