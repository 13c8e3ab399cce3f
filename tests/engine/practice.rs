//! Practice and its marks, and the cards that the student writes.

use wengu::{Action, Card, Forget, Mastery, MistakeState::*, NewTurn, Request, Role, UnitId, UnitKind::*};

use crate::{
    chat::{Chat, DAY, HEADER, MINUTE, assert_holds, text_of},
    lessons::crate_got_wrong,
};

const SOFA: &str = "A 300 N sofa, μ = 0.5, is pushed with 80 N and stays put. What is the friction?";
const RIGHT: &str = "verdict: right\nconcept: forces in balance\nproblem: solved";

impl Chat {
    fn first_mistake(&self) -> UnitId {
        self.active(ErrorCorrection)[0].id.clone()
    }

    /// Returns the prompt that the tutor was sent.
    fn practise(&mut self, problem: &str) -> String {
        let mut request =
            NewTurn::user("Give me a problem to practise static friction.", self.wait(MINUTE).now);
        request.practises = Some(self.first_mistake());
        _ = self.memory.add([request]).unwrap();
        let prompt = text_of(&self.memory.context(&Request::new(HEADER, 600, self.now)).unwrap());
        _ = self.say(Role::Assistant, &format!("Here is one.\n\n{problem}"));
        prompt
    }

    fn ratings(&self) -> Vec<u8> {
        self.mistakes()[0].reviews.iter().map(|review| review.rating).collect()
    }
}

#[test]
fn the_tutor_is_given_the_mistake_and_its_reply_is_the_problem() {
    let mut chat = crate_got_wrong();
    chat.fill("en", 30).wait(DAY);
    let units = chat.memory.units().len();
    let prompt = chat.practise(SOFA);
    let (before, block) = prompt.split_once("<practice>").unwrap();
    assert_holds(before, &[], &["<lessons>", "crate", "friction"]);
    assert_holds(block, &["A 50 N crate", "wrong answer: C", "only matches the push", "no hint"], &[]);
    let problem = chat.active(TaskState).pop().unwrap();
    assert_eq!((&*problem.summary, &*problem.subject, problem.suggested), (SOFA, "static friction", false));
    assert_eq!(chat.memory.units().len(), units + 1);
}

#[test]
fn right_on_a_later_day_masters_it_and_it_comes_back_once() {
    let mut chat = crate_got_wrong();
    chat.wait(DAY).practise(SOFA);
    // Worked on paper, for longer than a session lasts.
    _ = chat.wait(45 * MINUTE).noted("80 N", "Yes: it only matches the push.", RIGHT);
    assert_eq!(chat.standings(), [("static friction".into(), Mastery::Mastered, 1, 1)]);
    assert_eq!((chat.mistakes()[0].state, chat.ratings()), (Resolved, vec![3]));

    for (days, comes_back) in [(0, true), (4, false)] {
        chat.wait(days * DAY)
            .practise(&format!("A desk is pushed with 2{days} N and stays put. Find the friction."));
        _ = chat.noted(&format!("2{days} N"), "Right.", RIGHT);
        assert_eq!(chat.mistakes()[0].comes_back(), comes_back);
    }
    chat.reopen();
    assert_eq!(chat.ratings(), [3, 3]);
}

#[test]
fn right_after_a_hint_or_on_the_same_day_resolves_nothing() {
    let mut chat = crate_got_wrong();
    chat.practise(SOFA);
    _ = chat.noted("80 N", "Yes.", RIGHT);
    chat.wait(DAY).practise("A desk is pushed with 25 N and stays put. Find the friction.");
    _ = chat.noted("Another hint, please.", "Is it moving?", "none");
    _ = chat.noted("25 N", "Yes.", RIGHT);
    assert_eq!((chat.mistakes()[0].state, chat.ratings()), (Open, vec![3, 2]));
}

#[test]
fn only_the_first_answer_is_marked_and_the_student_can_overrule_the_mark() {
    let mut chat = crate_got_wrong();
    chat.wait(DAY).practise(SOFA);
    _ = chat.noted("0.08 kN", "Not quite.", "verdict: wrong\ncorrection: It is 80 N.");
    let reply = chat.last_turn();
    _ = chat.noted("80 N", "Yes.", RIGHT);
    assert_eq!((chat.ratings(), chat.standings()[0].1), (vec![1], Mastery::Recurring));

    _ = chat.act(Action::MarkAnswer { reply: reply.clone(), is_right: true });
    assert_eq!(
        (chat.ratings(), chat.mistakes().len(), chat.standings()[0].1),
        (vec![3], 1, Mastery::Mastered)
    );
    _ = chat.act(Action::MarkAnswer { reply, is_right: false });
    assert_eq!((chat.ratings(), chat.mistakes().len()), (vec![1], 2));
}

#[test]
fn with_no_note_the_classifier_marks_the_answer() {
    for (answer, reply, rating) in [
        ("80 N, same as the push", "Exactly right. Static friction only matches the push.", 3),
        ("f = μN = 150 N", "Not quite. 150 N is the most that it can give. Is the sofa moving?", 1),
    ] {
        let mut chat = crate_got_wrong();
        chat.wait(DAY).practise(SOFA);
        assert_eq!(chat.play(&[answer, reply]).ratings(), [rating]);
    }
}

fn card(concept: &str, question: &str, claim: &str, correction: &str) -> Card {
    Card {
        concept: concept.into(),
        question: question.into(),
        claim: claim.into(),
        correction: correction.into(),
    }
}

#[test]
fn a_card_written_by_hand_is_a_mistake_like_any_other() {
    let mut chat = Chat::of(&[]);
    _ = chat.act(Action::AddCard { card: card("完全平方", "展开 (x+3)²", "x²+9", "x²+6x+9") });
    assert_eq!(chat.standings(), [("完全平方".into(), Mastery::Weak, 1, 0)]);
    assert_holds(&chat.prompt("我的错题有哪些？", 1000), &["x²+9", "x²+6x+9"], &[]);
    assert_holds(&chat.wait(DAY).practise("展开 (y-5)²"), &["展开 (x+3)²"], &[]);
    _ = chat.noted("y²-10y+25", "对。", RIGHT);
    assert_eq!(chat.mistakes()[0].state, Resolved);

    _ = chat.act(Action::Reopen { unit: chat.first_mistake() });
    assert_eq!((chat.mistakes()[0].state, chat.standings()[0].1), (Open, Mastery::Corrected));
    _ = chat.act(Action::EditCard { unit: chat.first_mistake(), card: card("", "", "", "别漏 6x") });
    _ = chat.memory.forget(Forget::Unit(chat.first_mistake())).unwrap();
    assert_holds(&chat.memory.export(), &[], &["x²+9", "别漏"]);
    assert!(chat.memory.act(Action::AddCard { card: card("a", " ", "", "b") }, chat.now).is_err());
}

#[test]
fn an_edit_changes_the_parts_given_and_moves_the_card_to_its_concept() {
    let mut chat = crate_got_wrong();
    let before = chat.mistakes().remove(0);
    let edit = Action::EditCard { unit: chat.first_mistake(), card: card("Equilibrium", "", "", "f = 12 N") };
    let cause = chat.act(edit).records[0].id().clone();
    let after = chat.mistakes().remove(0);
    assert_eq!(
        (&after.question, &after.claim, &*after.correction),
        (&before.question, &before.claim, "f = 12 N")
    );
    assert_eq!(chat.standings(), [("Equilibrium".into(), Mastery::Weak, 1, 0)]);

    _ = chat.act(Action::Undo { cause });
    assert_eq!((chat.mistakes(), &*chat.standings()[0].0), (vec![before], "static friction"));
}
