// Safari has `AbortSignal.timeout` only from version 16, which older iPhones can't get.

/**
 * A signal that ends a fetch after this long.
 * @param {number} milliseconds
 */
export function abortAfter(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}
