//! A statement taken apart far enough to tell whether another repeats it, changes it or neither.

use super::Phrase;
use crate::{
    rules::{Cue, Hit},
    snapshot::{pack_fields, pack_variants},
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

pack_variants!(Shape { Date, Quantity, Name, Prose });
pack_fields!(Subject { label, symbols, is_identified, ordinals, words, keys });

impl<'a> Claim<'a> {
    /// A claim that has no subject and value to tell apart.
    pub fn about(phrase: Phrase<'a>) -> Self {
        Self::new(phrase, phrase.until(phrase.start), phrase)
    }

    pub fn new(phrase: Phrase<'a>, subject: Phrase<'a>, value: Phrase<'a>) -> Self {
        let link = phrase.at(subject.end..value.start);
        let former = former(phrase);
        let revises = phrase.has(Cue::Revision)
            || affirms(phrase, &[Cue::ChangedTo, Cue::Change, Cue::Ended])
            || former.is_some_and(|former| former.has(Cue::Negation));
        let first = value.trimmed().clauses().next().unwrap_or(value);
        let shape = if phrase.at(link.start..first.end).has_date() {
            Shape::Date
        } else if link.has(Cue::Named) {
            Shape::Name
        } else if first.has_number() || link.tokens().iter().any(|token| token.is_mark("=")) {
            Shape::Quantity
        } else if matches!(first.tokens(), [.., last] if last.capital) || first.trimmed().span().len() <= 12 {
            Shape::Name
        } else {
            Shape::Prose
        };
        Self {
            phrase: phrase.trimmed(),
            subject: Subject::new(subject),
            value: value.trimmed(),
            shape,
            former: former.filter(|_| revises),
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

    /// The words that say what it is about, wherever they stand: all but its dates, its measures and its routine words.
    pub fn topic(&self) -> Bag {
        topic(self.phrase)
    }

    /// The part of that which stands beside the value: the "of ramipril" of "10 mg of ramipril".
    pub fn qualifiers(&self) -> Bag {
        let opens_with_a_figure = |value: &Phrase| {
            value
                .tokens()
                .iter()
                .find(|it| it.is_content())
                .is_some_and(|it| it.class == Class::Number || it.lexeme.month > 0)
        };
        self.value.clauses().next().filter(opens_with_a_figure).map(topic).unwrap_or_default()
    }

    /// Whose it is, if not the student's.
    pub fn owner(&self) -> Bag {
        let (phrase, tokens) = (self.phrase, self.phrase.tokens());
        let named = phrase.hits().iter().filter(|hit| hit.cue == Cue::Owner).map(|hit| hit.tokens.end - 1);
        let is_possessive = |token: &&Token| {
            token.capital
                && token.is_content()
                && ["'s", "’s"].iter().any(|it| phrase.text_of(token.span).ends_with(it))
        };
        let owners = named
            .flat_map(|last| phrase.at(last..last + 1).tokens())
            .chain(tokens.iter().filter(is_possessive));
        owners.map(|token| token.sym).collect()
    }

    /// The [aspects](crate::rules::Aspect) that it gives a value to, as terms.
    pub fn aspects(&self) -> Bag {
        let term = |hit: &Hit| match hit.cue {
            Cue::Aspect(aspect) => Some(Sym::char('&').pair(Sym(aspect as u64))),
            _ => None,
        };
        self.phrase.hits().iter().filter_map(term).collect()
    }

    /// Whether it says that something is over, or will not happen.
    pub fn is_an_ending(&self) -> bool {
        affirms(self.phrase, &[Cue::Ended])
    }

    pub fn numbers(&self) -> Vec<Sym> {
        text::numbers(&self.tokens()).collect()
    }

    pub fn is_negated(&self) -> bool {
        self.former.is_none() && self.phrase.has(Cue::Negation)
    }
}

fn topic(phrase: Phrase) -> Bag {
    use Cue::*;
    let is_form = |cue| {
        matches!(
            cue,
            Filler | Standing | Always | Negation | Liking | Define | Remember | Is | Named | Routine | Also
        ) || matches!(cue, Revision | ChangedTo | Former | Measure | Date(_) | Aspect(_))
    };
    // These cues may have the very thing that changes in their midst, so only their verbs are left out.
    let verbs = phrase.hits().iter().filter(|hit| matches!(hit.cue, Change | Ended)).flat_map(|hit| {
        let tokens = phrase.at(hit.tokens.clone()).tokens();
        tokens.iter().take(2).chain(tokens.last())
    });
    let verbs = text::words(verbs);
    text::words(&phrase.without(is_form)).iter().filter(|&word| !verbs.has(word)).collect()
}

/// Whether a phrase has one of these cues, and does not deny it as "has not changed" does.
fn affirms(phrase: Phrase, cues: &[Cue]) -> bool {
    const REACH: usize = 2;
    phrase.hits().iter().filter(|hit| cues.contains(&hit.cue)).any(|hit| {
        let before = phrase.at(hit.tokens.start.saturating_sub(REACH).max(phrase.start)..hit.tokens.start);
        !before.clauses().last().is_some_and(|it| {
            it.has(Cue::Negation)
                && !it.tokens().iter().any(|token| token.is_mark(",") || token.class == Class::Number)
        })
    })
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
