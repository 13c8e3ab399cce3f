//! Only the tags written here and in `citation` can come out, and all text passes through [`escape`]. Raw HTML is
//! shown as typed. An image becomes a link, because fetching it could carry the chat to a stranger.

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{ListType, Node, NodeValue};
use comrak::{Arena, Options};

use crate::{
    aside::Aside,
    citation::{Document, cite},
    pieces::{Kind, Piece},
};

/// A block past either bound is shown as typed. A table of 2,000 cells is within them.
const MOST_NODES: usize = 5_000;
const DEEPEST: usize = 40;

pub const HIGHLIGHT: [char; 2] = ['\u{fff9}', '\u{fffb}'];

pub struct Writer<'a> {
    pub documents: &'a [Document<'a>],
    /// The label of the button on a block of code. Without one, nothing can be focused.
    pub copy: Option<&'a str>,
}

impl Writer<'_> {
    pub fn markdown(&self, text: &str) -> Vec<String> {
        let mut options = Options::default();
        (options.extension.table, options.extension.cjk_friendly_emphasis) = (true, true);
        // A lone "=" or "-" on a line is part of a sum far more often than the underline of a heading.
        options.parse.ignore_setext = true;

        let (text, arena) = (text.replace("\r\n", "\n").replace('\r', "\n"), Arena::new());
        let aside = Aside::of(&text);
        let lines: Vec<_> = aside.markdown.lines().collect();
        let write = |block: Node| {
            if can_be_laid_out(block) {
                return self.block(block, &aside);
            }
            let place = block.data().sourcepos;
            let source = lines.get(place.start.line - 1..place.end.line.min(lines.len())).unwrap_or_default();
            as_typed(&source.join("\n"), &aside)
        };
        comrak::parse_document(&arena, &aside.markdown, &options).children().map(write).collect()
    }

    fn block(&self, block: Node, aside: &Aside) -> String {
        let (open, close) = self.tags(block, aside);
        open + &block.children().map(|child| self.block(child, aside)).collect::<String>() + close
    }

    /// What goes before and after a node's children.
    fn tags(&self, node: Node, aside: &Aside) -> (String, &'static str) {
        let pair = |open: &str, close| (open.to_owned(), close);
        let literal = |marked: &str| escape(&aside.as_typed(marked));
        match &node.data().value {
            NodeValue::Text(text) => {
                (aside.put_back(text, &|words| cite(words, self.documents), &|piece| self.piece(piece)), "")
            }
            NodeValue::Paragraph => pair("<p>", "</p>"),
            NodeValue::SoftBreak | NodeValue::LineBreak if !is_beside_display(node, aside) => {
                pair("<br>", "")
            }
            NodeValue::Emph(_) => pair("<em>", "</em>"),
            NodeValue::Strong(_) => pair("<strong>", "</strong>"),
            NodeValue::BlockQuote => pair("<blockquote>", "</blockquote>"),
            NodeValue::ThematicBreak(_) => pair("<hr>", ""),
            // A reply's headings sit below the page's own, whatever level the model chose.
            NodeValue::Heading(_) => pair(r#"<p class="heading" role="heading" aria-level="2">"#, "</p>"),
            NodeValue::List(list) if list.list_type == ListType::Bullet => pair("<ul>", "</ul>"),
            NodeValue::List(list) => (format!(r#"<ol start="{}">"#, list.start), "</ol>"),
            NodeValue::Item(_) => pair("<li>", "</li>"),
            NodeValue::Table(_) if self.copy.is_none() => pair("<table>", "</table>"),
            NodeValue::Table(_) => pair(r#"<div class="scrolls" tabindex="0"><table>"#, "</table></div>"),
            NodeValue::TableRow(_) => pair("<tr>", "</tr>"),
            NodeValue::TableCell if node.parent().is_some_and(|row| row.previous_sibling().is_none()) => {
                pair("<th>", "</th>")
            }
            NodeValue::TableCell => pair("<td>", "</td>"),
            NodeValue::Code(code) => (format!("<code>{}</code>", literal(&code.literal)), ""),
            NodeValue::CodeBlock(block) => {
                // Code is coloured once, when its fence has closed.
                let language = block.info.split_whitespace().next().filter(|_| block.closed);
                (self.code(&aside.as_typed(&block.literal), language), "")
            }
            NodeValue::Link(link) | NodeValue::Image(link)
                if self.copy.is_some() && is_web_address(&link.url) =>
            {
                let url = literal(&link.url);
                let words = if node.first_child().is_some() { "" } else { &url };
                (
                    format!(
                        r#"<a href="{url}" title="{url}" target="_blank" rel="noopener noreferrer">{words}"#
                    ),
                    "</a>",
                )
            }
            // The one way to break a line in a table's cell.
            NodeValue::HtmlInline(html) if ["<br>", "<br/>", "<br />"].contains(&html.as_str()) => {
                pair("<br>", "")
            }
            NodeValue::HtmlInline(html) => (literal(html), ""),
            NodeValue::HtmlBlock(html) => (as_typed(&html.literal, aside), ""),
            _ => pair("", ""),
        }
    }

    pub fn piece(&self, piece: &Piece) -> String {
        match piece.kind {
            Kind::Formula { tex, is_display } => {
                // In a quotation, each of its lines has the quotation's mark.
                let is_quoted = tex.split('\n').skip(1).all(|line| line.starts_with('>'));
                let tex = tex.replace(HIGHLIGHT, "");
                let tex = escape(if is_quoted { tex.replace("\n>", "\n") } else { tex }.trim());
                // One that stands apart may scroll sideways, and so must be within the keyboard's reach.
                let display =
                    if is_display && self.copy.is_some() { r#" data-display tabindex="0""# } else { "" };
                format!(r#"<span class="maths" data-tex="{tex}"{display}>{tex}</span>"#)
            }
            Kind::Code(source) => format!("<code>{}</code>", escape(source)),
            Kind::Words | Kind::Operator | Kind::Fence => escape(piece.typed),
        }
    }

    fn code(&self, source: &str, language: Option<&str>) -> String {
        let source = escape(source.trim_end_matches('\n'));
        let Some(copy) = self.copy else { return format!("<code>{source}</code>") };
        let language =
            language.map(|name| format!(r#" data-language="{}""#, escape(name))).unwrap_or_default();
        format!(
            r#"<div class="code"><pre tabindex="0"><code{language}>{source}</code></pre><button type="button" class="quiet small" data-copy>{copy}</button></div>"#
        )
    }
}

fn can_be_laid_out(block: Node) -> bool {
    let (mut depth, mut nodes) = (0, 0);
    block.traverse().all(|edge| {
        match edge {
            NodeEdge::Start(_) => (depth, nodes) = (depth + 1, nodes + 1),
            NodeEdge::End(_) => depth -= 1,
        }
        depth <= DEEPEST && nodes <= MOST_NODES
    })
}

/// A formula that stands apart breaks the line by itself.
fn is_beside_display(line_break: Node, aside: &Aside) -> bool {
    let is_text_that = |node: Option<Node>, holds: &dyn Fn(&str) -> bool| {
        node.is_some_and(|node| matches!(&node.data().value, NodeValue::Text(text) if holds(text)))
    };
    is_text_that(line_break.previous_sibling(), &|text| aside.ends_with_display(text))
        || is_text_that(line_break.next_sibling(), &|text| aside.starts_with_display(text))
}

fn as_typed(marked: &str, aside: &Aside) -> String {
    format!(r#"<p class="typed">{}</p>"#, escape(aside.as_typed(marked).trim_end()))
}

fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    comrak::html::escape(&mut html, text).expect("writing to a string cannot fail");
    html
}
