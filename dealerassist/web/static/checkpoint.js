// Reading a checkpoint, and checking it with the browser's own cryptography.
// Each check answers true, false, or null if this browser lacks what it takes.

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const same = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);
const node = async (left, right) => new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.of(1, ...left, ...right)));

export function read(note) {
  const [body, signatures] = note.split("\n\n");
  const [, size, root] = body.split("\n");
  return { body: `${body}\n`, size: BigInt(size), root: bytes(root), signature: bytes(signatures.trim().split(" ")[2]).slice(4) };
}

export async function signedBy(checkpoint, keys) {
  for (const text of keys) {
    try {
      const raw = bytes(text.split("+").slice(2).join("+")).slice(1);
      const key = await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]);
      if (await crypto.subtle.verify("Ed25519", key, checkpoint.signature, new TextEncoder().encode(checkpoint.body))) return true;
    } catch (error) {
      // A damaged key has signed nothing. Any other error means that the browser has no Ed25519.
      if (!["DataError", "InvalidCharacterError"].includes(error.name)) return null;
    }
  }
  return false;
}

// RFC 9162, section 2.1.4.2. The proof's hashes are in base64.
export async function grewFrom(old, now, hashes) {
  const proof = hashes.map(bytes);
  if (old.size >= now.size || !proof.length) return old.size === now.size && same(old.root, now.root);
  if (!crypto.subtle) return null;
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
