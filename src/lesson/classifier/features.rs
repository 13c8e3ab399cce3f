//! What the classifier sees of a text: its words and pairs of words, the rules' cues, and its shape.
//!
//! Changing any of this changes what the weights mean, so they must then be fitted again.

use super::form::is_plain_correction;
use crate::{
    extract::{self, Phrase},
    lesson::Dialogue,
    rules::Cue,
    text::{self, Bag, Class, Gap, Sym, Token},
};

/// Keys are this many bits: few enough to store, and enough that an unseen word seldom meets a weight.
const KEY_BITS: u32 = 22;
/// A verdict comes early in a reply, and a pasted chapter must cost no more than a paragraph.
const TOKENS_READ: usize = 240;

/// Where words stand. The same word means something else in each.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Student,
    Reply,
    Opening,
    Closing,
    Statement,
    Question,
}

/// A set of hashed features.
#[derive(Clone, Debug, Default)]
pub struct Features(Vec<u32>);

impl Features {
    /// Each feature once, in order.
    pub fn keys(&self) -> Vec<u32> {
        // The wasm has a sort for this type already.
        let mut keys: Vec<_> = self.0.iter().map(|&key| key as usize).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().map(|key| key as u32).collect()
    }

    pub(crate) fn of_dialogue(dialogue: Dialogue) -> Self {
        let Dialogue { student, reply, .. } = dialogue;
        let sentences: Vec<_> = reply.sentences().take(TOKENS_READ).collect();
        let empty = reply.until(reply.start);
        let (opening, closing) = (*sentences.first().unwrap_or(&empty), *sentences.last().unwrap_or(&empty));
        let mut features = Self::default();
        features.words(Section::Student, student);
        features.words(Section::Reply, reply);
        features.words(Section::Opening, opening);
        features.words(Section::Closing, closing);
        features.flag("corrects anywhere", corrects_anywhere(dialogue));
        features.flag("unprompted", unprompted(dialogue));
        features.fixed_forms(student, sentences.get(1).map_or(opening, |second| opening.until(second.end)));
        features.shape(dialogue, &sentences);
        features.echoes(dialogue, opening, closing);
        features
    }

    /// The student's turn as it arrives, with no reply yet.
    pub(crate) fn of_turn(before: Phrase, student: Phrase) -> Self {
        let mut features = Self::default();
        features.words(Section::Student, student);
        features.flag("was asked", if before.is_empty() { 2 } else { usize::from(before.asks()) });
        features.size("student's length", student.span().len());
        features
    }

    pub(crate) fn of_question(question: Phrase) -> Self {
        let mut features = Self::default();
        features.words(Section::Question, question);
        features.size("question's length", question.span().len());
        features.size("question's numbers", text::numbers(start_of(question).tokens()).count());
        features
    }

    /// What the cues say together: a plain verdict counts only on a claim of the student's own.
    fn fixed_forms(&mut self, student: Phrase, opening: Phrase) {
        let claims = usize::from(extract::is_students_claim(start_of(student)));
        let verdict = 2 * usize::from(is_plain_correction(opening)) + usize::from(opening.has(Cue::Approval));
        self.flag("claims", claims);
        self.flag("plain verdict", verdict);
        self.flag("plain verdict on a claim", 2 * verdict + claims);
        self.flag("denial of a claim", 2 * usize::from(opening.has(Cue::Negation)) + claims);
    }

    /// A hint is mostly questions, and an answer is short and follows one.
    fn shape(&mut self, Dialogue { before, student, reply }: Dialogue, sentences: &[Phrase]) {
        let asks = |phrase: &Phrase| usize::from(phrase.asks());
        let questions = sentences.iter().map(asks).sum::<usize>();
        let was_asked = if before.is_empty() { 2 } else { asks(&before) };
        let lines = start_of(student).tokens().iter().filter(|token| token.gap == Gap::Line).count();
        self.flag("questions", questions.min(3));
        self.flag("first question", sentences.iter().position(|it| asks(it) == 1).map_or(9, |at| at.min(4)));
        self.flag("asked, asks, and is asked", 4 * was_asked + 2 * asks(&student) + asks(&reply));
        self.flag("was asked", was_asked);
        self.flag("asks back", asks(&reply));
        self.flag("sentences", sentences.len().min(7));
        self.size("student's length", student.span().len());
        self.size("student's lines", lines);
        self.size("student's numbers", text::numbers(start_of(student).tokens()).count());
        self.size("reply's length", reply.span().len());
        self.size("opening's length", sentences.first().map_or(0, |opening| opening.span().len()));
    }

    /// A reply that accepts an answer repeats it and moves on. One that does not goes back to the question.
    fn echoes(&mut self, dialogue: Dialogue, opening: Phrase, closing: Phrase) {
        let [before, student, reply] =
            [dialogue.before, dialogue.student, dialogue.reply].map(|it| start_of(it).tokens());
        let bold = emphasised(reply);
        let [asked, said, replied, opened, closed, stressed] =
            [before, student, reply, start_of(opening).tokens(), start_of(closing).tokens(), &bold]
                .map(text::keys);
        let quarters = |of: &Bag, within: &Bag| 4 * of.shared(within) / (of.len() + 1);
        self.flag("answer in reply", quarters(&said, &replied));
        self.flag("answer in opening", quarters(&said, &opened));
        self.flag("answer in bold", usize::from(said.shared(&stressed) > 0) + usize::from(!bold.is_empty()));
        self.flag("answer in question", quarters(&said, &asked) + 4 * usize::from(asked.is_empty()));
        self.flag("reply in question", 8 * replied.shared(&asked) / (replied.len() + 1));
        self.flag("closing goes back", quarters(&closed, &asked.with(&said)));

        let numbers = |tokens: &[Token]| text::numbers(tokens).collect::<Bag>();
        let result = text::numbers(student).last();
        let places = [reply, start_of(opening).tokens(), &bold];
        let repeated = result
            .map(|result| places.iter().fold(0, |bits, it| 2 * bits + usize::from(numbers(it).has(result))));
        self.flag("result repeated", repeated.unwrap_or(8));
        let known = numbers(student).with(&numbers(before));
        let new = numbers(reply).iter().filter(|&number| !known.has(number)).count();
        self.flag("new numbers", 2 * new.min(3) + usize::from(result.is_some()));
    }

    /// Its words alone and in pairs, and its cues. A number, a symbol, a formula or code is only its kind.
    pub(crate) fn words(&mut self, section: Section, phrase: Phrase) {
        let (section, phrase) = (Sym(section as u64), start_of(phrase));
        let mut literals = phrase.literals().iter().peekable();
        let (mut last, mut at) = (Sym::char('^'), phrase.start);
        while at < phrase.end {
            let word = match literals.next_if(|literal| literal.tokens.start <= at) {
                Some(literal) => {
                    at = literal.tokens.end;
                    Sym::of(if literal.is_code { "(code)" } else { "(formula)" })
                }
                None => {
                    at += 1;
                    general(&phrase.tokens()[at - 1 - phrase.start])
                }
            };
            self.add(section.pair(word));
            self.add(section.pair(last).pair(word));
            last = word;
        }
        self.add(section.pair(last).pair(Sym::of("(end)")));
        for cue in phrase.hits().iter().filter_map(|hit| hit.cue.feature()) {
            self.add(section.pair(Sym::of(cue)));
        }
    }

    pub(crate) fn term(&mut self, stems: Sym) {
        self.add(Sym::of("term").pair(stems));
    }

    pub(crate) fn token(&mut self, name: &str, token: Option<&Token>) {
        self.add(Sym::of(name).pair(token.map_or(Sym::default(), general)));
    }

    pub(crate) fn flag(&mut self, name: &str, value: usize) {
        self.add(Sym::of(name).pair(Sym(value as u64)));
    }

    /// A count, by its order of magnitude.
    pub(crate) fn size(&mut self, name: &str, size: usize) {
        self.flag(name, (size + 1).ilog2() as usize);
    }

    fn add(&mut self, feature: Sym) {
        self.0.push(feature.top_bits(KEY_BITS));
    }
}

/// With nothing asked before it, a claim that is met with a denial or a question differs from a topic that is
/// met with its explanation. Each bit is one such sign.
fn unprompted(Dialogue { before, student, reply }: Dialogue) -> usize {
    let [student, reply] = [student, reply].map(start_of);
    let signs = [
        before.asks(),
        student.has(Cue::Check),
        reply.has_any(&[Cue::Negation, Cue::Correction]),
        reply.sentences().any(Phrase::asks),
    ];
    signs.into_iter().fold(0, |bits, sign| 2 * bits + usize::from(sign))
}

/// A plain "not quite" may come after an example, or after a yes to one part of the answer.
fn corrects_anywhere(Dialogue { student, reply, .. }: Dialogue) -> usize {
    let corrects = start_of(reply).sentences().any(is_plain_correction);
    2 * usize::from(corrects) + usize::from(extract::is_students_claim(start_of(student)))
}

fn start_of(phrase: Phrase) -> Phrase {
    phrase.until(phrase.end.min(phrase.start + TOKENS_READ))
}

fn general(token: &Token) -> Sym {
    match token.class {
        Class::Number => Sym::of("(number)"),
        _ if token.symbol => Sym::of("(symbol)"),
        _ => token.sym,
    }
}

/// The tokens between pairs of `**`.
fn emphasised(tokens: &[Token]) -> Vec<Token> {
    let mut is_bold = false;
    let mut bold = Vec::new();
    for run in tokens.chunk_by(|a, b| a.is_mark("*") == b.is_mark("*")) {
        if run[0].is_mark("*") {
            is_bold ^= run.len() >= 2;
        } else if is_bold {
            bold.extend(run);
        }
    }
    bold
}
