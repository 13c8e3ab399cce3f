//! What the student writes into the memory by hand: a mistake's card, and the day of an exam.

use wengu::{Action, Card, Field, Unit};

use crate::prelude::*;

const CONCEPT_CHARS: usize = 60;
const MOST_SUGGESTED: usize = 100;

pub async fn ask_for_exam_day(course: Course) {
    let today = browser::now().day().to_string();
    let question = ui::Question::day(t!("When is the exam?", "哪天考试？"), t!("Its day", "考试日期"), "");
    match question.ask().await {
        Some(day) if day < today => ui::alert(t!("That day has passed.", "这一天已经过去了。")),
        Some(text) => course.act(Action::Onboard { field: Field::Exam, text }),
        None => {}
    }
}

/// Opens the form for a new card, or for this mistake's.
pub fn write_card(course: Course, mistake: Option<Unit>) {
    let title = if mistake.is_some() {
        t!("Edit this mistake", "修改错题")
    } else {
        t!("Add a mistake", "添加错题")
    };
    ui::show_dialog(title, move || form(course, mistake.clone()));
}

fn form(course: Course, unit: Option<Unit>) -> AnyView {
    let old = unit.as_ref().and_then(card_of).unwrap_or_default();
    let complaint = RwSignal::new(String::new());
    let text = |name, label, hint, value: &str| ui::field(name, label, Some(hint), value, 0);
    let parts = vec![
        text(
            "question",
            t!("The question", "题目"),
            t!("Maths can go between $ signs", "公式可以写在两个 $ 之间"),
            &old.question,
        ),
        text("claim", t!("Your wrong answer", "你的错误答案"), "", &old.claim),
        text("correction", t!("What is right", "正确的思路"), "", &old.correction),
        concept_field(course, &old.concept),
        ui::element(
            "div",
            &[("role", "alert")],
            vec![ui::live(move || ui::paragraph("complaint", &complaint.get()))],
        ),
    ];
    let save = move || {
        // Only what has changed is written, so that no words are copied that might later be forgotten.
        let changed =
            |name, old: &str| Some(ui::entered(name)).filter(|new| new != old.trim()).unwrap_or_default();
        let card = Card {
            concept: changed("filed-under", &old.concept),
            question: changed("question", &old.question),
            claim: changed("claim", &old.claim),
            correction: changed("correction", &old.correction),
        };
        Box::pin(save(course, unit.clone(), card, complaint)) as _
    };
    ui::group("card-form", vec![ui::form(parts, t!("Save", "保存"), Box::new(save))])
}

fn card_of(unit: &Unit) -> Option<Card> {
    let wengu::Mistake { question, claim, correction, .. } = unit.mistake.clone()?;
    Some(Card { concept: unit.subject.clone(), question, claim, correction })
}

fn concept_field(course: Course, name: &str) -> AnyView {
    let known = course.watch(|| calls::notebook_concepts(MOST_SUGGESTED));
    let options = ui::live(move || {
        known.get().iter().flatten().map(|name| ui::text("option", &[], name)).collect::<Vec<_>>().into_any()
    });
    let most = CONCEPT_CHARS.to_string();
    let input = [("name", "filed-under"), ("list", "concepts"), ("maxlength", &most), ("value", name)];
    let parts = vec![ui::span("", t!("Concept", "知识点")), ui::element("input", &input, vec![])];
    vec![
        ui::element("label", &[("class", "field")], parts),
        ui::element("datalist", &[("id", "concepts")], vec![options]),
    ]
    .into_any()
}

async fn save(course: Course, unit: Option<Unit>, card: Card, complaint: RwSignal<String>) {
    let action = match unit {
        Some(_) if card == Card::default() => return ui::close_dialog(),
        Some(unit) => Action::EditCard { unit: unit.id, card },
        None if card.question.is_empty() && card.claim.is_empty() => {
            return complaint.set(t!("Write the question, or your answer.", "请写下题目或你的答案。").into());
        }
        None => Action::AddCard { card },
    };
    match course.run(calls::act(action)).await {
        Ok(()) => ui::close_dialog(),
        Err(refusal) => _ = complaint.try_set(ui::explain(&refusal)),
    }
}
