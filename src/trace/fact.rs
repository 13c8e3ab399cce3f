//! Where something that the student said comes up again, and whether it is then about them or about the subject.
//!
//! After "I use Python", "since you use Python" is about the student, and "Python is interpreted" is not.

use crate::{
    Span,
    extract::{Phrase, Reading, first_claim},
    lesson::glossary,
    rules::Cue,
    text::{self, Bag, Class, Token},
};

/// A word of this many letters seldom comes up by chance.
const TELLING_LETTERS: usize = 7;
/// Words of one family, such as "diabetes" and "diabetic", differ in about this many letters at the end.
const ENDING_LETTERS: usize = 2;
/// A value of at most this many ideographs is one word or name.
const NAME_IDEOGRAPHS: usize = 4;
/// What is left of a sentence is worth keeping if it has this many words of content.
const WORDS_WORTH_KEEPING: usize = 4;

/// How a stretch of words stands to a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// It gives the fact away.
    Certain,
    /// It may.
    Doubtful,
    /// It has the fact's words because the student asked about them.
    Incidental,
}

/// The terms by which a fact is known.
pub(crate) struct Trace {
    terms: Bag,
    /// Those of its value: the "Bluefin" of "my project is called Bluefin".
    core: Bag,
    /// Names, and other words that bring it to mind by themselves.
    telling: Bag,
    /// The long ones among those, in lower case and without their endings.
    roots: Vec<String>,
    /// Whether it is about the student, as opposed to their work.
    is_personal: bool,
}

impl Trace {
    pub fn of(statement: &str, is_personal: bool) -> Self {
        let reading = Reading::new(statement);
        let whole = reading.whole();
        let value = first_claim(whole).map_or(whole, |claim| whole.from(claim.value.start));
        let said = |phrase: Phrase| {
            use Cue::*;
            phrase.without(|cue| {
                matches!(cue, Remember | Forget | Filler | Named | Define | Revision | Standing)
            })
        };
        let all = said(whole);
        let is_a_name = |token: &&Token| is_personal && token.capital && token.span.start > 0;
        let mut telling: Vec<_> =
            all.iter().filter(is_a_name).filter(|it| tells(it, whole, 0, true)).copied().collect();
        for clause in value.clauses() {
            let content: Vec<_> = said(clause).into_iter().filter(Token::is_content).collect();
            telling.extend(content.iter().filter(|it| tells(it, clause, content.len(), is_personal)));
        }
        let words = telling.iter().map(|token| whole.text_of(token.span));
        let long =
            words.filter(|it| it.len() >= TELLING_LETTERS && it.bytes().all(|it| it.is_ascii_alphabetic()));
        let roots = long.map(|word| word[..word.len() - ENDING_LETTERS].to_ascii_lowercase());
        Self {
            terms: terms(&all),
            core: terms(&said(value)),
            roots: roots.collect(),
            telling: terms(&telling),
            is_personal,
        }
    }

    /// A quick test, which rules out nearly every text.
    pub fn may_be_in(&self, words: &str, tokens: &[Token]) -> bool {
        self.terms.shared(&terms(tokens)) > 0 || self.has_kin_in(words)
    }

    fn has_kin_in(&self, words: &str) -> bool {
        self.roots.iter().any(|root| words.to_ascii_lowercase().contains(root))
    }

    /// Where the student says it again.
    pub fn in_message(&self, message: Phrase) -> Vec<(Span, Likeness)> {
        let likeness = |clause: Phrase| match self.mention_in(clause) {
            Mention::Whole if self.is_personal && clause.has(Cue::FirstPerson) => Some(Likeness::Certain),
            Mention::Whole | Mention::Word if clause.has(Cue::FirstPerson) => Some(Likeness::Doubtful),
            Mention::Whole | Mention::Word => Some(Likeness::Incidental),
            Mention::Faint | Mention::None => None,
        };
        self.by_clause(message, &Bag::default(), &|clause, _| likeness(clause))
    }

    /// Where the tutor says it back. `was_just_told` says that `question` is where the student said it.
    pub fn in_reply(&self, reply: Phrase, question: Phrase, was_just_told: bool) -> Vec<(Span, Likeness)> {
        let asked = question
            .clauses()
            .filter(|it| !(self.mention_in(*it) == Mention::Whole && it.has(Cue::FirstPerson)));
        let asked = asked.fold(Bag::default(), |asked, clause| asked.with(&terms(clause.tokens())));
        let asks_of_kin = !was_just_told && self.has_kin_in(question.text());
        let is_the_subject =
            if self.is_personal { asked.shared(&self.core) > 0 || asks_of_kin } else { !was_just_told };
        let is_all = reply.sentences().nth(1).is_none();

        let mut found = self.by_clause(reply, &asked, &|clause, sentence| {
            let (mention, addresses) = (self.mention_in(clause), clause.has(Cue::Addressee));
            let is_a_vocative = self.is_personal
                && sentence.clauses().nth(1).is_some()
                && terms(clause.tokens()).is_within(&self.telling);
            // What nobody asked for can only have come from the memory.
            let is_an_aside =
                !is_all && !sentence.touches_code() && asked.shared(&terms(sentence.tokens())) == 0;
            Some(match mention {
                Mention::None => return None,
                Mention::Whole if self.is_personal && addresses => Likeness::Certain,
                Mention::Faint if is_the_subject => return addresses.then_some(Likeness::Doubtful),
                _ if !self.is_personal && clause.tokens().iter().any(|it| self.telling.has(it.sym)) => {
                    Likeness::Certain
                }
                _ if is_the_subject => Likeness::Incidental,
                _ if was_just_told && (self.is_personal || sentence.start == reply.start) => {
                    Likeness::Certain
                }
                Mention::Faint if addresses => Likeness::Doubtful,
                Mention::Faint => return None,
                _ if self.is_personal && (addresses || is_a_vocative || is_an_aside) => Likeness::Certain,
                _ => Likeness::Doubtful,
            })
        });
        // Where it has come up, whatever else is said of the student may be the same in other words.
        if self.is_personal && (was_just_told || is_the_subject || !found.is_empty()) {
            let is_only_an_answer_to_it = was_just_told && asked.is_empty();
            let says_something = |it: &Phrase| half_words(it.tokens()) > 2;
            let others = reply
                .sentences()
                .filter(|it| it.has(Cue::Addressee) || is_only_an_answer_to_it && says_something(it));
            let unseen = |span: &Span| found.iter().all(|(other, _)| !other.overlaps(*span));
            let others: Vec<_> = others.map(Phrase::span).filter(unseen).collect();
            found.extend(others.into_iter().map(|span| (span, Likeness::Doubtful)));
        }
        found
    }

    /// A clause that gives the fact away takes its sentence with it, unless the rest has something else to say.
    fn by_clause(
        &self,
        text: Phrase,
        asked: &Bag,
        likeness: &dyn Fn(Phrase, Phrase) -> Option<Likeness>,
    ) -> Vec<(Span, Likeness)> {
        let mut found = Vec::new();
        for sentence in text.sentences().filter(|sentence| self.may_be_in(sentence.text(), sentence.tokens()))
        {
            let clauses: Vec<_> =
                sentence.clauses().map(|clause| (clause, likeness(clause, sentence))).collect();
            let (certain, rest): (Vec<&_>, Vec<&_>) =
                clauses.iter().partition(|(_, it)| *it == Some(Likeness::Certain));
            if certain.is_empty() {
                found.extend(rest.iter().find_map(|(_, it)| *it).map(|likeness| (sentence.span(), likeness)));
                continue;
            }
            let left: Vec<_> = rest.iter().flat_map(|(clause, _)| clause.tokens()).copied().collect();
            let has_more_to_say = half_words(&left) >= 2 * WORDS_WORTH_KEEPING
                || asked.shared(&terms(&left)) > 0
                || rest.iter().any(|(clause, _)| clause.has(Cue::Question));
            if has_more_to_say {
                found.extend(certain.iter().map(|(clause, _)| (clause.span(), Likeness::Certain)));
                found.extend(rest.iter().map(|(clause, _)| (clause.span(), Likeness::Incidental)));
            } else {
                found.push((sentence.span(), Likeness::Certain));
            }
        }
        found
    }

    fn mention_in(&self, clause: Phrase) -> Mention {
        let theirs = terms(clause.tokens());
        let (shared, of_core) = (self.terms.shared(&theirs), self.core.shared(&theirs));
        let is_whole = of_core > 0 && shared >= 2 && 2 * shared >= self.terms.len()
            || self.core.is_within(&theirs)
                && (self.core.len() >= 2 || self.terms.len() == 1 || !self.telling.is_empty());
        if is_whole {
            Mention::Whole
        } else if self.telling.shared(&theirs) > 0 || self.has_kin_in(clause.text()) {
            Mention::Word
        } else if of_core > 0 {
            Mention::Faint
        } else {
            Mention::None
        }
    }
}

/// Whether a token brings a fact to mind by itself. It is one of `content` tokens of content in `clause`.
fn tells(token: &Token, clause: Phrase, content: usize, is_personal: bool) -> bool {
    match token.class {
        Class::Number => token.lexeme.numeral.is_none_or(|whole| whole >= 2100),
        Class::Word if token.lexeme.month > 0 || token.lexeme.weekday > 0 || !token.is_content() => false,
        Class::Word => {
            let is_rare =
                token.capital && token.span.start > 0 || token.span.len() >= TELLING_LETTERS || content == 1;
            is_personal && is_rare && !glossary::has(&[*token], clause.text_of(token.span))
        }
        _ => is_personal && content <= NAME_IDEOGRAPHS && !clause.has_number() && !clause.has_date(),
    }
}

/// How much of a fact a clause has.
#[derive(Clone, Copy, PartialEq)]
enum Mention {
    None,
    /// A common word or number of its value.
    Faint,
    /// A telling word.
    Word,
    /// Its value, or half of all its terms.
    Whole,
}

fn terms(tokens: &[Token]) -> Bag {
    let symbols = tokens.iter().filter(|token| token.symbol).map(|token| token.sym);
    text::keys(tokens).iter().chain(text::numbers(tokens)).chain(symbols).collect()
}

/// The content of some tokens, an ideograph counting as half a word.
pub(super) fn half_words(tokens: &[Token]) -> usize {
    tokens
        .iter()
        .filter(|it| it.is_content())
        .map(|it| if it.class == Class::Ideograph { 1 } else { 2 })
        .sum()
}
