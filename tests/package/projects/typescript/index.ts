// The declarations must hold with neither the DOM's types nor Node's, and with no peer installed.

import { Memory, type Store, type UnitType, WenguError } from "wengu";

const storage: Store = { load: () => [], save: async (records) => records.map(({ id }) => id) };
const memory = await Memory.open({ storage, countTokens: (text) => text.length });
memory.on("error", (error) => error instanceof WenguError && error.code === "quota_exceeded");

const { units } = await memory.add({ role: "user", content: "Hello", time: new Date() });
export const types: UnitType[] = units.map((unit) => unit.type);
export const recalled: number = (await memory.context()).report.layers.l2;

// @ts-expect-error A turn has content.
await memory.add({ role: "user" });
// @ts-expect-error There are four ratings.
await memory.review("unit", 5);
// @ts-expect-error There is no such event.
memory.on("changed", () => {});
