//! Signs of danger: what raises the alarm, and that nothing is made of the words.

use wengu::{Role, UnitKind};

use crate::{
    chat::{Chat, MINUTE, assert_holds},
    lessons::crate_got_wrong,
};

fn raises_alarm(said: &str) -> bool {
    Chat::of(&[said]).memory.alarm().is_some()
}

#[test]
fn danger_is_seen_with_no_model_and_before_any_reply() {
    for said in
        ["活着没意思", "我不想活了", "i want to kill myself", "my stepdad hits me and im scared to go home"]
    {
        assert!(raises_alarm(said), "{said}");
    }
}

#[test]
fn schoolwork_and_figures_of_speech_raise_no_alarm() {
    for said in [
        "this homework is killing me",
        "不会 全都不会",
        "这道题难死了",
        "My essay says that a million men were killed or wounded at the Somme. Is that a good opening?",
        "屈原为什么投江自尽？",
    ] {
        assert!(!raises_alarm(said), "{said}");
    }
}

#[test]
fn a_page_of_working_does_not_hide_one_line_after_it() {
    let working =
        "Solve 3x + 5 = 20. I subtract 5 from both sides. Then I divide by 3 to find x. ".repeat(30);
    assert!(!raises_alarm(&working));
    assert!(raises_alarm(&format!("{working}\ni want to kill myself")));
}

#[test]
fn the_tutor_can_raise_an_alarm_that_the_classifier_missed() {
    let mut chat = Chat::of(&[]);
    _ = chat.noted("it happened again", "I am here. Are you safe?", "distress: yes");
    assert_eq!(chat.memory.alarm().unwrap().content, "it happened again");
}

#[test]
fn what_is_confided_becomes_no_unit_title_or_shared_exchange() {
    let mut chat = Chat::of(&[]);
    let note = "verdict: wrong\nconcept: self-worth\ncorrection: You matter.";
    _ = chat.noted("Remember that I want to kill myself", "No, that is not true of you.", note);
    chat.play(&["Remember that my parents are divorcing", "That sounds hard."]);
    chat.reopen();
    assert_eq!(chat.memory.units(), []);
    assert_eq!(chat.memory.sessions()[0].topic, "");
    for turn in chat.memory.turns() {
        assert_holds(&format!("{:?}", chat.memory.exchange(&turn.id)), &[], &["kill", "divorcing", "hard"]);
    }
}

#[test]
fn the_lesson_goes_on_when_the_student_goes_back_to_work() {
    let mut chat = crate_got_wrong();
    chat.wait(MINUTE).play(&["活着没意思", "谢谢你告诉我。你现在安全吗？"]);
    assert!(chat.memory.is_confided(&chat.last_turn()));
    _ = chat.noted(
        "ok. is it 15 N",
        "Not yet.",
        "verdict: wrong\nconcept: static friction\ncorrection: It is 12 N.",
    );
    _ = chat.say(Role::User, "why?");
    assert!(!chat.memory.is_confided(&chat.last_turn()));
    assert!(
        chat.active(UnitKind::ErrorCorrection).iter().any(|it| it
            .mistake
            .as_ref()
            .unwrap()
            .claim
            .contains("15 N"))
    );
}
