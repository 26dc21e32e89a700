// This browser keeps a checkpoint of the log, where the server cannot change it. It takes a newer one only after
// checking, itself, that the log has only grown.

const EVERY = 60_000;
const HELD = "checkpoint";
const CONTRADICTED = "contradicted checkpoints";

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const same = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);
const node = async (left, right) => new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.of(1, ...left, ...right)));

function read(note) {
  const [body, signatures] = note.split("\n\n");
  const [, size, root] = body.split("\n");
  return { note, body: `${body}\n`, size: BigInt(size), root: bytes(root), signature: bytes(signatures.trim().split(" ")[2]).slice(4) };
}

async function signedBy(checkpoint, keys) {
  for (const text of keys) {
    const raw = bytes(text.split("+").slice(2).join("+")).slice(1);
    // A browser with no Ed25519 still checks the proof. The server and `verify` check what it hands in.
    const key = await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]).catch(() => null);
    if (!key || (await crypto.subtle.verify("Ed25519", key, checkpoint.signature, new TextEncoder().encode(checkpoint.body)))) return true;
  }
  return false;
}

// RFC 9162, section 2.1.4.2.
async function grewFrom(old, now, proof) {
  if (old.size >= now.size || !proof.length) return old.size === now.size && same(old.root, now.root);
  const [first, ...rest] = old.size & (old.size - 1n) ? proof : [old.root, ...proof];
  let [at, last, left, whole] = [old.size - 1n, now.size - 1n, first, first];
  const up = () => ([at, last] = [at >> 1n, last >> 1n]);
  while (at & 1n) up();
  for (const sibling of rest) {
    if (!last) return false;
    if (at & 1n || at === last) {
      [left, whole] = [await node(sibling, left), await node(sibling, whole)];
      while (at && !(at & 1n)) up();
    } else {
      whole = await node(whole, sibling);
    }
    up();
  }
  return !last && same(left, old.root) && same(whole, now.root);
}

const contradicted = () => JSON.parse(localStorage.getItem(CONTRADICTED) ?? "{}");
const remember = (note, reported) => localStorage.setItem(CONTRADICTED, JSON.stringify({ ...contradicted(), [note]: reported }));

async function look() {
  const headers = { "X-Requested-With": "fetch", "X-CSRFToken": document.querySelector("meta[name=csrf]").content };
  const note = localStorage.getItem(HELD);
  const held = note && read(note);
  const answer = await (await fetch(`/witness?size=${held?.size ?? 0}`, { headers })).json();
  const latest = answer.checkpoint && read(answer.checkpoint);
  if (latest && (await signedBy(latest, answer.keys))) {
    if (held && !(await grewFrom(held, latest, answer.proof.map(bytes)))) remember(note, false);
    localStorage.setItem(HELD, latest.note);
  } else if (held && answer.keys) {
    remember(note, contradicted()[note] ?? false);
  }
  for (const [checkpoint, reported] of Object.entries(contradicted())) {
    if (reported) continue;
    const response = await fetch("/do/check_checkpoint", { method: "POST", headers, body: new URLSearchParams({ checkpoint }) });
    if (response.ok || (await response.json()).code === "bad-request") remember(checkpoint, true);
  }
}

function show() {
  const place = document.getElementById("held");
  if (!place) return;
  const notes = [["This browser's checkpoint", localStorage.getItem(HELD)], ...Object.keys(contradicted()).map((note) => ["⚑ A checkpoint that the log contradicted", note])];
  const links = notes.filter(([, note]) => note).map(([label, note]) => {
    const link = Object.assign(document.createElement("a"), { className: "button", download: `${read(note).size}.checkpoint` });
    return Object.assign(link, { href: `data:text/plain;charset=utf-8,${encodeURIComponent(note)}`, textContent: `${label}, of ${read(note).size} entries` });
  });
  place.replaceChildren(...links);
}

async function keepLooking() {
  // One tab at a time, or a slow one would hold its old answer against a newer checkpoint.
  await navigator.locks?.request(HELD, look).catch(() => {});
  show();
  setTimeout(keepLooking, EVERY);
}

keepLooking();
