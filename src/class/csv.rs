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
    // Where lists are separated by semicolons, Excel overlooks these quotes. It then starts a cell after
    // each semicolon and line break in the text, and a space keeps that cell from being a formula.
    let text = text.replace(char::is_control, " ").replace(';', "; ").replace(";  ", "; ");
    format!("\"{}{}\"", if formula { "'" } else { "" }, text.replace('"', "\"\""))
}
