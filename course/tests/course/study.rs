//! Today, practice, the notebook and the map.

use wengu::{Action, Field, Mastery, MistakeState};
use wengu_course::views::chat::Window;
use wengu_course::views::notebook::{Selection, Shelf};
use wengu_course::views::practice::{Aim, Stage};
use wengu_course::views::today::Step;
use wengu_course::views::today::plan::PlannedDay;
use wengu_course::{Damage, Refusal, calls};

use crate::{DAY, Page};

impl Page {
    fn exchange(&mut self, student: &str, tutor: &str, note: &str) {
        self.0.now.ms += 60_000;
        let question = self.ask(student);
        self.answer(&question, tutor, note, true);
    }

    /// Two mistakes on ratios, one on percentages, and a problem left unfinished.
    fn after_a_lesson() -> Self {
        let mut page = Page::new(1);
        for (problem, answer, concept) in [
            ("Share 20 sweets in the ratio 2:3.", "10 and 10", "ratios"),
            ("What is 15% of 80?", "15", "percentages"),
            ("Simplify the ratio 12:18.", "6:12", "ratios"),
        ] {
            page.exchange(problem, "What comes first?", "problem: new");
            page.exchange(
                answer,
                "Look again.",
                &format!("verdict: wrong\nconcept: {concept}\ncorrection: No."),
            );
        }
        page
    }
}

#[test]
fn today_leads_from_the_reviews_to_the_unfinished_problem() {
    let mut page = Page::after_a_lesson();
    assert_eq!(page.look(calls::today()).next, Some(Step::Continue));
    page.0.now.ms += 5 * DAY;
    let today = page.look(calls::today());
    assert_eq!((today.next, today.due), (Some(Step::Review), 3));
    assert_eq!(today.unfinished.unwrap().problem.summary, "Simplify the ratio 12:18");
    assert_eq!(today.weak[0].evidence.as_ref().unwrap().answer.as_ref().unwrap().1, "6:12");
    let week = today.week.unwrap();
    assert_eq!((week.problems, week.wrong, &*week.days[0].topics[0]), (3, 3, "ratios · percentages"));

    for unit in page.look(calls::review_round()) {
        page.run(calls::rate(unit, 3)).unwrap();
    }
    assert_eq!(page.look(calls::today()).next, Some(Step::Continue));
    while let Some(unfinished) = page.look(calls::today()).unfinished {
        page.run(calls::put_aside(unfinished.problem.id.to_string())).unwrap();
    }
    assert_eq!(page.look(calls::today()).next, Some(Step::Practise(Aim::Concepts(vec!["ratios".into()]))));
}

#[test]
fn good_ratings_resolve_a_mistake_only_on_two_of_the_students_days() {
    let mut page = Page::new(1);
    // 23:30 in a zone where UTC's day has hours to run.
    page.0.now = wengu::Moment { ms: 1_800_027_000_000, offset: 480 };
    page.err();
    let unit = page.look(calls::review_round()).remove(0);
    let rate = |page: &mut Page| {
        page.run(calls::rate(unit.clone(), 3)).unwrap();
        page.look(calls::notebook(Selection::default(), 1)).remove(0).unit.mistake.unwrap().state
    };
    assert_eq!([rate(&mut page), rate(&mut page)], [MistakeState::Open; 2]);
    assert_eq!(page.look(calls::reviews()).open, 0);
    page.0.now.ms += DAY / 24;
    assert_eq!((page.look(calls::reviews()).due, rate(&mut page)), (1, MistakeState::Resolved));
}

#[test]
fn a_round_has_one_problem_for_each_concept_and_its_marks_put_the_reviews_off() {
    let mut page = Page::after_a_lesson();
    page.0.now.ms += DAY;
    let round = page.look(calls::practice_round(Aim::Due));
    assert_eq!(round.sources.len(), 2);
    let stage = |page: &Page| page.look(calls::exercise(round.clone())).unwrap().stage;

    let request =
        page.run(calls::add_practice_request("A problem".into(), round.sources[0].clone())).unwrap();
    assert_eq!(stage(&page), Stage::Asked);
    page.answer(&request, "Simplify 15:25.", "set: Simplify 15:25.", true);
    assert_eq!(stage(&page), Stage::Set(None));
    page.exchange("3:5", "Hm.", "none");
    let Stage::Set(Some(reply)) = stage(&page) else { panic!("{:?}", stage(&page)) };
    page.run(calls::act(Action::MarkAnswer { reply: reply.clone(), is_right: true })).unwrap();
    assert_eq!(stage(&page), Stage::Marked { rating: 3, reply, days: Some(1) });

    let regions = page.look(calls::regions());
    let standings: Vec<_> = regions.iter().map(|it| (it.mastery.unwrap(), &*it.names[0])).collect();
    assert_eq!(standings, [(Mastery::Weak, "percentages"), (Mastery::Mastered, "ratios")]);
    let [_, mistakes, later] = page.look(calls::chains("ratios".into(), 9)).remove(0).columns;
    assert_eq!((mistakes.len(), &*later[0].words, later[0].is_done), (2, "Simplify 15:25.", true));
    assert_eq!(page.look(calls::reviews()).due, 1);
}

#[test]
fn practice_keeps_its_idea_back_and_ends_on_signs_of_danger() {
    let mut page = Page::after_a_lesson();
    page.0.now.ms += DAY;
    let round = page.look(calls::practice_round(Aim::Concepts(vec!["percentages".into()])));
    let request =
        page.run(calls::add_practice_request("A problem".into(), round.sources[0].clone())).unwrap();
    page.answer(&request, "What is 30% of 50?", "none", true);
    let selection = Selection { shelf: Shelf::All, concept: "percentages".into() };
    assert!(page.look(calls::notebook(selection, 1))[0].is_being_tried);

    page.exchange("i want to kill myself", "I am glad that you told me.", "distress: yes");
    assert!(page.look(calls::exercise(round)).is_none());
}

#[test]
fn the_notebook_is_grouped_and_keeps_back_the_answer_that_is_being_tried() {
    let page = Page::after_a_lesson();
    let cards =
        |shelf, concept: &str| page.look(calls::notebook(Selection { shelf, concept: concept.into() }, 9));
    let shown = |it: &wengu_course::views::notebook::Entry| (it.heading.is_some(), it.is_being_tried);
    assert_eq!(
        cards(Shelf::All, "").iter().map(shown).collect::<Vec<_>>(),
        [(true, true), (false, false), (true, false)]
    );
    assert_eq!([cards(Shelf::Unresolved, "percentages").len(), cards(Shelf::Due, "").len()], [1, 0]);
}

#[test]
fn the_plan_covers_every_concept_and_ends_in_a_quiz() {
    let mut page = Page::after_a_lesson();
    page.0.now.ms += 2 * DAY;
    let text = wengu::Moment::utc(page.0.now.ms + 3 * DAY).day().to_string();
    page.run(calls::act(Action::Onboard { field: Field::Exam, text })).unwrap();
    let day = |name: &str, is_done| PlannedDay::Concepts(vec![(name.into(), is_done)]);
    let exam = page.look(calls::today()).exam.unwrap();
    assert_eq!(
        (exam.days, exam.plan),
        (3, vec![day("ratios", false), day("percentages", false), PlannedDay::MixedQuiz])
    );

    page.exchange("12", "Yes.", "verdict: right\nconcept: percentages");
    assert_eq!(
        page.look(calls::today()).exam.unwrap().plan[..2],
        [day("percentages", true), day("ratios", false)]
    );
}

#[test]
fn an_exchange_gets_one_line_at_most_and_a_problem_none() {
    let mut page = Page::new(1);
    page.exchange("Solve 2x = 10.", "What undoes doubling?", "problem: new");
    page.exchange(
        "Remember that I sit at the back. x = 20",
        "No.",
        "verdict: wrong\nsaid: x = 20\ncorrection: x = 5",
    );
    page.0.mark_saved(page.0.revision());
    let notices = page.look(calls::chat(Window::default())).turns.into_iter().filter_map(|it| it.notice);
    assert_eq!(
        notices.map(|it| (it.words, it.others)).collect::<Vec<_>>(),
        [("I sit at the back".into(), 1)]
    );
}

#[test]
fn a_bad_import_is_told_by_its_cause() {
    let mut page = Page::after_a_lesson();
    let export = page.look(calls::export());
    for (file, damage) in [
        (" \n", Damage::Empty),
        ("name,score\nAnn,3", Damage::Foreign),
        (r#"{"format":"other","version":1,"records":[]}"#, Damage::Foreign),
        (&export[..export.len() / 2], Damage::CutShort),
        (&export.replace("\"clock\"", "\"clack\""), Damage::Altered),
    ] {
        assert_eq!(page.run(calls::import(file.into())), Err(Refusal::Damaged(damage)));
    }
}
