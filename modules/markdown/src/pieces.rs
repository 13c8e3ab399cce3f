//! Tells formulas and code from words, before any Markdown is read: in `$P(A|B)$` the bar ends no table cell,
//! and in `\[ … \]` a line that begins with a minus is no bullet.

/// A formula or a span of code that does not end within this many bytes is words.
const LONGEST_BYTES: usize = 5_000;
/// What models write with no dollars around it.
const ENVIRONMENTS: &[&str] = &[
    "align", "alignat", "aligned", "array", "bmatrix", "cases", "equation", "gather", "gathered", "matrix",
    "pmatrix", "split", "vmatrix",
];
const FUNCTIONS: &[&str] = &["sin", "cos", "tan", "log", "exp", "lim", "max", "min", "mod", "mol"];

pub struct Piece<'a> {
    pub typed: &'a str,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Words,
    /// The stars of `2*3*4` and `x**2`, which emphasise nothing.
    Operator,
    Code(&'a str),
    /// A fenced block of code.
    Fence,
    Formula {
        tex: &'a str,
        is_display: bool,
    },
}

/// The pieces, end to end, are the text.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut found, mut words_start, mut at) = (Vec::new(), 0, 0);
    while let Some(offset) = text[at..].find(['`', '~', '$', '\\', '*']) {
        at += offset;
        let (before, rest) = text.split_at(at);
        let piece = fence(before, rest)
            .or_else(|| code(rest))
            .or_else(|| cell(rest))
            .or_else(|| formula(before, rest))
            .or_else(|| operator(before, rest));
        let Some(piece) = piece else {
            at += plain_length(rest);
            continue;
        };
        found.push(Piece { typed: &text[words_start..at], kind: Kind::Words });
        at += piece.typed.len();
        words_start = at;
        found.push(piece);
    }
    found.push(Piece { typed: &text[words_start..], kind: Kind::Words });
    found
}

/// How much to pass over at a mark that opens nothing: an escape, or the whole run of the mark.
fn plain_length(rest: &str) -> usize {
    match rest.strip_prefix('\\') {
        Some(escaped) => 1 + escaped.chars().next().map_or(0, char::len_utf8),
        None => run(rest).len(),
    }
}

/// The first character, which is ASCII, as often as it is repeated.
fn run(rest: &str) -> &str {
    &rest[..rest.len() - rest.trim_start_matches(&rest[..1]).len()]
}

/// What stands between `open` and the next `close`, and all that with both.
fn enclosed<'a>(rest: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let inside = rest.strip_prefix(open)?;
    let inside = &inside[..inside.floor_char_boundary(LONGEST_BYTES)];
    let is_escaped = |end: usize| close == "$" && inside[..end].ends_with('\\');
    let (end, _) = inside.match_indices(close).find(|&(end, _)| !is_escaped(end))?;
    Some((&inside[..end], &rest[..open.len() + end + close.len()]))
}

fn fence<'a>(before: &str, rest: &'a str) -> Option<Piece<'a>> {
    let marks = run(rest);
    let is_a_fence = marks.starts_with("```") || marks.starts_with("~~~");
    let indent = |c: char| c.is_ascii_digit() || " \t>-.".contains(c);
    if !is_a_fence || !matches!(before.trim_end_matches(indent).chars().last(), None | Some('\n')) {
        return None;
    }
    let mut lines = rest.split_inclusive('\n');
    let mut length = lines.next().filter(|first| !first[marks.len()..].contains('`'))?.len();
    for line in lines {
        length += line.len();
        if line.trim_start_matches([' ', '\t', '>']).starts_with(marks) {
            break;
        }
    }
    Some(Piece { typed: &rest[..length], kind: Kind::Fence })
}

fn code(rest: &str) -> Option<Piece<'_>> {
    let marks = Some(run(rest)).filter(|marks| marks.starts_with('`'))?;
    let (source, typed) = enclosed(rest, marks, marks).filter(|(source, _)| !source.contains("\n\n"))?;
    Some(Piece { typed, kind: Kind::Code(source) })
}

/// A spreadsheet's `$A$1`.
fn cell(rest: &str) -> Option<Piece<'_>> {
    let (column, typed) = enclosed(rest, "$", "$")?;
    let is_a_column = matches!(column.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'A'..=b'Z']);
    let has_a_row = rest[typed.len()..].starts_with(|c: char| c.is_ascii_digit());
    (is_a_column && has_a_row).then_some(Piece { typed, kind: Kind::Words })
}

fn formula<'a>(before: &str, rest: &'a str) -> Option<Piece<'a>> {
    let apart =
        enclosed(rest, "$$", "$$").or_else(|| enclosed(rest, r"\[", r"\]")).or_else(|| environment(rest));
    let (tex, typed) = apart.or_else(|| enclosed(rest, r"\(", r"\)")).or_else(|| in_dollars(before, rest))?;
    let kind = Kind::Formula { tex, is_display: apart.is_some() };
    (!tex.trim().is_empty()).then_some(Piece { typed, kind })
}

fn environment(rest: &str) -> Option<(&str, &str)> {
    let (name, open) = enclosed(rest, r"\begin{", "}")?;
    ENVIRONMENTS.contains(&name.trim_end_matches('*')).then_some(())?;
    let (_, typed) = enclosed(rest, open, &format!(r"\end{{{name}}}"))?;
    Some((typed, typed))
}

/// Dollars that hug their contents hold a formula. Others may be two prices, so they must hold nothing but maths.
fn in_dollars<'a>(before: &str, rest: &'a str) -> Option<(&'a str, &'a str)> {
    let (tex, typed) = enclosed(rest, "$", "$").filter(|(tex, _)| !tex.contains("\n\n"))?;
    let is_digit = |c: char| c.is_ascii_digit();
    // As in "Price ($)", or a price before a formula.
    if tex.starts_with([')', '）']) || tex.contains(r"\(") || tex.contains(r"\[") {
        return None;
    }
    let is_hugged = tex.trim() == tex && !rest[typed.len()..].starts_with(is_digit);
    let may_be_a_price =
        tex.starts_with(is_digit) && !tex.contains('\\') || before.trim_end_matches(' ').ends_with(is_digit);
    (!has_prose(tex) && !may_be_a_price || is_hugged && !has_chinese_prose(tex)).then_some((tex, typed))
}

fn has_prose(tex: &str) -> bool {
    let is_a_word = |it: &str| it.len() >= 3 && !it.contains('\\') && !FUNCTIONS.contains(&it);
    let has_words = tex.split(|c: char| !c.is_ascii_alphabetic() && c != '\\').any(is_a_word);
    has_words && !tex.contains(['\\', '^', '_', '=']) || has_chinese_prose(tex) || tex.contains('\n')
}

/// Chinese puts no space after a price, so its punctuation is the sign: `$5，书$8`.
fn has_chinese_prose(tex: &str) -> bool {
    tex.contains(['，', '。', '；']) && !tex.contains(['\\', '^', '_', '='])
}

fn operator<'a>(before: &str, rest: &'a str) -> Option<Piece<'a>> {
    let stars = run(rest);
    let follows_a_term = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')');
    let next = rest[stars.len()..].chars().next()?;
    let has_an_operand = match stars {
        "*" => next.is_ascii_alphanumeric() || next == '(',
        "**" => next.is_ascii_digit(),
        _ => false,
    };
    // In "the *n*th term" it closes what the word opened with.
    let start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).strip_suffix(stars);
    let closes =
        start.is_some_and(|it| !it.ends_with(|c: char| c.is_ascii_alphanumeric() || ")*".contains(c)));
    (follows_a_term && has_an_operand && !closes).then_some(Piece { typed: stars, kind: Kind::Operator })
}
