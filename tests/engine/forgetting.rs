//! Forgotten words are gone from everywhere, for good.

use wengu::{Action, Caps, Excerpt, Forget, Memory, Moment, Role};

use crate::chat::{Chat, assert_holds, empty, streamed};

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

fn texts(excerpts: &[Excerpt]) -> Vec<&str> {
    excerpts.iter().map(|excerpt| excerpt.text.as_str()).collect()
}

#[test]
fn a_preview_is_what_goes_and_the_doubtful_go_only_when_named() {
    let mut chat = Chat::of(&[
        "Remember that I use Python",
        "Noted.",
        "Is Python faster than C?",
        "No. Python is interpreted.",
        "How do I sort a list?",
        "Since you use Python, the method that you want sorts a list in place.",
    ]);
    let (what, before) = (Forget::Unit(chat.unit("I use Python").id), chat.memory.export());
    let preview = chat.memory.preview_forget(&what).unwrap();
    assert_eq!(chat.memory.export(), before);
    assert_eq!(texts(&preview.erased), ["Remember that I use Python", "Since you use Python,"]);
    assert_eq!(texts(&preview.doubtful)[..2], ["Is Python faster than C?", "Python is interpreted."]);

    _ = chat.memory.forget_with(what, &[preview.doubtful[1].id.clone()]).unwrap();
    assert_holds(
        &chat.memory.export(),
        &["Is Python faster", "sorts a list in place"],
        &["use Python", "interpreted"],
    );
}

#[test]
fn the_echo_of_an_edit_goes_too() {
    let mut chat = Chat::of(&["Remember that I have asthma.", "OK."]);
    let unit = chat.unit("asthma").id;
    _ = chat.act(Action::Edit { unit: unit.clone(), text: "I have epilepsy".into() });
    chat.play(&["What is a wave?", "Given your epilepsy, skip the video. A wave carries energy."]);
    _ = chat.memory.forget(Forget::Unit(unit)).unwrap();
    assert_holds(&chat.memory.export(), &["carries energy"], &["asthma", "epilepsy"]);
}

#[test]
fn a_reply_that_was_on_its_way_loses_it_too_whichever_tab_forgot() {
    for (is_here, first_words) in
        [(true, None), (true, Some("Osmosis moves water. Since you")), (false, Some("Osmosis"))]
    {
        let mut chat = Chat::of(&["Remember that I have dyslexia.", "OK.", "Explain osmosis"]);
        let reply = chat.memory.fresh_id();
        if let Some(words) = first_words {
            _ = chat.memory.add([streamed(&reply, words, true, chat.now)]).unwrap();
        }
        let (what, mut other) = (Forget::Unit(chat.unit("dyslexia").id), empty(2));
        _ = other.import(&chat.memory.export()).unwrap();
        _ = match is_here {
            true => chat.memory.forget(what),
            false => chat.memory.merge(other.forget(what).unwrap().records),
        }
        .unwrap();
        let whole = "Osmosis moves water. Since you have dyslexia, I will stop here.";
        _ = chat.memory.add([streamed(&reply, whole, false, chat.now)]).unwrap();
        assert_holds(&chat.memory.export(), &["Osmosis moves water."], &["dyslexia"]);
    }
}

#[test]
fn a_document_takes_the_sentences_that_quoted_it_and_leaves_anothers() {
    let mut chat = Chat::of(&[]);
    let mut add =
        |name, text: &str| chat.memory.add_document(name, &[text.into()], chat.now).unwrap().turns.remove(0);
    let forgotten =
        add("offer.md", "The bursary covers rent in the first year only. Replies are due in May.");
    add("prospectus.md", "Laboratory fees are waived for all chemistry students.");
    chat.play(&[
        "Compare the two.",
        "One says that the bursary covers rent in the first year only. It also wants an answer by May [offer.md p.1]. \
         The other says laboratory fees are waived for all chemistry students.",
    ]);
    _ = chat.memory.forget(Forget::Turn(forgotten)).unwrap();
    assert_holds(&chat.memory.export(), &["says laboratory fees are waived"], &["bursary", "May"]);
}

#[test]
fn a_message_can_ask_for_something_to_be_forgotten() {
    for (said, request, gone) in [
        ("Remember that I have asthma.", "Please forget that I have asthma", "asthma"),
        ("I have asthma so I missed PE.", "can you forget what I said about my asthma?", "asthma"),
        ("Remember that my dad is in prison.", "delete what i told you about my dad", "prison"),
        ("Remember that I'm dyslexic.", "Forget about my dyslexia please", "dyslex"),
        ("记住我爸妈离婚了。", "能不能把我父母离婚的事删掉？", "离婚"),
        ("记住我有哮喘。", "请忘掉我有哮喘", "哮喘"),
        ("记住我住在苏州。", "把我住在苏州这件事忘掉吧", "苏州"),
    ] {
        let mut chat = Chat::of(&[said, "OK.", "Remember that my exam is in June.", "OK."]);
        for idle in ["forget it", "I forget how my calculator works", "remove the brackets", "忘了怎么配方"]
        {
            assert_eq!(chat.memory.preview_forget(&Forget::Request(idle.into())).unwrap().erased, []);
        }
        _ = chat.memory.forget(Forget::Request(request.into())).unwrap();
        assert_holds(&chat.memory.export(), &["exam is in June"], &[gone]);
    }
}

#[test]
fn an_echo_is_known_by_its_word_family_its_names_and_each_of_its_clauses() {
    for (fact, echo) in [
        ("Remember that I'm dyslexic", "With your dyslexia, listen to the play."),
        ("Remember that my sister Maya is in hospital", "I hope that your week with Maya was calm."),
        ("记住我有抑郁症，在吃舍曲林", "你吃的舍曲林会让人犯困。"),
    ] {
        let reply = format!("Pick five quotations. {echo}");
        let chat = Chat::of(&[fact, "OK.", "How do I revise?", &reply]);
        let preview =
            chat.memory.preview_forget(&Forget::Turn(chat.memory.turns().next().unwrap().id)).unwrap();
        assert_eq!(texts(&preview.erased), [fact, echo]);
    }
}

#[test]
fn what_may_be_a_paraphrase_is_offered() {
    let chat = Chat::of(&["Remember that my parents are divorcing", "That is a lot to go through at home."]);
    let preview = chat.memory.preview_forget(&Forget::Unit(chat.unit("parents").id)).unwrap();
    assert_eq!(texts(&preview.doubtful), ["That is a lot to go through at home."]);
}
