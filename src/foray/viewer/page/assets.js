// What is inline in the page, and unpacking it.

import { find } from "./dom.js";

const MIB = 1 << 20;
const MAX_BYTES = 256 * MIB;

/** @type {Assets} */
export const assets = JSON.parse(find("#assets").textContent);

/**
 * The bytes of a file, out of their gzip if they are in one.
 * @param {Blob} blob
 */
export async function contents(blob) {
  checkSize(blob.size);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipped(bytes) : bytes;
}

/** @param {string} base64 */
export function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  return gunzipped(bytes);
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function gunzipped(bytes) {
  const source = /** @type {ReadableStream<BufferSource>} */ (new Response(bytes).body);
  const reader = source.pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  let size = 0;
  for (;;) {
    const { value } = await reader.read().catch(() => Promise.reject(new Error("its gzip data is damaged")));
    if (!value) break;
    chunks.push({ value, offset: size });
    checkSize((size += value.length));
  }
  const whole = new Uint8Array(size);
  for (const { value, offset } of chunks) whole.set(value, offset);
  return whole;
}

/** @param {number} size */
function checkSize(size) {
  if (size > MAX_BYTES) throw new Error(`it holds more than the limit of ${MAX_BYTES / MIB} MiB`);
}
