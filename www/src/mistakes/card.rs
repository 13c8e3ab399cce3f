//! One mistake: the question, what the student said, what is right, and where it stands.

use wengu::{Action, Author, Forget, Mistake, MistakeState, Unit};
use wengu_course::views::notebook::Entry;
use wengu_course::views::practice::Aim;

use crate::prelude::*;
use crate::{memory, photos, practice, talk};

pub fn card(course: Course, entry: Entry) -> AnyView {
    let (unit, Some(mistake)) = (&entry.unit, &entry.unit.mistake) else { return ui::nothing() };
    let idea = match entry.is_being_tried {
        true => ui::folded(
            t!("You are still on this one. Show what is right", "这道题还在做。查看正确思路"),
            vec![right(unit)],
        ),
        false => right(unit),
    };
    let review =
        entry.days_to_review.map(ui::days_ahead).map(|when| tf!(" · review {when}", " · {when}复习"));
    let byline = ui::span("muted small", &(ui::byline(unit) + &review.unwrap_or_default()));
    let parts = vec![
        ui::group("row", vec![standing(mistake), byline]),
        photos::in_hand(course, mistake.claim_turn.clone()),
        asked(mistake),
        said(&mistake.claim),
        idea,
        actions(course, &entry, mistake),
    ];
    ui::element("article", &[("class", "card stack mistake")], parts)
}

fn standing(mistake: &Mistake) -> AnyView {
    match mistake.state {
        MistakeState::Recurred => ui::span("tag accent", t!("Wrong again", "又错了")),
        MistakeState::Resolved => ui::span("tag good", t!("Resolved", "已掌握")),
        MistakeState::Disputed => ui::span("tag", t!("Disputed", "有异议")),
        _ if mistake.corrected => ui::span("tag info", t!("Put right", "已订正")),
        _ => ui::span("tag warn", t!("Open", "待掌握")),
    }
}

fn actions(course: Course, Entry { unit, has_exchange, .. }: &Entry, mistake: &Mistake) -> AnyView {
    let button = |label, class, action: Action| ui::button(label, class, move || course.act(action.clone()));
    let id = || unit.id.clone();
    let dispute = || button(t!("Not a mistake", "没有错"), "quiet small", Action::Dispute { unit: id() });
    let verdicts = match mistake.state {
        MistakeState::Disputed => {
            vec![button(t!("It was a mistake", "确实错了"), "small", Action::Keep { unit: id() })]
        }
        MistakeState::Resolved => {
            vec![button(t!("Reopen", "重新复习"), "small", Action::Reopen { unit: id() })]
        }
        _ if unit.suggested => {
            vec![button(t!("Keep", "记下"), "small", Action::Keep { unit: id() }), dispute()]
        }
        _ => vec![
            practice::button(course, t!("A similar one", "练道类似的"), "small", Aim::Mistake(id())),
            dispute(),
        ],
    };
    let (own, turn) = (StoredValue::new(unit.clone()), mistake.claim_turn.clone());
    let source = move || talk::show_source(course, &turn);
    let tools = vec![
        if *has_exchange {
            ui::tool(Icon::Source, t!("Go to the exchange", "查看当时的对话"), source)
        } else {
            ui::nothing()
        },
        ui::tool(Icon::Edit, t!("Edit", "编辑"), move || memory::write_card(course, Some(own.get_value()))),
        ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
            memory::forget(course, Forget::Unit(own.get_value().id))
        }),
    ];
    ui::group("row spread", vec![ui::group("row", verdicts), ui::group("actions", tools)])
}

pub fn title(concept: &str) -> &str {
    if concept.is_empty() { t!("Other mistakes", "其他错题") } else { concept }
}

/// The problem, and then what was asked about it. Nothing, if it came in one message with its answer.
pub fn question(mistake: &Mistake) -> Vec<&str> {
    if mistake.claim.contains(&mistake.question) {
        return Vec::new();
    }
    match mistake.question.rsplit_once("\n\n") {
        Some((problem, asked)) if asked.matches("```").count() % 2 == 0 => vec![problem, asked],
        _ => vec![&mistake.question],
    }
}

pub fn asked(mistake: &Mistake) -> AnyView {
    let words: Vec<_> = question(mistake).into_iter().map(ui::quotation).collect();
    if words.is_empty() {
        return ui::nothing();
    }
    ui::group("quote asked", vec![ui::span("caption", t!("The question", "题目")), words.into_any()])
}

pub fn said(claim: &str) -> AnyView {
    if claim.is_empty() {
        return ui::nothing();
    }
    ui::group("quote wrong", vec![ui::span("caption", t!("You said", "你当时说")), ui::typed_text(claim)])
}

/// A quotation of a reply may be a hint, and not yet the answer.
pub fn right(unit: &Unit) -> AnyView {
    let caption = match unit.author {
        Author::Rule => t!("The tutor said", "导师指出"),
        _ => t!("What is right", "正确的是"),
    };
    match unit.mistake.as_ref().map_or("", |mistake| &mistake.correction) {
        "" => ui::nothing(),
        correction => ui::group("quote right", vec![ui::span("caption", caption), ui::markdown(correction)]),
    }
}

/// What to do with a card that has no question, only something that the student claimed.
pub fn find_the_fault() -> &'static str {
    t!("What is wrong with this, and what is right?", "这句话错在哪里？正确的应该是什么？")
}
