//! Forgotten words are gone from everywhere, for good.

use wengu::{Action, Forget};

use crate::chat::{Chat, assert_holds};

fn everything(chat: &Chat) -> String {
    let (memory, question) = (&chat.memory, "What is my project called?");
    let found = memory.recall("Bluefin project", chat.now, 9);
    format!("{} {:?} {found:?} {}", memory.export(), memory.graph(), chat.prompt(question, 2000))
        .to_lowercase()
}

#[test]
fn neither_an_echo_nor_a_backup_brings_it_back() {
    for by_unit in [false, true] {
        let mut chat = Chat::of(&[
            "Remember my project is called Bluefin. What is torque?",
            "Bluefin it is! Torque is a turning force.",
            "Any use for my work?",
            "Motors need it. That goes for BLUEFIN too.",
        ]);
        let unit = chat.unit("Bluefin").id;
        _ = chat.act(Action::Edit { unit: unit.clone(), text: "Project: Bluefin".into() });
        let backup = chat.memory.export();
        _ = chat
            .memory
            .forget(if by_unit { Forget::Unit(unit) } else { Forget::Text("ｂｌｕｅｆｉｎ".into()) })
            .unwrap();
        chat.reopen();
        _ = chat.memory.import(&backup).unwrap();
        assert_holds(
            &everything(&chat),
            &["what is torque?", "a turning force", "motors need it"],
            &["bluefin"],
        );
    }
}

#[test]
fn retracted_turns_and_documents_are_searched_too() {
    let mut chat = Chat::of(&["Bluefin is late."]);
    _ = chat.act(Action::Retract { turn: chat.last_turn() });
    _ = chat
        .memory
        .add_document("plan.md", &["Week 1: sensors. Week 2: Bluefin dives.".into()], chat.now)
        .unwrap();
    _ = chat.memory.forget(Forget::Text("Bluefin".into())).unwrap();
    assert_holds(&everything(&chat), &["week 1: sensors"], &["bluefin"]);
}

#[test]
fn forgetting_a_unit_takes_its_earlier_versions() {
    let mut chat =
        Chat::of(&["Remember my exam is on 3 June.", "OK.", "Actually the exam is on 10 June.", "OK."]);
    _ = chat.memory.forget(Forget::Unit(chat.unit("10 June").id)).unwrap();
    assert_holds(&everything(&chat), &[], &["june"]);
}
