// A field is an instruction, usually followed by the text that it last gave. A few are drawn anew each time.

import { unread } from "../shared/unread.ts";
import { joinSpans, type Span } from "./spans.ts";
import { symbol } from "./symbols.ts";
import { eqField } from "./word-eq.ts";

/** Follows the fields that are open, which may nest and may run over many paragraphs. */
export class Fields {
  private readonly open: { instruction: Span[]; hasResult: boolean }[] = [];

  /** Takes text in its order, and gives back what of it is not part of an instruction. */
  pass(spans: Span[]): Span[] {
    const field = this.open.findLast((it) => !it.hasResult);
    if (!field) return spans;
    for (const span of spans) field.instruction.push(span);
    return [];
  }

  /** Takes the mark at a field's beginning, middle or end, and gives what is drawn there. */
  mark(type: string | undefined): string {
    if (type === "begin") {
      this.open.push({ instruction: [], hasResult: false });
      return "";
    }
    const field = type === "end" ? this.open.pop() : this.open.at(-1);
    if (!field || field.hasResult) return "";
    field.hasResult = true;
    return drawn(joinSpans(field.instruction));
  }

  /** Fields that never ended have swallowed the text after them. */
  unfinished(): string {
    return this.open.some((it) => !it.hasResult) ? unread("text") : "";
  }
}

/** What Word draws for the fields that keep no result. */
export function drawn(instruction: string): string {
  const [, name = "", rest = ""] = /^\s*([a-z]+)(.*)$/is.exec(instruction) ?? [];
  switch (name.toUpperCase()) {
    case "EQ":
      return eqField(rest);
    case "SYMBOL":
      return symbol(/\\f\s*"([^"]*)"/.exec(rest)?.[1], Number(rest.trim().split(/\s/)[0]));
    case "AUTONUM":
    case "AUTONUMLGL":
    case "AUTONUMOUT":
    case "LISTNUM":
    case "FORMDROPDOWN":
    case "FORMCHECKBOX":
      return unread("text");
    default:
      return "";
  }
}
