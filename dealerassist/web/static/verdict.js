// What becomes of a tap when its turn comes. The screen may have been redrawn several times since it was made.

import { tr } from "./language.js";
import { LONG_CUT } from "./outage.js";
import * as queue from "./queue.js";
import * as screen from "./screen.js";
import { actionOf, seatOpenedBy } from "./tap.js";

const GONE = tr("That button was gone or greyed out when its turn came.");
const OTHER_ROUND = tr("The round had ended.");
const DOUBTED = tr("The table had changed, or an earlier tap was not taken.");
const TOO_LATE = tr("They waited too long to be sent. If they are not on paper, tap them again.");

// One of:
//   { action, button }  carry it out; there is no button if it goes as it was pressed, or is a chip or a digit
//   { ignore: true }    a harmless repeat
//   { refuse: why }     tell the dealer that it was not taken; with `andTheRest`, nor was any tap behind it
export function verdictOn(tap) {
  if (tap.round !== screen.round()) return { refuse: OTHER_ROUND };
  const found = findAction(tap);
  const action = found?.action ?? tap.action;
  if (action.command && isTooLate(tap)) return { refuse: TOO_LATE, andTheRest: true };
  if (!found && tap.repeats) return { ignore: true };
  if (tap.doubted && !standsAlone(tap, action)) return { refuse: DOUBTED };
  if (found) return found;
  return tap.namesSeat && action.command ? { action } : { refuse: GONE };
}

function findAction(tap) {
  if (tap.chip) return screen.entry.kind === "dollars" ? { action: {} } : null;
  if (tap.digit) return screen.entry.takesDigits ? { action: {} } : null;
  // Set takes the main button's place once something is keyed in, which a quick dealer does not wait to see.
  const meansSet = tap.buttonId === "main" && !tap.namesSeat && screen.entry.value;
  const button = meansSet ? document.getElementById("enter") : screen.buttonWithKey(tap.key);
  return button ? { action: actionOf(button), button } : null;
}

// After a long wait, play may have gone on, on paper or on another tablet. A seat's result or hand still belongs to
// the open round if nothing has changed there. Any other command might record a round twice.
function isTooLate(tap) {
  const waitedLong = tap.late || Date.now() - tap.at > LONG_CUT;
  return waitedLong && (tap.doubted || !(tap.namesSeat || tap.isPiece));
}

// It means the same whatever became of the taps before it: it names its seat, or follows a tap on that seat.
function standsAlone(tap, action) {
  if (tap.namesSeat || seatOpenedBy(tap) || tap.buttonId === "call") return true;
  const seat = queue.seatOpened();
  if (seat === null) return false;
  return !action.command || JSON.parse(action.body).seat === seat;
}
