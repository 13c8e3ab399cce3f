// What differs between libraries' messages, and the little that they share.

import type { Role } from "../types.js";

/** In every library, a message's content is a string or a list of typed parts. */
export interface Message {
  content?: string | readonly Part[] | null | undefined;
}

export interface Part {
  type: string;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface Format<M> {
  /** `tool` is any message that is not speech, such as a tool's result. */
  role(message: M): Role | "system" | "tool";
  /** A part of the type `text` is `{ type, text }`, whatever the library calls that. */
  create(role: Role, content: string | Part[]): M;
  /** A message without its reasoning, which providers refuse after a changed history. It may be nothing else. */
  withoutReasoning(message: M): M | undefined;
  calls(message: M): ToolCall[];
  /** A copy of a message in which each text that a tool gave is what `change` makes of it. */
  mapResults(message: M, change: (text: string, call: string) => string): M;
  /** The URL of a part that is an image, and the part for a URL. */
  photoOf(part: Part): string | undefined;
  photo(url: string): Part;
}

/** A run of messages that the memory knows as one turn: a question, or a reply with its tool steps. */
export interface Run<M> {
  role: Role;
  content: string;
  messages: M[];
}

/** Stands for a message that is only an image or a file. */
const NO_TEXT = "[attachment]";

export const isText = (part: Part): part is Part & { text: string } =>
  /^(input_|output_)?text$/.test(part.type) && "text" in part;

export const isReasoning = (part: Part) => /reasoning|thinking/.test(part.type);

export function partsOf(message: object): readonly Part[] {
  const { content }: Message = message;
  return Array.isArray(content) ? content : [];
}

/** The text of a message, without its images, reasoning and tool calls. */
export function textOf(message: object): string {
  const { content }: Message = message;
  if (typeof content === "string") return content;
  return partsOf(message)
    .filter(isText)
    .map((part) => part.text)
    .join("");
}

/** A copy of some content with other texts. */
export function mapTexts<Content>(content: Content, change: (text: string) => string): Content {
  if (typeof content === "string") return change(content) as Content;
  if (!Array.isArray(content)) return content;
  return content.map((part: Part) => (isText(part) ? { ...part, text: change(part.text) } : part)) as Content;
}

export const joined = (texts: string[]) => texts.filter((text) => text.trim()).join("\n\n");

export const spoken = (message: object) => joined([textOf(message)]) || NO_TEXT;

export function toRuns<M extends object>(format: Format<M>, messages: readonly M[]): Run<M>[] {
  const runs: Run<M>[] = [];
  for (const message of messages) {
    const kind = format.role(message);
    if (kind === "system") continue;
    const role = kind === "user" ? "user" : "assistant";
    const text = kind === "tool" ? "" : kind === "user" ? spoken(message) : textOf(message);
    const run = runs.at(-1);
    if (run?.role === role) {
      run.content = joined([run.content, text]);
      run.messages.push(message);
    } else {
      runs.push({ role, content: joined([text]), messages: [message] });
    }
  }
  return runs;
}

/** What each tool gave in these messages. */
export function resultsIn<M>(format: Format<M>, messages: readonly M[]): (ToolCall & { text: string })[] {
  const texts = new Map<string, string>();
  for (const message of messages) {
    format.mapResults(message, (text, call) => {
      texts.set(call, joined([texts.get(call) ?? "", text]));
      return text;
    });
  }
  const calls = messages.flatMap((message) => format.calls(message));
  return calls.map((call) => ({ ...call, text: texts.get(call.id) ?? "" }));
}

/** The media type and the Base64 of a `data:` URL. */
export function inline(url: string): { type: string; data: string } | undefined {
  const [heading, type] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  return heading && type ? { type, data: url.slice(heading.length) } : undefined;
}
