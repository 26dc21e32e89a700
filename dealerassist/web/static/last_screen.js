// A copy of the table as last saved, for the offline page. It holds patrons' names, so there is only ever one, and it is
// forgotten when the tablet no longer holds that table.

const NAME = "last screen"; // browser.js knows it too

export function keepLastScreen({ room, url }, html) {
  localStorage.setItem(NAME, JSON.stringify({ room, url, html }));
}

export function readLastScreen() {
  return JSON.parse(localStorage.getItem(NAME));
}

export function forgetLastScreen() {
  localStorage.removeItem(NAME);
}
