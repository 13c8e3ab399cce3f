//! Forgotten words are gone from everywhere, for good.

use wengu::{Action, Caps, Forget, Memory, Moment, Role};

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

#[test]
fn forgetting_a_unit_reaches_what_editing_and_regenerating_withdrew() {
    let mut chat = Chat::of(&["Remember my project is caled Bluefin.", "Bluefin it is!"]);
    let withdraw_all = |chat: &mut Chat, keep| {
        let turns: Vec<_> = chat.memory.turns().skip(keep).map(|turn| turn.id).collect();
        turns.into_iter().for_each(|turn| _ = chat.act(Action::Retract { turn }));
    };
    withdraw_all(&mut chat, 0);
    _ = chat.say(Role::User, "Remember my project is called Bluefin.");
    _ = chat.say(Role::Assistant, "A fine name, Bluefin. Shall we begin?");
    withdraw_all(&mut chat, 1);
    _ = chat.memory.forget(Forget::Unit(chat.unit("Bluefin").id)).unwrap();
    assert_holds(&everything(&chat), &["shall we begin"], &["bluefin"]);
}

#[test]
fn forgetting_a_turn_reaches_its_edited_version_and_no_other_turn() {
    let mut chat = Chat::of(&["What is torque?", "A turning force.", "I cried in the lab. What is torqe?"]);
    _ = chat.act(Action::Retract { turn: chat.last_turn() });
    _ = chat.say(Role::User, "I cried in the lab! What is torque?");
    _ = chat.memory.forget(Forget::Turn(chat.last_turn())).unwrap();
    assert_holds(&everything(&chat), &["what is torque?"], &["cried"]);
}

#[test]
fn a_document_given_to_two_devices_is_withdrawn_and_forgotten_as_one() {
    let [mut chat, mut other] = [1, 2].map(|seed| Memory::new(seed, Caps::default()));
    let now = Moment::utc(0);
    for (memory, name) in [(&mut chat, "plan.md"), (&mut other, "copy.md")] {
        _ = memory.add_document(name, &["Bluefin dives in week 2.".into()], now).unwrap();
    }
    _ = chat.import(&other.export()).unwrap();
    let id = chat.documents()[0].id.clone();
    _ = chat.act(Action::Retract { turn: id.clone() }, now).unwrap();
    assert_eq!(chat.documents(), []);
    _ = chat.forget(Forget::Turn(id)).unwrap();
    assert_holds(&chat.export(), &[], &["Bluefin"]);
}
