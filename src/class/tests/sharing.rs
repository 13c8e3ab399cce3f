//! What leaves a student's memory, and on whose word.

use super::NOW;
use crate::{Action, Caps, Field, Forget, Memory, MistakeState, NewTurn, Origin, UnitKind, class::*};

const CONSENT: Consent = Consent { student: "s1" };

fn chat(lines: &[&str]) -> Memory {
    let mut memory = Memory::new(7, Caps::default());
    say(&mut memory, lines);
    memory
}

fn say(memory: &mut Memory, lines: &[&str]) {
    let turn = |(index, &text)| {
        if index % 2 == 0 { NewTurn::user(text, NOW) } else { NewTurn::assistant(text, NOW) }
    };
    _ = memory.add(lines.iter().enumerate().map(turn)).unwrap();
}

const LESSON: &[&str] = &[
    "Remember that I have dyslexia. What is capacitance?",
    "Capacitance is defined as charge per unit of voltage: C = Q/U.",
    "My sister's wedding was lovely.",
    "How nice!",
    "So capacitance is proportional to the voltage?",
    "Not quite. Capacitance does not depend on the voltage.",
];

fn json(share: &Share) -> String {
    serde_json::to_string(share).unwrap()
}

#[test]
fn a_share_has_the_learning_but_not_the_profile_or_the_rest_of_the_transcript() {
    let mut memory = chat(LESSON);
    _ = memory.act(Action::Onboard { field: Field::Need, text: "resitting the year".into() }, NOW).unwrap();
    _ = memory.act(Action::Onboard { field: Field::Style, text: "Hints first".into() }, NOW).unwrap();
    _ = memory.add_document("diary.txt", &["Entropy is defined as my bedroom.".into()], NOW).unwrap();
    let share = Share::of(&memory);

    let mistake = share.units.iter().find(|unit| unit.mistake.is_some()).unwrap();
    assert!(mistake.summary.contains("proportional to the voltage"));
    assert_eq!(share.exchange(&share.units[0].turn).unwrap().student.trim(), "What is capacitance?");
    assert_eq!((&*share.preferences[0].text, share.preferences[0].source), ("Hints first", Origin::Guided));
    for private in ["dyslexia", "wedding", "resitting", "bedroom", "diary"] {
        assert!(!json(&share).contains(private), "{private} is in {}", json(&share));
    }
}

#[test]
fn a_mistake_made_in_the_same_breath_as_a_confidence_is_shared_without_it() {
    for (lines, private, public) in [
        (
            [
                "Remember that I have dyslexia. I think capacitance is proportional to the voltage.",
                "Not quite. Capacitance does not depend on the voltage. With dyslexia, a picture may help.",
            ],
            "dyslexia",
            "proportional",
        ),
        (
            ["请记住我有阅读障碍。我觉得电容和电压成正比。", "不对。电容与电压无关。有阅读障碍也没关系。"],
            "障碍",
            "正比",
        ),
    ] {
        let share = Share::of(&chat(&lines));
        assert!(
            share.units.iter().any(|unit| unit.mistake.is_some() && unit.summary.contains(public)),
            "{share:#?}"
        );
        assert!(!json(&share).contains(private), "{share:#?}");
    }
}

#[test]
fn a_preference_does_not_carry_the_profile() {
    for (lines, private) in [
        (
            [
                "Remember that I have dyslexia.",
                "Noted.",
                "Because I have dyslexia, always use short sentences.",
                "OK.",
            ],
            "dyslexia",
        ),
        (["请记住我有阅读障碍。", "好的。", "我有阅读障碍，以后请用短句讲解。", "好的。"], "障碍"),
    ] {
        let mut memory = chat(&lines);
        say(&mut memory, &["From now on, don't give me the answer straight away.", "Understood."]);
        let wishes = memory.units().into_iter().filter(|unit| unit.kind == UnitKind::UserPreference);
        assert_eq!(wishes.count(), 2, "{:#?}", memory.units());
        let share = json(&Share::of(&memory));
        assert!(share.contains("straight away") && !share.contains(private), "{share}");
    }
}

#[test]
fn a_private_mistake_is_not_given_away_by_the_exchange_of_something_shared() {
    let reply = "Not quite. It does not depend on the voltage.";
    let mut memory = chat(&[&format!("Let k = D/E. {}", LESSON[4]), reply]);
    _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
    let (mistakes, others): (Vec<_>, Vec<_>) =
        CONSENT.share(&memory).units.into_iter().partition(|unit| unit.mistake.is_some());
    _ = CONSENT.choose(&mut memory, &[others[0].id.clone()], true, NOW).unwrap();

    for shared in [false, true] {
        _ = CONSENT.choose(&mut memory, &[mistakes[0].id.clone()], shared, NOW).unwrap();
        let share = CONSENT.share(&memory);
        assert!(json(&share).contains("D/E"));
        assert_eq!((json(&share).contains("proportional"), share.exchanges.is_empty()), (shared, !shared));
    }
}

#[test]
fn a_mistake_that_came_back_is_shared_both_times() {
    let mut memory = chat(LESSON);
    say(&mut memory, &LESSON[4..]);
    let states: Vec<_> =
        Share::of(&memory).units.iter().filter_map(|it| Some(it.mistake.as_ref()?.state)).collect();
    assert_eq!(states, [MistakeState::Recurred; 2]);
}

#[test]
fn what_is_forgotten_leaves_the_share() {
    let mut memory = chat(LESSON);
    _ = memory.forget(Forget::Text("proportional".into())).unwrap();
    assert!(!json(&Share::of(&memory)).contains("proportional"));
}

#[test]
fn nothing_is_shared_before_the_student_has_chosen_it() {
    let mut memory = chat(LESSON);
    assert_eq!(CONSENT.share(&memory), Share::default());

    let definition = Share::of(&memory).units[0].id.clone();
    _ = CONSENT.choose(&mut memory, std::slice::from_ref(&definition), true, NOW).unwrap();
    let share = CONSENT.share(&memory);
    assert_eq!(share.items().collect::<Vec<_>>(), [definition]);
    assert_eq!((share.exchanges.len(), share.edges.len()), (1, 0));
    assert!(!json(&share).contains("proportional"));
    assert_eq!(Consent { student: "in another class" }.share(&memory), Share::default());
}

#[test]
fn automatic_sharing_respects_a_no_and_withdrawing_takes_back_every_yes() {
    let mut memory = chat(LESSON);
    let items: Vec<String> = Share::of(&memory).items().map(Into::into).collect();
    let choices = |memory: &Memory| [0, 1].map(|index| CONSENT.choice(memory, &items[index]));
    _ = CONSENT.choose(&mut memory, &items[..1], false, NOW).unwrap();
    _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
    assert_eq!(choices(&memory), [Choice::Private, Choice::Shared]);

    _ = CONSENT.set_automatic(&mut memory, false, NOW).unwrap();
    say(&mut memory, &["What is resistance?", "Resistance is defined as voltage over current: R = U/I."]);
    assert_eq!(choices(&memory), [Choice::Private, Choice::Shared]);
    assert!(!json(&CONSENT.share(&memory)).contains("R = U/I"));

    _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
    _ = CONSENT.withdraw(&mut memory, NOW).unwrap();
    assert_eq!(choices(&memory), [Choice::Private, Choice::Undecided]);
    assert_eq!(CONSENT.share(&memory), Share::default());
}

#[test]
fn a_private_mistake_stays_so_when_forgetting_changes_its_id() {
    let mut memory =
        chat(&[LESSON[4], "Not quite. Capacitance does not depend on the voltage. Think of a bucket."]);
    let private = Share::of(&memory).units[0].id.clone();
    _ = CONSENT.choose(&mut memory, std::slice::from_ref(&private), false, NOW).unwrap();
    _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
    _ = memory.forget(Forget::Text("bucket".into())).unwrap();
    assert_ne!(Share::of(&memory).units[0].id, private);
    assert_eq!(CONSENT.share(&memory).units, []);
}

#[test]
fn a_newer_or_damaged_share_is_refused() {
    let code = |json| Share::read(json).unwrap_err().code();
    assert_eq!(code(serde_json::json!({ "version": 2 })), "newer_format");
    assert_eq!(code(serde_json::json!({ "version": 1, "units": 3 })), "damaged");
    assert_eq!(code(serde_json::json!("hello")), "damaged");

    let mut endless = Share::of(&chat(LESSON));
    endless.sessions = vec![endless.sessions[0].clone(); 2_001];
    let refusal = Share::read(serde_json::json!(endless)).unwrap_err();
    assert!(refusal.to_string().contains("at most 2000 sessions"), "{refusal}");
}
