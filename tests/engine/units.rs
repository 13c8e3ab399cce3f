//! How units are made, changed and ended.

use wengu::{Action, EventKind, Field, Label, MistakeState, NewTurn, Origin, Role, Status, UnitKind::*};

use crate::chat::{Chat, assert_holds, streamed};

#[test]
fn a_changed_fact_replaces_its_own_subject_only() {
    let chat = Chat::of(&[
        "My exam is on 3 June.",
        "OK.",
        "The lab is on 5 June.",
        "OK.",
        "Correction: the exam is on 10 June.",
    ]);
    let statuses = ["3 June", "5 June", "10 June"].map(|date| chat.unit(date).status);
    assert_eq!(statuses, [Status::Superseded, Status::Active, Status::Active]);
    assert_eq!(chat.unit("10 June").replaces, Some(chat.unit("3 June").id));
}

#[test]
fn a_repeat_only_refreshes_and_a_retry_adds_nothing() {
    let mut chat = Chat::of(&["I prefer tables", "OK.", "I prefer tables", "OK.", "I prefer tables"]);
    let mut retry = NewTurn::user("I prefer tables", chat.now);
    retry.id = Some(chat.last_turn());
    assert!(chat.memory.add([retry]).unwrap().records.is_empty());
    let [unit] = &chat.memory.units()[..] else { panic!() };
    assert_eq!((unit.source_round, unit.last_referenced, unit.origin), (1, 3, Some(Origin::Discovered)));
}

#[test]
fn weight_decays_with_the_rounds_and_deletes_nothing() {
    let mut chat = Chat::of(&["Remember that I am left-handed.", "OK."]);
    assert!((chat.fill("en", 2).unit("left-handed").weight - (-0.6_f32).exp()).abs() < 1e-6);
    assert_holds(&chat.fill("en", 200).prompt("What is a noun?", 400), &["left-handed"], &[]);
}

#[test]
fn a_regenerated_reply_leaves_nothing_behind() {
    let mut chat = Chat::of(&["How do I get the resistance?", "R = I/U"]);
    _ = chat.act(Action::Retract { turn: chat.last_turn() });
    _ = chat.say(Role::Assistant, "R = U/I");
    assert_eq!(chat.memory.units().into_iter().map(|unit| unit.summary).collect::<Vec<_>>(), ["R = U/I"]);
    assert_holds(&chat.prompt("And R again?", 500), &["U/I"], &["I/U"]);
}

#[test]
fn other_peoples_words_say_nothing_about_the_student() {
    let chat = Chat::of(&[
        "I had a headache today.",
        "Perhaps you prefer diagrams. Remember that you can always ask.",
        "ok thanks",
        "Any time.",
        "My friend thinks heavier things fall faster.",
        "That is a common misconception: they fall alike.",
    ]);
    assert_eq!(chat.memory.units(), []);
}

#[test]
fn a_cut_off_reply_is_kept_but_not_learnt_from() {
    let mut chat = Chat::of(&["How do I get g?"]);
    let id = "reply".into();
    assert_eq!(chat.memory.add([streamed(&id, "g = GM", true, chat.now)]).unwrap().units, []);
    assert_holds(&chat.prompt("Go on", 300), &["g = GM [cut off]"], &[]);
    _ = chat.memory.add([streamed(&id, "g = GM/r²", false, chat.now)]).unwrap();
    assert_eq!(chat.summaries(ConceptDefinition), ["g = GM/r²"]);
}

#[test]
fn turns_are_labelled_and_debug_output_is_not_a_turn() {
    let chat = Chat::of(&["Let v = 3 m/s.", "DEBUG: cache miss", "好的谢谢", "See you on the pitch."]);
    assert_eq!(
        chat.memory.turns().map(|turn| turn.label).collect::<Vec<_>>(),
        [Label::High, Label::Low, Label::Neutral]
    );
}

#[test]
fn a_switch_archives_the_topic_keeps_the_student_and_can_be_undone() {
    let mut chat = Chat::of(&[
        "以后都用表格",
        "好",
        "我在做第五题，斜面上的滑块",
        "先画受力图",
        "这道题不要用能量守恒",
        "好",
    ]);
    _ = chat.act(Action::Onboard { field: Field::Course, text: "大学物理".into() });
    _ = chat.memory.add_document("讲义.txt", &["摩擦力与正压力成正比。".into()], chat.now).unwrap();
    let counts = |chat: &Chat| {
        [UserContext, UserPreference, TaskState, InstructionContext, DocSummary]
            .map(|kind| chat.active(kind).len())
    };
    let events = chat.say(Role::User, "换个话题吧").events;
    assert_eq!(counts(&chat), [1, 1, 0, 0, 0]);
    assert_eq!(events.iter().map(|event| event.kind).collect::<Vec<_>>(), [EventKind::Archived; 3]);
    _ = chat.act(Action::Undo { cause: events[0].cause.clone() });
    assert_eq!(counts(&chat), [1; 5]);
}

#[test]
fn a_task_that_builds_on_the_last_keeps_it() {
    let mut chat = Chat::of(&["帮我写单摆实验的报告", "好", "基于上一份报告，帮我设计复摆实验", "好"]);
    assert_eq!(chat.active(TaskState).len(), 2);
    assert_eq!(chat.play(&["帮我推导透镜公式"]).summaries(TaskState), ["帮我推导透镜公式"]);
}

#[test]
fn a_reference_pins_until_the_student_unpins() {
    let mut chat =
        Chat::of(&["Let β be the damping ratio, β = 0.15.", "OK.", "Keep using that variable.", "OK."]);
    assert_holds(&chat.fill("en", 40).prompt("What is a noun?", 500), &["β = 0.15"], &[]);
    _ = chat.act(Action::Unpin { unit: chat.unit("β").id });
    assert_holds(&chat.prompt("What is a noun?", 500), &[], &["β"]);
}

#[test]
fn what_was_said_apart_merges_in_the_order_in_which_it_was_said() {
    let mut chat = Chat::of(&["Hello", "Hello!", "Remember my exam is on 3 June.", "OK."]);
    let mut apart = wengu::Memory::new(99, wengu::Caps::default());
    let later = chat.wait(60_000).now;
    let turns =
        [NewTurn::user("Remember my exam is on 17 June.", later), NewTurn::assistant("Noted.", later)];
    _ = apart.add(turns).unwrap();
    _ = chat.memory.import(&apart.export()).unwrap();
    assert_eq!(chat.memory.turns().next_back().unwrap().content, "Noted.");
    assert_eq!(chat.unit("3 June").status, Status::Superseded);

    // A device whose time is wrong still writes after all that it has seen.
    _ = chat.wait(-86_400_000).say(wengu::Role::User, "Thanks");
    assert_eq!(chat.memory.turns().next_back().unwrap().content, "Thanks");
}

#[test]
fn a_mistake_recurs_however_the_claim_is_introduced() {
    let no = "Not quite. The period does not depend on the mass.";
    let chat =
        Chat::of(&["So the period grows with the mass?", no, "I think the period grows with the mass.", no]);
    let [unit] = &chat.active(ErrorCorrection)[..] else { panic!("{:#?}", chat.memory.units()) };
    assert_eq!(unit.mistake.as_ref().unwrap().state, MistakeState::Recurred);
}
