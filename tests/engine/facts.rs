//! Facts that are said in passing, given by the host, or noticed by a model.

use wengu::{Action, Forget, Role, Status, UnitKind::UserProfile};

use crate::chat::{Chat, DAY, assert_holds, files_in};

fn noticing(turns: &[&str]) -> Chat {
    let mut chat = Chat::of(&[]);
    chat.facts = true;
    chat.play(turns);
    chat
}

#[test]
fn what_lasts_and_is_the_users_own_joins_the_profile() {
    let (cases, mut wrong) = (files_in("facts", "txt"), Vec::new());
    for case in cases.lines().filter(|line| !line.starts_with('#')) {
        let (messages, wanted) = case.split_once(" =>").unwrap();
        let mut chat = noticing(&[]);
        for message in messages.split(" ~ ") {
            chat.play(&[&message.replace("\\n", "\n"), "I see."]);
        }
        let wanted: Vec<_> = wanted.split('|').map(str::trim).filter(|words| !words.is_empty()).collect();
        let profile = chat.summaries(UserProfile);
        let is_kept = |words: &&str| profile.iter().any(|fact| fact.contains(words));
        let is_wanted = |fact: &String| wanted.iter().any(|words| fact.contains(words));
        if !wanted.iter().all(is_kept) || !profile.iter().all(is_wanted) || profile.len() > wanted.len() {
            wrong.push(format!("{case}   but {profile:?}"));
        }
    }
    assert!(wrong.is_empty(), "{} cases:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn by_default_the_profile_has_only_what_was_asked_for() {
    let chat = Chat::of(&["I'm allergic to peanuts.", "I see.", "我住在南京。", "好的。"]);
    assert_eq!(chat.summaries(UserProfile), [""; 0]);
}

#[test]
fn an_allergy_is_sent_however_many_tastes_came_after_it() {
    let mut chat = noticing(&["I'm allergic to peanuts.", "I see."]);
    for taste in 0..80 {
        chat.play(&[&format!("I collect stamps of kingdom{taste}x."), "Nice."]);
    }
    assert_eq!(chat.summaries(UserProfile).len(), 81);
    chat.fill("en", 30).wait(DAY).reopen();
    assert_holds(&chat.prompt("Which snacks should I pack?", 600), &["allergic to peanuts"], &[]);
}

#[test]
fn a_given_fact_is_sent_once_replaced_on_request_and_forgotten_with_its_echoes() {
    let mut chat = Chat::of(&[]);
    let old = chat.memory.remember("Keeps a parrot called Quillon.", None, &[], chat.now).unwrap();
    chat.play(&["Any plans for me?", "Since you have Quillon, stay close to home."]).fill("en", 40);
    assert_eq!(chat.prompt("What is my parrot called?", 900).matches("Keeps a parrot").count(), 1);
    assert!(
        chat.memory
            .remember("Keeps a parrot called Quillon.", None, &[], chat.now)
            .unwrap()
            .events
            .is_empty()
    );

    let new = chat.memory.remember("Has no pets.", Some(old.units[0].id.clone()), &[], chat.now).unwrap();
    assert_eq!(chat.summaries(UserProfile), ["Has no pets."]);
    assert!(chat.memory.recall("parrot", chat.now, 1)[0].outdated);
    _ = chat.act(Action::Undo { cause: new.turns[0].clone() });
    assert_eq!(chat.unit("parrot").status, Status::Active);

    _ = chat.memory.forget(Forget::Unit(chat.unit("parrot").id)).unwrap();
    assert_holds(&chat.memory.export(), &[], &["Quillon"]);
}

#[test]
fn a_models_quotation_counts_only_if_the_user_stated_it() {
    for (said, quotation, kept) in [
        (
            "Ich bin gegen Nüsse allergisch. Was nun?",
            "gegen Nüsse allergisch",
            Some("Ich bin gegen Nüsse allergisch"),
        ),
        (
            "Turns out shellfish is no problem for me.",
            "shellfish",
            Some("Turns out shellfish is no problem for me"),
        ),
        ("Nuts make me ill.", "allergic to nuts", None),
        ("Do nuts make me ill?", "nuts make me ill", None),
        ("Translate this: nuts make me ill.", "nuts make me ill", None),
        ("What if nuts made me ill.", "nuts made me ill", None),
    ] {
        let mut chat = Chat::of(&[]);
        let turn = chat.say(Role::User, said).turns.remove(0);
        _ = chat.memory.notice_fact(&turn, quotation, None, chat.now).unwrap();
        assert_eq!(chat.summaries(UserProfile), Vec::from_iter(kept), "{said}");
        _ = chat.memory.forget(Forget::Turn(turn)).unwrap();
        assert_eq!(chat.memory.units(), []);
    }
}
