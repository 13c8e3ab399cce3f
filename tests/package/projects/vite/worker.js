import { Memory } from "wengu";
import { visit } from "./visit.js";

visit(Memory, { name: "worker" }).then((result) => postMessage(result));
