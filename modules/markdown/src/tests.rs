fn html(text: &str) -> String {
    let documents = ["d1", "lab [2].pdf", "12", "d2", "a.docx", "2"];
    super::blocks(text, documents.map(String::from).into(), "Copy").concat()
}

/// The TeX of each formula.
fn formulas(html: &str) -> Vec<&str> {
    html.split(r#"data-tex=""#).skip(1).filter_map(|rest| rest.split('"').next()).collect()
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

#[test]
fn citations_are_links_however_they_are_bracketed() {
    for (text, links) in [
        ("[a.docx, page 1]", 1),
        ("【a.docx p.1】", 1),
        ("（a.docx，第 2 页）", 1),
        ("[a.docx p.1; lab [2].pdf p.3]", 2),
        ("[a.docx p.1, a.docx p.2]", 2),
        ("[a.docx p.1; other.pdf p.3]", 1),
        ("(a plus 1)", 0),
    ] {
        assert_eq!(html(text).matches(r#"class="cite""#).count(), links, "{text}");
    }
}

#[test]
fn formulas_are_found_as_they_are_really_written() {
    for (text, expected) in [
        ("so $ a = 3 $ and $b = 4 $", &["a = 3", "b = 4"][..]),
        ("是$x$2倍", &["x"]),
        ("\\[\nx\n- y\n+ z\n\\]", &["x\n- y\n+ z"]),
        ("1. Then\n   $$\n   a_1 * b_1\n\n   * c\n   $$", &["a_1 * b_1\n\n   * c"]),
        ("> $$\n> x\n> > y\n> $$", &["x\n > y"]),
        (r"\begin{align*} a \\ b \end{align*}", &[r"\begin{align*} a \\ b \end{align*}"]),
        (r"$\$5 + x$", &[r"\$5 + x"]),
        ("**$F=ma$**是定律", &["F=ma"]),
        ("from $3-$8, or $5 + $6 = $11", &[]),
        ("| Price ($) | Cost ($) |", &[]),
        (r"Pens cost $3, so \(3x\) in all; books cost $8", &["3x"]),
        ("=$A$1+$B$2", &[]),
        ("5 $ + 3 $ = 8 $", &[]),
        ("笔$5，书$x", &[]),
        ("`$x$` and\n```sh\necho $a$b\n```", &[]),
        (r"\$x\$", &[]),
    ] {
        let html = html(text).replace("&gt;", ">");
        assert_eq!(formulas(&html), expected, "{text}");
        assert!(!html.contains("<ul>") && !html.contains('\u{e000}'), "{html}");
    }
}

#[test]
fn a_bar_in_a_formula_ends_no_cell() {
    let html = html("| p | value |\n|-|-|\n| $P(A|B)$ | 0.3 |");
    assert_eq!(formulas(&html), ["P(A|B)"]);
    assert!(html.contains("<td>0.3</td>"), "{html}");
}

#[test]
fn products_and_powers_keep_their_stars() {
    assert_eq!(html("2*3*4 and (a)*(b)*c, x**2+y**2"), "<p>2*3*4 and (a)*(b)*c, x**2+y**2</p>");
    assert_eq!(html("the *n*th, *f*(x)"), "<p>the <em>n</em>th, <em>f</em>(x)</p>");
    assert_eq!(html("*so* **2*3**"), "<p><em>so</em> <strong>2*3</strong></p>");
}

#[test]
fn a_formula_that_stands_apart_has_no_blank_lines_around_it() {
    assert!(!html("So\n$$x$$\nholds").contains("<br>"));
}

#[test]
fn what_a_person_typed_has_formulas_and_code_and_no_other_markup() {
    let html = super::typed("$x$ is\n- 5 *or* `<b>`\n```py\nx = 1\n```", "Copy").concat();
    assert_eq!(formulas(&html), ["x"]);
    assert!(html.contains(" is\n- 5 *or* <code>&lt;b&gt;</code>"), "{html}");
    assert!(html.contains(r#"<code data-language="py">x = 1</code>"#), "{html}");
}

#[test]
fn what_is_inert_has_nothing_to_focus() {
    let html =
        super::inert("**See** [this](https://a.example)\n$$x$$\n\n| a |\n|-|\n\n```py\n1\n```").concat();
    assert_eq!(formulas(&html), ["x"]);
    assert!(["*", "<a", "<button", "tabindex"].iter().all(|it| !html.contains(it)), "{html}");
}

#[test]
fn a_block_too_large_or_too_deep_to_lay_out_is_shown_as_typed() {
    let row = "|a".repeat(100) + "|\n";
    let table = format!("{row}{}|\n{}", "|-".repeat(100), row.repeat(100));
    for block in [table.trim_end(), &format!("{} $x$", ">".repeat(100))] {
        let expected = format!(r#"<p>Before</p><p class="typed">{}</p>"#, super::html::escape(block));
        assert_eq!(html(&format!("Before\r\n\r\n{block}")), expected);
    }
}

#[test]
fn a_text_cannot_forge_a_formulas_mark() {
    let html = html("$x$ \u{e000}0\u{e001} &#xe000;0&#xe001;\n\n    $y$");
    assert_eq!(formulas(&html), ["x"]);
    assert!(html.contains("\u{e000}0\u{e001}") && html.contains("$y$"), "{html}");
}

#[test]
fn a_highlight_marks_words_and_leaves_a_formula_whole() {
    let html = super::inert("**the \u{fff9}net\u{fffb} force** $\u{fff9}net\u{fffb}_1$").concat();
    assert!(html.contains("<strong>the <mark>net</mark> force</strong>"), "{html}");
    assert_eq!(formulas(&html), ["net_1"]);
}
