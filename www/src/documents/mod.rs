//! Course material. Files are read in the browser, and only the passages that a question needs are sent.

use std::collections::VecDeque;

use web_sys::File;
use wengu::{Author, Document, Forget, Id};
use wengu_course::commands::edit::Added;
use wengu_course::views::documents::Shelved;

use crate::course::pictures::Pictures;
use crate::prelude::*;
use crate::{memory, photos, talk};

mod read;

pub(crate) use read::progress;
pub use read::read;

/// Reads files into a course, one after another.
pub(crate) fn add(course: Course, files: Vec<File>) {
    thread_local!(static WAITING: std::cell::RefCell<VecDeque<(Course, File)>> = Default::default());
    let (pictures, files): (Vec<_>, Vec<_>) = files.into_iter().partition(photos::is_a_picture);
    photos::add(course, pictures);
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
    let (name, pages) = (file.name(), read(file, untrack(relay::info).is_some_and(|info| info.sees)).await?);
    let unread = read::unread_parts(&pages);
    let added = course.run(calls::add_document(name.clone(), pages)).await;
    let Added { id, known_as: known } = added.map_err(|refusal| ui::explain(&refusal))?;
    if name.to_lowercase().ends_with(".pdf") {
        Pictures(course).keep_original(id, file.into()).await;
    }
    if known.is_none() && unread > 0 {
        ui::alert(&tf!(
            "Parts of {name} could not be read: {unread}. Each is marked “unread” in its text. Type any that you need.",
            "{name} 中有 {unread} 处未能读取，已在文中标为“unread”。需要时请把那部分打出来。"
        ));
    }
    Ok(match known {
        Some(known) => tf!("You already have this, as {known}", "这份资料已经有了：{known}"),
        None => tf!("Added {name}", "已添加 {name}"),
    })
}

pub(crate) fn page(course: Course) -> AnyView {
    let about = t!(
        "Drop in a PDF, Word, PowerPoint, Jupyter, Markdown or text file. It is read on this device, and the tutor is sent only the passages that a question needs.",
        "把 PDF、Word、PowerPoint、Jupyter、Markdown 或文本文件拖到这里。文件在本机读取，导师只会收到与问题有关的段落。"
    );
    let choose =
        ui::file_button(t!("Add a document", "添加资料"), "primary", move |files| add(course, files));
    let chosen = RwSignal::new(Vec::<Id>::new());
    let cards = course.list(30, calls::documents).draw(
        t!("No documents yet.", "还没有资料。"),
        |it| ui::digest(&(&it.document.id, &it.document.name, &it.summary, it.is_handed_out, it.has_gaps)),
        move |shelved, _| card(course, shelved, chosen),
    );
    vec![
        ui::group("drop stack", vec![ui::paragraph("muted", about), choose, progress()]),
        cards,
        ui::live(move || comparison(course, &course.documents(), &chosen.read())),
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
            let ask = move || talk::ask_in_chat(course, question.clone());
            ui::group(
                "banner comparison",
                vec![words, ui::button(t!("Ask for a comparison", "请导师比较"), "primary small", ask)],
            )
        }
        [_] => ui::paragraph(
            "banner comparison",
            t!("Choose one more to compare it with.", "再选一份与它比较。"),
        ),
        _ => ui::nothing(),
    }
}

fn card(course: Course, shelved: Shelved, chosen: RwSignal<Vec<Id>>) -> AnyView {
    let Shelved { document, summary, is_handed_out, has_gaps } = shelved;
    let Document { id, name, pages, time, .. } = document;
    let (path, date) = (format!("documents/1/{id}"), ui::date(time));
    let id = StoredValue::new(id);
    let summary = match summary {
        Some((words, author)) => {
            let byline = match author {
                Author::Model => t!("Summary by the tutor", "导师写的摘要"),
                Author::Student => t!("Your summary", "你写的摘要"),
                _ => t!("From its text", "原文摘录"),
            };
            vec![ui::span("caption", byline), ui::quotation(&words)].into_any()
        }
        None => ui::nothing(),
    };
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
    let removal = match (is_handed_out, has_gaps) {
        (true, true) => {
            ui::button(t!("Restore what was forgotten", "恢复被忘掉的部分"), "small", move || {
                course.request(calls::restore_class_document(id.get_value()))
            })
        }
        (true, false) => ui::span("tag info", t!("From your teacher", "来自老师")),
        (false, _) => ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
            memory::forget(course, Forget::Turn(id.get_value()))
        }),
    };
    let actions = vec![
        ui::span("muted small grow", &facts),
        ui::toggle(None, t!("Compare", "比较"), "quiet small", is_chosen, choose),
        ui::link("button small", &path, t!("Open", "打开")),
        removal,
    ];
    ui::card(&name, vec![summary, ui::group("row", actions)])
}

/// One page of a document as the tutor reads it. `place` is the page's number, a slash and the document's id.
pub(crate) fn viewer(course: Course, place: &str) -> AnyView {
    let (number, id) = route::split(place);
    let (number, id) = (number.parse().unwrap_or(1), Id::from(id));
    let wanted = id.clone();
    let page = course.watch(move || calls::page(wanted.clone(), number));
    ui::live(move || {
        let Some(page) = page.get() else { return ui::nothing() };
        let Some((Document { name, pages, .. }, text)) = page else {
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
        let is_markdown = name.ends_with(".md") || name.ends_with(".ipynb");
        let text = if is_markdown { ui::markdown(&text) } else { ui::typed_text(&text) };
        ui::card(&name, vec![ui::group("row", pager), photos::page(course, id.clone(), number), text])
    })
}
