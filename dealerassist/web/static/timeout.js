// A signal that ends a fetch, and the reading of its body, after this many milliseconds.
// It stands in for AbortSignal.timeout, which Safari lacks before version 16.

export function timeoutSignal(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}
