/**
 * The script of the sandbox's frame. Each message brings the source of a worker, which takes the place of the one
 * before, and a port on which that worker talks to the page.
 */

let worker: Worker | undefined;

addEventListener("message", ({ data, ports, source }: MessageEvent<string>) => {
  if (source !== parent) return;
  worker?.terminate();
  worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
  worker.postMessage(null, [...ports]);
});

export {};
