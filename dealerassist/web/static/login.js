import { forgetLastScreen } from "./last_screen.js";
import { attachKeypad } from "./pin.js";

// Signing out, changing dealer and a login that has ended all lead here.
if (location.pathname === "/login") forgetLastScreen();

document.querySelectorAll("form.pin").forEach(attachKeypad);

// A second sign-in would end the first, so a double tap sends one.
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt < 3000) event.preventDefault();
  else sentAt = event.timeStamp;
});
