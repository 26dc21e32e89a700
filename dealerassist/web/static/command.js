// Sending a tap's command, and dealing with the answer.

import { open, show, untilAnswered, wire } from "./connection.js";
import { tr } from "./language.js";
import * as paperQuestion from "./paper_question.js";
import * as queue from "./queue.js";
import * as screen from "./screen.js";
import { askForSignature } from "./signature.js";

const BAD_SIGNATURE = ["wrong-secret", "cannot-sign", "locked-out"];
// The table is as the dealer wanted already; or another tab, which had the same queue, has sent this very tap.
const DONE_ALREADY = ["no-change", "key-reused"];

// The server keeps a refusal under its key, so a tap that is tried afresh needs another.
const idempotencyKey = (tap) => `${tap.id}-${tap.refusals}`;

// Fixes what will be sent. From here on it is sent unchanged, even after a reload, until it is answered.
export function prepare(tap, action, label) {
  const fields = JSON.parse(action.body, (_, value) => (value === "$entry" ? screen.entry.value : value));
  const body = { ...fields, version: screen.version() };
  tap.request = { command: action.command, body, focus: action.focus ?? "", key: idempotencyKey(tap), signed: action.signed };
  tap.label = label;
  // A call for approval tells the floor what it is for, and the floor's pages are in English.
  tap.englishLabel = action.english?.replace("$entry", screen.element.querySelector("[data-echo]")?.textContent ?? "");
}

// Gives one of { taken }, { cancelled }, { again } if the tap should have another turn, or { refused: why }.
export async function send(tap) {
  // A PIN is not kept, so after a reload the tap first goes without one, in case it was taken.
  let needsSignature = tap.request.signed && !tap.request.sent;
  let fault;
  for (;;) {
    const { supervisor, callFloor } = needsSignature ? await askForSignature(tap.label, fault) : {};
    if (callFloor) return callForApproval(tap);
    if (needsSignature && !supervisor) return { cancelled: true };
    const answer = await post(tap, supervisor);
    const code = answer.problem?.code;
    const pinWasLost = tap.request.signed && !supervisor && ["needs-supervisor", "on-hold"].includes(code);
    if (!BAD_SIGNATURE.includes(code) && !pinWasLost) return settle(tap, answer);
    tap.refusals++;
    tap.request.key = idempotencyKey(tap);
    needsSignature = true;
    fault = supervisor && answer.problem.detail;
  }
}

function post(tap, supervisor) {
  const { request } = tap;
  request.sent = true;
  queue.save();
  return untilAnswered(() => wire.postCommand(request, supervisor));
}

async function callForApproval(tap) {
  const body = { approval: true, note: (tap.englishLabel ?? tap.label).slice(0, 200), version: screen.version() };
  tap.request = { command: "call-floor", body, focus: screen.focus(), key: `${idempotencyKey(tap)}-call` };
  // Translators: the dealer's call for a supervisor.
  tap.label = tr("The call");
  tap.namesSeat = false;
  const outcome = await settle(tap, await post(tap));
  return outcome.taken ? { cancelled: true } : outcome;
}

async function settle(tap, { html, problem }) {
  const { command, focus, body } = tap.request;
  if (html) {
    if (command === "resume") paperQuestion.answered();
    show(html, focus, body.version + 1);
    const closedRound = screen.version() === body.version + 1 && screen.round() !== tap.round;
    if (closedRound) queue.roundClosed(tap.round, screen.round());
    return { taken: true };
  }
  if (DONE_ALREADY.includes(problem.code)) {
    await open(focus, body.version);
    return { taken: true };
  }
  await open(problem.code === "records-lost" ? "" : screen.focus(), body.version);
  if (problem.code === "stale" && tap.namesSeat && screen.version() !== body.version) {
    tap.refusals++;
    tap.request = null;
    return { again: true };
  }
  return { refused: problem.detail };
}
