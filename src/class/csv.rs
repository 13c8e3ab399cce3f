//! CSV for spreadsheets: Excel reads it as UTF-8, and nothing in it runs as a formula.

/// Writes `rows` as CSV. The byte order mark is what makes Excel show Chinese correctly.
pub fn csv(rows: &[Vec<String>]) -> String {
    let mut out = String::from('\u{feff}');
    for row in rows {
        out += &row.iter().map(|text| cell(text)).collect::<Vec<_>>().join(",");
        out += "\r\n";
    }
    out
}

/// Quotes alone do not stop a formula; a leading apostrophe does. Excel in Chinese and Japanese also takes
/// the full-width signs.
fn cell(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("\"{}{}\"", if formula { "'" } else { "" }, text.replace('"', "\"\""))
}
