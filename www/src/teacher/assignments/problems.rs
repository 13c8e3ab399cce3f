//! The problems in the editor, and the four ways to add one: typing, pasting, a photo and the model.

use web_sys::File;
use wengu_course::teaching::worksheet::{self, Entry};
use wengu_protocol::assignments::{MOST_PROBLEMS, Plan, Problem, TEXT_CHARS};

use super::editor::Editor;
use crate::photos;
use crate::prelude::*;
use crate::teacher::model;

/// What the model is doing for the teacher, if anything.
type Busy = RwSignal<Option<&'static str>>;

pub fn list(editor: Editor) -> AnyView {
    let busy = Busy::new(None);
    let ids = move || editor.plan.read().assignment.problems.iter().map(|it| it.id.clone()).collect();
    let photograph = move || {
        let label = t!("Photograph problems", "拍照添加");
        ui::file_button(label, "small", move |files| spawn_local(read_photos(editor, busy, files)))
    };
    let ways = vec![
        ui::button(t!("Add a problem", "添加一题"), "small", move || {
            editor.change(|plan| add(plan, vec![Entry::default()]))
        }),
        ui::button(t!("Paste several", "粘贴多题"), "small", move || paste(editor)),
        ui::when(photos::can_be_read, photograph),
        ui::button(t!("Draft from the mistakes", "根据错题起草"), "small", move || {
            spawn_local(draft(editor, busy))
        }),
        ui::element(
            "span",
            &[("class", "muted small"), ("role", "status")],
            vec![ui::live(move || busy.get().into_any())],
        ),
    ];
    vec![
        ui::element("ol", &[("class", "problems stack")], vec![ui::keyed(ids, move |id| item(editor, id))]),
        ui::group("row", ways),
    ]
    .into_any()
}

/// Problems with words take the place of blank ones.
pub fn add(plan: &mut Plan, entries: Vec<Entry>) {
    let problems = &mut plan.assignment.problems;
    if entries.iter().any(|entry| !entry.statement.is_empty()) {
        problems.retain(|problem| !problem.statement.trim().is_empty());
    }
    let room = MOST_PROBLEMS.saturating_sub(problems.len());
    if let Some(left) = entries.len().checked_sub(room).filter(|&left| left > 0) {
        ui::alert(&tf!(
            "An assignment takes {MOST_PROBLEMS} problems at most, so {left} did not fit.",
            "一份作业最多 {MOST_PROBLEMS} 道题，有 {left} 道没有加入。"
        ));
    }
    for Entry { statement, answer } in entries.into_iter().take(room) {
        let id = browser::fresh_name();
        plan.answers.insert(id.clone(), answer);
        problems.push(Problem { id, statement });
    }
}

fn item(editor: Editor, id: &str) -> AnyView {
    let id = StoredValue::new(id.to_owned());
    let statement = Memo::new(move |_| {
        let plan = editor.plan.read();
        plan.assignment
            .problems
            .iter()
            .find(|it| it.id == *id.read_value())
            .map(|it| it.statement.clone())
            .unwrap_or_default()
    });
    let set_statement = move |text: String| {
        editor.change(|plan| {
            let own = plan.assignment.problems.iter_mut().filter(|it| it.id == *id.read_value());
            own.for_each(|problem| problem.statement.clone_from(&text));
        })
    };
    let set_answer = move |text| editor.change(|plan| _ = plan.answers.insert(id.get_value(), text));
    let remove =
        move || editor.change(|plan| plan.assignment.problems.retain(|it| it.id != *id.read_value()));
    let redrawn = Trigger::new();
    let fields = ui::live(move || {
        redrawn.track();
        let answer = editor.plan.read_untracked().answers.get(&*id.read_value()).cloned().unwrap_or_default();
        let label = t!("Answer (optional, and never sent to students)", "答案（可选，不会发给学生）");
        let fields = vec![
            ui::input(t!("Problem", "题目"), "area", &statement.get_untracked(), TEXT_CHARS, set_statement),
            ui::input(label, "area", &answer, TEXT_CHARS, set_answer),
        ];
        ui::group("columns leading grow", fields)
    });
    let move_answer = move || {
        let Entry { statement, answer } = worksheet::entry(&statement.get_untracked());
        set_statement(statement);
        let known = editor.plan.read_untracked().answers.get(&*id.read_value()).cloned().unwrap_or_default();
        set_answer(format!("{known}\n{answer}").trim().to_owned());
        redrawn.notify();
    };
    let warning = move || {
        let words = ui::span("grow", t!("This seems to hold its own answer.", "题目里似乎带着答案。"));
        ui::group(
            "banner warn",
            vec![words, ui::button(t!("Move it to the answer", "移到答案栏"), "small", move_answer)],
        )
    };
    let preview = move || ui::group("note", vec![ui::live(move || ui::typed_text(&statement.get()))]);
    let parts = vec![
        ui::group(
            "written",
            vec![fields, ui::tool(Icon::Trash, t!("Remove this problem", "删除这道题"), remove)],
        ),
        ui::when(move || !worksheet::entry(&statement.read()).answer.is_empty(), warning),
        ui::when(move || statement.read().contains(['$', '\\']), preview),
    ];
    ui::element("li", &[("class", "stack")], parts)
}

fn paste(editor: Editor) {
    ui::show_dialog(t!("Paste several", "粘贴多题"), move || {
        let text = StoredValue::new(String::new());
        let how = t!(
            "Number the problems, or leave an empty line between them. What follows “Answer:”, or a heading “Answers”, is kept from the students.",
            "请给题目编号，或在题目之间空一行。“答案：”之后和“参考答案”标题之下的内容不会发给学生。"
        );
        let submit = move || {
            editor.change(|plan| add(plan, worksheet::split(&text.get_value())));
            ui::close_dialog();
        };
        let field =
            ui::input(t!("Problems", "题目"), "area", "", 2 * MOST_PROBLEMS * TEXT_CHARS, move |it| {
                text.set_value(it)
            });
        browser::focus("dialog textarea");
        let buttons = ui::group("row end", vec![ui::button(t!("Add them", "添加"), "primary", submit)]);
        ui::group("stack pasting", vec![ui::paragraph("muted", how), field, buttons])
    });
}

async fn read_photos(editor: Editor, busy: Busy, files: Vec<File>) {
    for file in files {
        let read = async {
            let Some((jpeg, ..)) = photos::crop(&file).await? else { return Ok(None) };
            busy.try_set(Some(t!("Reading the photo…", "正在识别照片…")));
            photos::transcription(&jpeg, model::credential())
                .await
                .map(Some)
                .map_err(|error| error.sentence())
        };
        match read.await {
            Ok(Some(it)) if it.truncated => {
                ui::alert(t!("Only the start of the photo was read.", "只识别了照片的前一部分。"));
                take(editor, &it.text);
            }
            Ok(Some(it)) => take(editor, &it.text),
            Ok(None) => {}
            Err(why) => ui::alert(&tf!("{} was not added. {why}", "未能添加 {}。{why}", file.name())),
        }
        busy.try_set(None);
    }
}

async fn draft(editor: Editor, busy: Busy) {
    let Some(body) = model::about(&editor.plan.read_untracked().concept, &|brief| brief.for_problems())
    else {
        return ui::toast(t!("Choose a concept first.", "请先选择一个概念。"));
    };
    if busy.get_untracked().is_none() {
        busy.set(Some(t!("The model is writing…", "模型正在撰写…")));
        match model::ask(&body).await {
            Ok(text) => take(editor, &text),
            Err(why) => ui::alert(&why),
        }
        busy.try_set(None);
    }
}

fn take(editor: Editor, text: &str) {
    editor.change(|plan| add(plan, worksheet::split(text)));
    ui::toast(t!(
        "A model wrote these. Check each before you send it.",
        "这些内容来自模型，发出前请逐题核对。"
    ));
}
