/** Base64, compression, addresses and downloads. */

import type { Bytes } from "./protocol";

export function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  // The solver's megabytes pass through here at every start, and a plain loop is far quicker than `map`.
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function toBase64(bytes: Bytes): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

async function pipe(content: BodyInit, through: CompressionStream): Promise<Bytes> {
  return new Uint8Array(await new Response(new Response(content).body?.pipeThrough(through)).arrayBuffer());
}

export function inflate(bytes: Bytes, format: CompressionFormat): Promise<Bytes> {
  return pipe(bytes, new DecompressionStream(format));
}

/** The content that the build has put into the element with this id, compressed and in base64. */
export function unpackElement(id: "script" | "solver"): Promise<Bytes> {
  return inflate(fromBase64(document.getElementById(id)?.textContent ?? ""), "gzip");
}

export function deflate(text: string): Promise<Bytes> {
  return pipe(text, new CompressionStream("deflate"));
}

/** The address of this page, without a link's problem. */
export function pageUrl(): string {
  return location.href.replace(/#.*/, "");
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
