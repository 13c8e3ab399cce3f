/** What every project does with the package: adds a turn, and says what it recalls and how many it has. */
export async function visit(Memory, options) {
  const memory = await Memory.open(options);
  await memory.add({ role: "user", content: "The spring constant is 37 N/m." });
  const { messages } = await memory.context("What is the spring constant?");
  const { length } = await memory.turns();
  await memory.close();
  return `${JSON.stringify(messages).match(/\d+ N\/m/)}, visit ${length}`;
}
