/** Unpacks the page's script and runs it. Compressing the script leaves more of the one file for the solver. */

import { unpackElement } from "./transfer";

const text = new TextDecoder().decode(await unpackElement("script"));
document.head.append(Object.assign(document.createElement("script"), { type: "module", text }));
