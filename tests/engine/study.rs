//! What the student's pages read: exams, recurring questions and the sessions' titles.

use wengu::{Action, Field};

use crate::{
    chat::{Chat, DAY},
    lessons::crate_got_wrong,
};

fn exam_days(chat: &Chat) -> Vec<String> {
    chat.memory.exams(chat.now.day()).iter().map(|exam| exam.day.to_string()).collect()
}

#[test]
fn an_exam_is_known_from_the_guide_a_note_or_a_fact() {
    for (said, days) in [
        ("Remember that my chemistry exam is on 10 June.", &["2026-06-10"][..]),
        ("记住下周三月考。", &["2026-03-11"]),
        ("Remember my birthday is on 10 June.", &[]),
        ("Remember that the exam on 10 June was cancelled.", &[]),
        ("Remember my test was on 3 February.", &[]),
    ] {
        assert_eq!(exam_days(&Chat::of(&[said, "OK."])), days, "{said}");
    }
    let mut chat = Chat::of(&[]);
    _ = chat.noted(
        "ugh the big one is friday",
        "Then let us plan.",
        "exam: 2026-03-06 the big one is friday",
    );
    for day in ["2026-04-01", "2026-04-02"] {
        _ = chat.act(Action::Onboard { field: Field::Exam, text: day.into() });
    }
    assert_eq!(exam_days(&chat), ["2026-03-06", "2026-04-02"]);
    assert_eq!(exam_days(chat.wait(5 * DAY)), ["2026-04-02"]);
    assert!(chat.prompt("hi", 500).contains("exam: 2026-04-02"));
}

#[test]
fn an_idea_recurs_when_it_is_asked_about_in_several_sessions() {
    for (name, asks) in [
        (
            "osmosis",
            ["what is osmosis", "wait why does osmosis need a membrane?", "i still dont get osmosis"],
        ),
        ("电离平衡", ["电离平衡是什么意思", "加水以后电离平衡为什么会移动", "电离平衡还是不懂"]),
    ] {
        for (gap, expected) in [(0, vec![]), (DAY, vec![name])] {
            let mut chat = Chat::of(&[]);
            for ask in asks {
                _ = chat.wait(gap).noted(ask, "Think of it this way.", "none");
            }
            let names: Vec<_> =
                chat.memory.recurring_questions(&|_| 0).into_iter().map(|it| it.name).collect();
            assert_eq!(names, expected);
            assert_eq!(chat.memory.recurring_questions(&|_| chat.now.ms - DAY), []);
        }
    }
}

#[test]
fn a_session_is_titled_by_its_concept_or_else_its_problem() {
    let mut chat = crate_got_wrong();
    _ = chat.wait(DAY).noted(
        "help!\n\nPhoto:\nSolve 3x + 5 = 20 for x.",
        "What comes first?",
        "problem: new",
    );
    let titles: Vec<_> = chat.memory.sessions().into_iter().map(|session| session.topic).collect();
    assert_eq!(titles, ["static friction", "Solve 3x + 5 = 20 for x"]);
}

#[test]
fn a_step_that_was_put_right_is_kept_back_while_a_later_step_is_wrong() {
    let mut chat = crate::lessons::crate_got_wrong();
    let first = chat.active(wengu::UnitKind::ErrorCorrection).remove(0).id;
    _ = chat.noted(
        "so it matches the push",
        "Yes. So how large is it?",
        "verdict: right\nconcept: static friction",
    );
    assert!(!chat.memory.is_being_tried(&first));
    _ = chat.noted("50 N", "That is the weight.", "verdict: wrong\nconcept: weight");
    assert!(chat.memory.is_being_tried(&first));
}
