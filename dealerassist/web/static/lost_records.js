// The tablet remembers how far it has seen its table go. If the server ever has less, it has lost records, and the
// dealer is told so until they say that they have read it. Both outlast a reload.

const TIME_TO_STOP = 1200; // a dealer who is tapping quickly must not close the notice unread
const KEY_LASTS = 86_400_000; // well inside the week for which the server keeps it
const LONG_SILENCE = 5000;

export class LostRecords {
  constructor({ url, room, staff }) {
    this.onCallFloor = () => {};
    this.seenKey = `seen ${room} ${url}`;
    this.tapKey = `last tap ${room} ${url} ${staff}`;
    this.noticeKey = `lost ${room} ${url}`;
    this.dialog = document.getElementById("lost");
    this.dialog.addEventListener("cancel", (event) => event.preventDefault());
    this.dialog.addEventListener("submit", (event) => performance.now() - this.toldAt < TIME_TO_STOP && event.preventDefault());
    this.dialog.addEventListener("close", () => {
      localStorage.removeItem(this.noticeKey);
      if (this.dialog.returnValue === "call") this.onCallFloor();
    });
    const unread = localStorage.getItem(this.noticeKey);
    if (unread) this.show(unread);
  }

  isUnread() {
    return this.dialog.open;
  }

  seen() {
    return JSON.parse(localStorage.getItem(this.seenKey)) ?? { version: 0, round: 0 };
  }

  saw({ version, round }) {
    if (Number(version) > this.seen().version) localStorage.setItem(this.seenKey, JSON.stringify({ version: Number(version), round }));
  }

  confirmed(key) {
    localStorage.setItem(this.tapKey, JSON.stringify({ key, at: Date.now() }));
  }

  heard() {
    this.heardAt = Date.now();
  }

  // Others may have used a lost version again, so a tap names the one before it. A mere look does so after a silence.
  headers(isTap) {
    const { version, round } = this.seen();
    const last = JSON.parse(localStorage.getItem(this.tapKey));
    const names = last && Math.abs(Date.now() - last.at) < KEY_LASTS && (isTap || !(Date.now() - this.heardAt < LONG_SILENCE));
    return { "X-Seen-Version": version, "X-Seen-Round": round, ...(names && { "Previous-Idempotency-Key": last.key }) };
  }

  // The server has logged it, so the tablet starts again from what the server has.
  reported() {
    localStorage.removeItem(this.seenKey);
    localStorage.removeItem(this.tapKey);
  }

  tell(detail) {
    this.heardAt = undefined; // so that the next look reports it in full
    localStorage.setItem(this.noticeKey, detail);
    this.toldAt = performance.now();
    this.show(detail);
  }

  show(detail) {
    this.dialog.querySelector("p").textContent = detail;
    if (!this.dialog.open) this.dialog.showModal();
  }
}
