//! What the languages say about single characters and words, gathered into tables.

use std::{cell::RefCell, sync::LazyLock};

use rustc_hash::FxHashMap;

use super::{Class, Sym, vocabulary::VOCABULARIES};

/// What is known about a token out of context.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lexeme {
    /// The same for all forms of a word.
    pub stem: Sym,
    /// Its value, if it is a whole number in digits or in words.
    pub numeral: Option<u32>,
    /// From 1 for January; 0 if it is no month.
    pub month: u8,
    /// From 1 for Monday; 0 if it is no weekday.
    pub weekday: u8,
    /// Too common to say what a text is about.
    pub stop: bool,
    /// A full stop after it does not end the sentence.
    pub abbreviation: bool,
    /// The word after it is a verb, as after "let's".
    pub before_verb: bool,
    pub before_weekday: bool,
    pub before_numeral: bool,
    pub after_numeral: bool,
}

impl Lexeme {
    pub fn plain(stem: Sym) -> Self {
        Self { stem, ..Self::default() }
    }
}

/// One form for all the ways of typing a character: case, width, accents, traditional forms.
#[inline]
pub(crate) fn fold(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { fold_beyond_ascii(c) }
}

fn fold_beyond_ascii(c: char) -> char {
    static VARIANTS: LazyLock<FxHashMap<char, char>> =
        LazyLock::new(|| VOCABULARIES.iter().flat_map(|language| language.variants.pairs()).collect());
    let shifted = |from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32).unwrap_or(c);
    let plain = match c {
        '！'..='～' => return shifted('！', '!').to_ascii_lowercase(),
        '₀'..='₉' => shifted('₀', '0'),
        '‘' | '’' => '\'',
        '−' => '-',
        'µ' => 'μ',
        '\u{3400}'..='\u{9fff}' => c,
        'ё' | 'Ё' => 'е',
        'ς' => 'σ',
        'آ' | 'أ' | 'إ' | 'ٱ' => 'ا',
        _ => c.to_lowercase().next().unwrap_or(c),
    };
    VARIANTS.get(&plain).copied().unwrap_or(plain)
}

/// Whether a verb is in a form that tells of something happening, as "ran" and "running" are.
pub(crate) fn names_an_event(verb: &str) -> bool {
    const SHORTEST_STEM: usize = 3;
    let verb = verb.to_ascii_lowercase();
    VOCABULARIES.iter().any(|language| {
        let mut endings = language.event_endings.split_whitespace();
        let mut irregular = language.irregular.split_whitespace().flat_map(|forms| forms.split('/').skip(1));
        endings.any(|ending| verb.strip_suffix(ending).is_some_and(|stem| stem.len() >= SHORTEST_STEM))
            || irregular.any(|form| form == verb)
    })
}

fn stem(word: &str) -> Sym {
    let stemmer = VOCABULARIES.iter().filter_map(|language| language.stem).find_map(|stem| stem(word));
    Sym::of(stemmer.as_deref().unwrap_or(word))
}

static LISTED: LazyLock<FxHashMap<Sym, Lexeme>> = LazyLock::new(|| {
    let mut table = FxHashMap::default();
    let mut mark = |words: &str, set: &dyn Fn(&mut Lexeme)| {
        for word in words.split([' ', '\n', '/']).filter(|word| !word.is_empty()) {
            set(table.entry(Sym::of(word)).or_insert_with(|| Lexeme::plain(stem(word))));
        }
    };
    for language in VOCABULARIES {
        for forms in language.irregular.split_whitespace() {
            let base = stem(forms.split('/').next().unwrap_or(forms));
            mark(forms, &|lexeme| lexeme.stem = base);
        }
        for &(names, value) in language.numerals {
            mark(names, &|lexeme| lexeme.numeral = Some(value));
        }
        for (names, month) in language.months.split_whitespace().zip(1..) {
            mark(names, &|lexeme| lexeme.month = month);
        }
        for (names, weekday) in language.weekdays.split_whitespace().zip(1..) {
            mark(names, &|lexeme| lexeme.weekday = weekday);
        }
        mark(language.stop_words, &|lexeme| lexeme.stop = true);
        mark(language.abbreviations, &|lexeme| lexeme.abbreviation = true);
        mark(language.before_verbs, &|lexeme| lexeme.before_verb = true);
        mark(language.before_weekdays, &|lexeme| lexeme.before_weekday = true);
        mark(language.before_numerals, &|lexeme| lexeme.before_numeral = true);
        mark(language.after_numerals, &|lexeme| lexeme.after_numeral = true);
    }
    table
});

pub(super) fn look_up(class: Class, sym: Sym, spelling: &str) -> Lexeme {
    /// Stemming is most of the cost of reading English, and people reuse few words.
    const REMEMBERED_STEMS: usize = 1 << 16;
    thread_local!(static STEMS: RefCell<FxHashMap<Sym, Sym>> = RefCell::default());
    match class {
        Class::Mark => Lexeme::plain(sym),
        Class::Number => Lexeme { numeral: spelling.parse().ok(), ..Lexeme::plain(sym) },
        _ if let Some(listed) = LISTED.get(&sym) => *listed,
        Class::Ideograph => Lexeme::plain(sym),
        Class::Word => STEMS.with_borrow_mut(|stems| {
            if stems.len() >= REMEMBERED_STEMS {
                stems.clear();
            }
            Lexeme::plain(*stems.entry(sym).or_insert_with(|| stem(spelling)))
        }),
    }
}
