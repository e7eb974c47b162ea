/** Bytes and text on their way into and out of the page. */

import type { Bytes } from "./protocol";

export function fromBase64(text: string): Bytes {
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
}

export function toBase64(bytes: Bytes): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

async function pipe(part: BlobPart, through: CompressionStream): Promise<Bytes> {
  return new Uint8Array(await new Response(new Blob([part]).stream().pipeThrough(through)).arrayBuffer());
}

export function inflate(bytes: Bytes, format: CompressionFormat): Promise<Bytes> {
  return pipe(bytes, new DecompressionStream(format));
}

export function deflate(text: string): Promise<Bytes> {
  return pipe(text, new CompressionStream("deflate"));
}

export function download(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
