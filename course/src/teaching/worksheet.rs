//! Cuts pasted, photographed or drafted text into problems, and sets their answers apart.

/// Each is followed by a colon, or stands in brackets.
const ANSWER_LABELS: [&str; 10] =
    ["answer", "ans", "solution", "key", "参考答案", "答案", "解析", "解答", "解", "答"];
/// On a line of its own, each begins the answers to all the problems.
const KEY_HEADINGS: [&str; 6] = ["answers", "answer key", "solutions", "key", "参考答案", "答案"];
const NUMBER_PREFIXES: [&str; 5] = ["problem", "question", "exercise", "q", "第"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub statement: String,
    pub answer: String,
}

/// Problems are numbered, or else have an empty line between them.
pub fn split(text: &str) -> Vec<Entry> {
    let lines: Vec<&str> = text.lines().collect();
    let heading = lines.iter().rposition(|line| KEY_HEADINGS.contains(&&*bare(line).to_lowercase()));
    // Under a single problem such a heading begins its own answer, and `entry` finds that.
    let heading = heading.filter(|&at| numbered(&lines[at + 1..]).len() > 1);
    let (problems, key) = heading.map_or((&lines[..], &[][..]), |at| (&lines[..at], &lines[at + 1..]));

    let mut parts = numbered(problems);
    let preamble = parts.remove(0);
    let mut entries: Vec<Entry> = parts.iter().map(|part| entry(part)).collect();
    if entries.is_empty() {
        entries = paragraphs(&preamble);
    } else if preamble.ends_with([':', '：']) {
        // "Solve:" belongs to each problem, since the tutor is shown one at a time.
        let instruction = preamble.lines().last().unwrap_or_default();
        entries.iter_mut().for_each(|it| it.statement = format!("{instruction} {}", it.statement));
    }
    for (entry, answer) in entries.iter_mut().zip(numbered(key).into_iter().skip(1)) {
        entry.answer = answer;
    }
    if !parts.is_empty() && !preamble.ends_with([':', '：']) {
        entries.insert(0, entry(&preamble));
    }
    entries.retain(|entry| !entry.statement.is_empty());
    entries
}

/// One problem, less whatever is marked as its answer.
pub fn entry(text: &str) -> Entry {
    let (statement, answer) =
        answer_in(text).map_or((text, ""), |(start, end)| (&text[..start], &text[end..]));
    let is_bracketed = text[statement.len()..].starts_with(['(', '（']);
    let answer = answer.trim_end().strip_suffix([')', '）']).filter(|_| is_bracketed).unwrap_or(answer);
    // A blank to write on is no answer.
    let answer = Some(answer.trim_start_matches('*').trim()).filter(|it| it.contains(char::is_alphanumeric));
    Entry { statement: statement.trim().to_owned(), answer: answer.unwrap_or_default().to_owned() }
}

fn paragraphs(text: &str) -> Vec<Entry> {
    let lines: Vec<&str> = text.lines().collect();
    let mut entries: Vec<Entry> = Vec::new();
    for paragraph in lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty()) {
        match (entry(&paragraph.join("\n")), entries.last_mut()) {
            (only, Some(last)) if only.statement.is_empty() => last.answer += &only.answer,
            (entry, _) => entries.push(entry),
        }
    }
    entries
}

/// What comes before the first number, and then each numbered part. A number out of turn is part of a problem.
fn numbered(lines: &[&str]) -> Vec<String> {
    let (mut parts, mut next) = (vec![String::new()], None);
    for &line in lines {
        match number_of(line).filter(|&(number, _)| next.is_none_or(|next| next == number)) {
            Some((number, rest)) => {
                next = Some(number + 1);
                parts.push(rest.to_owned());
            }
            None => parts.last_mut().into_iter().for_each(|part| part.extend(["\n", line])),
        }
    }
    parts.into_iter().map(|part| part.trim().to_owned()).collect()
}

fn number_of(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start_matches(|c| is_space(c) || c == '*' || c == '#');
    let named = NUMBER_PREFIXES.iter().find_map(|prefix| after(line, prefix));
    let digits = named.unwrap_or(line).trim_start();
    let rest = digits.trim_start_matches(|c| digit(c).is_some());
    let number = digits.chars().map_while(digit).reduce(|number, next| (number * 10 + next).min(1000));
    let number = number.filter(|&number| number < 1000)?;
    let is_decimal = rest.strip_prefix('.').is_some_and(|it| it.starts_with(|c| digit(c).is_some()));
    let marks = ['.', ')', '、', '．', '）', '题'];
    let is_label =
        rest.starts_with(marks) || named.is_some() && (rest.starts_with([':', '：', '*']) || rest.is_empty());
    let words = rest.trim_start_matches(marks).trim_start_matches([':', '：', '*']);
    (is_label && !is_decimal).then_some((number, words))
}

/// Where the first label of an answer begins and ends. It opens a line or follows the end of a sentence.
fn answer_in(text: &str) -> Option<(usize, usize)> {
    text.char_indices().find_map(|(start, _)| {
        let before = text[..start].trim_end_matches(is_space).chars().next_back();
        let rest = text[start..].strip_prefix("**").unwrap_or(&text[start..]);
        let rest = match rest.strip_prefix(['【', '[', '(', '（']) {
            Some(bracketed) => bracketed,
            None if before.is_none_or(|it| "\n.?!。？！)）$".contains(it)) => rest,
            None => return None,
        };
        let rest = ANSWER_LABELS.iter().find_map(|label| after(rest, label))?;
        let rest = rest.trim_start_matches(|c| is_space(c) || c == '*');
        let is_heading = before.is_some_and(|it| it == '\n') && rest.starts_with('\n');
        let rest = if is_heading { rest } else { rest.strip_prefix([':', '：', '】', ']'])? };
        Some((start, text.len() - rest.len()))
    })
}

/// A Chinese keyboard may give full-width digits.
fn digit(c: char) -> Option<u32> {
    c.to_digit(10).or_else(|| ('０'..='９').contains(&c).then(|| c as u32 - '０' as u32))
}

/// Word also has spaces that do not break, and Chinese is indented with wide ones.
fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.get(..word.len()).filter(|start| start.eq_ignore_ascii_case(word)).map(|_| &text[word.len()..])
}

fn bare(line: &str) -> &str {
    line.trim_matches(|c: char| !c.is_alphanumeric())
}
