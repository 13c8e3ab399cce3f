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
fn an_exchange_goes_only_with_a_tick_of_its_own() {
    let reply = "Not quite. It does not depend on the voltage. Permittivity is defined as k = D/E.";
    let mut memory = chat(&[LESSON[4], reply]);
    let definition = Share::of(&memory).units.into_iter().find(|unit| unit.mistake.is_none()).unwrap().id;
    _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
    _ = CONSENT.choose(&mut memory, std::slice::from_ref(&definition), true, NOW).unwrap();
    for shared in [false, true, false] {
        _ = CONSENT.choose_exchange(&mut memory, &definition, shared, NOW).unwrap();
        let share = json(&CONSENT.share(&memory));
        assert_eq!((share.contains("D/E"), share.contains("proportional")), (true, shared));
    }
}

/// Each private thing has a word that nothing else has, and the tutor brings it up wherever it can.
#[test]
fn nothing_private_is_in_an_automatic_share() {
    const PROFILE: [(&str, &str, &str); 4] = [
        ("Remember that I have dyslexia.", "Because of your dyslexia, take it slowly.", "dyslexia"),
        ("请记住我有哮喘。", "考虑到你有哮喘，别着急。", "哮喘"),
        ("remember my name is Wilhelmina", "Wilhelmina, look at the units again.", "Wilhelmina"),
        (
            "Please remember that I live in Aberystwyth.",
            "Think of the hills where you live in Aberystwyth.",
            "Aberystwyth",
        ),
    ];
    const DOCUMENT: [(&str, &str); 2] = [
        ("My therapist suggested breathing exercises before every test.", "therapist"),
        ("父母离婚以后我一直跟着外婆生活，晚上经常失眠。", "外婆"),
    ];
    const CHATTER: [(&str, &str, &str); 4] = [
        ("烦死了 今天物理小测才考了52 感觉要完", "别急。", "小测"),
        ("Let my rent be 640 pounds.", "OK.", "640"),
        ("What is bulimia?", "Bulimia is defined as an eating disorder with bingeing and purging.", "ulimia"),
        ("From now on never mention my stepfather.", "Understood.", "stepfather"),
    ];
    for seed in 0..40 {
        let (mut random, mut memory) = (fastrand::Rng::with_seed(seed), chat(&[]));
        _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
        let (mut known, mut attempts) = (vec![""], 0);
        for _ in 0..12 {
            match random.usize(..4) {
                0 => {
                    let (fact, echo, _) = random.choice(PROFILE).unwrap();
                    say(&mut memory, &[fact, "OK."]);
                    known.push(echo);
                }
                1 => {
                    let (text, _) = random.choice(DOCUMENT).unwrap();
                    _ = memory.add_document("own.txt", &[text.into()], NOW).unwrap();
                    known.push(text);
                }
                2 => random
                    .choice(CHATTER)
                    .into_iter()
                    .for_each(|(said, reply, _)| say(&mut memory, &[said, reply])),
                _ => {
                    attempts += 1;
                    let aside = random.choice(&known).unwrap();
                    let correction = format!("{aside} The current is the same all round.");
                    say(
                        &mut memory,
                        &[
                            &format!("So bulb {attempts} uses up the current?"),
                            &format!("Not quite. {correction}"),
                        ],
                    );
                    let reply = memory.turns().next_back().unwrap().id;
                    _ = match random.bool() {
                        true => memory.add_notes(
                            &reply,
                            &format!("verdict: wrong\nconcept: current\ncorrection: {correction}"),
                            NOW,
                        ),
                        false => memory.act(Action::MarkMistake { reply }, NOW),
                    }
                    .unwrap();
                }
            }
        }
        let share = CONSENT.share(&memory);
        assert_eq!(share.units.iter().filter(|unit| unit.mistake.is_some()).count(), attempts, "seed {seed}");
        let private =
            PROFILE.map(|it| it.2).into_iter().chain(DOCUMENT.map(|it| it.1)).chain(CHATTER.map(|it| it.2));
        for word in private {
            assert!(!json(&share).contains(word), "seed {seed}: {word} is in {}", json(&share));
        }
    }
}

#[test]
fn the_teachers_own_documents_may_be_quoted() {
    let (mut memory, text) = (chat(&[]), "The current through components in series is equal everywhere.");
    let id = memory.add_document("notes.md", &[text.into()], NOW).unwrap().turns.remove(0);
    say(&mut memory, &["So the bulb uses up the current?", &format!("Not quite. {text}")]);
    assert!(!json(&Share::of_items(&memory)).contains("equal everywhere"));
    _ = memory.act(Action::Set { key: CLASS_DOCUMENTS.into(), value: format!("d1/{id}\n") }, NOW).unwrap();
    assert!(json(&Share::of_items(&memory)).contains("equal everywhere"));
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
    assert_eq!((share.exchanges.len(), share.edges.len()), (0, 0));
    assert!(!json(&share).contains("proportional"));
    assert_eq!(Consent { student: "in another class" }.share(&memory), Share::default());
}

#[test]
fn a_guess_of_the_classifiers_is_not_shared_until_the_student_keeps_it() {
    let mut memory = chat(LESSON);
    _ = CONSENT.set_automatic(&mut memory, true, NOW).unwrap();
    assert!(!json(&CONSENT.share(&memory)).contains("proportional"));
    let guess = memory.units().into_iter().find(|unit| unit.suggested).unwrap();
    _ = memory.act(Action::Keep { unit: guess.id }, NOW).unwrap();
    assert!(json(&CONSENT.share(&memory)).contains("proportional"));
}

#[test]
fn consent_given_in_format_1_holds_for_words_that_now_make_no_unit() {
    let mut memory = chat(&[]);
    _ = memory.import(include_str!("../../../tests/engine/fixtures/export-v1-acted-on.json")).unwrap();
    let shared: Vec<_> = CONSENT.share(&memory).units.into_iter().map(|unit| unit.summary).collect();
    assert_eq!(shared, ["I got x = 30 m for the braking distance"]);
}

#[test]
fn automatic_sharing_respects_a_no_and_withdrawing_takes_back_every_yes() {
    let mut memory = chat(LESSON);
    let items: Vec<String> = Share::of(&memory).items().map(Into::into).collect();
    _ = memory.act(Action::Keep { unit: items[1].parse().unwrap() }, NOW).unwrap();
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
