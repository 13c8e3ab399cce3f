// A data file has one conversation on each line:
//   { turns: [{ id, role, text, speaker?, time? }], questions: [{ text, evidence: [turn ids], time? }] }
// Times are ISO 8601. Those without a zone are read as UTC.

import { readFileSync } from "node:fs";
import { encode } from "gpt-tokenizer/encoding/o200k_base";

export const HEADER = "You are a tutor. Answer from what you remember of the conversation.";
export const DAY = 86_400_000;

export function readConversations(file) {
  const lines = readFileSync(file, "utf8").split(/\r?\n/);
  if (!lines.some((line) => line.trim())) throw new Error(`${file} is empty`);
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      const { turns, questions } = JSON.parse(line.trim());
      return {
        turns: turns.filter((turn) => turn.text.trim()).map(toTurn),
        questions: questions.map((question) => ({ ...question, time: toTime(question.time) })),
      };
    } catch (error) {
      throw new Error(`${file}, line ${index + 1}, is not a conversation: ${error.message}`);
    }
  });
}

function toTurn({ id, role, text, speaker, time }) {
  // Some data sets fill in the speaker with the role.
  const named = speaker && !["user", "assistant", "ai"].includes(speaker.toLowerCase());
  return { key: id, role, content: text, speaker: named ? speaker : undefined, time: toTime(time) };
}

function toTime(iso) {
  if (!iso) return undefined;
  const ms = Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso);
  if (Number.isNaN(ms)) throw new Error(`${JSON.stringify(iso)} is not a time`);
  return ms;
}

/** A live chat of any length, a turn every half minute, made of a file's turns over and over. */
export function longChat(conversations, length) {
  const texts = conversations.flatMap(({ turns }) => turns.map((turn) => turn.content));
  return Array.from({ length }, (_, i) => ({
    role: i % 2 === 0 ? "user" : "assistant",
    content: `${texts[i % texts.length]} #${i}`,
    time: Date.UTC(2026, 1, 1) + i * 30_000,
  }));
}

/** Every system is measured with o200k. */
export const countTokens = (text) => encode(text, { disallowedSpecial: new Set() }).length;

export const FRAMING = 4;
export const blocksOf = ({ system, messages }) => [system, ...messages.map((message) => message.content)];
export const sizeOf = (blocks) => sum(blocks.map((block) => countTokens(block) + FRAMING));
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
