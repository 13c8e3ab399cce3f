//! Forgetting, which first shows all that will go.

use wengu::{Excerpt, Forget, Place, Role};
use wengu_course::views::forgetting::Preview;

use crate::prelude::*;
use crate::{classes, talk};

const EXCERPT_CHARS: usize = 200;

pub fn forget(course: Course, what: Forget) {
    spawn_local(async move {
        match ui::or_alert(course.look(calls::forget_preview(what.clone())).await) {
            Some(preview) if preview.erased.is_empty() => {
                ui::toast(t!("Nothing in this course has those words.", "这门课里没有这些词句。"));
            }
            Some(preview) => show(course, what, preview, None),
            None => {}
        }
    });
}

/// For a message in the chat that asks to have something forgotten. It may have been meant for the tutor after all.
pub fn forget_as_asked(course: Course, message: String, preview: Preview) {
    show(course, Forget::Request(message.clone()), preview, Some(message));
}

fn show(course: Course, what: Forget, preview: Preview, message: Option<String>) {
    ui::show_dialog(t!("Forget this?", "要忘掉吗？"), move || {
        let (ticked, what) = (RwSignal::new(Vec::<Place>::new()), what.clone());
        let confirm = move || {
            spawn_local(erase(course, what.clone(), ticked.get_untracked()));
            ui::close_dialog();
        };
        let mut choices = vec![ui::button(t!("Cancel", "取消"), "", ui::close_dialog)];
        choices.extend(message.clone().map(|message| {
            ui::button(t!("Just send my message", "只发送这条消息"), "", move || {
                talk::ask_in_chat(course, message.clone());
                ui::close_dialog();
            })
        }));
        choices.push(ui::button(t!("Forget for good", "永久忘掉"), "danger", confirm));
        let lists = ui::group("stack", vec![erased(&preview), doubtful(&preview, ticked)]);
        let lists = ui::element("div", &[("class", "excerpts"), ("tabindex", "0")], vec![lists]);
        vec![lists, ui::group("row end", choices)].into_any()
    });
}

fn erased(Preview { erased, more, photos, .. }: &Preview) -> AnyView {
    let warning = t!(
        "These words will be erased from the memory and the history. This cannot be undone.",
        "下面这些内容将从记忆和历史记录中抹去，无法恢复。"
    );
    let mut parts = vec![ui::paragraph("", warning)];
    if *photos > 0 {
        parts.push(ui::paragraph(
            "",
            &tf!("Photos that go with them: {photos}", "随之抹去的照片：{photos} 张"),
        ));
    }
    parts.extend(erased.iter().map(|it| excerpt(it, "quote wrong erased")));
    parts.extend((*more > 0).then(|| ui::paragraph("muted", &tf!("…and {more} more", "……还有 {more} 处"))));
    parts.into_any()
}

fn doubtful(Preview { doubtful, .. }: &Preview, ticked: RwSignal<Vec<Place>>) -> AnyView {
    if doubtful.is_empty() {
        return ui::nothing();
    }
    let about = t!(
        "These may be related. They stay, unless you tick them.",
        "下面这些可能与之有关。不勾选的会保留。"
    );
    let choice = |it: &Excerpt| {
        let (asked, given) = (it.id.clone(), it.id.clone());
        let set = move |is_on| match is_on {
            true => ticked.write().push(given.clone()),
            false => ticked.write().retain(|other| *other != given),
        };
        ui::checkbox(excerpt(it, "doubtful"), move || ticked.read().contains(&asked), set)
    };
    [ui::paragraph("", about)].into_iter().chain(doubtful.iter().map(choice)).collect::<Vec<_>>().into_any()
}

fn excerpt(excerpt: &Excerpt, class: &'static str) -> AnyView {
    let source = match (&excerpt.document, excerpt.role) {
        (Some(name), _) => name,
        (None, Some(Role::Assistant)) => t!("Tutor", "导师"),
        (None, _) => t!("You", "你"),
    };
    let caption = ui::span("caption", &format!("{source} · {}", ui::date(excerpt.time)));
    ui::group(class, vec![caption, ui::inert_markdown(&ui::clip(&excerpt.text, EXCERPT_CHARS))])
}

async fn erase(course: Course, what: Forget, also: Vec<Place>) {
    // A reply that is arriving was written with these words in mind.
    talk::stop_and_wait(course).await;
    let forgetting = calls::forget(what, also, untrack(|| classes::student(course)));
    if ui::or_alert(course.run(forgetting).await).is_some() && course.saved().await {
        ui::toast(t!("Forgotten", "已忘掉"));
    }
}
