/** Reads a file as a grid. */

import { faultOf, Refusal } from "../faults";
import type { FileFacts } from "../protocol";
import { SolverClient } from "../solver-client";
import type { Problem, Source } from "./problem";
import type { Dispatch, Reading } from "./state";

export type Opened = Pick<Problem, "grid" | "photo"> & Pick<FileFacts, "starts" | "ends"> & { file: Source };

const MAX_MEGABYTES = 200;

async function read({ file, options }: Reading): Promise<Opened> {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Refusal({ kind: "tooManyBytes", megabytes: MAX_MEGABYTES });
  const content = new Uint8Array(await file.arrayBuffer());
  // A worker never gives memory back, so each file gets one that ends with the reading.
  const reader = new SolverClient();
  const [facts, { buffer }] = await reader.request("read", { options }, content).finally(() => reader.stop());
  const { rows, cols, starts, ends, notes, warnings } = facts;
  const length = 8 * rows * cols;
  return {
    grid: { rows, cols, values: new Float64Array(buffer.slice(0, length)) },
    photo: buffer.byteLength > length ? new Uint8ClampedArray(buffer.slice(length)) : undefined,
    file: { name: file.name, options, notes, warnings, content: file },
    starts,
    ends,
  };
}

export function openFile(reading: Reading, dispatch: Dispatch): void {
  dispatch({ type: "fileChosen", reading });
  read(reading).then(
    (opened) => dispatch({ type: "fileRead", reading, opened }),
    (error) => dispatch({ type: "fileFailed", reading, fault: faultOf(error) }),
  );
}
