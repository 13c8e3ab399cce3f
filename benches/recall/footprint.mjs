// footprint.mjs SYSTEM FILE: prints the megabytes of heap and wasm memory that 100,000 turns add.

import { longChat, readConversations } from "./data.mjs";
import { systems } from "./systems.mjs";

function megabytes() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

const [name, file] = process.argv.slice(2);
const conversations = readConversations(file);
const system = await systems[name]({ exact: false });
const before = megabytes();
let chat = longChat(conversations, 100_000);
const now = chat.at(-1).time;
for (let i = 0; i < chat.length; i += 1000) await system.add(chat.slice(i, i + 1000));
chat = undefined;
await system.ask(conversations[0].questions[0].text, 4000, now);
console.log(megabytes() - before);
await system.close();
