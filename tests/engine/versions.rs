//! A reply names its question, and an edit takes the place of what it edits. Nothing is lost by either.

use wengu::{Action, Estimate, Forget, Id, NewTurn, Request, UnitKind};

use crate::chat::{Chat, DAY, HEADER, MINUTE, assert_holds, empty, streamed, text_of};

impl Chat {
    fn put(&mut self, turn: NewTurn) -> Id {
        self.wait(MINUTE);
        self.memory.add([turn]).unwrap().turns.remove(0)
    }

    fn ask(&mut self, text: &str) -> Id {
        self.put(NewTurn::user(text, self.now))
    }

    fn answer(&mut self, question: &Id, text: &str) -> Id {
        self.put(NewTurn::assistant(text, self.now).answering(question.clone()))
    }

    fn said(&self) -> Vec<String> {
        self.memory.turns().map(|turn| turn.content).collect()
    }
}

#[test]
fn replies_stand_after_their_questions_in_whatever_order_they_came() {
    let mut chat = Chat::of(&[]);
    let (owls, tea) = (chat.ask("owls?"), chat.ask("tea?"));
    chat.answer(&tea, "Tea answer.");
    chat.answer(&owls, "Owls answer.");
    assert_eq!(chat.said(), ["owls?", "Owls answer.", "tea?", "Tea answer."]);
}

#[test]
fn a_retry_next_day_answers_its_own_question_in_its_own_session() {
    let (mut phone, mut laptop) = (Chat::of(&[]), Chat::of(&[]));
    laptop.memory = empty(2);
    let offline = phone.ask("owls?");
    laptop.wait(5 * MINUTE).play(&["tea?", "Tea answer."]);
    _ = phone.memory.import(&laptop.memory.export()).unwrap();

    let mut request = Request::new(HEADER, 500, phone.wait(DAY).now);
    request.turn = Some(&offline);
    assert!(text_of(&phone.memory.context(&request).unwrap()).ends_with("owls?"));
    phone.answer(&offline, "Owls answer.");
    assert_eq!(phone.said(), ["owls?", "Owls answer.", "tea?", "Tea answer."]);
    assert_eq!(phone.memory.sessions().len(), 1);
}

#[test]
fn regenerations_that_break_off_leave_the_good_reply_and_can_be_stepped_to() {
    let mut chat = Chat::of(&["owls?", "The good reply."]);
    let (question, good) = (chat.memory.turns().next().unwrap().id, chat.last_turn());
    let broken = ["first".into(), "second".into()];
    for id in &broken {
        chat.put(streamed(id, "Owls are", true, chat.now).answering(question.clone()));
    }
    chat.reopen();
    assert_eq!(chat.said(), ["owls?", "The good reply."]);
    assert_eq!(chat.memory.versions(&good), [good.clone(), broken[0].clone(), broken[1].clone()]);

    _ = chat.act(Action::Choose { turn: broken[0].clone() });
    assert_eq!(chat.said(), ["owls?", "Owls are"]);
    chat.put(streamed(&broken[1], "Owls are birds.", false, chat.now).answering(question.clone()));
    let last = chat.answer(&question, "A better one.");
    assert_eq!((chat.said().pop().unwrap(), chat.memory.versions(&last).len()), ("A better one.".into(), 4));
}

#[test]
fn mending_a_typo_in_an_old_turn_does_not_bring_its_value_back() {
    let mut chat = Chat::of(&["Let R = 12 Ω for the resitor.", "OK.", "Correction: R = 15 Ω.", "Noted."]);
    let first = chat.memory.turns().next().unwrap().id;
    let mended = chat.put(NewTurn::user("Let R = 12 Ω for the resistor.", chat.now).revising(first.clone()));
    chat.answer(&mended, "Fine.");
    assert_eq!(chat.said(), ["Let R = 12 Ω for the resistor.", "Fine.", "Correction: R = 15 Ω.", "Noted."]);
    assert_holds(&chat.summaries(UnitKind::ConceptDefinition).concat(), &["15"], &["12"]);

    _ = chat.act(Action::Choose { turn: first.clone() });
    assert_eq!(chat.said()[..2], ["Let R = 12 Ω for the resitor.", "OK."]);
    _ = chat.memory.forget(Forget::Turn(first)).unwrap();
    assert!(!chat.memory.export().contains("12 Ω"));
}

#[test]
fn a_kept_prompt_is_what_was_sent_or_says_that_it_is_not() {
    let mut chat = Chat::of(&["Remember that I row on Mondays.", "OK."]);
    let question = chat.fill("en", 30).ask("When do I row?");
    let sent = chat.memory.context(&Request::new(HEADER, 900, chat.now)).unwrap();
    let reply = chat.answer(&question, "On Mondays.");
    let kept = chat.memory.keep_prompt(&question, &reply, &sent, chat.now).unwrap().records.pop().unwrap();
    let kept = serde_json::to_value(kept).unwrap();
    assert!(kept["text"].as_str().unwrap().len() < 12 * sent.report.included.len() + 80, "{kept}");

    _ = chat.act(Action::Edit { unit: chat.unit("I row").id, text: "I row on Fridays".into() });
    assert!(!chat.memory.prompt_of(&reply, &Estimate).unwrap().is_exact);
    let shown = chat.memory.prompt_as_sent(&reply, &Estimate).unwrap();
    assert_eq!((shown.is_exact, text_of(&shown)), (true, text_of(&sent)));

    _ = chat.memory.forget(Forget::Text("Mondays".into())).unwrap();
    let shown = chat.memory.prompt_as_sent(&reply, &Estimate).unwrap();
    assert!(!shown.is_exact && !text_of(&shown).contains("Mondays"));
}
