// Checks what the caller says about their models.

import * as check from "../check.js";
import type { AssistOptions, Usage } from "./types.js";

export type Settings = ReturnType<typeof settingsOf>;

export const ASSIST_OPTIONS: check.Known<AssistOptions> = {
  facts: true,
  notes: true,
  read: true,
  model: true,
  template: true,
  countPrompt: true,
  embed: true,
  embedModel: true,
  embedEnglishOnly: true,
  embedWait: true,
  summarize: true,
  summaryTokens: true,
  rerank: true,
};

export function settingsOf(options: AssistOptions) {
  const { optional } = check;
  const extract = typeof options.facts === "function" ? options.facts : undefined;
  const embedModel = check.name("embedModel", options.embedModel ?? "default");
  const englishOnly = check.flag(
    "embedEnglishOnly",
    options.embedEnglishOnly ?? /all-MiniLM/i.test(embedModel),
  );
  return {
    model: optional(options.model, (model) => check.name("model", model)),
    template: Uint16Array.from(optional(options.template, templateSizes) ?? []),
    notes: check.flag("notes", options.notes ?? false),
    facts: extract !== undefined || check.flag("facts", options.facts ?? false),
    extract,
    embedModel,
    englishOnly,
    countPrompt: optional(options.countPrompt, (call) => check.callback("countPrompt", call)),
    embed: optional(options.embed, (call) => check.callback("embed", call)),
    embedWait: check.count("embedWait", options.embedWait ?? 300),
    read: optional(options.read, (call) => check.callback("read", call)),
    summarize: optional(options.summarize, (call) => check.callback("summarize", call)),
    summaryTokens: optional(options.summaryTokens, (tokens) => check.count("summaryTokens", tokens)),
    rerank: optional(options.rerank, (call) => check.callback("rerank", call)),
  };
}

function templateSizes(template: NonNullable<AssistOptions["template"]>): number[] {
  return (["base", "user", "assistant"] as const).map((part) =>
    Math.min(check.count(`template.${part}`, check.object("template", template)[part]), 0xffff),
  );
}

/** The size of the whole prompt. Only Anthropic reports the cached part apart from the rest. */
export function promptTokens(usage: Usage): number {
  if (typeof usage === "number") return check.count("usage", usage);
  const fields: Record<string, unknown> = check.object("usage", usage);
  const parts = [
    fields.prompt_tokens ?? fields.inputTokens ?? fields.input_tokens,
    fields.cache_read_input_tokens ?? 0,
    fields.cache_creation_input_tokens ?? 0,
  ];
  const sum = parts.reduce((sum: number, part) => sum + check.count("usage's input tokens", part), 0);
  // A gateway may give both protocols' fields, and its `prompt_tokens` is then the whole.
  return check.count("usage", fields.prompt_tokens ?? sum);
}
