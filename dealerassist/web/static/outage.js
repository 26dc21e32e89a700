// Remembers a cut in the connection, and that a long one leaves a question: were rounds dealt on paper?
// Both belong to the table, so they outlast a reload, a sign-in and a change of dealer.

export const LONG_CUT = 120_000; // long enough for a round to have been dealt on paper

export class Outage {
  constructor({ room, url }) {
    this.name = `connection ${room} ${url}`;
  }

  read() {
    return JSON.parse(localStorage.getItem(this.name)) ?? { heardAt: Date.now(), cut: false, questionDue: false };
  }

  change(changes) {
    localStorage.setItem(this.name, JSON.stringify({ ...this.read(), ...changes }));
  }

  isLong() {
    const { cut, heardAt } = this.read();
    return cut && Date.now() - heardAt > LONG_CUT;
  }

  heardNothing() {
    this.change({ cut: true });
  }

  heard() {
    if (this.isLong()) this.change({ questionDue: true });
    this.change({ cut: false, heardAt: Date.now() });
  }

  questionAnswered() {
    this.change({ questionDue: false });
  }

  // The time of day at which the screen was last known to be right.
  lastHeard() {
    const at = new Date(this.read().heardAt);
    const today = at.toDateString() === new Date().toDateString();
    const { lang } = document.documentElement;
    const locale = lang === "en" ? [] : lang; // in English, the tablet's own way of writing a time
    return today ? at.toLocaleTimeString(locale, { timeStyle: "short" }) : at.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  }
}
