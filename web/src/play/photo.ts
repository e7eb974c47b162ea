/** A photograph that is shown in place of a grid's values. */

import type { Shape } from "../cells";

/** Red, green, blue and opacity for each cell, row after row. */
export type Photo = Uint8ClampedArray<ArrayBuffer>;

/** How much the colour changes across each pixel, sideways and downward. Seam carving calls this the energy. */
export function edgesOf(photo: Photo, { rows, cols }: Shape): Float64Array<ArrayBuffer> {
  const change = (one: number, other: number): number => {
    let sum = 0;
    for (let band = 0; band < 3; band++)
      sum += Math.abs((photo[4 * one + band] as number) - (photo[4 * other + band] as number));
    return sum;
  };
  const edges = new Float64Array(rows * cols);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, at++) {
      const sideways = change(col > 0 ? at - 1 : at, col + 1 < cols ? at + 1 : at);
      edges[at] = sideways + change(row > 0 ? at - cols : at, row + 1 < rows ? at + cols : at);
    }
  }
  return edges;
}
