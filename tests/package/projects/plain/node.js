import { Memory } from "wengu";
import { visit } from "./visit.js";

console.log(await visit(Memory));
