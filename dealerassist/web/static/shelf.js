// Where the queue is kept, so that it outlives a reload. Each open page has a shelf of its own in localStorage.
//
// A page that loads takes over every shelf of its table. If the page that wrote one is still open in another tab, it
// finds its shelf gone and lets those taps go. A tap's idempotency key is fixed when it is made, so even if both pages
// send it, it is taken once.

import { randomId } from "./tap.js";

const prefixOf = ({ room, url }) => `taps ${room} ${url} `;
const namesOf = (table) => Object.keys(localStorage).filter((name) => name.startsWith(prefixOf(table)));

// What is on each shelf of this table, oldest first.
export function readShelves(table) {
  const shelves = namesOf(table).map((name) => JSON.parse(localStorage.getItem(name)));
  return shelves.filter(Boolean).sort((a, b) => a.savedAt - b.savedAt);
}

export function takeShelves(table) {
  const shelves = [...takeSingleTap(table), ...readShelves(table)];
  for (const name of namesOf(table)) localStorage.removeItem(name);
  return shelves;
}

// Before there was a queue, a tablet kept only the one request that was not confirmed. It may hold one at an upgrade.
function takeSingleTap({ url }) {
  const request = JSON.parse(localStorage.getItem(`unconfirmed ${url}`));
  localStorage.removeItem(`unconfirmed ${url}`);
  if (!request) return [];
  const tap = { id: request.key, key: request.key, label: request.label, action: {}, refusals: 0, request };
  return [{ staff: request.staff, taps: [tap], focus: "" }];
}

export class Shelf {
  constructor(table) {
    this.name = prefixOf(table) + randomId();
    this.inUse = false;
  }

  put(contents) {
    localStorage.setItem(this.name, JSON.stringify({ ...contents, savedAt: Date.now() }));
    this.inUse = true;
  }

  clear() {
    localStorage.removeItem(this.name);
    this.inUse = false;
  }

  wasTakenOver() {
    return this.inUse && localStorage.getItem(this.name) === null;
  }
}
