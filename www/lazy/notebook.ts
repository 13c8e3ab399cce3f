// A Jupyter notebook as Markdown: its prose, its code, and the start of what the code printed.

import { Refusal } from "./shared/refusal.ts";
import { unread } from "./shared/unread.ts";

/** A training log or a dumped table would bury the lesson around it. */
const MOST_OUTPUT_LINES = 30;
const MOST_OUTPUT_CHARACTERS = 2000;
/** Code comes first, so that a picture's markup is left alone where it is an example. */
const CODE_OR_PICTURE =
  /(```.*?```|`[^`\n]+`)|!\[[^[\]]*\](?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])|<img\b[^<>]*>|<svg\b.*?(?:<\/svg>|$)/gis;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes begin with one.
const COLOUR = /\x1b\[[\d;?]*[a-z]/gi;
/** Python writes these three bare, as in a chart's data, although JSON has no such values. */
const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

type Json = Record<string, unknown>;

export async function read(file: File, mostCharacters: number): Promise<string> {
  const notebook = parse(await file.text());
  // Before version 4, cells were kept in worksheets.
  const cells = notebook.cells ?? records(notebook.worksheets)[0]?.cells;
  if (!Array.isArray(cells)) throw new Refusal("damaged");
  const { language_info, kernelspec } = record(notebook.metadata);
  const language = textOf(record(language_info).name ?? record(kernelspec).language);
  const text = records(cells)
    .flatMap((cell) => blocksOf(cell, language))
    .filter((block) => block.trim())
    .join("\n\n");
  if (text.length > mostCharacters) throw new Refusal("too_large");
  return text;
}

function parse(json: string): Json {
  try {
    return record(JSON.parse(json.replace(STRING_OR_NON_NUMBER, (it) => (it.startsWith('"') ? it : "null"))));
  } catch {
    throw new Refusal("damaged");
  }
}

function blocksOf(cell: Json, language: string): string[] {
  const source = textOf(cell.source ?? cell.input).trimEnd();
  if (cell.cell_type === "heading")
    return [`${"#".repeat(Math.min(Math.max(Number(cell.level) || 1, 1), 6))} ${source}`];
  if (cell.cell_type !== "code") return [prose(source)];
  const name = /^[\w+#-]{1,20}$/.exec(textOf(cell.language) || language)?.[0] ?? "";
  return [fenced(source, name), ...mergeStreams(records(cell.outputs)).map(outputOf)];
}

/** A loop's printing is stored in as many pieces as it was flushed in, and is shortened as one. */
function mergeStreams(outputs: Json[]): Json[] {
  const merged: Json[] = [];
  for (const output of outputs) {
    const last = merged.at(-1);
    if (last?.output_type === "stream" && output.output_type === "stream") {
      last.text = textOf(last.text) + textOf(output.text);
    } else merged.push(output);
  }
  return merged;
}

function outputOf(output: Json): string {
  if (output.ename) return printed(`${textOf(output.ename)}: ${textOf(output.evalue)}`);
  // Version 3 keeps each form on the output itself, under a short name.
  const forms = output.data ? record(output.data) : output;
  const form = (name: RegExp) => textOf(Object.entries(forms).find(([type]) => name.test(type))?.[1]);
  const has = (name: RegExp) => Object.keys(forms).some((type) => name.test(type));
  const written = form(/^(text\/)?(latex|markdown)$/);
  if (written) return written.length > MOST_OUTPUT_CHARACTERS ? unread("text") : prose(written);
  if (has(/^image\/|^(png|jpeg|svg|pdf)$|plotly|vega|bokehjs_exec|\/pdf$/)) return unread("figure");
  const plain = form(/^text(\/plain)?$/);
  // Such as "<IPython.core.display.HTML object>", which only names what was shown.
  const isStandIn = /^<[\w.]+[^<>\n]*>$/.test(plain.trim()) || !plain;
  const html = form(/^(text\/)?html$/);
  if (html && isStandIn) return shownBy(html);
  return printed(plain);
}

/** HTML that only carries styles or scripts shows nothing, and so has nothing to miss. */
function shownBy(html: string): string {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const unseen of body.querySelectorAll("style, script")) unseen.remove();
  if (body.querySelector("img, svg, canvas, video, audio, iframe")) return unread("figure");
  for (const cell of body.querySelectorAll("td, th")) cell.after("\t");
  for (const line of body.querySelectorAll("tr, p, div, li, br, h1, h2, h3, h4")) line.after("\n");
  for (const [tag, mark] of Object.entries({ sup: "^", sub: "_" })) {
    for (const script of body.querySelectorAll(tag)) script.replaceWith(`${mark}{${script.textContent}}`);
  }
  return printed(body.textContent.trim());
}

function prose(markdown: string): string {
  return markdown.replace(CODE_OR_PICTURE, (_, code?: string) => code ?? unread("figure"));
}

function printed(output: string): string {
  // A progress bar redraws its line after each carriage return.
  const lines = output
    .replace(COLOUR, "")
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.slice(line.lastIndexOf("\r") + 1));
  const kept: string[] = [];
  let length = 0;
  // Only whole lines are kept, since half a number is a wrong number.
  for (const line of lines.slice(0, MOST_OUTPUT_LINES)) {
    length += line.length;
    if (length > MOST_OUTPUT_CHARACTERS) break;
    kept.push(line);
  }
  const rest = kept.length < lines.length ? unread("text") : "";
  return [fenced(kept.join("\n"), "output"), rest].filter(Boolean).join("\n");
}

function fenced(code: string, language: string): string {
  if (!code.trim()) return "";
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** Text is stored either whole or as a list of lines. */
function textOf(value: unknown): string {
  return [value]
    .flat()
    .filter((it) => typeof it === "string")
    .join("");
}

function record(value: unknown): Json {
  return typeof value === "object" && value ? (value as Json) : {};
}

function records(value: unknown): Json[] {
  return Array.isArray(value) ? value.map(record) : [];
}
