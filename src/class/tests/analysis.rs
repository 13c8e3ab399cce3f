//! What a teacher learns from the shares.

use std::sync::Arc;

use super::NOW;
use crate::{Author, MistakeState, Moment, Origin, UnitKind, class::*};

/// A subject, a claim, a correction, a state, and how many days ago.
type Slip<'a> = (&'a str, &'a str, &'a str, MistakeState, i64);

fn share_of(slips: &[Slip]) -> Share {
    let unit = |(index, &(subject, claim, correction, state, days)): (usize, &Slip)| SharedUnit {
        id: format!("t{index}:0-1"),
        kind: UnitKind::ErrorCorrection,
        summary: claim.into(),
        author: Author::Rule,
        subject: subject.into(),
        turn: format!("t{index}").as_str().into(),
        session: None,
        time: NOW.ms - days * DAY_MS,
        mistake: Some(SharedMistake { question: String::new(), correction: correction.into(), state }),
        stuck: false,
    };
    let mut share = Share::default();
    share.units = slips.iter().enumerate().map(unit).collect();
    share
}

fn open(subject: &str) -> Slip<'_> {
    (subject, "", "", MistakeState::Open, 0)
}

fn students(shares: impl IntoIterator<Item = Share>) -> Vec<Arc<Student>> {
    shares
        .into_iter()
        .zip(0..)
        .map(|(share, n)| Student::new(&format!("{n}"), &format!("{n}"), share).into())
        .collect()
}

fn class_of(slips: &[&[Slip]]) -> Class {
    Class::new(students(slips.iter().map(|slips| share_of(slips))), &[], &Curation::default())
}

fn ranking(class: &Class, period: Period) -> Vec<(&str, usize)> {
    class
        .report(period)
        .findings
        .iter()
        .map(|it| (class.concepts[it.concept].name.as_str(), it.holding))
        .collect()
}

fn session(days: i64, solved: bool) -> SharedSession {
    let start = NOW.ms - days * DAY_MS;
    SharedSession {
        id: format!("d{days}").as_str().into(),
        start,
        end: start + 600_000,
        solved,
        stuck: 0,
        unread: false,
    }
}

#[test]
fn the_first_formats_still_open() {
    let stored: serde_json::Value = serde_json::from_str(include_str!("../fixtures/share-1.json")).unwrap();
    let share = Share::read(stored.clone()).unwrap();
    assert_eq!(serde_json::to_value(&share).unwrap(), stored);
    assert_eq!(chains(&share), [Chain { definitions: vec![0], mistakes: vec![1], ..Chain::default() }]);

    let curation = Curation::read(include_str!("../fixtures/curation-1.json").parse().unwrap()).unwrap();
    assert_eq!(ranking(&Class::new(students([share]), &[], &curation), Period::ALL), [("电容", 1)]);
}

#[test]
fn absurd_times_from_a_broken_clock_harm_nothing() {
    let mut share = share_of(&[open("heat"), open("heat"), open("heat")]);
    (share.units[0].time, share.units[1].time) = (i64::MIN, i64::MAX - 1);
    let class = Class::new(students([share]), &[], &Curation::default());
    let trend = class.trend(&class.report(Period::ALL).findings, Moment { offset: -600, ..NOW });
    assert_eq!(trend.points.iter().map(|point| point.held).collect::<Vec<_>>(), [2]);
}

#[test]
fn wordings_of_one_concept_are_grouped_and_neighbouring_concepts_are_not() {
    let slip = |subject, claim, correction| [(subject, claim, correction, MistakeState::Open, 0)];
    let class = class_of(&[
        &slip("capacitance", "Capacitance grows with voltage", "Capacitance does not depend on voltage"),
        &slip("Capacitance", "More charge, more capacitance", "It is fixed by the plates"),
        &slip(
            "capacitance of a capacitor",
            "It halves if the voltage doubles",
            "The capacitance stays the same",
        ),
        &slip("", "C depends on the voltage", "No, capacitance is fixed by the plates, whatever the voltage"),
        &slip("electric field", "The field needs a test charge", "The field is there anyway"),
        &slip("electric potential", "Potential is a vector", "It is a scalar"),
        &slip("电流", "电流被灯泡用掉了", "串联电路中电流处处相等"),
        &slip("串联电流", "经过灯泡电流变小", "串联电路的电流处处相等"),
        &slip("电阻", "电压越大电阻越大", "电阻与电压无关"),
    ]);
    let ranking = ranking(&class, Period::ALL);
    assert_eq!(ranking[..2], [("capacitance", 4), ("电流", 2)], "{ranking:?}");
    assert_eq!(ranking.len(), 5);
}

#[test]
fn the_listed_concepts_come_first_and_never_merge_by_themselves() {
    let shares = [
        share_of(&[open("kinetic energy of a ball"), open("energy")]),
        share_of(&[(
            "",
            "Doubling the speed doubles it",
            "Kinetic energy goes with the square",
            MistakeState::Open,
            0,
        )]),
    ];
    let listed = ["Energy".into(), "Kinetic energy".into(), "Momentum".into()];
    let class = Class::new(students(shares), &listed, &Curation::default());
    assert_eq!(ranking(&class, Period::ALL), [("Kinetic energy", 2), ("Energy", 1)]);
}

#[test]
fn rank_counts_students_who_still_hold_the_mistake() {
    let with = |state| ("heat", "", "", state, 0);
    let class = class_of(&[
        &[open("heat"), open("heat"), open("heat"), open("work")],
        &[with(MistakeState::Resolved), open("work")],
        &[with(MistakeState::Disputed)],
    ]);
    assert_eq!(ranking(&class, Period::ALL), [("work", 2), ("heat", 1)]);
    assert_eq!(class.report(Period::ALL).findings[1].resolved, 1);
}

#[test]
fn merges_names_and_dismissals_outlast_new_students_and_keep_no_words() {
    let mut shares = vec![share_of(&[open("heat"), open("work")]), share_of(&[open("temperature")])];
    let mut curation = Curation::default();
    let class = |shares: &[Share], curation: &Curation| Class::new(students(shares.to_vec()), &[], curation);
    let named = |class: &Class, name: &str| class.concepts.iter().find(|it| it.name == name).unwrap().clone();

    let first = class(&shares, &curation);
    curation.merge(&named(&first, "heat"), &named(&first, "temperature"));
    curation.dismiss(&named(&first, "work"), true);
    shares.push(share_of(&[open("heat"), open("work")]));
    let merged = class(&shares, &curation);
    assert_eq!(ranking(&merged, Period::ALL), [("temperature", 3)]);
    assert_eq!(
        merged.concept(named(&first, "heat").key()),
        merged.concept(named(&merged, "temperature").key())
    );
    assert!(!serde_json::to_string(&curation).unwrap().contains("heat"));

    curation.rename(&named(&merged, "temperature"), " Hot things ");
    let renamed = class(&shares, &curation);
    assert_eq!(ranking(&renamed, Period::ALL), [("Hot things", 3)]);
    curation.reset(&named(&renamed, "Hot things"));
    assert_eq!(ranking(&class(&shares, &curation), Period::ALL), [("heat", 2), ("temperature", 1)]);
}

fn named(class: &Class, name: &str) -> Concept {
    class.concepts[class.concept_called(name).unwrap()].clone()
}

#[test]
fn one_mistake_is_moved_and_those_worded_like_it_stay() {
    let mut shares = vec![share_of(&[open("heat")]), share_of(&[open("heat")]), share_of(&[open("work")])];
    let class = |shares: &[Share], curation: &Curation| Class::new(students(shares.to_vec()), &[], curation);
    let mut curation = Curation::default();
    let (first, one) = (class(&shares, &curation), [Evidence { student: 1, unit: 0 }]);
    curation.move_to(&first, &named(&first, "heat"), &one, &named(&first, "work"));
    shares.extend([share_of(&[open("heat")]), share_of(&[open("heat")])]);
    let moved = class(&shares, &curation);
    assert_eq!(ranking(&moved, Period::ALL), [("heat", 3), ("work", 2)]);

    curation.move_to(&moved, &named(&moved, "work"), &one, &named(&moved, "heat"));
    assert_eq!(ranking(&class(&shares, &curation), Period::ALL), [("heat", 4), ("work", 1)]);
}

#[test]
fn a_group_is_split_and_later_mistakes_follow_their_wording() {
    let slip =
        |subject| share_of(&[(subject, "It is used up", "It is the same all round", MistakeState::Open, 0)]);
    let mut shares = vec![slip("current"), slip("current"), slip("series current")];
    let class = |shares: &[Share], curation: &Curation| Class::new(students(shares.to_vec()), &[], curation);
    let mut curation = Curation::default();
    let whole = class(&shares, &curation);
    assert_eq!(ranking(&whole, Period::ALL), [("current", 3)]);
    curation.split(&whole, &named(&whole, "current"), &[Evidence { student: 2, unit: 0 }], "The current");
    shares.extend([slip("series current"), slip("current")]);
    let split = class(&shares, &curation);
    assert_eq!(ranking(&split, Period::ALL), [("current", 3), ("The current", 2)]);
    assert_eq!(split.likely_merges(&split.report(Period::ALL), &curation, &|_| None), []);
    curation.reset(&named(&split, "The current"));
    assert_eq!(ranking(&class(&shares, &curation), Period::ALL), [("current", 5)]);
}

#[test]
fn two_names_of_one_thing_are_offered_for_merging_and_neighbours_are_not() {
    let offered = |listed: &str, other: &str, meanings: Option<[[f32; 2]; 2]>| {
        let mut curation = Curation::default();
        // A mistake that the teacher has named stays apart, however like the other it is.
        let first = Class::new(students([share_of(&[open("?")])]), &[], &curation);
        curation.rename(&first.concepts[0], other);
        let class = Class::new(first.students, &[listed.into()], &curation);
        let meaning = |name: &str| Some(&meanings.as_ref()?[usize::from(name == listed)][..]);
        let pairs = class.likely_merges(&class.report(Period::ALL), &curation, &meaning);
        curation.keep_apart(&class.concepts[1], &class.concepts[0]);
        assert_eq!(class.likely_merges(&class.report(Period::ALL), &curation, &meaning), []);
        pairs == [(0, 1)]
    };
    let (near, far) = (Some([[1.0, 0.2], [1.0, 0.0]]), Some([[1.0, 2.0], [1.0, 0.0]]));
    for (one, other) in [
        ("Lowest common multiple", "LCM"),
        ("Prime factorisation", "prime factorization"),
        ("Electric field strength", "electric fields"),
        ("Pythagoras' theorem", "Pythagorus theorem"),
        ("电容器", "电容"),
    ] {
        assert!(offered(one, other, None), "{one}");
    }
    for (one, other) in [
        ("Newton's second law", "Newton's third law"),
        ("Series circuits", "Parallel circuits"),
        ("串联电路", "并联电路"),
        ("势能", "导数"),
    ] {
        assert!(!offered(one, other, near), "{one}");
    }
    assert!(!offered("SN1", "SN2", None) && !offered("Energy", "Kinetic energy", None));
    assert_eq!([None, far, near].map(|it| offered("Capacitance", "电容", it)), [false, false, true]);
}

#[test]
fn a_changed_list_refiles_what_was_shared_under_the_old_one() {
    let asked = |subject, question: &str| {
        let mut share = share_of(&[(subject, "0.2 A", "It is 0.4 A.", MistakeState::Open, 0)]);
        share.units[0].mistake.as_mut().unwrap().question = question.into();
        share
    };
    let shares = [
        asked("Current", "Two bulbs are in series. Find what the second ammeter reads."),
        asked("Current", "Two bulbs are in parallel, with a voltage of 6 V across them."),
        asked("Unit 3", "Use Ohm's law, given the voltage."),
    ];
    let listed = ["Current in series", "Current in parallel", "Ohm's law", "Voltage"].map(String::from);
    let class = Class::new(students(shares), &listed, &Curation::default());
    let mut names: Vec<_> = ranking(&class, Period::ALL).into_iter().map(|it| it.0).collect();
    names.sort_unstable();
    assert_eq!(names, ["Current in parallel", "Current in series", "Ohm's law"]);
}

#[test]
fn each_flag_has_its_reason_and_the_most_stuck_student_is_first() {
    let mut unsolved = share_of(&[open("heat")]);
    unsolved.sessions = vec![session(9, true), session(3, false), session(2, false), session(0, false)];
    let mut never_marks = share_of(&[]);
    never_marks.sessions.clone_from(&unsolved.sessions);
    let shares = [
        never_marks,
        share_of(&[("heat", "", "", MistakeState::Disputed, 0)]),
        unsolved,
        share_of(&[("heat", "", "", MistakeState::Recurred, 0)]),
        share_of(&[open("heat"), open("heat"), open("heat"), open("work"), open("power")]),
    ];
    let class = Class::new(students(shares), &[], &Curation::default());
    let concept = class.concepts.iter().position(|it| it.name == "heat").unwrap();
    let flags: Vec<_> =
        class.report(Period::ALL).rows.into_iter().map(|row| (row.student, row.flags)).collect();
    assert_eq!(
        flags,
        [
            (4, vec![Flag::Repeated { concept, times: 3 }, Flag::ManyOpen { concepts: 3 }]),
            (3, vec![Flag::Recurred { concept }]),
            (2, vec![Flag::Unsolved { sessions: 3 }]),
            (1, vec![Flag::Disputed { concept }]),
            (0, vec![]),
        ]
    );
}

#[test]
fn the_period_filters_and_the_trend_follows_the_teachers_days() {
    let ago = |subject, state, days| (subject, "", "", state, days);
    let class = class_of(&[&[
        ago("heat", MistakeState::Resolved, 40),
        ago("work", MistakeState::Open, 2),
        open("power"),
    ]]);
    let recent = Period { from: NOW.ms - 2 * DAY_MS, to: NOW.ms };
    assert_eq!(ranking(&class, recent), [("work", 1)]);

    let in_honolulu = Moment { offset: -600, ..NOW };
    let days = class.trend(&class.report(Period { to: i64::MAX, ..recent }).findings, in_honolulu);
    assert_eq!(days.points.iter().map(|point| point.held).collect::<Vec<_>>(), [1, 0, 1]);
    assert_eq!(days.points[2].start, NOW.ms - 22 * 3_600_000);

    let weeks = class.trend(&class.report(Period::ALL).findings, NOW);
    let counts: Vec<_> = weeks.points.iter().map(|point| (point.held, point.resolved)).collect();
    assert_eq!((weeks.days, counts[0], counts[6], counts.len()), (7, (0, 1), (2, 0), 7));
}

#[test]
fn a_session_counts_under_the_preferences_stated_by_its_end() {
    let student = |wishes: &[(&str, Origin, i64)]| {
        let mut share = Share::default();
        share.sessions = vec![session(5, false), session(1, true)];
        let wish = |&(text, source, days): &(&str, Origin, i64)| SharedPreference {
            id: text.into(),
            text: text.into(),
            source,
            time: NOW.ms - days * DAY_MS,
        };
        share.preferences = wishes.iter().map(wish).collect();
        share
    };
    let shares = [
        student(&[("Hints first", Origin::Guided, 9)]),
        student(&[("hints first.", Origin::Guided, 9), ("No calculus", Origin::Discovered, 3)]),
        student(&[("Use tables", Origin::Discovered, 3)]),
    ];
    let [guided, discovered, none] =
        Class::new(students(shares), &[], &Curation::default()).preferences(Period::ALL);
    let outcome = |students, sessions, completed| Outcome { students, sessions, completed };
    assert_eq!(
        [guided.total, discovered.total, none.total],
        [outcome(2, 4, 2), outcome(2, 2, 2), outcome(1, 1, 0)]
    );
    assert_eq!(guided.wishes, [("Hints first".into(), outcome(2, 4, 2))]);
}

#[test]
fn csv_is_marked_as_utf8_and_runs_no_formula() {
    let row = ["电容", "=1+1", " @SUM(A1)", "\t-2", "＝1", "say \"hi\",\n=2;=3; x"].map(String::from);
    let expected =
        "\u{feff}\"电容\",\"'=1+1\",\"' @SUM(A1)\",\"' -2\",\"'＝1\",\"say \"\"hi\"\", =2; =3; x\"\r\n";
    assert_eq!(csv(&[row.into()]), expected);
}

#[test]
fn the_sample_tells_the_same_story_in_both_languages() {
    for (script, concepts) in [
        (sample::ENGLISH, ["capacitance", "current", "resistance", "electric field strength"]),
        (sample::CHINESE, ["电容", "电流", "电阻", "电场强度"]),
    ] {
        let shares = sample::students(script, NOW).map(|(_, memory)| Share::of(&memory));
        let class = Class::new(students(shares), &[], &Curation::default());
        let names: Vec<_> = ranking(&class, Period::ALL).iter().map(|it| it.0.to_lowercase()).collect();
        assert_eq!(names, concepts);
        let report = class.report(Period::ALL);
        assert!(report.findings[0].resolved > 0);
        assert!(report.rows[0].flags.iter().any(|flag| matches!(flag, Flag::Recurred { .. })));
        let stuck = report.rows.iter().find(|row| row.flags.contains(&Flag::Stuck { times: 4 })).unwrap();
        assert_eq!(stuck.cells, [(report.findings[0].concept, Standing::Stuck)]);
        assert!(class.preferences(Period::ALL).iter().all(|outcomes| outcomes.total.sessions > 0));

        let share = &class.students[0].share;
        let chains = chains(share);
        let told = |column: &[usize], words: [&str; 2]| {
            column.iter().any(|&at| words.iter().any(|word| share.units[at].summary.contains(word)))
        };
        assert!(told(&chains[0].definitions, ["C = Q/U"; 2]), "{share:#?}");
        assert!(!chains[0].mistakes.is_empty());
        assert!(told(&chains[0].later, ["parallel-plate", "平行板"]), "{share:#?}");
        let drawn = |at| {
            chains.iter().any(|it| [&it.definitions, &it.mistakes, &it.later].iter().any(|c| c.contains(&at)))
        };
        assert!((0..share.units.len()).all(drawn));
    }
}
