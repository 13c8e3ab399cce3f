//! Exports of every released version open whole, and bad ones change nothing.

use wengu::{
    Author, Counter, Error, Estimate, Hints, MistakeState, NewTurn, Outcome, Status, UnitKind,
    assist::Embedder, limits,
};

use crate::chat::{Chat, assert_holds, text_of};

const VERSION_1: &str = include_str!("fixtures/export-v1.json");

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn version_1_opens_whole() {
    let mut chat = Chat::of(&[]);
    _ = chat.memory.import(VERSION_1).unwrap();
    assert_eq!(json(&chat.memory.export()), json(VERSION_1));

    assert_eq!(chat.summaries(UnitKind::UserContext), ["Physics"]);
    assert_eq!(chat.summaries(UnitKind::UserProfile), ["Exam: 10 June, hall B"]);
    assert_eq!(chat.unit("3 June").status, Status::Superseded);
    assert!(chat.unit("Q/U").pinned && chat.memory.sessions()[0].solved);
    assert_eq!(chat.active(UnitKind::ErrorCorrection)[0].mistake.as_ref().unwrap().reviews.len(), 1);
    assert_eq!(chat.memory.page(&chat.memory.documents()[0].id, 2).unwrap(), "介质增大电容。");
    assert_eq!(chat.memory.setting("theme"), Some("dark"));
    let prompt = chat.memory.prompt_of(&"reply".into(), &Estimate).unwrap();
    assert_holds(&text_of(&prompt), &["Physics", "proportional to U"], &["Bluefin"]);
}

#[test]
fn what_models_wrote_in_version_1_opens_whole() {
    let (mut chat, file) = (Chat::of(&[]), include_str!("fixtures/export-v1-models.json"));
    _ = chat.memory.import(file).unwrap();
    assert_eq!(json(&chat.memory.export()), json(file));

    assert_eq!(chat.unit("Bath goes from -20 ℃").author, Author::Model);
    assert_eq!(chat.unit("the same size").author, Author::Model);
    let embedder = Embedder::new("example", false);
    assert_ne!(chat.memory.similar(&embedder, "How warm?", &[1.0, 0.0, 0.0, 0.0]).unwrap(), Hints::default());
    let words = "a sentence of several ordinary words";
    assert!(chat.memory.calibration("example").count(words) > Estimate.count(words));
}

/// The release that wrote this took each of these for a unit, and today's readers take none.
#[test]
fn what_the_student_acted_on_in_version_1_stays() {
    let (mut chat, file) = (Chat::of(&[]), include_str!("fixtures/export-v1-acted-on.json"));
    _ = chat.memory.import(file).unwrap();
    assert_eq!(json(&chat.memory.export()), json(file));

    let pinned: Vec<_> =
        chat.memory.units().into_iter().filter(|unit| unit.pinned).map(|unit| unit.kind).collect();
    assert!(
        pinned.len() == 2
            && pinned.contains(&UnitKind::ConceptDefinition)
            && pinned.contains(&UnitKind::ErrorCorrection)
    );
    assert_eq!(chat.unit("datasheet").author, Author::Student);
    assert_eq!(chat.unit("不适合").mistake.unwrap().reviews.len(), 1);
    assert_eq!(chat.unit("push back").mistake.unwrap().state, MistakeState::Disputed);
}

#[test]
fn version_2_opens_whole() {
    let (mut chat, file) = (Chat::of(&[]), include_str!("fixtures/export-v2.json"));
    _ = chat.memory.import(file).unwrap();
    assert_eq!(json(&chat.memory.export()), json(file));

    let mistakes = chat.active(UnitKind::ErrorCorrection).into_iter();
    let mistakes: Vec<_> =
        mistakes.map(|unit| (unit.author, unit.suggested, unit.mistake.unwrap().claim)).collect();
    let expected = [(Author::Model, "20 N"), (Author::Model, "向下"), (Author::Rule, "and it has no weight")];
    assert_eq!(mistakes, expected.map(|(author, claim)| (author, false, claim.to_owned())));
    assert_eq!(chat.unit("50 N crate").outcome, Some(Outcome::Solved));
    let last: Vec<_> = chat.memory.turns().rev().take(2).map(|turn| turn.content).collect();
    assert_eq!(last, ["Any time.", "thanks"]);
}

#[test]
fn practice_and_the_notebook_of_version_2_open_whole() {
    let (mut chat, file) = (Chat::of(&[]), include_str!("fixtures/export-v2-study.json"));
    _ = chat.memory.import(file).unwrap();
    assert_eq!(json(&chat.memory.export()), json(file));

    let cards = chat.active(UnitKind::ErrorCorrection).into_iter().map(|unit| unit.mistake.unwrap());
    let cards: Vec<_> =
        cards.map(|it| (it.correction, Vec::from_iter(it.reviews.iter().map(|it| it.rating)))).collect();
    assert_eq!(cards, [("Friction matches the push.".into(), vec![3, 1]), ("x²+6x+9".into(), vec![])]);
    assert_holds(&chat.summaries(UnitKind::UserContext).concat(), &["2026-04-02"], &[]);
}

#[test]
fn an_export_saved_by_a_windows_editor_is_the_same_export() {
    let (mut clean, mut saved) = (Chat::of(&[]), Chat::of(&[]));
    _ = clean.memory.import(VERSION_1).unwrap();
    _ = saved.memory.import(&format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))).unwrap();
    assert_eq!(saved.memory.export(), clean.memory.export());
}

#[test]
fn a_bad_import_changes_nothing_and_says_why() {
    let mut chat = Chat::of(&["Remember that I row."]);
    let before = chat.memory.export();
    for (file, code) in [
        (&VERSION_1[..VERSION_1.floor_char_boundary(VERSION_1.len() / 2)], "damaged"),
        (r#"{"format":"other","version":1,"records":[]}"#, "damaged"),
        (r#"{"format":"wengu","version":99,"records":"anything"}"#, "newer_format"),
        ("", "damaged"),
    ] {
        assert_eq!(chat.memory.import(file).unwrap_err().code(), code);
    }
    assert_eq!(chat.memory.export(), before);
}

#[test]
fn a_batch_with_one_turn_past_the_limit_is_refused_whole() {
    let mut chat = Chat::of(&[]);
    let turns =
        ["fine".to_owned(), "x".repeat(limits::TURN_BYTES + 1)].map(|text| NewTurn::user(text, chat.now));
    assert!(matches!(chat.memory.add(turns), Err(Error::TooLarge { limit: limits::TURN_BYTES, .. })));
    assert_eq!(chat.memory.records().len(), 0);
}
