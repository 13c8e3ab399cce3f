//! The dialogs in which the teacher renames, merges and splits a concept, or moves one mistake.

use wengu::class::{Class, Evidence};
use wengu_protocol::class::NAME_CHARS;

use super::board::{BOARD, Board, curate};
use crate::prelude::*;

/// A student's id and their unit's. The class may be regrouped while a dialog is open.
pub type Mistake = (String, String);

pub fn identify(class: &Class, evidence: Evidence) -> Mistake {
    (class.students[evidence.student].id.clone(), class.unit(evidence).id.clone())
}

pub fn rename(key: String) {
    let name = BOARD.with_untracked(|board| Some(board.name(board.class.concept(&key)?).to_owned()));
    spawn_local(async move {
        let title = t!("Rename the concept", "重命名概念");
        if let Some(name) =
            ui::Question::line(title, t!("Name", "名称"), &name.unwrap_or_default()).ask().await
        {
            curate(&key, &|curation, concept, _| curation.rename(concept, &ui::clip(&name, NAME_CHARS)));
        }
    });
}

pub fn merge(key: String) {
    ui::show_dialog(t!("Merge into…", "合并到…"), move || {
        others(&key, |key, into| {
            curate(key, &|curation, concept, class| {
                class.concept(into).inspect(|&into| curation.merge(concept, &class.concepts[into]));
            })
        })
    });
}

pub fn move_one(key: String, mistake: Mistake) {
    ui::show_dialog(t!("Move this mistake to…", "把这道错题移到…"), move || {
        let moved = [mistake.clone()];
        let existing = others(&key, move |key, into| {
            curate(key, &|curation, concept, class| {
                if let Some(into) = class.concept(into) {
                    curation.move_to(class, concept, &locate(class, &moved), &class.concepts[into]);
                }
            })
        });
        let moved = vec![mistake.clone()];
        vec![existing, new_concept(&key, t!("Move", "移过去"), move || moved.clone())].into_any()
    });
}

pub fn split(key: String) {
    ui::show_dialog(t!("Split the concept", "拆分概念"), move || {
        let ticked = RwSignal::new(Vec::<Mistake>::new());
        let choices = BOARD.with_untracked(|board| {
            let finding = board.class.concept(&key).and_then(|at| board.finding(at));
            let choice = |&evidence: &Evidence| {
                let (unit, mistake) = (board.class.unit(evidence), identify(&board.class, evidence));
                let asked = unit.mistake.as_ref().map_or("", |it| &it.question);
                let about =
                    format!("{} · {}", board.class.students[evidence.student].name, ui::clip(asked, 90));
                let words = vec![
                    ui::quotation(&ui::clip(&unit.summary, 140)),
                    ui::span("muted small", about.trim_end_matches(" · ")),
                ];
                let own = mistake.clone();
                ui::checkbox(
                    ui::group("", words),
                    move || ticked.read().contains(&own),
                    move |is_on| {
                        let mut ticked = ticked.write();
                        ticked.retain(|other| *other != mistake);
                        ticked.extend(is_on.then(|| mistake.clone()));
                    },
                )
            };
            finding.iter().flat_map(|it| it.evidence.iter().chain(&it.stuck)).map(choice).collect()
        });
        let how = t!(
            "Tick the mistakes that belong in a concept of their own.",
            "勾选应当单独成为一个概念的错题。"
        );
        let name = new_concept(&key, t!("Split", "拆分"), move || ticked.get_untracked());
        vec![ui::paragraph("muted", how), ui::group("stack ticking", choices), name].into_any()
    });
}

fn new_concept(key: &str, action: &'static str, mistakes: impl Fn() -> Vec<Mistake> + 'static) -> AnyView {
    let (key, label) = (key.to_owned(), t!("Name of a new concept", "新概念的名称"));
    ui::line_form(label, label, action, move |name| {
        let mistakes = mistakes();
        if name.is_empty() || mistakes.is_empty() {
            return ui::toast(t!(
                "Choose a mistake, and give the new concept a name.",
                "请选择错题，并给新概念起个名称。"
            ));
        }
        ui::close_dialog();
        curate(&key, &|curation, concept, class| {
            let mistakes = locate(class, &mistakes);
            match class.concepts.iter().find(|other| other.name == name) {
                Some(known) => curation.move_to(class, concept, &mistakes, known),
                None => curation.split(class, concept, &mistakes, &ui::clip(name, NAME_CHARS)),
            }
        });
    })
}

/// A button for each other concept. `choose` is given the keys of this one and of that.
fn others(key: &str, choose: impl Fn(&str, &str) + Clone + 'static) -> AnyView {
    BOARD.with_untracked(|board @ Board { class, .. }| {
        let own = class.concept(key);
        let others = (0..class.concepts.len()).filter(|&at| Some(at) != own && !class.concepts[at].dismissed);
        let choice = |at: usize| {
            let (key, into, choose) = (key.to_owned(), class.concepts[at].key().to_owned(), choose.clone());
            ui::button(board.name(at), "small", move || {
                ui::close_dialog();
                choose(&key, &into);
            })
        };
        match others.map(choice).collect::<Vec<_>>() {
            none if none.is_empty() => {
                ui::paragraph("muted", t!("There is no other concept yet.", "还没有其他概念。"))
            }
            choices => ui::group("row", choices),
        }
    })
}

fn locate(class: &Class, mistakes: &[Mistake]) -> Vec<Evidence> {
    let locate = |(student, unit): &Mistake| {
        let student = class.students.iter().position(|it| it.id == *student)?;
        Some(Evidence {
            student,
            unit: class.students[student].share.units.iter().position(|it| it.id == *unit)?,
        })
    };
    mistakes.iter().filter_map(locate).collect()
}
