//! Putting Markdown on the page, with its formulas typeset and its code coloured.
//!
//! The parser is `modules/markdown`, which the first screen does not need. Until it arrives, text shows as typed.

use std::cell::{Cell, OnceCell};

use js_sys::{Array, Function, JSON};
use leptos::html;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

use crate::prelude::*;

static HAS_PARSER: Global<bool> = global();
thread_local!(static PARSER: OnceCell<Function> = const { OnceCell::new() });

/// Starts fetching the parser, unless that is done or under way.
pub(crate) fn load_markdown() {
    thread_local!(static IS_LOADING: Cell<bool> = const { Cell::new(false) });
    if HAS_PARSER.get_untracked() || IS_LOADING.replace(true) {
        return;
    }
    spawn_local(async {
        if let Ok(module) = browser::import("/modules/markdown.js").await
            && let Ok(options) = JSON::parse(r#"{"module_or_path":"/modules/markdown_bg.wasm"}"#)
            && browser::call(&module, "default", &[options]).await.is_ok()
        {
            _ = PARSER.with(|parser| parser.set(browser::property(&module, "blocks").into()));
            HAS_PARSER.set(true);
        }
        IS_LOADING.set(false);
    });
}

pub fn markdown(text: &str) -> AnyView {
    let text = text.to_owned();
    growing_markdown(move || text.clone())
}

/// What a person typed. `2*3*4` must keep its stars, so it counts as Markdown only with maths or code in it.
pub(crate) fn typed_text(text: &str) -> AnyView {
    let is_marked_up = ["$", "\\(", "\\[", "```"].iter().any(|mark| text.contains(mark));
    if is_marked_up { markdown(text) } else { ui::paragraph("typed", text) }
}

/// A few words lifted out of a turn. They stay in the flow of the line, even a formula that stood apart.
pub fn quotation(text: &str) -> AnyView {
    let text = text.replace("$$", "$").replace("\\[", "\\(").replace("\\]", "\\)");
    if text.contains("**") || text.contains('`') { markdown(&text) } else { typed_text(&text) }
}

/// Markdown that changes at its end. Only the blocks that changed are drawn again.
pub(crate) fn growing_markdown(text: impl Fn() -> String + 'static) -> AnyView {
    fn erased(text: Box<dyn Fn() -> String>) -> AnyView {
        load_markdown();
        let container = NodeRef::<html::Div>::new();
        Effect::new(move |shown: Option<Vec<String>>| {
            let Some(container) = container.get() else { return Vec::new() };
            let text = text();
            let wanted = HAS_PARSER.get().then(|| blocks(&text)).flatten().unwrap_or_default();
            let shown = shown.unwrap_or_default();
            if shown.is_empty() || wanted.is_empty() {
                container.set_text_content(wanted.is_empty().then_some(&text));
            }
            patch(&container, &shown, &wanted);
            wanted
        });
        view! { <div class="prose" node_ref=container on:click=copy_code></div> }.into_any()
    }
    erased(Box::new(text))
}

/// The HTML of each block. Citations link to the documents of the course on screen.
fn blocks(text: &str) -> Option<Vec<String>> {
    let course = untrack(Course::current).filter(|_| text.contains('['));
    let documents = course.map(|it| it.peek(wengu::Memory::documents)).unwrap_or_default();
    let fields = documents.into_iter().flat_map(|it| [it.id.to_string(), it.name, it.pages.to_string()]);
    let (fields, copy): (Array, _) = (fields.map(JsValue::from).collect(), t!("Copy code", "复制代码"));
    let blocks =
        PARSER.with(|it| it.get()?.call3(&JsValue::NULL, &text.into(), &fields, &copy.into()).ok())?;
    Array::from(&blocks).iter().map(|block| block.as_string()).collect()
}

fn patch(container: &Element, shown: &[String], wanted: &[String]) {
    let kept = shown.iter().zip(wanted).take_while(|(old, new)| old == new).count();
    while container.child_element_count() as usize > kept {
        container.last_element_child().inspect(|block| block.remove());
    }
    let added: String = wanted[kept..].iter().flat_map(|block| ["<div>", block, "</div>"]).collect();
    _ = container.insert_adjacent_html("beforeend", &added);

    for (module, mark) in [("maths", r#"<span class="maths""#), ("highlight", "<code data-language")] {
        if added.contains(mark) {
            let container = container.clone();
            // Should the module fail to load, the source text stays readable.
            spawn_local(async move { _ = browser::lazy(module, "render", &[container.into()]).await });
        }
    }
}

fn copy_code(event: MouseEvent) {
    let button = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let code = button.filter(|it| it.has_attribute("data-copy")).and_then(|it| it.previous_element_sibling());
    code.and_then(|code| code.text_content()).inspect(|source| browser::copy(source));
}
