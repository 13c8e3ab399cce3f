//! A statement taken apart far enough to tell whether another repeats it, changes it or neither.

use super::Phrase;
use crate::{
    rules::Cue,
    text::{self, Bag, Class, Sym, Token},
};

/// A statement in a turn.
#[derive(Clone)]
pub(crate) struct Claim<'a> {
    pub phrase: Phrase<'a>,
    pub subject: Subject,
    /// What is said of the subject.
    pub value: Phrase<'a>,
    pub shape: Shape,
    /// The value that it says is wrong: "not 21".
    pub former: Option<Phrase<'a>>,
    /// It was offered as a change to something said before.
    pub revises: bool,
    /// It was laid down ("let", "is defined as") rather than worked out or guessed.
    pub stipulated: bool,
}

/// The sort of value. A date can replace a date, but not a page count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    Date,
    Quantity,
    Name,
    #[default]
    Prose,
}

/// What a claim is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Subject {
    /// For people to read.
    pub label: String,
    /// `m`, `R1`.
    pub symbols: Bag,
    /// One of those is a name of its own, like `R1` or `batch_size`, where `m` could be any mass.
    pub is_identified: bool,
    /// The 3 of "trial 3".
    pub ordinals: Bag,
    /// The describing words: "mass", "cart".
    pub words: Bag,
    /// What a later turn must contain to be mentioning it.
    pub keys: Bag,
}

impl<'a> Claim<'a> {
    /// A claim that has no subject and value to tell apart.
    pub fn about(phrase: Phrase<'a>) -> Self {
        Self::new(phrase, phrase.until(phrase.start), phrase)
    }

    pub fn new(phrase: Phrase<'a>, subject: Phrase<'a>, value: Phrase<'a>) -> Self {
        let link = phrase.at(subject.end..value.start);
        let revises = phrase.has_any(&[Cue::Revision, Cue::ChangedTo, Cue::Change]);
        let first = value.trimmed().clauses().next().unwrap_or(value);
        let shape =
            if phrase.at(link.start..first.end).hits().iter().any(|hit| matches!(hit.cue, Cue::Date(_))) {
                Shape::Date
            } else if link.has(Cue::Named) {
                Shape::Name
            } else if first.has_number() || link.tokens().iter().any(|token| token.is_mark("=")) {
                Shape::Quantity
            } else if matches!(first.tokens(), [.., last] if last.capital)
                || first.trimmed().span().len() <= 12
            {
                Shape::Name
            } else {
                Shape::Prose
            };
        Self {
            phrase: phrase.trimmed(),
            subject: Subject::new(subject),
            value: value.trimmed(),
            shape,
            former: former(phrase).filter(|_| revises),
            revises,
            stipulated: phrase.has_any(&[Cue::Define, Cue::DefinedAs]),
        }
    }

    /// Its tokens, less the value that it disowns.
    pub fn tokens(&self) -> Vec<Token> {
        let disowned = |token: &&Token| self.former.is_some_and(|former| former.span().contains(token.span));
        self.phrase.tokens().iter().filter(|token| !disowned(token)).copied().collect()
    }

    /// The words that carry it, without those that only mark it as a request or a change.
    pub fn words(&self) -> Bag {
        use Cue::*;
        let marks = |cue| {
            matches!(
                cue,
                Filler | Standing | Always | Negation | Liking | Revision | Define | Remember | ChangedTo
            )
        };
        text::words(&self.phrase.without(marks))
    }

    pub fn numbers(&self) -> Vec<Sym> {
        text::numbers(&self.tokens()).collect()
    }

    pub fn is_negated(&self) -> bool {
        self.former.is_none() && self.phrase.has(Cue::Negation)
    }
}

fn former(phrase: Phrase) -> Option<Phrase> {
    let hit = phrase.find(&[Cue::Former])?;
    let rest = phrase.from(hit.tokens.start).clauses().next()?;
    let next_value = rest.from(hit.tokens.end).find(&[Cue::ChangedTo, Cue::Is]).map(|link| link.tokens.start);
    // With no link to go by, the new value follows the first small word: "from 3 May to 9 May".
    let small_word = (hit.tokens.end..rest.end).find(|&i| rest.at(i..i + 1).tokens()[0].lexeme.stop);
    let former = rest.until(next_value.or(small_word).unwrap_or(rest.end));
    let value_remains = |part: Phrase| text::numbers(part.tokens()).next().is_some();
    (value_remains(phrase.until(former.start)) || value_remains(phrase.from(former.end))).then_some(former)
}

impl Subject {
    pub fn new(phrase: Phrase) -> Self {
        use Cue::*;
        // "Let" and "I meant" introduce the subject; what comes before them only sets the scene.
        let introduction = phrase.hits().iter().rfind(|hit| matches!(hit.cue, Define | Revision | Remember));
        let phrase = introduction.map_or(phrase, |hit| phrase.from(hit.tokens.end));
        let mut tokens =
            phrase.without(|cue| matches!(cue, Filler | DefinedAs | Is | Named | ChangedTo | Former));
        tokens.retain(|token| token.class != Class::Mark);
        let symbols = tokens.iter().filter(|token| token.symbol);
        let is_word = |token: &Token| token.is_content() && !token.symbol;
        let named = if tokens.iter().any(is_word) { is_word } else { Token::is_content };
        let ends = tokens.iter().position(named).zip(tokens.iter().rposition(named));
        let label = ends.map_or("", |(first, last)| {
            // The name is "variable X" in "variable X is…", but "period" in "the period is T = …".
            let symbol = tokens[last..].iter().rposition(|token| token.symbol);
            let last = last + symbol.filter(|_| !phrase.has_any(&[DefinedAs, Is])).unwrap_or(0);
            phrase.text_of(tokens[first].span.to(tokens[last].span))
        });
        Self {
            label: label.to_owned(),
            is_identified: symbols.clone().any(|token| phrase.text_of(token.span).chars().nth(1).is_some()),
            symbols: symbols.map(|token| token.sym).collect(),
            ordinals: text::numbers(&tokens).collect(),
            words: text::words(&tokens),
            keys: text::keys(&tokens),
        }
    }

    pub fn named(label: &str) -> Self {
        let tokens = text::tokenize(label);
        let (words, keys) = (text::words(&tokens), text::keys(&tokens));
        Self { label: label.trim().to_owned(), words, keys, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.words.is_empty()
    }
}
