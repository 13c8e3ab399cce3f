//! The tutor cites a document as `[name p.N]`.

use crate::escape;

pub struct Document<'a> {
    id: &'a str,
    name: &'a str,
    pages: usize,
}

impl Document<'_> {
    pub fn list(fields: &[String]) -> Vec<Document<'_>> {
        let (documents, _) = fields.as_chunks();
        documents
            .iter()
            .map(|[id, name, pages]| Document { id, name, pages: pages.parse().unwrap_or(0) })
            .collect()
    }
}

/// Escapes text, and links each `[name p.N]` that names a real page.
pub fn cite(mut text: &str, documents: &[Document]) -> String {
    let mut html = String::new();
    while let Some(open) = text.find('[') {
        html += &escape(&text[..open]);
        text = &text[open + 1..];
        match documents.iter().find_map(|document| citation(text, document).map(|found| (document, found))) {
            Some((document, (page, length))) => {
                let (id, words) = (escape(document.id), escape(&text[..length]));
                html += &format!(r##"<a class="cite" href="#/documents/{page}/{id}">{words}</a>"##);
                text = &text[length + 1..];
            }
            None => html.push('['),
        }
    }
    html + &escape(text)
}

/// The page that `text` cites and the length of the citation, if it begins with one of `document`.
fn citation(text: &str, document: &Document) -> Option<(usize, usize)> {
    /// Room for the likes of ", pp. 112-114" and "第 3 页".
    const PLACE_BYTES: usize = 20;
    let stem = document.name.rsplit_once('.').map_or(document.name, |(stem, _)| stem);
    let rest = text.strip_prefix(document.name).or_else(|| text.strip_prefix(stem))?;
    let place = &rest[..rest.bytes().take(PLACE_BYTES).position(|byte| byte == b']')?];
    let number = place.trim_start_matches([' ', ',', '，']).strip_prefix(['p', '第'])?;
    let digits = number.trim_start_matches(['p', '.', ' ']).split(|c: char| !c.is_ascii_digit()).next()?;
    let page = digits.parse().ok().filter(|page| (1..=document.pages).contains(page))?;
    Some((page, text.len() - rest.len() + place.len()))
}
