//! Reads a text for what a summary must not change: its values, dates, comparisons and negations.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::wording::{LANGUAGES, NOTATIONS, NUMBERS, POWERS, Sense, UNIT_CHARACTERS};
use crate::text::{Class, Gap, Sym, Token, fold, sentences, tokenize};

#[derive(Debug, Default)]
pub(super) struct Statement {
    /// Content words and qualifiers, in order.
    pub terms: Vec<Term>,
    pub qualifiers: Vec<Qualifier>,
    /// Variables and labels, with their case: `X`, `q`, `R10`.
    pub names: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Term {
    pub sym: Sym,
    /// Whether a negation comes before it in its clause.
    pub negated: bool,
    clause: usize,
}

#[derive(Debug)]
pub(super) struct Qualifier {
    pub kind: Kind,
    /// One spelling for all the ways of writing it: `≤5V`, `Q/U`.
    pub text: String,
    /// For a number, its unit, or else the words for what it counts: "5 new spoons".
    pub unit: String,
    pub counts: Vec<Sym>,
    /// The words of its sentence since the last qualifier of its kind: what it is said of.
    pub about: Vec<Sym>,
    /// The words that follow it in its clause: for a comparison, the other side.
    pub against: Vec<Sym>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A number with its bound, sign and unit, or a formula.
    Value,
    Date,
    Comparison,
}

impl Qualifier {
    /// Whether the two say the same. "5 spoons" is "5 new spoons", but neither "5 forks" nor "5".
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.text == other.text && self.measures_like(other)
    }

    pub fn measures_like(&self, other: &Self) -> bool {
        let within = |a: &[Sym], b: &[Sym]| a.first().map_or(b.is_empty(), |first| b.contains(first));
        (self.kind, &self.unit) == (other.kind, &other.unit)
            && (within(&self.counts, &other.counts) || within(&other.counts, &self.counts))
    }
}

impl Statement {
    pub fn read(text: &str) -> Self {
        let text = NOTATIONS.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        let tokens = tokenize(&text);
        let mut reader = Reader { text: &text, ..Reader::default() };
        for sentence in sentences(&tokens) {
            reader.sentence(&tokens[sentence]);
        }
        reader.read
    }

    pub fn words(&self) -> impl Iterator<Item = Sym> {
        self.terms.iter().map(|term| term.sym)
    }

    /// Each term and each pair of neighbours, with whether it is denied.
    pub fn phrases(&self) -> impl Iterator<Item = (Sym, bool)> {
        let neighbours = self.terms.array_windows().filter(|[a, b]| a.clause == b.clause);
        let pairs = neighbours.map(|[a, b]| (a.sym.pair(b.sym), b.negated));
        self.terms.iter().map(|term| (term.sym, term.negated)).chain(pairs)
    }

    /// For each negation, the terms within its reach.
    pub fn denials(&self) -> impl Iterator<Item = &[Term]> {
        let runs = self.terms.chunk_by(|a, b| (a.clause, a.negated) == (b.clause, b.negated));
        runs.filter(|run| run[0].negated)
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    read: Statement,
    clause: usize,
    negated: bool,
    /// For each [`Kind`], the words since its last qualifier.
    lead: [Vec<Sym>; 3],
    /// Whether the last qualifier is a comparison in this clause.
    comparing: bool,
    /// Whether this clause has had a value, which its words then belong to.
    valued: bool,
}

impl Reader<'_> {
    fn sentence(&mut self, tokens: &[Token]) {
        self.lead = Default::default();
        self.end_clause();
        let mut rest = tokens;
        while !rest.is_empty() {
            let used =
                self.phrase(rest).or_else(|| self.value(rest)).unwrap_or_else(|| self.single(&rest[0]));
            rest = &rest[used..];
        }
    }

    fn end_clause(&mut self) {
        if std::mem::take(&mut self.valued) {
            self.lead[Kind::Value as usize].clear();
        }
        (self.clause, self.negated, self.comparing) = (self.clause + 1, false, false);
    }

    /// Reads a listed phrase. Like the two readers below, it returns how many tokens it used.
    fn phrase(&mut self, tokens: &[Token]) -> Option<usize> {
        let opens =
            |syms: &[Sym]| tokens.iter().take(syms.len()).map(|token| token.sym).eq(syms.iter().copied());
        let listed = PHRASES.get(&tokens[0].sym)?.iter().filter(|(syms, _)| opens(syms));
        let (syms, sense) = listed.max_by_key(|(syms, _)| syms.len())?;
        match *sense {
            Sense::Negation => self.negated = !self.negated,
            Sense::Comparison(text) => _ = self.qualifier(Kind::Comparison, text.into()),
            Sense::Date(text) => _ = self.qualifier(Kind::Date, text.into()),
            Sense::Turn => self.end_clause(),
            Sense::Idiom => {}
        }
        Some(syms.len())
    }

    /// Reads a formula, or a number with its sign and unit.
    fn value(&mut self, tokens: &[Token]) -> Option<usize> {
        let attached = tokens.get(1).is_some_and(|next| next.gap == Gap::None || tokens[0].is_mark("±"));
        let (sign, rest) = tokens.split_at(usize::from(attached && tokens[0].is_mark("-+±$¥€£√")));
        let (text, (unit, counts), used) = match formula(rest) {
            Some(formula) => (self.spell(formula), Default::default(), formula.len()),
            None => {
                let (number, digits) = self.number(rest)?;
                let (unit, used) = self.unit(&rest[digits..]);
                let counts = if used == 0 { counted(&rest[digits..]) } else { Vec::new() };
                (number + &unit, (unit, counts), digits + used)
            }
        };
        // A comparison before a value is its bound, and may no more be dropped than its sign.
        let is_bound = |last: &mut Qualifier| last.against.is_empty() || "≥≤≈".contains(&last.text);
        let bound = self.read.qualifiers.pop_if(|last| self.comparing && is_bound(last));
        let bound = bound.map_or(String::new(), |comparison| comparison.text);
        self.read.terms.pop_if(|last| last.sym == Sym::of(&bound));
        let value = self.qualifier(Kind::Value, bound + &self.spell(sign) + &text);
        (value.unit, value.counts) = (unit, counts);
        self.valued = true;
        for name in rest[..used].iter().filter(|token| token.symbol) {
            self.term(Sym::of(&self.spell(&[*name])));
        }
        Some(sign.len() + used)
    }

    fn single(&mut self, token: &Token) -> usize {
        if token.is_mark(",;:") {
            self.end_clause();
        } else if token.symbol {
            let name = self.spell(&[*token]);
            self.word(Sym::of(&name));
            self.read.names.push(name);
        } else if is_date(token) {
            self.qualifier(Kind::Date, token.span.of(self.text).to_ascii_lowercase());
        } else if token.is_content() {
            self.word(token.lexeme.stem);
        }
        1
    }

    /// The number that `tokens` open with, in digits, and how many tokens it takes.
    fn number(&self, tokens: &[Token]) -> Option<(String, usize)> {
        let first = tokens.first()?;
        match (first.class, first.lexeme.numeral) {
            (Class::Ideograph, Some(_)) => {
                // Larger numerals are left to the unit, where they cannot be told from "kilo".
                let digits = tokens.iter().take(6).map_while(|t| t.lexeme.numeral.filter(|&n| n <= 100));
                let (used, total, units) = digits.fold((0, 0, 0), |(used, total, units), n| match n {
                    10.. => (used + 1, total + units.max(1) * n, 0),
                    _ => (used + 1, total, units * 10 + n),
                });
                (used > 0).then(|| ((total + units).to_string(), used))
            }
            (Class::Number, _) if !first.first.is_ascii_digit() => {
                Some((first.lexeme.numeral?.to_string(), 1))
            }
            (Class::Number, _) => {
                let is_group = |[comma, group]: &&[Token; 2]| {
                    let digits = group.span.of(self.text).bytes().take_while(u8::is_ascii_digit).count();
                    comma.span.of(self.text) == "," && group.gap == Gap::None && digits == 3
                };
                let used = 1 + 2 * tokens[1..].as_chunks().0.iter().take_while(is_group).count();
                Some((self.spell(&tokens[..used]).replace(',', ""), used))
            }
            (_, numeral) => {
                let large =
                    || NUMBERS.iter().find(|(word, _)| Sym::of(word) == first.sym).map(|&(_, value)| value);
                Some((numeral.or_else(large)?.to_string(), 1))
            }
        }
    }

    /// The unit that `tokens` open with, and how many tokens it takes.
    fn unit(&self, tokens: &[Token]) -> (String, usize) {
        let joined = |i: usize| i == 0 || tokens[i].gap == Gap::None;
        let characters = tokens.iter().take_while(|token| UNIT_CHARACTERS.contains(token.first)).count();
        let symbols = (0..tokens.len()).take_while(|&i| {
            let (token, next) = (&tokens[i], tokens.get(i + 1).filter(|next| next.gap == Gap::None));
            let exponent = i > 0 && tokens[i - 1].is_mark("^-");
            let short = token.class == Class::Word && token.span.len() <= 3;
            joined(i)
                && (token.is_mark("°%‰")
                    || short && (i > 0 || token.capital || !token.lexeme.stop || token.span.len() == 1)
                    || i > 0 && token.is_mark("/^*-") && next.is_some()
                    || exponent && token.class == Class::Number)
        });
        let used = match tokens {
            [power, _, ..] if POWERS.contains(&power.span.of(self.text)) => 2,
            _ => characters.max(symbols.count()),
        };
        (self.spell(&tokens[..used]), used)
    }

    /// The tokens without spaces or full-width forms. Case stays, as `mV` is not `MV`.
    fn spell(&self, tokens: &[Token]) -> String {
        let typed = tokens.iter().flat_map(|token| token.span.of(self.text).chars());
        let plain =
            |c: char| if c.is_uppercase() { fold(c).to_uppercase().next().unwrap_or(c) } else { fold(c) };
        typed.filter(|&c| c != '_').map(plain).collect()
    }

    fn word(&mut self, sym: Sym) {
        self.term(sym);
        for lead in self.lead.iter_mut().filter(|lead| !lead.contains(&sym)) {
            lead.push(sym);
        }
        if let Some(comparison) = self.read.qualifiers.last_mut().filter(|_| self.comparing) {
            comparison.against.push(sym);
        }
    }

    fn qualifier(&mut self, kind: Kind, text: String) -> &mut Qualifier {
        self.term(Sym::of(&text));
        self.comparing = kind == Kind::Comparison;
        let about = std::mem::take(&mut self.lead[kind as usize]);
        let (unit, counts, against) = Default::default();
        self.read.qualifiers.push_mut(Qualifier { kind, text, unit, counts, about, against })
    }

    fn term(&mut self, sym: Sym) {
        self.read.terms.push(Term { sym, negated: self.negated, clause: self.clause });
    }
}

/// The few words that follow a number and say what it counts. They stay to be read as words.
fn counted(tokens: &[Token]) -> Vec<Sym> {
    let names = |token: &&Token| {
        token.class == Class::Word
            && token.is_content()
            && !token.symbol
            && !is_date(token)
            && !PHRASES.contains_key(&token.sym)
    };
    tokens.iter().take(3).take_while(names).map(|token| token.lexeme.stem).collect()
}

fn is_date(token: &Token) -> bool {
    // "may" and "sun" are dates only with a capital.
    let named = token.class == Class::Word && (token.capital || token.span.len() > 3);
    named && (token.lexeme.weekday > 0 || token.lexeme.month > 0)
}

/// The arithmetic that `tokens` open with: operands with at least one operator between them.
fn formula(tokens: &[Token]) -> Option<&[Token]> {
    const LONGEST: usize = 64;
    let is_operand = |token: &Token| {
        let short = token.span.len() <= 2 && !token.lexeme.stop;
        let function =
            ["frac", "sqrt", "sin", "cos", "tan", "log"].iter().any(|name| Sym::of(name) == token.sym);
        token.class == Class::Number || token.class == Class::Word && (token.symbol || short || function)
    };
    let (mut end, mut operator, mut found) = (0, false, false);
    for (i, token) in tokens.iter().enumerate().take(LONGEST) {
        let touches = i == 0 || token.gap == Gap::None;
        if is_operand(token) && (touches || operator) {
            (end, found, operator) = (i + 1, found || operator, false);
        } else if i > 0 && (token.is_mark("+-*/^") || token.is_mark("({") && (touches || operator)) {
            operator = true;
        } else if i == 0 || !token.is_mark(")}") {
            break;
        }
    }
    found.then(|| &tokens[..end])
}

type Phrase = (Vec<Sym>, Sense);

/// The listed phrases, by their first token.
static PHRASES: LazyLock<FxHashMap<Sym, Vec<Phrase>>> = LazyLock::new(|| {
    let mut table = FxHashMap::<Sym, Vec<Phrase>>::default();
    for &(sense, phrases) in LANGUAGES.into_iter().flatten() {
        for phrase in phrases.split('|') {
            let syms: Vec<Sym> = tokenize(phrase).iter().map(|token| token.sym).collect();
            table.entry(syms[0]).or_default().push((syms, sense));
        }
    }
    table
});
