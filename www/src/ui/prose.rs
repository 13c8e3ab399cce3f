//! Putting Markdown on the page, with its formulas typeset and its code coloured.
//!
//! The parser is `modules/markdown`, which the first screen does not need. Until it arrives, text shows as typed.

use std::cell::{Cell, OnceCell};

use js_sys::{Array, Function};
use leptos::html;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

use crate::prelude::*;

/// The marks that the parser takes for the start and the end of a highlight.
const HIGHLIGHT: [char; 2] = ['\u{fff9}', '\u{fffb}'];
/// The modules that finish what the parser wrote, each with the HTML that calls for it.
const FINISHERS: [(&str, &str); 4] = [
    ("maths", r#"<span class="maths""#),
    ("drawing", r#"<code data-language="plot""#),
    ("drawing", r#"<code data-language="svg""#),
    ("highlight", "<code data-language"),
];

#[derive(Clone, Copy)]
enum Manner {
    Markdown,
    Typed,
    Inert,
}

static HAS_PARSER: Global<bool> = global();
thread_local!(static PARSER: OnceCell<JsValue> = const { OnceCell::new() });

/// Starts fetching the parser, unless that is done or under way.
pub(crate) fn load_markdown() {
    thread_local!(static IS_LOADING: Cell<bool> = const { Cell::new(false) });
    if HAS_PARSER.get_untracked() || IS_LOADING.replace(true) {
        return;
    }
    spawn_local(async {
        if let Ok(module) = browser::wasm_module("markdown").await {
            _ = PARSER.with(|parser| parser.set(module));
            HAS_PARSER.set(true);
        }
        IS_LOADING.set(false);
    });
}

pub fn markdown(text: &str) -> AnyView {
    let text = text.to_owned();
    growing_markdown(move || text.clone())
}

/// What a person typed, with its formulas and code.
pub(crate) fn typed_text(text: &str) -> AnyView {
    let is_marked_up = ["$", "\\(", "\\[", "\\begin", "`"].iter().any(|mark| text.contains(mark));
    let own = text.to_owned();
    if is_marked_up {
        prose(Manner::Typed, Box::new(move || own.clone()))
    } else {
        ui::paragraph("typed", text)
    }
}

/// Markdown in which nothing takes the focus, for a screen reader to announce or a control to hold.
pub(crate) fn inert_markdown(text: &str) -> AnyView {
    let text = text.to_owned();
    prose(Manner::Inert, Box::new(move || text.clone()))
}

/// The same, with the second of three parts highlighted.
pub(crate) fn highlighted([before, found, after]: &[String; 3]) -> AnyView {
    let [start, end] = HIGHLIGHT;
    inert_markdown(&format!("{before}{start}{found}{end}{after}"))
}

/// A few words lifted out of a turn. They stay in the flow of the line, even a formula that stood apart.
pub fn quotation(text: &str) -> AnyView {
    if text.contains("```") {
        return markdown(text);
    }
    let text = text.replace("$$", "$").replace("\\[", "\\(").replace("\\]", "\\)");
    if text.contains("**") { markdown(&text) } else { typed_text(&text) }
}

/// The same, for a control to hold.
pub fn inert_quotation(text: &str) -> AnyView {
    if text.contains("```") || text.contains("**") { inert_markdown(text) } else { quotation(text) }
}

/// A title that a control holds. It may have been cut short inside a formula, which is then left out.
pub fn title(text: &str) -> AnyView {
    match text.rfind('$') {
        None => ui::span("", text),
        Some(last) if text.matches('$').count() % 2 == 1 && text.ends_with('…') => {
            inert_markdown(&format!("{}…", &text[..last]))
        }
        Some(_) => inert_markdown(text),
    }
}

/// Markdown that changes at its end. Only the blocks that changed are drawn again.
pub(crate) fn growing_markdown(text: impl Fn() -> String + 'static) -> AnyView {
    prose(Manner::Markdown, Box::new(text))
}

fn prose(manner: Manner, text: Box<dyn Fn() -> String>) -> AnyView {
    load_markdown();
    let container = NodeRef::<html::Div>::new();
    Effect::new(move |shown: Option<Vec<String>>| {
        let Some(container) = container.get() else { return Vec::new() };
        let text = text();
        let wanted = HAS_PARSER.get().then(|| blocks(manner, &text)).flatten().unwrap_or_default();
        let shown = shown.unwrap_or_default();
        if shown.is_empty() || wanted.is_empty() {
            container.set_text_content(wanted.is_empty().then(|| text.replace(HIGHLIGHT, "")).as_deref());
        }
        patch(&container, &shown, &wanted);
        wanted
    });
    view! { <div class="prose" node_ref=container on:click=copy_code></div> }.into_any()
}

/// Given as context: the documents that a citation may link to.
#[derive(Clone, Copy)]
pub struct Citable(pub fn() -> Vec<wengu::Document>);

/// The HTML of each block.
fn blocks(manner: Manner, text: &str) -> Option<Vec<String>> {
    let copy = JsValue::from(t!("Copy code", "复制代码"));
    let (name, arguments) = match manner {
        Manner::Markdown => ("blocks", Array::of3(&text.into(), &citable(), &copy)),
        Manner::Typed => ("typed", Array::of2(&text.into(), &copy)),
        Manner::Inert => ("inert", Array::of1(&text.into())),
    };
    let parse: Function = PARSER.with(|it| Some(browser::property(it.get()?, name)))?.into();
    Array::from(&parse.apply(&JsValue::NULL, &arguments).ok()?)
        .iter()
        .map(|block| block.as_string())
        .collect()
}

fn citable() -> Array {
    let documents = use_context::<Citable>().map(|Citable(documents)| documents()).unwrap_or_default();
    let fields = documents.into_iter().flat_map(|it| [it.id.to_string(), it.name, it.pages.to_string()]);
    fields.map(JsValue::from).collect()
}

fn patch(container: &Element, shown: &[String], wanted: &[String]) {
    let kept = shown.iter().zip(wanted).take_while(|(old, new)| old == new).count();
    let old_formulas = formulas_after(container, kept);
    while container.child_element_count() as usize > kept {
        container.last_element_child().inspect(|block| block.remove());
    }
    let added: String = wanted[kept..].iter().flat_map(|block| ["<div>", block, "</div>"]).collect();
    _ = container.insert_adjacent_html("beforeend", &added);
    // Typesetting takes a moment, in which a formula that was drawn again would flash as source.
    for (old, new) in old_formulas.iter().zip(formulas_after(container, kept)) {
        if ["data-tex", "data-display"].iter().all(|name| old.get_attribute(name) == new.get_attribute(name))
        {
            _ = new.replace_with_with_node_1(old);
        }
    }

    for (module, mark) in FINISHERS {
        if added.contains(mark) {
            let container = container.clone();
            // Should the module fail to load, the source text stays readable.
            spawn_local(async move { _ = browser::lazy(module, "render", &[container.into()]).await });
        }
    }
}

/// The formulas in all but the first `kept` blocks.
fn formulas_after(container: &Element, kept: usize) -> Vec<Element> {
    let found = container.query_selector_all(&format!(":scope > :nth-child(n + {}) .maths", kept + 1));
    found.iter().flat_map(|list| Array::from(list).to_vec()).map(JsCast::unchecked_into).collect()
}

fn copy_code(event: MouseEvent) {
    let button = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let code = button.filter(|it| it.has_attribute("data-copy")).and_then(|it| it.previous_element_sibling());
    code.and_then(|code| code.text_content()).inspect(|source| ui::copy(source));
}
