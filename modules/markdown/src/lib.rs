//! Markdown to HTML that is safe whoever wrote it.
//!
//! Only the tags written in this file can come out, and all text passes through [`escape`]. Raw HTML is
//! shown as typed. An image becomes a link, because fetching it could carry the chat to a stranger.

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{ListType, Node, NodeValue};
use comrak::{Arena, Options};
use wasm_bindgen::prelude::wasm_bindgen;

use citation::{Document, cite};

mod citation;

/// One string for each top-level block, so that a growing text leaves its earlier blocks alone.
///
/// `documents` holds the id, name and page count of each document in turn; a citation of one becomes a link
/// to the page. `copy` labels the button on a block of code.
#[wasm_bindgen]
pub fn blocks(text: &str, documents: Vec<String>, copy: &str) -> Vec<String> {
    let documents = Document::list(&documents);
    let mut options = Options::default();
    let on = &mut options.extension;
    (on.table, on.cjk_friendly_emphasis) = (true, true);
    (on.math_dollars, on.math_dollars_block, on.math_latex) = (true, true, true);
    // A lone "=" or "-" on a line is part of a sum far more often than the underline of a heading.
    options.parse.ignore_setext = true;

    let arena = Arena::new();
    let block = |block: Node| {
        // A loop and a stack of closing tags, since no depth of nesting may overflow the call stack.
        let (mut html, mut closers) = (String::new(), Vec::new());
        for edge in block.traverse() {
            match edge {
                NodeEdge::Start(node) => {
                    let (open, close) = tags(node, &documents, copy);
                    html += &open;
                    closers.push(close);
                }
                NodeEdge::End(_) => html.extend(closers.pop()),
            }
        }
        html
    };
    comrak::parse_document(&arena, text, &options).children().map(block).collect()
}

/// What goes before and after a node's children.
fn tags(node: Node, documents: &[Document], copy: &str) -> (String, &'static str) {
    let pair = |open: &str, close| (open.to_owned(), close);
    match &node.data().value {
        NodeValue::Text(text) => (cite(text, documents), ""),
        NodeValue::Paragraph => pair("<p>", "</p>"),
        NodeValue::SoftBreak | NodeValue::LineBreak => pair("<br>", ""),
        NodeValue::Emph(_) => pair("<em>", "</em>"),
        NodeValue::Strong(_) => pair("<strong>", "</strong>"),
        NodeValue::BlockQuote => pair("<blockquote>", "</blockquote>"),
        NodeValue::ThematicBreak(_) => pair("<hr>", ""),
        // A reply's headings sit below the page's own, whatever level the model chose.
        NodeValue::Heading(_) => pair(r#"<p class="heading" role="heading" aria-level="2">"#, "</p>"),
        NodeValue::List(list) if list.list_type == ListType::Bullet => pair("<ul>", "</ul>"),
        NodeValue::List(list) => (format!(r#"<ol start="{}">"#, list.start), "</ol>"),
        NodeValue::Item(_) => pair("<li>", "</li>"),
        NodeValue::Table(_) => pair(r#"<div class="scrolls" tabindex="0"><table>"#, "</table></div>"),
        NodeValue::TableRow(_) => pair("<tr>", "</tr>"),
        NodeValue::TableCell if node.parent().is_some_and(|row| row.previous_sibling().is_none()) => {
            pair("<th>", "</th>")
        }
        NodeValue::TableCell => pair("<td>", "</td>"),
        NodeValue::Code(code) => (format!("<code>{}</code>", escape(&code.literal)), ""),
        NodeValue::CodeBlock(block) => {
            // Code is coloured once, when its fence has closed.
            let language = block.info.split_whitespace().next().filter(|_| block.closed);
            (code(&block.literal, language, copy), "")
        }
        NodeValue::Math(it) => (maths(&it.literal, it.display_math), ""),
        NodeValue::MathBlock(it) => (maths(&it.literal, true), ""),
        NodeValue::Link(link) | NodeValue::Image(link) if is_web_address(&link.url) => {
            let url = escape(&link.url);
            let words = if node.first_child().is_some() { "" } else { &url };
            (
                format!(r#"<a href="{url}" title="{url}" target="_blank" rel="noopener noreferrer">{words}"#),
                "</a>",
            )
        }
        // The one way to break a line in a table's cell.
        NodeValue::HtmlInline(html) if ["<br>", "<br/>", "<br />"].contains(&html.as_str()) => {
            pair("<br>", "")
        }
        NodeValue::HtmlInline(html) => (escape(html), ""),
        NodeValue::HtmlBlock(html) => {
            (format!(r#"<p class="typed">{}</p>"#, escape(html.literal.trim_end())), "")
        }
        _ => pair("", ""),
    }
}

fn maths(tex: &str, is_display: bool) -> String {
    let display = if is_display { r#" data-display tabindex="0""# } else { "" };
    format!(r#"<span class="maths"{display}>{}</span>"#, escape(tex))
}

fn code(source: &str, language: Option<&str>, copy: &str) -> String {
    let language = language.map(|name| format!(r#" data-language="{}""#, escape(name))).unwrap_or_default();
    format!(
        r#"<div class="code"><pre tabindex="0"><code{language}>{}</code></pre><button type="button" class="quiet small" data-copy>{copy}</button></div>"#,
        escape(source.trim_end_matches('\n'))
    )
}

fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    comrak::html::escape(&mut html, text).expect("writing to a string cannot fail");
    html
}

#[cfg(test)]
mod tests {
    fn html(text: &str) -> String {
        super::blocks(text, ["d1", "lab [2].pdf", "12"].map(String::from).into(), "Copy").concat()
    }

    #[test]
    fn bold_works_beside_chinese_punctuation() {
        assert_eq!(html("**提示：**先画受力图"), "<p><strong>提示：</strong>先画受力图</p>");
    }

    #[test]
    fn prices_are_not_formulas_at_any_point_of_a_stream() {
        let text = r"Pens cost $3 and books $8, so $3x+8y=30$, \(x=2\), \[y=3\]";
        assert_eq!(html(text).matches(r#"class="maths""#).count(), 3);
        for end in "Pens cost $3 and books $8".len()..=text.len() {
            assert!(html(&text[..end]).starts_with("<p>Pens cost $3 and books $8"), "{}", &text[..end]);
        }
    }

    #[test]
    fn markup_stays_text_wherever_it_is() {
        let hostile = r#""><img src=x>"#;
        for place in [
            "@",
            "a @",
            "`@`",
            "```@\n@\n```",
            "$@$",
            "| @ |\n|-|",
            "![@](https://a.example)",
            "[a](<http://\">)",
        ] {
            let html = html(&place.replace('@', hostile));
            assert!(!html.contains("<img") && !html.contains(r#""""#), "{html}");
        }
        assert_eq!(html("[run](javascript:alert(1))"), "<p>run</p>");
    }

    #[test]
    fn a_citation_links_to_a_page_that_exists() {
        for words in ["lab [2].pdf p.3", "lab [2].pdf, pp. 3-4", "lab [2] p3", "lab [2].pdf 第3页"] {
            let link = format!(r##"<p>See <a class="cite" href="#/documents/3/d1">{words}</a>.</p>"##);
            assert_eq!(html(&format!("See [{words}].")), link);
        }
        for words in ["[lab [2].pdf p.13]", "[other.pdf p.3]", "[lab [2].pdf p.3"] {
            assert_eq!(html(words), format!("<p>{words}</p>"));
        }
    }
}
