//! Patterns over tokens. Matching tokens rather than characters makes a rule blind to case, width,
//! spacing and apostrophes, and gives word boundaries in text that mixes scripts.
//!
//! | Write | To match |
//! |---|---|
//! | `my exam`, `考试` | those tokens in a row |
//! | `(a\|b c\|)` | one of the alternatives, here possibly nothing |
//! | `<name>` | one of the language's list of that name |
//! | `_` | any one token |
//! | `*` | up to six tokens |
//! | `#`, `@`, `~` | a number, a month, a weekday; the value is captured |
//! | `&` | a symbol, such as `x` or `q5` |
//! | `^`, `$` | the start of the clause, past any fillers; its end, before any marks |
//!
//! All patterns are compiled into one program and indexed by their first token, so reading a
//! clause costs one look-up a token.

use std::{ops::Range, sync::LazyLock};

use rustc_hash::FxHashMap;

use super::{Cue, LANGUAGES, Language};
use crate::text::{Class, Sym, Token, tokenize};

const LONGEST_GAP: usize = 6;
const NUMBER: Sym = Sym::char('#');
const MONTH: Sym = Sym::char('@');
const WEEKDAY: Sym = Sym::char('~');
const SYMBOL: Sym = Sym::char('&');
const SLOTS: [Sym; 4] = [NUMBER, MONTH, WEEKDAY, SYMBOL];

/// A place where a rule matched.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub cue: Cue,
    pub tokens: Range<usize>,
    pub captured: Captured,
    rule: usize,
}

/// Up to three values, in the order they were met.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Captured([u32; 3], usize);

impl Captured {
    pub fn values(&self) -> &[u32] {
        &self.0[..self.1]
    }

    fn and(mut self, value: u32) -> Self {
        if let Some(slot) = self.0.get_mut(self.1) {
            (*slot, self.1) = (value, self.1 + 1);
        }
        self
    }
}

enum Step {
    Token(Sym),
    /// One of the [`SLOTS`].
    Slot(Sym),
    Any,
    Gap,
    Start,
    End,
    /// Goes on at each of these steps.
    Fork(Vec<usize>),
    Accept,
}

/// A way into the program: a step that consumes a pattern's first token.
struct Entry {
    step: usize,
    rule: usize,
    anchored: bool,
    /// `None` for a pattern that vetoes its rule.
    cue: Option<Cue>,
}

#[derive(Default)]
struct Program {
    steps: Vec<Step>,
    /// By step, the [`bit`]s of the tokens that a match from there may begin with.
    openers: Vec<u64>,
    entries: FxHashMap<Sym, Vec<Entry>>,
}

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let mut program = Program::default();
    let rules = LANGUAGES
        .iter()
        .flat_map(|language| language.rules.iter().copied().flatten().map(move |rule| (language, rule)));
    for (index, (language, rule)) in rules.enumerate() {
        for (patterns, cue) in [(rule.patterns, Some(rule.cue)), (rule.unless, None)] {
            for pattern in patterns.lines() {
                let step = program.steps.len();
                program.compile(&mut tokenize(pattern).iter(), language);
                program.steps.push(Step::Accept);
                program.enter(Entry { step, rule: index, anchored: false, cue });
            }
        }
    }
    program.find_openers();
    program
});

/// Appends the hits in one clause of `tokens`, in order of their starts.
pub(crate) fn find_hits(tokens: &[Token], clause: Range<usize>, hits: &mut Vec<Hit>) {
    let (program, tokens) = (&*PROGRAM, &tokens[..clause.end]);
    let (first_hit, mut lead, mut vetoed) = (hits.len(), clause.start, Vec::new());
    for at in clause {
        let token = &tokens[at];
        let (at_start, next) = (at <= lead, bit_at(tokens, at + 1));
        if at == lead && token.class == Class::Mark {
            lead += 1;
        }
        let slots = SLOTS.into_iter().filter(|&slot| capture(slot, token).is_some());
        for entry in slots.chain([token.sym]).filter_map(|sym| program.entries.get(&sym)).flatten() {
            if (entry.anchored && !at_start) || program.openers[entry.step + 1] & next == 0 {
                continue;
            }
            let Some((end, captured)) = program.run(entry.step, tokens, at, Captured::default()) else {
                continue;
            };
            let Some(cue) = entry.cue else {
                vetoed.push(entry.rule);
                continue;
            };
            if at_start && matches!(cue, Cue::Filler | Cue::Acknowledgement) {
                lead = lead.max(end);
            }
            hits.push(Hit { cue, tokens: at..end, captured, rule: entry.rule });
        }
    }
    vetoed.sort_unstable();
    hits.extract_if(first_hit.., |hit| vetoed.binary_search(&hit.rule).is_ok()).for_each(drop);
}

/// One bit of 64 for a token. Most ways through the program are ruled out by this alone.
fn bit(sym: Sym) -> u64 {
    1 << (sym.0 % 64)
}

/// Past the end any bit will do, since only a step that admits them all can match there.
fn bit_at(tokens: &[Token], at: usize) -> u64 {
    tokens.get(at).map_or(1, |token| bit(token.sym))
}

fn capture(slot: Sym, token: &Token) -> Option<u32> {
    let named = |value: u8| (value > 0).then_some(value.into());
    match slot {
        NUMBER => token.lexeme.numeral.or((token.class == Class::Number).then_some(u32::MAX)),
        MONTH => named(token.lexeme.month),
        WEEKDAY => named(token.lexeme.weekday),
        SYMBOL => token.symbol.then_some(0),
        _ => None,
    }
}

impl Program {
    /// Compiles alternatives up to a closing bracket or the end.
    fn compile(&mut self, pattern: &mut std::slice::Iter<Token>, language: &Language) {
        let fork = self.steps.len();
        self.steps.push(Step::Accept);
        let (mut starts, mut exits) = (vec![fork + 1], Vec::new());
        while let Some(token) = pattern.next() {
            match token.first {
                ')' => break,
                '(' => self.compile(pattern, language),
                '|' => {
                    exits.push(self.steps.len());
                    self.steps.push(Step::Accept);
                    starts.push(self.steps.len());
                }
                '<' => {
                    let name = pattern.next().map(|name| name.sym);
                    let list = language.lists.iter().find(|(list, _)| Some(Sym::of(list)) == name);
                    let (_, list) = list.expect("the rules' tests compile every pattern");
                    self.compile(&mut tokenize(list).iter(), language);
                    pattern.next();
                }
                '_' => self.steps.push(Step::Any),
                '*' => self.steps.push(Step::Gap),
                '^' => self.steps.push(Step::Start),
                '$' => self.steps.push(Step::End),
                _ if SLOTS.contains(&token.sym) => self.steps.push(Step::Slot(token.sym)),
                _ => self.steps.push(Step::Token(token.sym)),
            }
        }
        self.steps[fork] = Step::Fork(starts);
        for exit in exits {
            self.steps[exit] = Step::Fork(vec![self.steps.len()]);
        }
    }

    fn enter(&mut self, entry: Entry) {
        match &self.steps[entry.step] {
            Step::Token(sym) | Step::Slot(sym) => self.entries.entry(*sym).or_default().push(entry),
            Step::Start => self.enter(Entry { step: entry.step + 1, anchored: true, ..entry }),
            Step::Fork(ways) => ways.clone().into_iter().for_each(|step| self.enter(Entry { step, ..entry })),
            _ => unreachable!("the rules' tests check that every pattern begins with a token"),
        }
    }

    /// Every fork leads forward, so one pass from the end settles them all.
    fn find_openers(&mut self) {
        self.openers = vec![u64::MAX; self.steps.len()];
        for (index, step) in self.steps.iter().enumerate().rev() {
            self.openers[index] = match step {
                Step::Token(sym) => bit(*sym),
                Step::Fork(ways) => ways.iter().fold(0, |bits, &way| bits | self.openers[way]),
                _ => u64::MAX,
            };
        }
    }

    /// The longest match from `step` at token `at`.
    fn run(&self, step: usize, tokens: &[Token], at: usize, captured: Captured) -> Option<(usize, Captured)> {
        let go = |step: usize, at| {
            if self.openers[step] & bit_at(tokens, at) == 0 {
                None
            } else {
                self.run(step, tokens, at, captured)
            }
        };
        match &self.steps[step] {
            Step::Accept => Some((at, captured)),
            Step::Token(sym) => {
                tokens.get(at).filter(|token| token.sym == *sym).and_then(|_| go(step + 1, at + 1))
            }
            Step::Slot(slot) => {
                self.run(step + 1, tokens, at + 1, captured.and(capture(*slot, tokens.get(at)?)?))
            }
            Step::Any => tokens.get(at).and_then(|_| go(step + 1, at + 1)),
            Step::Gap => (at..=tokens.len().min(at + LONGEST_GAP)).find_map(|at| go(step + 1, at)),
            Step::Start => None,
            Step::End => {
                tokens[at..].iter().all(|token| token.class == Class::Mark).then(|| go(step + 1, at))?
            }
            Step::Fork(ways) => {
                let bit = bit_at(tokens, at);
                let open = ways.iter().filter(|&&way| self.openers[way] & bit != 0);
                open.filter_map(|&way| self.run(way, tokens, at, captured)).max_by_key(|&(end, _)| end)
            }
        }
    }
}
