//! The notebook of mistakes: the question, what the student said, what is right, and where it stands.

use wengu::{Action, Author, Forget, Mistake, MistakeState, Unit, UnitId};
use wengu_course::views::mistakes::Reviews;
use wengu_course::views::units::Filter;

use crate::prelude::*;
use crate::{memory, photos, talk};

mod concepts;
mod review;

pub use review::review;

pub fn reviews(course: Course) -> Memo<Option<Reviews>> {
    course.watch(|| {
        // A tab may stay open for days, so each move between pages looks at the clock again.
        route::path();
        calls::reviews()
    })
}

pub fn page(course: Course) -> AnyView {
    let reviews = reviews(course);
    let head = ui::live(move || {
        let Some(Reviews { open, due }) = reviews.get() else { return ui::nothing() };
        let (words, action) = match due {
            0 if open == 0 => {
                let about = t!(
                    "When the tutor corrects you, it is noted here and comes back for review.",
                    "导师纠正过的地方会记在这里，并按时提醒你复习。"
                );
                return ui::paragraph("muted", about);
            }
            0 => {
                (t!("Nothing is due today.", "今天没有到期的错题。").into(), t!("Review anyway", "提前复习"))
            }
            count => (
                tf!("Due for review: {count}", "有 {count} 道错题该复习了。"),
                t!("Start the review", "开始复习"),
            ),
        };
        let graph = ui::link("button small", "graph", t!("See the graph", "查看图谱"));
        let review = ui::link("button primary small", "mistakes/review", action);
        ui::group("banner", vec![ui::span("grow", &words), ui::group("row", vec![graph, review])])
    });
    let cards = course.list(20, |most| calls::cards(Filter::Mistakes, most)).draw(
        t!("No mistakes yet.", "还没有错题。"),
        |it| memory::key(&it.unit),
        move |it, _| card(course, it.unit).unwrap_or_else(ui::nothing),
    );
    vec![head, concepts::overview(course), cards].into_any()
}

fn card(course: Course, unit: Unit) -> Option<AnyView> {
    let mistake = unit.mistake.as_ref()?;
    let id = StoredValue::new(unit.id.clone());
    let claim_turn = mistake.claim_turn.clone();
    let keep = |label| ui::button(label, "small", move || course.act(Action::Keep { unit: id.get_value() }));
    let verdicts = match mistake.state {
        MistakeState::Disputed => vec![keep(t!("It was a mistake", "确实错了"))],
        _ if unit.suggested => {
            let dismiss = move || course.act(Action::Dispute { unit: id.get_value() });
            vec![keep(t!("Keep", "记下")), ui::button(t!("Not a mistake", "没有错"), "quiet small", dismiss)]
        }
        _ => vec![ui::button(t!("Dispute", "提出异议"), "quiet small", move || {
            spawn_local(dispute(course, id.get_value()))
        })],
    };
    let tools = [
        ui::tool(Icon::Source, t!("Go to the source", "查看出处"), move || {
            talk::show_source(course, &claim_turn)
        }),
        ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
            memory::forget(course, Forget::Unit(id.get_value()))
        }),
    ];
    let byline = ui::span("muted small grow byline", &ui::byline(&unit));
    let foot = [standing(mistake), byline].into_iter().chain(verdicts).chain(tools).collect();
    Some(ui::card(
        title(&unit.subject),
        vec![
            photos::in_hand(course, mistake.claim_turn.clone()),
            asked(mistake),
            said(&mistake.claim),
            right(&unit),
            ui::group("row", foot),
        ],
    ))
}

fn standing(mistake: &Mistake) -> AnyView {
    match mistake.state {
        MistakeState::Recurred => ui::span("tag accent", t!("Recurred", "又错了")),
        MistakeState::Resolved => ui::span("tag good", t!("Resolved", "已掌握")),
        MistakeState::Disputed => ui::span("tag", t!("Disputed", "有异议")),
        _ if mistake.corrected => ui::span("tag warn", t!("Corrected, to review", "已订正，待复习")),
        _ => ui::span("tag warn", t!("Open", "待掌握")),
    }
}

async fn dispute(course: Course, unit: UnitId) {
    let effect = t!(
        "It will be marked as disputed, and left out of your reviews.",
        "这条记录会被标为有异议，不再出现在复习中。"
    );
    if ui::confirm(t!("Not a mistake?", "这不是错误？"), effect, t!("Dispute it", "确认提出异议")).await
    {
        course.act(Action::Dispute { unit });
    }
}

fn title(subject: &str) -> &str {
    if subject.is_empty() { t!("A correction", "一处纠正") } else { subject }
}

/// A problem that came with its answer in one message is shown once, as the answer.
fn asked(mistake: &Mistake) -> AnyView {
    let parts: Vec<_> = mistake.question.rsplitn(2, "\n\n").collect();
    if mistake.question.is_empty() || mistake.claim.contains(&mistake.question) {
        return ui::nothing();
    }
    let is_cut_in_code = parts[0].matches("```").count() % 2 == 1;
    let parts = if is_cut_in_code { vec![&*mistake.question] } else { parts };
    let words = parts.into_iter().rev().map(ui::quotation);
    ui::group(
        "quote asked",
        [ui::span("caption", t!("The question", "题目"))].into_iter().chain(words).collect(),
    )
}

fn said(claim: &str) -> AnyView {
    ui::group("quote wrong", vec![ui::span("caption", t!("You said", "你当时说")), ui::typed_text(claim)])
}

/// A quotation of a reply may be a hint, and not yet the answer.
fn right(unit: &Unit) -> AnyView {
    let caption = match unit.author {
        Author::Rule => t!("The tutor said", "导师指出"),
        _ => t!("What is right", "正确的是"),
    };
    let correction = unit.mistake.as_ref().map_or("", |mistake| &mistake.correction);
    ui::group("quote right", vec![ui::span("caption", caption), ui::markdown(correction)])
}
