// What is inline in the page, and unpacking it.

import { find } from "./dom.js";

const MIB = 1 << 20;
const MAX_BYTES = 256 * MIB;

/** @type {Assets} */
export const assets = JSON.parse(find("#assets").textContent);

/**
 * The text of a file as UTF-8. It may be gzipped, or in the UTF-16 that PowerShell's `>` writes.
 * @param {Blob} blob
 */
export async function contents(blob) {
  checkSize(blob.size);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextEncoder().encode(new TextDecoder("utf-16").decode(bytes));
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
