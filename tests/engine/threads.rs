//! One user's several chats.

use wengu::{NewTurn, Request, Role, UnitKind};

use crate::chat::{Chat, HEADER, assert_holds, text_of};

fn two_chats() -> Chat {
    let mut chat = Chat::of(&[]);
    chat.in_thread("poem").play(&["Remember that I am colour-blind.", "Noted."]);
    chat.play(&["Write a verse on autumn.", "Leaves drift over the quiet pond."]);
    chat.in_thread("tax").play(&["When is the return due?", "The return is due on 31 January."]);
    chat
}

#[test]
fn recent_turns_are_the_threads_and_the_profile_and_recall_are_the_users() {
    let mut chat = two_chats();
    let context = chat.in_thread("poem").context("Make it shorter.", 2000);
    assert_eq!(context.messages[3].content, "Leaves drift over the quiet pond.");
    assert_holds(&text_of(&context), &[], &["January"]);

    let context = chat.in_thread("new").context("What drifted over the pond?", 2000);
    assert_eq!(context.messages.len(), 1);
    assert_holds(&text_of(&context), &["colour-blind", "Leaves drift"], &[]);
}

#[test]
fn each_thread_has_its_own_task_and_constraints() {
    let mut chat = Chat::of(&[]);
    for (thread, task) in [("a", "Help me derive the lens equation."), ("b", "Help me solve 3x + 5 = 20.")] {
        chat.in_thread(thread).play(&[task, "Where would you start?"]);
        chat.play(&[
            "Our teacher is strict.",
            "I see.",
            "We are not allowed to use calculus.",
            "Understood.",
        ]);
    }
    assert_eq!(chat.active(UnitKind::TaskState).len(), 2);
    assert_eq!(chat.active(UnitKind::InstructionContext).len(), 2);
    chat.play(&["Let's change the topic.", "Sure."]);
    assert_holds(&chat.prompt("Hint?", 2000), &[], &["<task_state>", "<instruction_context>"]);
    let prompt = chat.in_thread("a").prompt("Hint?", 2000);
    assert_holds(&prompt, &["<task_state>\n- Help me derive the lens", "<instruction_context>"], &["3x"]);
}

#[test]
fn questions_that_overlap_get_their_own_replies() {
    let mut chat = Chat::of(&[]);
    for (thread, role, text) in [
        ("a", Role::User, "So heavier things fall faster, right?"),
        ("b", Role::User, "What is the capital of Peru?"),
        ("c", Role::Assistant, "Welcome!"),
        ("a", Role::Assistant, "No, that is not correct. All things fall alike."),
        ("b", Role::Assistant, "Lima."),
    ] {
        _ = chat.in_thread(thread).say(role, text);
    }
    let turns: Vec<_> = chat.memory.turns().map(|turn| turn.thread.unwrap().to_string()).collect();
    assert_eq!(turns, ["a", "a", "b", "b", "c"]);
    assert!(chat.unit("fall alike").mistake.unwrap().claim.contains("heavier"));

    let (thread, mut request) = ("a".into(), Request::new(HEADER, 900, chat.now));
    request.thread = Some(&thread);
    assert!(chat.memory.context(&request).unwrap().messages[0].content.ends_with("faster, right?"));
}

#[test]
fn a_deleted_thread_leaves_nothing_and_does_not_come_back() {
    let mut chat = two_chats();
    let mut asked = NewTurn::user("And one on snow?", chat.now).in_thread("poem");
    asked.tags = vec!["secret".into()];
    let question = chat.memory.add([asked]).unwrap().turns.remove(0);
    _ = chat.memory.add_tool_result(&question, "rhymes", "glow, below", None, chat.now).unwrap();
    let backup = chat.memory.export();

    _ = chat.memory.delete_thread(&"poem".into(), chat.now).unwrap();
    _ = chat.memory.add([NewTurn::assistant("Snow settles.", chat.now).answering(question)]).unwrap();
    _ = chat.memory.import(&backup).unwrap();
    assert_holds(&chat.memory.export(), &["January"], &["colour", "Leaves", "now", "glow", "secret"]);
    let threads: Vec<_> = chat.memory.threads().into_iter().map(|it| (it.id.to_string(), it.turns)).collect();
    assert_eq!((threads, chat.memory.turns().len()), (vec![("tax".into(), 2)], 2));
    assert_eq!(chat.memory.delete_thread(&"poem".into(), chat.now).unwrap().records, []);
}
