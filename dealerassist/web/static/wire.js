// One request to the server. Each gives one of:
//   { html }     the screen
//   { problem }  a refusal
//   {}           the screen has not changed
//   null         no answer that settles anything

import { timeoutSignal } from "./timeout.js";

const TIME_OUT = 4000;

export class Wire {
  constructor({ url, csrf }, lostRecords) {
    Object.assign(this, { url, csrf, lostRecords });
  }

  // With the tag of the screen that is showing, an unchanged one is not sent again.
  async getScreen(focus, tag) {
    const ask = (headers) => this.ask(`screen?${focus}`, { headers: { ...this.lostRecords.headers(false), ...headers } });
    const answer = await ask(tag ? { "If-None-Match": `"${tag}"` } : {});
    if (answer?.problem?.code !== "records-lost") return answer;
    this.lostRecords.reported();
    return ask({});
  }

  // The supervisor's PIN goes with the request, but is no part of it, so it is never kept.
  async postCommand({ command, body, focus, key }, supervisor) {
    const answer = await this.ask(`commands/${command}?${focus}`, {
      method: "POST",
      headers: { ...this.lostRecords.headers(true), "Content-Type": "application/json", "Idempotency-Key": key, "X-CSRFToken": this.csrf },
      body: JSON.stringify({ ...body, supervisor }),
    });
    if (answer?.html) this.lostRecords.confirmed(key);
    return answer;
  }

  async ask(path, options) {
    try {
      const headers = { "X-Requested-With": "fetch", ...options.headers };
      const response = await fetch(`${this.url}/${path}`, { ...options, headers, signal: timeoutSignal(TIME_OUT) });
      if (response.status < 400) this.lostRecords.heard();
      if (response.status === 304) return {};
      // Anything else that answers 200, such as a network's own sign-in page, is not our screen.
      if (response.ok) return response.headers.has("ETag") ? { html: await response.text() } : null;
      const problem = await response.json();
      if (problem.code === "records-lost") this.lostRecords.tell(problem.detail);
      return response.status < 500 && problem.code !== "too-many-requests" ? { problem } : null;
    } catch {
      return null;
    }
  }
}
