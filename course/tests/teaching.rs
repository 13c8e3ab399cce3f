//! Writing an assignment, and reading its results.

use serde_json::Value;
use wengu::class::{Class, Curation, Period, Share, Stage, Student, sample};
use wengu_course::teaching::drafting::Brief;
use wengu_course::teaching::results::{Handed, Results};
use wengu_course::teaching::worksheet::split;
use wengu_protocol::assignments::{Plan, Problem};

const NOW: wengu::Moment = wengu::Moment { ms: 1_800_000_000_000, offset: 0 };

#[track_caller]
fn check(text: &str, expected: &[(&str, &str)]) {
    let entries = split(text);
    let found: Vec<_> = entries.iter().map(|it| (it.statement.as_str(), it.answer.as_str())).collect();
    assert_eq!(found, expected);
}

#[test]
fn a_worksheet_is_cut_into_problems() {
    check(
        "1. Find Q.\n2.5 V is applied.\n2) Find C.\n(1) at 2 V\n(2) at 4 V",
        &[("Find Q.\n2.5 V is applied.", ""), ("Find C.\n(1) at 2 V\n(2) at 4 V", "")],
    );
    check("Solve:\r\nQ7. 2x = 8\r\nQ8. 3x = 9", &[("Solve: 2x = 8", ""), ("Solve: 3x = 9", "")]);
    check("第1题 求电容。\n2、求电压。\n1) 先画图", &[("求电容。", ""), ("求电压。\n1) 先画图", "")]);
    check(
        "Why is ice slippery?\n\n\nWhy does it float?",
        &[("Why is ice slippery?", ""), ("Why does it float?", "")],
    );
    check(" \n", &[]);
}

#[test]
fn answers_are_set_apart_however_they_are_marked() {
    check(
        "１．求电容。\u{3000}答案：2\n\u{3000}第２题 Find Q.\n\u{3000}\u{3000}Answer\u{a0}: 3",
        &[("求电容。", "2"), ("Find Q.", "3")],
    );
    check(
        "**1.** Find Q.\n**Answer:** 6 μC\n\n**Problem 2:** Find C. Ans: 2 μF\nas Q/U",
        &[("Find Q.", "6 μC"), ("Find C.", "2 μF\nas Q/U")],
    );
    check(
        "1．求电容。【答案】2 μF\n2．求电压。\n解：U = 3 V",
        &[("求电容。", "2 μF"), ("求电压。", "U = 3 V")],
    );
    check("1. 2 + 2\n2. 3 + 3\n\nAnswer key\n1. 4\n2. 6", &[("2 + 2", "4"), ("3 + 3", "6")]);
    check(
        "What is 7 × 8?\n\nAnswer: 56\n\nAnd 6 × 9? (Answer: 54)",
        &[("What is 7 × 8?", "56"), ("And 6 × 9?", "54")],
    );
    check(
        "1. Find Q. Answer: ____\n2. Explain your answer: why? 解方程：2x = 8",
        &[("Find Q.", ""), ("Explain your answer: why? 解方程：2x = 8", "")],
    );
}

fn sample(script: &str) -> (Class, Plan, Handed) {
    let (mut students, mut handed) = (Vec::new(), Handed::new());
    for (name, memory) in sample::students(script, NOW) {
        students.push(Student::new(name, name, Share::of(&memory)).into());
        handed.extend(memory.shared_efforts().remove(sample::ASSIGNMENT).map(|it| (name.to_owned(), it)));
    }
    let mut plan = Plan { set: NOW.ms - sample::SET_AGO_MS, ..Plan::default() };
    let problem = |[id, statement]: [&str; 2]| Problem { id: id.into(), statement: statement.into() };
    plan.assignment.problems = sample::lines(script, "=").map(problem).collect();
    (Class::new(students, &[], &Curation::default()), plan, handed)
}

#[test]
fn the_samples_assignment_shows_who_is_where_and_what_changed() {
    for script in [sample::ENGLISH, sample::CHINESE] {
        let (class, plan, handed) = sample(script);
        let results = Results::of(&plan, &class, &handed);
        let first = &results.problems[0];
        assert_eq!(first.groups.each_ref().map(Vec::len), [4, 2, 2, 2, 6]);
        assert_eq!((results.begun, results.finished, results.is_guessed), (12, 4, false));
        assert_eq!((first.wrong[0].words.as_str(), first.wrong[0].students.len()), ("15 μF", 3));

        let [comparison] = &results.comparisons(&plan, &class, &handed)[..] else { panic!("one concept") };
        assert_eq!(comparison.concept, class.report(Period::ALL).findings[0].concept);
        assert_eq!(comparison.groups.each_ref().map(Vec::len), [4, 2, 1, 0, 6]);
        assert_eq!(comparison.newly, [13]);
    }
}

#[test]
fn results_count_only_those_it_is_for_and_one_answer_however_it_is_put() {
    let (class, mut plan, mut handed) = sample(sample::ENGLISH);
    plan.to = Some(["Otter", "Birch", "Wren", "Maple", "Gone"].map(String::from).into());
    for (name, said) in
        [("Otter", "I think it is 15 μF."), ("Birch", "C=15uF"), ("Wren", "-15"), ("Maple", "1.5 μF")]
    {
        let effort = handed.get_mut(name).unwrap().get_mut("p1").unwrap();
        (effort.wrong, effort.stage) = (vec![said.into()], Stage::Trying);
    }
    let results = Results::of(&plan, &class, &handed);
    let wrong: Vec<_> =
        results.problems[0].wrong.iter().map(|it| (it.words.as_str(), it.students.len())).collect();
    assert_eq!((results.students.len(), wrong), (4, vec![("C=15uF", 2), ("1.5 μF", 1), ("-15", 1)]));
}

#[test]
fn the_model_is_sent_the_evidence_as_data_within_its_budget_and_no_nickname() {
    let (class, plan, handed) = sample(sample::ENGLISH);
    let (report, results) = (class.report(Period::ALL), Results::of(&plan, &class, &handed));
    let sent = |budget| {
        let (finding, assignment) = (report.findings.first(), Some((&plan, &results)));
        let brief =
            Brief { course: "Physics", concept: "C \"fixed\"", class: &class, finding, assignment, budget };
        brief.for_plan("English")["messages"][0]["content"].as_str().unwrap().to_owned()
    };
    let evidence: Value = sent(12_000).parse().unwrap();
    assert_eq!(evidence["concept"], "C \"fixed\"");
    assert_eq!(evidence["assignment"][0]["wrong_answers"][0]["students"], 3);
    assert!(evidence["mistakes"].to_string().contains("it doubles because the voltage doubles"));
    assert!(class.students.iter().all(|student| !sent(12_000).contains(&student.name)));
    assert!(sent(800).len() < 1600 && sent(12_000).len() > 2400);
}
