// What is inline in the page, and unpacking it.

import { find } from "./dom.js";

const MIB = 1 << 20;
const MAX_BYTES = 256 * MIB;

/** @type {Assets} */
export const assets = JSON.parse(find("#assets").textContent);

/** The bytes of a file, out of their gzip if they are in one. @param {Blob} blob */
export async function contents(blob) {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  const plain = first === 0x1f && second === 0x8b ? await gunzipped(blob) : blob;
  if (plain.size > MAX_BYTES) throw new Error(`it holds more than the limit of ${MAX_BYTES / MIB} MiB`);
  return new Uint8Array(await plain.arrayBuffer());
}

/** @param {string} base64 */
export function unpacked(base64) {
  const letters = atob(base64);
  return contents(new Blob([new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index))]));
}

/** Stops early once it is past the limit. @param {Blob} blob */
async function gunzipped(blob) {
  const reader = blob.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const { value } = await reader.read().catch(() => Promise.reject(new Error("its gzip data is damaged")));
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  return new Blob(chunks);
}
