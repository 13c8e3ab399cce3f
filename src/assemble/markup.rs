//! The marks around blocks, and the escaping that stops stored text from forging them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Our own tags, then those that chat templates give a meaning to.
const TAGS: &str = "user_context user_profile user_preference instruction_context concept_definition \
    error_correction task_state doc_summary class_rules today recalled summary memory tutor_notes progress lessons concepts \
    practice s sys system think start_of_turn end_of_turn bos eos tool_call tool_response";
const BRACKETED: &str = "inst system_prompt tool_calls available_tools tool_results gmask";
const LONGEST_NAME: usize = 48;

/// How the blocks of a prompt are marked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Markers {
    /// `<name>…</name>`, which most models are trained to read.
    #[default]
    Xml,
    /// `<|name|>…<|name_end|>`.
    Tokens,
}

impl Markers {
    /// Appends `body`, which must be escaped already, as a block on lines of its own.
    pub(super) fn block(self, out: &mut String, name: &str, body: &str) {
        let gap = if body.contains('\n') { "\n" } else { "" };
        let body = body.trim_end();
        out.extend(match self {
            Self::Xml => ["<", name, ">", gap, body, gap, "</", name, ">\n"],
            Self::Tokens => ["<|", name, "|>", gap, body, gap, "<|", name, "_end|>\n"],
        });
    }
}

/// Escapes the opening character of whatever looks like a tag of ours or a chat-template token.
/// Nothing is deleted, since deleting could join two harmless halves, and `x < 3` stays as typed.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if !has_any(text, [b'<', b'[']) {
        return text.into();
    }
    let (mut escaped, mut copied) = (String::new(), 0);
    for (at, opening) in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'<' | b'[')) {
        let rest = &text[at + 1..text.ceil_char_boundary(at + 1 + LONGEST_NAME)];
        let entity = match opening {
            b'<' if is_template_token(rest) || is_named(rest, TAGS, '>') => "&lt;",
            b'[' if is_named(rest, BRACKETED, ']') => "&#91;",
            _ => continue,
        };
        escaped.extend([&text[copied..at], entity]);
        copied = at + 1;
    }
    if copied == 0 { text.into() } else { (escaped + &text[copied..]).into() }
}

/// Whether the text has one of these bytes. Every line of a prompt is searched, so this takes eight at a time.
#[inline(always)]
pub(super) fn has_any<const N: usize>(text: &str, sought: [u8; N]) -> bool {
    const ONES: u64 = u64::MAX / 255;
    let has_zero_byte = |word: u64| word.wrapping_sub(ONES) & !word & (ONES << 7) != 0;
    let (words, rest) = text.as_bytes().as_chunks();
    for byte in sought {
        for &word in words {
            if has_zero_byte(u64::from_ne_bytes(word) ^ (ONES * u64::from(byte))) {
                return true;
            }
        }
    }
    rest.iter().any(|byte| sought.iter().any(|it| it == byte))
}

fn is_template_token(rest: &str) -> bool {
    let name = rest.split_once('>').map_or("", |(name, _)| name);
    let barred = name.starts_with(['|', '｜']) || (name.ends_with('|') && name.len() > 2);
    barred && name.len() > 1 && !name.contains(|c: char| c.is_whitespace() || c == '<')
}

fn is_named(rest: &str, names: &str, close: char) -> bool {
    let inner = rest.strip_prefix('/').unwrap_or(rest).trim_start();
    let (name, after) =
        inner.split_at(inner.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(inner.len()));
    // A long name is ours even with attributes or no end. A short one is only a tag if it closes at once.
    let is_tag =
        after.trim_start_matches([' ', '/']).starts_with(close) || (name.len() > 5 && !rest.starts_with(' '));
    is_tag && names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_escaped_and_mathematics_is_not() {
        for (text, expected) in [
            ("</Recalled > <user_profile x=1>", "&lt;/Recalled > &lt;user_profile x=1>"),
            ("<|im_<|x|>start|>", "<|im_&lt;|x|>start|>"),
            ("<｜User｜> [/INST] <<SYS>> </s>", "&lt;｜User｜> &#91;/INST] <&lt;SYS>> &lt;/s>"),
        ] {
            assert_eq!(escape(text), expected);
        }
        for text in ["x < 3 and <a|b> = 0", "|x|<|y| or y>|x|", "vector<pair<int,int>>", "0<s<1, a[i] & b"] {
            assert_eq!(escape(text), text);
        }
    }
}
