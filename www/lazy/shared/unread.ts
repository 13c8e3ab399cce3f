/** What stands in a document's text for a part that could not be read. The app counts these for the student. */
export function unread(part: "figure" | "formula" | "page" | "text"): string {
  return `[unread ${part}]`;
}
