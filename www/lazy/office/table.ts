/** A table with one row to a line. A cell's lines are joined by `<br>`, as in Markdown. */
export function table(rows: string[][]): string {
  const oneLine = (cell: string) =>
    cell
      .split("\n")
      .map((line) => line.trimEnd())
      .filter(Boolean)
      .join("<br>")
      .trimStart();
  return rows.map((cells) => `| ${cells.map(oneLine).join(" | ")} |`).join("\n");
}
