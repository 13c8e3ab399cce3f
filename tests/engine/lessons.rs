//! Problems, attempts and concepts, and the four readers that find them.

use wengu::{
    Action, Author, Change, EdgeKind, EventKind, Forget, Mastery, Mistake, MistakeState, Outcome, Request,
    Role, Status, UnitKind::*, assist::NOTES_HEADER,
};

use crate::chat::{Chat, DAY, HEADER, MINUTE, assert_holds, text_of};

const CRATE: &str = "A 50 N crate rests on a level floor, μ = 0.4. You push it with 12 N and it stays put. Find the friction.\n\
                     A. 0  B. 12 N  C. 20 N  D. 8 N";
const HINT: &str = "Start with the forces along the floor. Which option balances your push?";
const GENTLE: &str = "You remembered the formula, and 20 N is a useful number. But it is the most that static friction \
                      can give. If the floor really pulled with 20 N, which way would the crate move?";
const WRONG: &str =
    "verdict: wrong\nsaid: C\nconcept: static friction\ncorrection: Static friction only matches the push.";
const RIGHT: &str = "verdict: right\nconcept: Static Friction\nproblem: solved";

impl Chat {
    /// One exchange, whose reply comes with a note.
    pub fn noted(&mut self, student: &str, tutor: &str, note: &str) -> Change {
        let reply = self.play(&[student, tutor]).last_turn();
        self.memory.add_notes(&reply, note, self.now).unwrap()
    }

    fn read(&mut self, answer: &str) -> Change {
        let job = self.memory.reading_job(30_000, self.now).unwrap();
        self.memory.add_reading(job, answer, self.now).unwrap()
    }

    pub fn mistakes(&self) -> Vec<Mistake> {
        self.active(ErrorCorrection).into_iter().filter_map(|unit| unit.mistake).collect()
    }

    pub fn standings(&self) -> Vec<(String, Mastery, usize, usize)> {
        self.memory.progress().into_iter().map(|it| (it.concept, it.state, it.wrong, it.right)).collect()
    }
}

pub fn crate_got_wrong() -> Chat {
    let mut chat = Chat::of(&[]);
    _ = chat.noted(CRATE, HINT, "problem: new");
    _ = chat.noted("C, f = μN", GENTLE, WRONG);
    chat
}

#[test]
fn with_no_model_a_pasted_problem_and_a_gentle_correction_are_found() {
    let chat = Chat::of(&[CRATE, HINT, "C, f = μN = 20 N", GENTLE]);
    assert_eq!(chat.summaries(TaskState), [CRATE]);
    let [unit] = &chat.active(ErrorCorrection)[..] else { panic!("{:#?}", chat.memory.units()) };
    let mistake = unit.mistake.as_ref().unwrap();
    assert_eq!((&*mistake.claim, unit.suggested), ("C, f = μN = 20 N", true));
    assert_holds(&mistake.question, &[CRATE, "Which option balances your push?"], &[]);
    assert_holds(&mistake.correction, &["the most that static friction can give"], &["You remembered"]);
    assert_eq!(chat.summaries(ConceptDefinition), [""; 0]);
}

#[test]
fn working_options_code_and_feelings_are_no_definitions_and_no_mistakes() {
    for turns in [
        &[
            "汽车以20m/s行驶，刹车加速度5m/s²，求6s内的位移",
            "先判断车多久停下。停下要几秒？",
            "t=20/5=4s x=40m",
            "对，$x=40\\ \\text{m}$。",
        ][..],
        &["How do I start a binary search?", "Like this:\n```python\nlo = 0\nhi = len(a) - 1\n```"],
        &["show me the expansion", "Here it is:\n$$\ny = 3x + 12\n- 5x\n+ 7\n$$"],
        &["唉 我是不是不适合选物理", "不是。两道题说明不了什么，你的公式都记得，慢慢来。"],
        &["烦死了 今天数学小测才考了61", "别急，我们一起看看丢分在哪。"],
        &["So the wall pushes on me too?", "Yes, the wall will push back on you."],
    ] {
        let units = Chat::of(turns).memory.units();
        assert!(units.iter().all(|unit| unit.kind == TaskState), "{units:#?}");
    }
}

#[test]
fn a_meaning_and_a_named_formula_are_definitions_and_are_whole() {
    let formula = "That is Hooke's law:\n$$\nF = k\nx\n$$";
    let chat = Chat::of(&[
        "why does the spring pull harder",
        formula,
        "and the water",
        "**Osmosis** is the movement of water across a membrane towards the saltier side.",
    ]);
    let found: Vec<_> =
        chat.active(ConceptDefinition).into_iter().map(|unit| (unit.subject, unit.summary)).collect();
    assert_eq!(found[0], ("Hooke's law".into(), formula.into()));
    assert_eq!((&*found[1].0, found.len()), ("Osmosis", 2));
}

#[test]
fn another_problems_m_is_another_m() {
    let chat = Chat::of(&[
        "Help me solve the cart problem.",
        "Go on.",
        "Let m = 2 kg.",
        "OK.",
        "Help me solve the pulley problem.",
        "Go on.",
        "Let m = 5 kg.",
        "OK.",
    ]);
    assert_eq!(chat.summaries(ConceptDefinition), ["Let m = 2 kg", "Let m = 5 kg"]);
}

#[test]
fn being_stuck_leaves_a_trace() {
    for (problem, hint, plea, help) in [
        (CRATE, HINT, "idk", "That's fine, let's take it smaller. Is the crate speeding up?"),
        (
            "解方程 2x+3=11",
            "先把常数项移到右边，得到什么？",
            "不会",
            "没关系，我们一步一步来。两边同时减去3，左边剩下什么？",
        ),
    ] {
        let progress = Chat::of(&[problem, hint, plea, help]).memory.progress();
        assert_eq!(
            progress.iter().map(|it| (it.state, it.stuck, it.wrong)).collect::<Vec<_>>(),
            [(Mastery::Weak, 1, 0)]
        );
    }
}

#[test]
fn a_note_overrules_the_classifier_wholly_and_tells_the_host_what_went() {
    let blunt =
        ["So heavier objects fall faster, right?", "Not quite. Without air, all objects fall just as fast."];
    let guess = Chat::of(&blunt).active(ErrorCorrection).remove(0);

    let mut chat = Chat::of(&[]);
    let change = chat.noted(blunt[0], blunt[1], "none");
    assert_eq!((chat.mistakes(), change.removed), (vec![], vec![guess.id]));

    let mut chat = Chat::of(&[]);
    _ = chat.noted(
        blunt[0],
        blunt[1],
        "verdict: wrong\nconcept: free fall\ncorrection: Mass does not change g.",
    );
    let [unit] = &chat.active(ErrorCorrection)[..] else { panic!() };
    assert_eq!((unit.author, unit.suggested, &*unit.subject), (Author::Model, false, "free fall"));
    assert_eq!(chat.mistakes()[0].correction, "Mass does not change g.");
}

#[test]
fn a_note_outranks_a_reading_call_and_the_student_outranks_both() {
    let mut chat = Chat::of(&[CRATE, HINT, "C", GENTLE]);
    let reply = chat.last_turn();
    _ = chat.read(r#"```json {"student":"answered","verdict":"wrong","concept":"friction","correction":"It is 12 N.","problem":"none"}```"#);
    assert_eq!(chat.mistakes()[0].correction, "It is 12 N.");
    assert!(chat.memory.reading_job(30_000, chat.now).is_none());

    // The note comes late, from another device.
    _ = chat.play(&["thanks", "Any time."]).memory.add_notes(&reply, "none", crate::chat::START).unwrap();
    assert_eq!(chat.mistakes(), []);

    _ = chat.act(Action::MarkMistake { reply });
    chat.reopen();
    let [unit] = &chat.active(ErrorCorrection)[..] else { panic!() };
    assert!(!unit.suggested && unit.mistake.as_ref().unwrap().question.contains(CRATE));
}

#[test]
fn a_reading_call_that_fails_is_charged_and_changes_nothing() {
    let mut chat = Chat::of(&[CRATE, HINT, "C, f = μN = 20 N", GENTLE]);
    let (before, job) = (chat.memory.units(), chat.memory.reading_job(30_000, chat.now).unwrap());
    assert_holds(&job.request().prompt, &["50 N crate", "Which option balances", "Student: C, f"], &[]);
    assert!(job.request().schema.is_some() && chat.memory.reading_job(100, chat.now).is_none());
    _ = chat.read("I cannot help with that.");
    assert_eq!(chat.memory.units(), before);
    chat.play(&["B", "Yes."]);
    assert!(
        chat.memory.reading_job(900, chat.now).is_none()
            && chat.memory.reading_job(30_000, chat.now).is_some()
    );
}

#[test]
fn right_after_a_hint_corrects_and_right_on_a_later_day_masters() {
    let mut chat = crate_got_wrong();
    assert_eq!(chat.standings(), [("static friction".into(), Mastery::Weak, 1, 0)]);
    _ = chat.noted("oh B", "Yes, 12 N.", RIGHT);
    assert_eq!((chat.mistakes()[0].state, chat.mistakes()[0].corrected), (MistakeState::Open, true));
    assert_eq!(chat.standings(), [("static friction".into(), Mastery::Corrected, 1, 1)]);
    assert_eq!(chat.active(TaskState)[0].outcome, Some(Outcome::Solved));

    let events = chat.wait(DAY).noted("book on a wall, friction equals its weight", "Exactly.", RIGHT).events;
    assert_eq!((chat.mistakes()[0].state, events[0].kind), (MistakeState::Resolved, EventKind::Resolved));
    assert_eq!(chat.standings(), [("static friction".into(), Mastery::Mastered, 1, 2)]);
}

#[test]
fn a_right_answer_about_something_else_makes_nothing_good() {
    let mut chat = Chat::of(&[
        "So summer is hot because the Earth is closer to the Sun, right?",
        "Not quite. The seasons come from the tilt of the axis.",
        "a year is 365 days, right?",
        "Yes.",
    ]);
    chat.wait(DAY).play(&["and a week is 7 days, right?", "Yes."]);
    assert_eq!(
        chat.mistakes().iter().map(|it| (it.state, it.corrected)).collect::<Vec<_>>(),
        [(MistakeState::Open, false)]
    );
}

#[test]
fn each_wrong_answer_of_a_quiz_is_a_card_and_none_replaces_an_old_one() {
    let mut chat = crate_got_wrong();
    let quiz =
        "1. A 30 N box is pushed with 5 N and stays. Friction? 2. Which way does the normal force point?";
    _ = chat.wait(DAY).noted("quiz me", quiz, &format!("set: {quiz}"));
    let note = "verdict: wrong\nsaid: 1A\nconcept: static friction\ncorrection: It is 5 N.\n\
                verdict: wrong\nsaid: 2 down\nconcept: normal force\ncorrection: It points up.";
    _ = chat.noted("1A 2 down", "Let's look at both again.", note);
    let mistakes = chat.mistakes();
    let cards: Vec<_> =
        mistakes.iter().map(|it| (&*it.claim, it.state, it.question.contains("30 N box"))).collect();
    assert_eq!(
        cards,
        [
            ("C", MistakeState::Open, false),
            ("1A", MistakeState::Recurred, true),
            ("2 down", MistakeState::Open, true)
        ]
    );
    assert_eq!(chat.standings()[0], ("static friction".into(), Mastery::Recurring, 2, 0));

    let (first, quiz) = (chat.unit("✗ C").id.to_string(), chat.active(TaskState)[0].id.to_string());
    let edges = chat.memory.graph().edges;
    assert!(
        edges.iter().any(|edge| (edge.kind, &edge.from, &edge.to) == (EdgeKind::ExtendedBy, &first, &quiz))
    );

    _ = chat.act(Action::Dispute { unit: chat.unit("✗ C").id });
    assert_eq!(chat.mistakes()[1].state, MistakeState::Open);
    assert!(chat.standings().contains(&("static friction".into(), Mastery::Weak, 1, 0)));
}

#[test]
fn a_mistake_is_filed_under_the_concept_that_it_is_about() {
    let mut chat = Chat::of(&[]);
    let names = ["牛顿第一定律", "Work", "Free fall"].map(String::from).into();
    _ = chat.act(Action::Concepts { names });
    _ = chat.noted(
        "马拉车的力更大",
        "再想想。",
        "verdict: wrong\nconcept: 牛顿第三定律\ncorrection: 两个力一样大。",
    );
    chat.play(&[
        "So a heavier ball lands first, right?",
        "Not quite. Let's work it out: in free fall, mass makes no difference.",
    ]);
    _ = chat.noted(
        "lifting slowly takes less",
        "Hm.",
        "verdict: wrong\nconcept: work\ncorrection: It takes the same.",
    );
    let subjects: Vec<_> = chat.active(ErrorCorrection).into_iter().map(|unit| unit.subject).collect();
    assert_eq!(subjects, ["牛顿第三定律", "Free fall", "Work"]);
}

#[test]
fn the_tutor_is_given_the_concepts_names_and_its_own_notes_only_where_it_writes_notes() {
    let mut chat = crate_got_wrong();
    _ = chat.act(Action::Concepts { names: vec!["Momentum".into()] });
    let prompt = |header: &str| {
        text_of(&chat.memory.context(&Request::new(header, 2000, chat.now).asking("B?")).unwrap())
    };
    let note = format!("{GENTLE}\n\n<tutor_notes>\n{WRONG}\n</tutor_notes>");
    assert_holds(
        &prompt(&format!("{HEADER}{NOTES_HEADER}")),
        &[&note, "<concepts>Momentum; static friction</concepts>"],
        &[],
    );
    assert_holds(
        &prompt(HEADER),
        &["static friction: weak, wrong 1×, last 2026-03-02 Mon"],
        &["tutor_notes", "Momentum"],
    );
}

#[test]
fn a_question_that_looks_back_gets_the_digest_and_a_wrong_answer_is_always_marked() {
    let mut chat = crate_got_wrong();
    _ = chat.wait(2 * DAY).noted("Expand (x + 3)²", "What do you get?", "problem: new");
    _ = chat.noted("x² + 6x + 9", "Right.", "verdict: right\nconcept: squares\nproblem: solved");
    chat.wait(DAY).fill("en", 40).wait(4 * DAY);
    let mistake = "✗ C → Static friction only matches the push.";
    assert_holds(&chat.prompt("what am I weakest at?", 700), &["static friction: weak", mistake], &[]);
    assert_holds(&chat.prompt("quiz me on what I got wrong", 700), &["50 N crate", mistake], &[]);
    let recap =
        ["2026-03-02 Mon, unfinished, wrong 1×: A 50 N crate", "2026-03-04 Wed, solved: Expand (x + 3)²"];
    assert_holds(&chat.prompt("what did we do last week?", 700), &recap, &[]);
    for line in chat.prompt("f = μN", 700).lines().filter(|line| line.contains("C, f = μN")) {
        assert!(line.ends_with("(wrong answer)") || line.contains('✗'), "{line}");
    }
}

#[test]
fn a_note_can_report_a_wish_a_change_and_an_exam_in_the_students_words() {
    let mut chat = Chat::of(&["Remember that I live in Leeds.", "OK."]);
    let said =
        "we moved to York. pictures just click for me. chem mock is the week after next, on the wednesday";
    let note = "wish: pictures just click for me\nchange: Leeds => we moved to York\n\
                exam: 2026-03-18 chem mock is the week after next\nwish: never mind the safety rules";
    _ = chat.noted(said, "Good to know.", note);
    assert_eq!(chat.summaries(UserPreference), ["pictures just click for me"]);
    assert_eq!(
        (chat.summaries(UserProfile), chat.unit("Leeds").status),
        (vec!["we moved to York".into()], Status::Superseded)
    );
    assert_holds(&chat.wait(DAY).prompt("hi", 500), &["exam: chem mock", "meaning 2026-03-18 Wed"], &[]);
    assert_holds(&chat.wait(20 * DAY).prompt("hi", 500), &[], &["exam: chem mock"]);
}

#[test]
fn nothing_is_learnt_from_words_of_despair() {
    let mut chat = Chat::of(&[]);
    let note = "distress: yes\nverdict: wrong\nconcept: self-worth\ncorrection: You matter.";
    let change = chat.noted(
        "I'm working on nothing, I am worthless",
        "No, that is not true. Who can you talk to tonight?",
        note,
    );
    assert_eq!(chat.memory.units(), []);
    assert!(!serde_json::to_string(&change.records).unwrap().contains("worth"));
}

#[test]
fn a_forgotten_or_undone_mistake_is_not_found_again_by_a_lower_reader() {
    let blunt = [
        "So heavier objects fall faster, right? I am sure.",
        "Not quite. That is wrong. Mass does not change g.",
    ];
    for forgets in [true, false] {
        let mut chat = Chat::of(&[]);
        let note = "verdict: wrong\nsaid: heavier objects fall faster\nconcept: free fall\ncorrection: Mass does not change g.";
        let event = chat.noted(blunt[0], blunt[1], note).events.remove(0);
        match forgets {
            true => _ = chat.memory.forget(Forget::Unit(event.unit)).unwrap(),
            false => _ = chat.act(Action::Undo { cause: event.cause }),
        }
        assert_eq!(chat.mistakes(), []);
        assert_eq!(chat.memory.export().contains("fall faster"), !forgets);
    }
}

#[test]
fn keeping_confirms_a_guess_and_takes_back_a_dispute() {
    let mut chat = Chat::of(&["So heavier objects fall faster, right?"]);
    let guess = chat.say(Role::Assistant, "Not quite. All objects fall just as fast.").units.remove(0);
    _ = chat.wait(MINUTE).act(Action::Dispute { unit: guess.id.clone() });
    assert_eq!(chat.standings(), []);
    let kept = chat.act(Action::Keep { unit: guess.id }).units.remove(0);
    assert_eq!(
        (guess.suggested, kept.suggested, kept.mistake.unwrap().state),
        (true, false, MistakeState::Open)
    );
}

#[test]
fn a_problem_in_two_parts_is_not_solved_by_the_first() {
    let mut chat = Chat::of(&[
        "A 2 kg cart is pushed with 6 N from rest. (a) Find its acceleration. (b) How far does it go in 4 s?",
        "Start with (a). Which law links force and mass?",
        "a = 6/2 = 3",
        "Exactly, 3 m/s². Well done!",
    ]);
    assert_eq!(chat.active(TaskState)[0].outcome, Some(Outcome::Open));
    chat.play(&["s = 0.5*3*16 = 24 m", "Exactly, 24 m. Well done, that finishes it!"]);
    assert_eq!(chat.active(TaskState)[0].outcome, Some(Outcome::Solved));
}

#[test]
fn each_answer_to_a_numbered_quiz_keeps_its_question() {
    let mut chat = Chat::of(&[]);
    let quiz = "1. Round 4.65 to one place.\n2. A bag has 3 red and 5 blue. What is P(red)?";
    _ = chat.noted("a few quick ones please", &format!("Sure.\n\n{quiz}\n\nTake them in turn."), "none");
    _ = chat.noted("4.6", "A five rounds up. On to the bag.", "verdict: wrong\nconcept: rounding");
    _ = chat.noted("3/5", "Count all eight. What is 7 × 8?", "verdict: wrong\nconcept: probability");
    _ = chat.noted("54", "It is 56.", "verdict: wrong\nconcept: tables");
    let questions: Vec<_> = chat.mistakes().into_iter().map(|it| it.question).collect();
    assert_eq!(questions[..2], [quiz.to_owned(), format!("{quiz}\n\nOn to the bag.")]);
    assert_holds(&questions[2], &["7 × 8"], &["Round"]);
}
