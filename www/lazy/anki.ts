// Writes mistakes in Anki's text format: tab-separated HTML under a few headers, with formulas as MathJax.

interface Markdown {
  inert(text: string): string[];
  typed(text: string, copy: string): string[];
}

interface Note {
  id: string;
  concept: string;
  front: string[];
  photos: string[];
  back: string;
  aside: [label: string, text: string] | null;
}

export function write(markdown: Markdown, notes: string, course: string): string {
  const typed = (text: string) => markdown.typed(text, "");
  // As on the page, what has no marks of emphasis is shown as it was typed.
  const quoted = (text: string) => (text.includes("**") ? markdown.inert(text) : typed(text));
  const row = ({ id, concept, front, photos, back, aside }: Note) => [
    // A note keeps its id, so importing again updates it and keeps its reviews.
    `wengu-${id}`,
    side(front.flatMap(quoted), photos),
    side([...markdown.inert(back), ...(aside ? ["<hr>", ...typed(`${aside[0]}: ${aside[1]}`)] : [])], []),
    concept ? `wengu::${concept.replace(/\s+/g, "_")}` : "wengu",
  ];
  const headers = ["separator:tab", "html:true", "guid column:1", "tags column:4", `deck:${oneLine(course)}`];
  const rows = (JSON.parse(notes) as Note[]).map((note) => row(note).map(field).join("\t"));
  return `${[...headers.map((header) => `#${header}`), ...rows].join("\n")}\n`;
}

/** `blocks` are the Markdown module's HTML, in which all text is escaped. */
function side(blocks: string[], photos: string[]): string {
  const holder = document.createElement("template");
  holder.innerHTML = blocks.join("");
  for (const button of holder.content.querySelectorAll("button")) button.remove();
  for (const maths of holder.content.querySelectorAll(".maths"))
    maths.replaceWith(`\\(${maths.textContent}\\)`);
  for (const jpeg of photos) {
    holder.content.append(Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}` }));
  }
  return `<div>${holder.innerHTML.replace(/\r?\n/g, "<br>").replaceAll("\t", "    ")}</div>`;
}

const oneLine = (text: string) => text.replace(/\s+/g, " ");
const field = (text: string) => `"${text.replaceAll('"', '""')}"`;
