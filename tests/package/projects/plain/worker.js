import { Memory } from "./node_modules/wengu/js/dist/index.js";
import { visit } from "./visit.js";

postMessage(await visit(Memory, { name: "worker" }));
