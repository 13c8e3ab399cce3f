//! Keeps a model's thinking out of its reply, where the server leaves it in the text.
//!
//! Thinking often holds the very answer that the tutor means to hold back. It usually lies between two tags.
//! Some chat templates put the opening tag in the prompt, so that a reply *begins* in thought and only the closing
//! tag shows. That cannot be told from the first words, so it is learnt as a [`Habit`] of the server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::failure;
use crate::error::Result;

const TAGS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
];

/// Whether a server's replies are taken to begin in thought.
#[derive(Default)]
pub struct Habit {
    /// What the operator said, which no reply overrules.
    given: Option<bool>,
    learnt: AtomicBool,
}

impl Habit {
    pub fn new(given: Option<bool>) -> Self {
        Self { given, learnt: AtomicBool::new(false) }
    }

    pub fn begins_in_thought(&self) -> bool {
        self.given.unwrap_or_else(|| self.learnt.load(Ordering::Relaxed))
    }

    pub fn learn(&self, begins_in_thought: bool) {
        self.learnt.store(begins_in_thought, Ordering::Relaxed);
    }
}

/// Takes one reply's text, in whatever pieces it comes.
pub struct Filter {
    habit: Arc<Habit>,
    state: State,
    /// Text that has not been decided on, and how much of it has been searched for a closing tag.
    pending: String,
    searched: usize,
    /// Whether the backticks so far leave a piece of code open. A tag in code is only text.
    is_in_code: bool,
    has_spoken: bool,
    has_thought: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Speaking,
    /// After an opening tag.
    Thinking,
    /// From the start, on the strength of the habit.
    Presuming,
}

impl Filter {
    pub fn new(habit: Arc<Habit>) -> Self {
        let state = if habit.begins_in_thought() { State::Presuming } else { State::Speaking };
        let pending = String::new();
        Self { habit, state, pending, searched: 0, is_in_code: false, has_spoken: false, has_thought: false }
    }

    pub fn has_thought(&self) -> bool {
        self.has_thought
    }

    pub fn has_spoken(&self) -> bool {
        self.has_spoken
    }

    /// The server has sent thinking apart from the text, so the text does not begin with any.
    pub fn thought_apart(&mut self) {
        self.has_thought = true;
        if self.state == State::Presuming {
            self.state = State::Speaking;
            self.habit.learn(false);
        }
    }

    /// What may now be shown. It fails if words that have already been shown turn out to be thinking.
    pub fn push(&mut self, text: &str) -> Result<String> {
        self.pending += text;
        let (had_spoken, mut shown) = (self.has_spoken, String::new());
        loop {
            if self.state != State::Speaking && !self.skip_thought() {
                return Ok(shown);
            }
            let end = self.speech_end();
            let words = if self.has_spoken { &self.pending[..end] } else { self.pending[..end].trim_start() };
            shown += words;
            self.has_spoken |= !words.is_empty();
            self.pending.drain(..end);

            if TAGS.iter().any(|(open, _)| self.pending.starts_with(open)) {
                self.state = State::Thinking;
            } else if let Some(close) =
                TAGS.iter().map(|tag| tag.1).find(|close| self.pending.starts_with(close))
            {
                self.pending.drain(..close.len());
                if !std::mem::replace(&mut self.has_thought, true) {
                    self.habit.learn(true);
                    if had_spoken {
                        log!(
                            "The model began a reply in thought, and some was shown. Pass --begins-in-thought true."
                        );
                        return Err(failure::interrupted());
                    }
                    (shown, self.has_spoken) = (String::new(), false);
                }
            } else {
                return Ok(shown);
            }
        }
    }

    /// The rest, once the reply has ended. One that was cut off may have been cut off in thought.
    pub fn finish(&mut self, is_whole: bool) -> String {
        let rest = std::mem::take(&mut self.pending);
        let opens = TAGS.iter().any(|(open, _)| rest.trim_start().starts_with(open));
        let is_speech = match self.state {
            State::Speaking => true,
            // A whole reply that opens a tag on its way and never closes it was only mentioning one.
            State::Thinking => is_whole && self.has_spoken,
            State::Presuming => is_whole && !opens,
        };
        if is_speech && self.state == State::Presuming {
            self.habit.learn(false);
        }
        self.has_thought |= !is_speech;
        self.has_spoken |= is_speech && !rest.is_empty();
        if is_speech { rest } else { String::new() }
    }

    /// Drops everything up to a closing tag, if one has come.
    fn skip_thought(&mut self) -> bool {
        let longest = TAGS.iter().map(|(_, close)| close.len()).max().unwrap_or(0);
        let from = self.pending.floor_char_boundary(self.searched.saturating_sub(longest));
        let ends =
            TAGS.iter().filter_map(|(_, close)| Some(from + self.pending[from..].find(close)? + close.len()));
        let Some(end) = ends.min() else {
            self.searched = self.pending.len();
            return false;
        };
        // A reply that opens its own thought shows that the server does not do it for the model.
        if self.state == State::Presuming
            && TAGS.iter().any(|(open, _)| self.pending.trim_start().starts_with(open))
        {
            self.habit.learn(false);
        }
        self.pending.drain(..end);
        (self.state, self.searched, self.has_thought) = (State::Speaking, 0, true);
        true
    }

    /// Where the pending text reaches a tag outside code, or what may be the start of one.
    fn speech_end(&mut self) -> usize {
        for (index, character) in self.pending.char_indices() {
            let rest = &self.pending[index..];
            let begins = |tag: &str| rest.starts_with(tag) || tag.starts_with(rest);
            if character == '`' {
                self.is_in_code = !self.is_in_code;
            } else if !self.is_in_code && TAGS.iter().any(|(open, close)| begins(open) || begins(close)) {
                return index;
            }
        }
        self.pending.len()
    }
}

/// The fuzzer's entry: however `text` is split, the same words show, unless they had to be taken back.
///
/// # Panics
/// If the split changes them.
#[cfg(any(test, fuzzing))]
pub fn fuzz_thinking(text: &str) {
    for habit in [false, true] {
        let habit = || Arc::new(Habit::new(Some(habit)));
        let whole = shown(&habit(), [text], true).expect("nothing was shown before the only piece");
        if let Ok(split) = shown(&habit(), text.split_inclusive(|_| true), true) {
            assert_eq!(split, whole);
        }
    }
}

#[cfg(any(test, fuzzing))]
fn shown<'a>(
    habit: &Arc<Habit>,
    pieces: impl IntoIterator<Item = &'a str>,
    is_whole: bool,
) -> Result<String> {
    let mut filter = Filter::new(habit.clone());
    let text: String = pieces.into_iter().map(|piece| filter.push(piece)).collect::<Result<_>>()?;
    Ok(text + &filter.finish(is_whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_is_hidden_and_all_else_is_kept_wherever_the_text_is_split() {
        for (text, is_whole, expected) in [
            ("\n<think>It is 42.</think>\n\nWhat is 6 × 7?", true, "What is 6 × 7?"),
            ("◁think▷答案是 42◁/think▷你觉得呢？", true, "你觉得呢？"),
            ("Close. <thinking>42</thinking>Try again.[THINK]42[/THINK]", true, "Close. Try again."),
            ("<think>a</think>One.</think> Two.", true, "One. Two."),
            ("<think>It is 42, and", false, ""),
            ("<think>It is 42.", true, ""),
            ("Close. <think>It is 42", false, "Close. "),
            ("Some models write <think> first.", true, "Some models write <think> first."),
            ("Use `<think>` and `</think>`.", true, "Use `<think>` and `</think>`."),
            ("```\n<think>x</think>\n```", true, "```\n<think>x</think>\n```"),
            ("If a<b, then [a] <thin", true, "If a<b, then [a] <thin"),
        ] {
            for (index, _) in text.char_indices() {
                let pieces = [&text[..index], &text[index..]];
                assert_eq!(shown(&Arc::default(), pieces, is_whole).unwrap(), expected, "{pieces:?}");
            }
        }
    }

    #[test]
    fn a_server_whose_replies_begin_in_thought_is_learnt_and_unlearnt() {
        let (habit, reply) = (Arc::default(), ["It is 42.", "</think>", " Try it."]);
        assert_eq!(shown(&habit, reply, true), Err(failure::interrupted()));
        assert_eq!(shown(&habit, reply, true).unwrap(), "Try it.");
        assert_eq!(shown(&habit, ["It is 42, and"], false).unwrap(), "");
        assert!(habit.begins_in_thought());
        assert_eq!(shown(&habit, ["No thought."], true).unwrap(), "No thought.");
        assert!(!habit.begins_in_thought());
    }

    #[test]
    fn the_fuzzers_inputs_pass_its_check() {
        for entry in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/inputs/thinking")).unwrap()
        {
            fuzz_thinking(&std::fs::read_to_string(entry.unwrap().path()).unwrap());
        }
    }
}
