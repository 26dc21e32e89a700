// The taps that have not been answered yet, in the order in which they were made.

import * as screen from "./screen.js";
import { Shelf, takeShelves } from "./shelf.js";

const table = screen.element.dataset;
const shelf = new Shelf(table);

let taps = [];
let previous = null; // the last tap that was added, and the header of the drawing that it was made on
let openedSeat = null; // the seat whose panel is known to be the one that the dealer meant
// A finger may come down on one drawing and lift on the next. These two let its tap be treated like those before it.
let changedByOthersAt = 0; // a version
let lastClose = null;

export function all() {
  if (shelf.wasTakenOver()) {
    taps = [];
    shelf.clear();
  }
  return taps;
}

export const first = () => all()[0];
export const seatOpened = () => openedSeat;

export function add(tap, header) {
  tap.repeats = previous?.tap.key === tap.key;
  if (tap.repeats && isImpatience(tap, header)) return;
  previous = { tap, header };
  tap.doubted = tap.version < changedByOthersAt;
  if (lastClose) carryOver(tap, lastClose);
  all().push(tap);
}

// A command, again, before its first press was answered. Two chips, digits or pieces are meant, and so are two Undos
// if the screen changed in between.
function isImpatience(tap, header) {
  if (!tap.action.command || tap.isPiece) return false;
  if (header === previous.header) return true;
  return tap.buttonId !== "undo" && all().includes(previous.tap);
}

export function putFirst(tap) {
  all().unshift(tap);
}

export function remove(tap) {
  taps = all().filter((each) => each !== tap);
}

export function removeAll() {
  const removed = all();
  taps = [];
  previous = null;
  return removed;
}

export function openSeat(seat) {
  openedSeat = seat;
}

// A tap was not taken, so those behind it may no longer mean what the dealer meant.
export function doubtAll() {
  for (const tap of all()) tap.doubted = true;
  openedSeat = null;
  previous = null;
}

// Someone else has changed the table. The seat that is open is still the one that the dealer opened.
export function changedByOthers() {
  const wasInDoubt = first()?.doubted;
  const seat = wasInDoubt ? openedSeat : Number(screen.focusPart("seat")) || null;
  doubtAll();
  openedSeat = seat;
  changedByOthersAt = screen.version();
}

// The dealer's own tap closed a round, so the taps that they made after it are meant for the next one.
export function roundClosed(closed, next) {
  lastClose = { closed, next };
  for (const tap of all()) carryOver(tap, lastClose);
}

function carryOver(tap, { closed, next }) {
  if (tap.round === closed && !tap.namesSeat) tap.round = next;
}

export function markLate() {
  for (const tap of all()) tap.late = true;
}

// With what the taps lean on: the panel that is open, and what has been keyed in there.
export function save() {
  const { text, panel } = screen.entry;
  if (!all().length && !text && !screen.focusPart("pieces")) return shelf.clear();
  const place = { version: screen.version(), round: screen.round(), focus: screen.focus(), keyed: { text, panel } };
  shelf.put({ staff: table.staff, taps, openedSeat, ...place });
}

// Takes up this dealer's newest shelf, which it returns as `kept`. The taps on any other are never sent.
export function restore() {
  const shelves = takeShelves(table);
  const own = shelves.filter((each) => each.staff === table.staff);
  const kept = own.filter((each) => each.taps.length).at(-1) ?? own.at(-1);
  taps = kept?.taps ?? [];
  openedSeat = kept?.openedSeat ?? null;
  if (kept) shelf.put(kept);
  return { kept, abandoned: shelves.filter((each) => each !== kept).flatMap((each) => each.taps) };
}
