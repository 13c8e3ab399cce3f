//! Writing an assignment, and sending it. The [`problems`](super::problems) have a file of their own.

use wengu_course::teaching::worksheet;
use wengu_protocol::assignments::{Plan, TEXT_CHARS};
use wengu_protocol::class::NAME_CHARS;

use super::problems;
use crate::prelude::*;
use crate::teacher::board::{self, BOARD, Board, call, request};
use crate::teacher::drafts;

/// The assignment as it stands in the form. Each change is kept as a draft.
#[derive(Clone, Copy)]
pub struct Editor {
    pub plan: RwSignal<Plan>,
    draft: StoredValue<String>,
}

impl Editor {
    /// A model may answer after the teacher has left the page, and that changes nothing.
    pub fn change(self, edit: impl FnOnce(&mut Plan)) {
        if self.plan.try_update(edit).is_some() {
            drafts::set(&self.draft.read_value(), Some(&*self.plan.read_untracked()));
        }
    }
}

/// Edits the assignment `id`, or else begins one, perhaps on a `concept`.
pub fn page(id: Option<&str>, concept: &str) -> AnyView {
    let draft = format!("assignment/{}", id.unwrap_or(concept));
    let (id, concept) = (id.map(String::from), concept.to_owned());
    ui::when(
        || BOARD.with(|board| board.is_loaded),
        move || {
            let start = drafts::get(&draft).or_else(|| {
                BOARD.with(|board| match &id {
                    Some(id) => board.assignment(id).map(|(plan, _)| plan.clone()),
                    None => Some(blank(board, &concept)),
                })
            });
            match start {
                Some(plan) => {
                    form(Editor { plan: RwSignal::new(plan), draft: StoredValue::new(draft.clone()) })
                }
                None => ui::paragraph("empty", t!("This assignment has been deleted.", "这份作业已被删除。")),
            }
        },
    )
}

fn blank(board: &Board, concept: &str) -> Plan {
    let mut plan = Plan { id: browser::fresh_name(), ..Plan::default() };
    if let Some(at) = board.class.concept(concept) {
        (plan.concept, plan.assignment.title) = (concept.into(), board.name(at).into());
    }
    problems::add(&mut plan, vec![worksheet::Entry::default()]);
    plan
}

fn form(editor: Editor) -> AnyView {
    let Plan { assignment, concept, set, .. } = editor.plan.get_untracked();
    let field = |label, kind, value: &str, most, set: fn(&mut Plan, String)| {
        ui::input(label, kind, value, most, move |text| editor.change(|plan| set(plan, text)))
    };
    let about = vec![
        field(t!("Title", "标题"), "text", &assignment.title, NAME_CHARS, |plan, text| {
            plan.assignment.title = text
        }),
        BOARD.with_untracked(|board| concepts(board, editor, &concept)),
    ];
    let note = t!("Note to the students (optional)", "给学生的说明（可选）");
    let date = t!("Due (optional)", "截止日期（可选）");
    let terms = vec![
        field(note, "area", &assignment.note, TEXT_CHARS, |plan, text| plan.assignment.note = text),
        field(date, "date", &assignment.due, 10, |plan, text| plan.assignment.due = text),
    ];
    let chosen = move || editor.plan.read().concept.clone();
    let is_sending = RwSignal::new(false);
    let submit = move || {
        if !is_sending.get_untracked() {
            is_sending.set(true);
            spawn_local(async move {
                send(editor).await;
                is_sending.try_set(false);
            });
        }
    };
    let discard = move || spawn_local(discard(editor.draft.get_value()));
    let (title, action) = match set {
        0 => t!(("New assignment", "Send to the students"), ("布置作业", "发给学生")),
        _ => t!(("Edit the assignment", "Send the changes"), ("编辑作业", "发送修改")),
    };
    let parts = vec![
        ui::group("columns", about),
        problems::list(editor),
        ui::group("columns", terms),
        ui::switch(chosen, move |concept| BOARD.with_untracked(|board| recipients(board, editor, concept))),
        ui::group(
            "row",
            vec![ui::button(action, "primary", submit), ui::button(t!("Discard", "放弃"), "quiet", discard)],
        ),
    ];
    ui::card(title, parts)
}

fn concepts(board: &Board, editor: Editor, chosen: &str) -> AnyView {
    let (chosen, mut concepts) = (board.class.concept(chosen), board.class.comparable(&board.report));
    concepts.extend(chosen.filter(|at| !concepts.contains(at)));
    let key = |at: usize| board.class.concepts[at].key();
    let mut options = vec![("", t!("None in particular", "不指定"))];
    options.extend(concepts.into_iter().map(|at| (key(at), board.name(at))));
    let choose = move |key: String| {
        editor.change(|plan| {
            // Those who hold one mistake are not those who hold another.
            if plan.set == 0 {
                plan.to = None;
            }
            plan.concept = key;
        })
    };
    ui::select(t!("Concept (optional)", "概念（可选）"), &options, chosen.map_or("", key), Box::new(choose))
}

fn recipients(board: &Board, editor: Editor, concept: &str) -> AnyView {
    let students = &board.class.students;
    let concept = board.class.concept(concept);
    let rows = board
        .report
        .rows
        .iter()
        .filter(|row| concept.and_then(|it| row.standing(it)).is_some_and(|it| it.is_held()));
    let holders: Vec<String> = rows.map(|row| students[row.student].id.clone()).collect();
    let chosen = editor.plan.read_untracked().to.clone().unwrap_or_default();
    let names = |ids: &[String]| {
        let named = students.iter().filter(|it| ids.contains(&it.id)).map(|it| it.name.as_str());
        ui::clip(&named.collect::<Vec<_>>().join(t!(", ", "、")), 200)
    };
    let is_holders = holders.len() == chosen.len() && holders.iter().all(|id| chosen.contains(id));
    let everyone = tf!(
        "The whole class ({}), and those who join later",
        "全班（{} 人），以及之后加入的学生",
        students.len()
    );
    let holding = tf!(
        "Those who hold this mistake ({}): {}",
        "仍有这个错误的学生（{} 人）：{}",
        holders.len(),
        names(&holders)
    );
    let earlier =
        tf!("Those chosen before ({}): {}", "之前选定的学生（{} 人）：{}", chosen.len(), names(&chosen));
    let mut options = vec![("all", everyone.as_str())];
    options.extend((!holders.is_empty()).then_some(("holders", holding.as_str())));
    options.extend((!chosen.is_empty() && !is_holders).then_some(("earlier", earlier.as_str())));
    let value = if chosen.is_empty() { "all" } else { options[options.len() - 1].0 };
    ui::choice(t!("Send it to", "发给"), &options, value, move |value| {
        let to = match value.as_str() {
            "holders" => Some(holders.clone()),
            "earlier" => Some(chosen.clone()),
            _ => None,
        };
        editor.change(|plan| plan.to = to);
    })
}

async fn discard(draft: String) {
    let (action, warning) =
        t!(("Discard", "What you have written here will be lost."), ("放弃", "这里填写的内容将会丢失。"));
    if untrack(|| drafts::get::<Plan>(&draft)).is_none() || ui::confirm(action, warning, action).await {
        drafts::discard(&draft);
        route::go(&BOARD.with_untracked(|board| board.path("assignments")));
    }
}

async fn send(editor: Editor) {
    let (mut plan, draft) = (editor.plan.get_untracked(), editor.draft.get_value());
    let problems = &mut plan.assignment.problems;
    problems.retain(|problem| !problem.statement.trim().is_empty());
    plan.answers.retain(|id, answer| !answer.trim().is_empty() && problems.iter().any(|it| it.id == *id));
    if problems.is_empty() || plan.assignment.title.trim().is_empty() {
        return ui::alert(t!("Give it a title and at least one problem.", "请填写标题，并至少添加一道题。"));
    }
    if let Some(at) = problems.iter().position(|it| !worksheet::entry(&it.statement).answer.is_empty()) {
        let warning = tf!(
            "Problem {} seems to hold its own answer, which students would see.",
            "第 {} 题的题目里似乎带着答案，学生会看到。",
            at + 1
        );
        if !ui::confirm(
            t!("Send it with the answer?", "连同答案一起发出吗？"),
            &warning,
            t!("Send anyway", "仍然发出"),
        )
        .await
        {
            return;
        }
    }
    let (class, path, is_stored) = BOARD.with_untracked(|board| {
        (board.id().to_owned(), board.path(&format!("assignments/{}", plan.id)), board.token().is_some())
    });
    if is_stored && !call(request("PUT", &format!("/assignments/{}", plan.id)).json(&plan)).await {
        return;
    }
    ui::toast(if is_stored {
        t!("Sent", "已发出")
    } else {
        t!("This is the sample, so nobody gets it.", "这是示例班级，不会真的发给任何人。")
    });
    if BOARD.with_untracked(|board| board.id() == class) {
        drafts::discard(&draft);
        // It is shown at once, without waiting for the relay's own copy.
        board::change(|board| {
            let known = board.assignment(&plan.id).map(|(known, _)| known.set);
            plan.set = known.unwrap_or(browser::now().ms);
            board.plans.retain(|other| other.id != plan.id);
            board.plans.push(plan);
        });
        route::replace(&path);
    }
}
