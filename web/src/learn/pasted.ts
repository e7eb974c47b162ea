/** Text that a learner has pasted, as the solver takes it. */

import { Refusal } from "../faults";
import type { Bytes } from "../protocol";

/** A contest's largest input has 5 MB. */
const MAX_MEGABYTES = 8;

/** Text that is copied from a web page can have non-breaking and invisible spaces, which a contest's format does not. */
export function encodePasted(text: string): Bytes {
  if (text.length > MAX_MEGABYTES * 1e6)
    throw new Refusal({ kind: "tooManyBytes", megabytes: MAX_MEGABYTES });
  return new TextEncoder().encode(
    text.replace(/(?! )\p{Space_Separator}/gu, " ").replace(/\p{Format}/gu, ""),
  );
}
