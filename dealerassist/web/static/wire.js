// Talking to the server. A tap is kept on the tablet before it is sent, and sent again until it is answered.

import { timeoutSignal } from "./timeout.js";

const TIME_OUT = 4000;
const PAUSES = [300, 700, 1500];

export class Wire {
  constructor({ url, staff, csrf }, lostRecords) {
    Object.assign(this, { url, staff, csrf, lostRecords, shelf: `unconfirmed ${url}` });
  }

  // The answer, or null if there was none that settles anything.
  async ask(path, focus, { headers, ...options } = {}) {
    try {
      const response = await fetch(`${this.url}/${path}?${focus}`, {
        ...options,
        headers: { "X-Requested-With": "fetch", ...this.lostRecords.headers(path !== "screen"), ...headers },
        signal: timeoutSignal(TIME_OUT),
      });
      if (response.status < 400) this.lostRecords.heard();
      if (response.status === 304) return {};
      // Anything else that answers 200, such as a network's own sign-in page, is not our screen.
      if (response.ok) return response.headers.has("ETag") ? { html: await response.text() } : null;
      const problem = await response.json();
      if (problem.code === "records-lost") {
        this.lostRecords.tell(problem.detail);
        if (path === "screen") {
          this.lostRecords.reported();
          return await this.ask(path, focus);
        }
      }
      return response.status < 500 && problem.code !== "too-many-requests" ? { problem } : null;
    } catch {
      return null;
    }
  }

  // The supervisor's PIN goes with the tap, but is never kept.
  async send(tap, supervisor, onSilence) {
    tap.key ??= [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
    localStorage.setItem(this.shelf, JSON.stringify({ ...tap, staff: this.staff }));
    const headers = { "Content-Type": "application/json", "Idempotency-Key": tap.key, "X-CSRFToken": this.csrf };
    const request = { method: "POST", headers, body: JSON.stringify({ ...tap.body, supervisor }) };
    for (let tries = 0; ; tries++) {
      const answer = await this.ask(`commands/${tap.command}`, tap.focus, request);
      if (answer) {
        if (answer.html) this.lostRecords.confirmed(tap.key);
        // A tap that met an ended login or page is kept, for when this dealer is back.
        if (!["sign-in-needed", "page-expired"].includes(answer.problem?.code)) this.forget();
        return answer;
      }
      onSilence();
      await new Promise((resolve) => setTimeout(resolve, PAUSES[Math.min(tries, PAUSES.length - 1)]));
    }
  }

  unconfirmed() {
    return JSON.parse(localStorage.getItem(this.shelf));
  }

  forget() {
    localStorage.removeItem(this.shelf);
  }
}
