// The room server's rules, which are WebAssembly. A Worker may only import that, and not compile it.

import * as rules from "./rules_bg.js";
import module from "./rules_bg.wasm";

const { exports } = new WebAssembly.Instance(module, { "./rules_bg.js": rules });
rules.__wbg_set_wasm(exports);
exports.__wbindgen_start?.();

export { rules };
