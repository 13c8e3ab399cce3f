//! Course material. Files are read in the browser, and only the passages that a question needs are sent.

use std::collections::VecDeque;

use web_sys::File;
use wengu::{Document, Forget, Id, UnitKind};

use crate::prelude::*;
use crate::{chat, memory};

mod read;

pub(crate) use read::progress;
pub use read::read;

/// Reads files into a course, one after another.
pub(crate) fn add(course: Course, files: Vec<File>) {
    thread_local!(static WAITING: std::cell::RefCell<VecDeque<(Course, File)>> = Default::default());
    let is_running = WAITING.with_borrow(|waiting| !waiting.is_empty());
    WAITING.with_borrow_mut(|waiting| waiting.extend(files.into_iter().map(|file| (course, file))));
    if is_running {
        return;
    }
    spawn_local(async {
        while let Some((course, file)) = WAITING.with_borrow(|waiting| waiting.front().cloned()) {
            let name = file.name();
            match add_one(course, &file).await {
                Ok(news) => ui::toast(&news),
                Err(why) => ui::alert(&tf!("{name} was not added. {why}", "未能添加 {name}。{why}")),
            }
            WAITING.with_borrow_mut(VecDeque::pop_front);
        }
    });
}

async fn add_one(course: Course, file: &File) -> Result<String, String> {
    let (name, pages) = (file.name(), read(file).await?);
    let before = course.peek(wengu::Memory::documents);
    let change = course.apply(|memory| memory.add_document(&name, &pages, browser::now()));
    let change = change.map_err(|error| ui::explain(&error))?;
    Ok(match before.iter().find(|known| change.turns.contains(&known.id)) {
        Some(Document { name: known, .. }) => {
            tf!("You already have this, as {known}", "这份资料已经有了：{known}")
        }
        None => tf!("Added {name}", "已添加 {name}"),
    })
}

pub(crate) fn page(course: Course) -> AnyView {
    let about = t!(
        "Drop in a PDF, Word, Markdown or text file. It is read on this device, and the tutor is sent only the passages that a question needs.",
        "把 PDF、Word、Markdown 或文本文件拖到这里。文件在本机读取，导师只会收到与问题有关的段落。"
    );
    let choose =
        ui::file_button(t!("Add a document", "添加资料"), "primary", move |files| add(course, files));
    let documents = Memo::new(move |_| course.read(wengu::Memory::documents));
    let chosen = RwSignal::new(Vec::<Id>::new());
    let keys = move || documents.read().iter().rev().map(|it| it.id.to_string()).collect();
    let draw = move |id: &str| {
        let document = documents.read().iter().find(|it| it.id.as_str() == id).cloned();
        document.map_or_else(ui::nothing, |document| card(course, document, chosen))
    };
    vec![
        ui::group("drop stack", vec![ui::paragraph("muted", about), choose, progress()]),
        ui::live(move || comparison(course, &documents.read(), &chosen.read())),
        ui::paged(30, keys, t!("No documents yet.", "还没有资料。"), draw),
    ]
    .into_any()
}

fn comparison(course: Course, documents: &[Document], chosen: &[Id]) -> AnyView {
    let names: Vec<_> = documents.iter().filter(|it| chosen.contains(&it.id)).map(|it| &it.name).collect();
    match names[..] {
        [first, second] => {
            let question = tf!(
                "Compare the documents {first} and {second}: where do they agree, and where do they differ?",
                "请比较 {first} 和 {second} 这两份资料：有哪些相同点和不同点？"
            );
            let words = ui::span("grow", &tf!("{first} and {second}", "{first} 和 {second}"));
            let ask = move || _ = chat::ask(course, &question).then(|| route::go(""));
            ui::group(
                "banner",
                vec![words, ui::button(t!("Ask for a comparison", "请导师比较"), "primary small", ask)],
            )
        }
        [_] => ui::paragraph("banner", t!("Choose one more to compare it with.", "再选一份与它比较。")),
        _ => ui::nothing(),
    }
}

fn card(course: Course, document: Document, chosen: RwSignal<Vec<Id>>) -> AnyView {
    let Document { id, name, pages, time, .. } = document;
    let (path, date) = (format!("documents/1/{id}"), browser::date(time));
    let id = StoredValue::new(id);
    let heading = format!("{name}: ");
    let summary = Memo::new(move |_| {
        let is_own = |it: &&wengu::Unit| it.kind == UnitKind::DocSummary && it.turn == *id.read_value();
        let unit = course.units().iter().rfind(is_own)?.clone();
        Some((unit.summary.strip_prefix(&heading).unwrap_or(&unit.summary).to_owned(), unit.author))
    });
    let summary = ui::live(move || match summary.get() {
        Some((words, author)) => {
            let byline = tf!("Summary {}", "摘要：{}", ui::author_name(author));
            vec![ui::span("caption", &byline), ui::quotation(&words)].into_any()
        }
        None => ui::nothing(),
    });
    let is_chosen = move || chosen.read().contains(&id.read_value());
    let choose = move || {
        let was_chosen = untrack(is_chosen);
        let mut chosen = chosen.write();
        chosen.retain(|other| *other != *id.read_value());
        if !was_chosen {
            // A third choice takes the place of the first.
            *chosen = chosen.pop().into_iter().chain([id.get_value()]).collect();
        }
    };
    let facts = if pages == 1 {
        tf!("1 page · {date}", "1 页 · {date}")
    } else {
        tf!("{pages} pages · {date}", "{pages} 页 · {date}")
    };
    let title = name.clone();
    let actions = vec![
        ui::span("muted small grow", &facts),
        ui::toggle(None, t!("Compare", "比较"), "quiet small", is_chosen, choose),
        ui::link("button small", &path, t!("Open", "打开")),
        ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
            memory::forget(course, Forget::Turn(id.get_value()), &name)
        }),
    ];
    ui::card(&title, vec![summary, ui::group("row", actions)])
}

/// One page of a document as the tutor reads it. `place` is the page's number, a slash and the document's id.
pub(crate) fn viewer(course: Course, place: &str) -> AnyView {
    let (number, id) = route::split(place);
    let (number, id) = (number.parse().unwrap_or(1), Id::from(id));
    ui::live(move || {
        let document = course.read(wengu::Memory::documents).into_iter().find(|it| it.id == id);
        let text = course.peek(|memory| memory.page(&id, number));
        let (Some(Document { name, pages, .. }), Some(text)) = (document, text) else {
            return ui::paragraph("empty", t!("This page is no longer here.", "这一页已经不在了。"));
        };
        let turn = |to: usize, words| match (1..=pages).contains(&to) {
            true => {
                let path = format!("documents/{to}/{id}");
                ui::button(words, "small", move || route::replace(&path))
            }
            false => ui::nothing(),
        };
        let pager = vec![
            ui::span("muted grow", &tf!("Page {number} of {pages}", "第 {number} 页，共 {pages} 页")),
            turn(number - 1, t!("Previous", "上一页")),
            turn(number + 1, t!("Next", "下一页")),
            ui::link("button quiet small", "", t!("Back to the chat", "回到对话")),
        ];
        let text = if name.ends_with(".md") { ui::markdown(&text) } else { ui::paragraph("typed", &text) };
        ui::card(&name, vec![ui::group("row", pager), text])
    })
}
