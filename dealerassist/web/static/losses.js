// The tablet remembers how far it has seen its table go. If the server ever has less, it has lost records, and the
// dealer is told so until they say that they have read it. Both outlast a reload.

const TIME_TO_STOP = 1200; // a dealer who is tapping quickly must not close the notice unread

export class Losses {
  constructor({ url, room }, onRead) {
    this.seenKey = `seen ${room} ${url}`;
    this.noticeKey = `lost ${room} ${url}`;
    this.dialog = document.getElementById("lost");
    this.dialog.addEventListener("cancel", (event) => event.preventDefault());
    this.dialog.addEventListener("submit", (event) => performance.now() - this.toldAt < TIME_TO_STOP && event.preventDefault());
    this.dialog.addEventListener("close", () => {
      localStorage.removeItem(this.noticeKey);
      onRead(this.dialog.returnValue);
    });
    const unread = localStorage.getItem(this.noticeKey);
    if (unread) this.show(unread);
  }

  seen() {
    return JSON.parse(localStorage.getItem(this.seenKey)) ?? { version: 0, round: 0 };
  }

  saw({ version, round }) {
    if (Number(version) > this.seen().version) localStorage.setItem(this.seenKey, JSON.stringify({ version: Number(version), round }));
  }

  headers() {
    const { version, round } = this.seen();
    return { "X-Seen-Version": version, "X-Seen-Round": round };
  }

  // The server has logged it, so the tablet starts again from what the server has.
  reported() {
    localStorage.removeItem(this.seenKey);
  }

  tell(detail) {
    localStorage.setItem(this.noticeKey, detail);
    this.toldAt = performance.now();
    this.show(detail);
  }

  show(detail) {
    this.dialog.querySelector("p").textContent = detail;
    if (!this.dialog.open) this.dialog.showModal();
  }
}
