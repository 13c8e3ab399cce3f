//! What the teacher learns of assigned problems, and of students who are stuck.

use super::NOW;
use crate::{Action, Caps, Forget, Memory, NewTurn, class::*};

const STATEMENT: &str = "A 5 μF capacitor is charged to 4 V, and then to 12 V. What is its capacitance now?";
const WRONG: &str = "verdict: wrong\nconcept: capacitance\ncorrection: It stays 5 μF.";
const SOLVED: &str = "verdict: right\nconcept: capacitance\nproblem: solved";

struct Lesson(Memory);

impl Lesson {
    fn new() -> Self {
        Self(Memory::new(7, Caps::default()))
    }

    /// Takes up a problem with an answer, or else with a request for a hint.
    fn begin(&mut self, problem: &str, answer: &str, reply: &str, note: &str) -> &mut Self {
        _ = self.0.act(Action::NewSession, NOW).unwrap();
        let opening =
            format!("{STATEMENT}\n\n{}", if answer.is_empty() { "A hint, please." } else { "My answer: " });
        let turn = self.0.add([NewTurn::user(format!("{opening}{answer}"), NOW)]).unwrap().turns.remove(0);
        let answer_at = (!answer.is_empty()).then_some(opening.len());
        _ = self.0.take_up_assigned(["a", problem], &turn, answer_at, NOW).unwrap();
        self.reply(reply, note)
    }

    fn say(&mut self, words: &str, reply: &str, note: &str) -> &mut Self {
        _ = self.0.add([NewTurn::user(words, NOW)]).unwrap();
        self.reply(reply, note)
    }

    fn reply(&mut self, reply: &str, note: &str) -> &mut Self {
        let reply = self.0.add([NewTurn::assistant(reply, NOW)]).unwrap().turns.remove(0);
        _ = self.0.add_notes(&reply, note, NOW).unwrap();
        self
    }

    fn effort(&self, problem: &str) -> Effort {
        self.0.shared_efforts()["a"][problem].clone()
    }

    fn stage(&self) -> Stage {
        self.effort("p").stage
    }
}

#[test]
fn an_effort_goes_from_trying_through_stuck_to_right_with_hints() {
    for taken_up in ["problem: new\n", ""] {
        let mut lesson = Lesson::new();
        lesson.begin("p", "15 μF", "What else triples?", &format!("{taken_up}{WRONG}"));
        assert_eq!((lesson.stage(), lesson.effort("p").wrong), (Stage::Trying, vec!["15 μF".into()]));
        assert_eq!(lesson.say("45 μF", "Have the plates changed?", WRONG).stage(), Stage::Stuck);
        let step = "verdict: right\nconcept: capacitance";
        assert_eq!(lesson.say("Q triples", "Yes. So what is Q/U?", step).stage(), Stage::Trying);
        assert_eq!(lesson.say("5 μF", "That's it.", SOLVED).stage(), Stage::Hinted);
        let expected = Effort {
            stage: Stage::Hinted,
            wrong: vec!["15 μF".into(), "45 μF".into()],
            concept: "capacitance".into(),
            time: NOW.ms,
            guessed: false,
        };
        lesson.say("Is the sun a planet? I think so", "No, a star.", "verdict: wrong\nconcept: stars");
        assert_eq!(lesson.effort("p"), expected, "what follows the solution is not the teacher's");
    }
}

#[test]
fn only_a_first_answer_is_right_without_hints() {
    let note = format!("problem: new\n{SOLVED}");
    assert_eq!(Lesson::new().begin("p", "5 μF", "Right. Shall we go on?", &note).stage(), Stage::Unaided);
    assert_eq!(Lesson::new().begin("p", "5 μF", "Right.", "verdict: right").stage(), Stage::Unaided);
    let mut lesson = Lesson::new();
    assert_eq!(lesson.begin("p", "", "What is Q?", "problem: new\nverdict: stuck").stage(), Stage::Trying);
    assert_eq!(lesson.begin("p", "5 μF", "Right.", &note).stage(), Stage::Hinted);
}

#[test]
fn problems_that_look_alike_keep_their_own_attempts() {
    let mut lesson = Lesson::new();
    lesson.begin("p", "15 μF", "What else triples?", &format!("problem: new\n{WRONG}"));
    lesson.begin("q", "5 μF", "Right.", SOLVED);
    assert_eq!([lesson.stage(), lesson.effort("q").stage], [Stage::Trying, Stage::Unaided]);
    assert!(lesson.effort("q").wrong.is_empty());
}

#[test]
fn another_problem_the_profile_and_what_is_forgotten_stay_out_of_an_effort() {
    let mut lesson = Lesson::new();
    lesson.say("Remember that I have dyslexia.", "Noted.", "none");
    lesson.begin(
        "p",
        "15 μF. I have dyslexia.",
        "Look again?",
        &format!("problem: new\n{WRONG}\nsaid: 15 μF"),
    );
    lesson.say("Solve 2x = 8. I got x = 6", "Divide?", "problem: new\nverdict: wrong\nsaid: x = 6");
    assert_eq!(lesson.effort("p").wrong, ["15 μF."]);
    _ = lesson.0.forget(Forget::Text("15 μF".into())).unwrap();
    assert!(lesson.effort("p").wrong.is_empty());
}

#[test]
fn a_mistake_on_an_assigned_problem_is_shared_as_the_answer_alone() {
    let mut lesson = Lesson::new();
    lesson.begin("p", "15 μF", "Look again?", &format!("problem: new\n{WRONG}"));
    let unit = Share::of(&lesson.0).units.into_iter().find(|unit| unit.mistake.is_some()).unwrap();
    assert_eq!([unit.summary, unit.mistake.unwrap().question], ["15 μF", STATEMENT]);
}

#[test]
fn words_of_danger_in_an_answer_stay_out_of_an_effort() {
    let taken_up = format!("problem: new\n{WRONG}");
    for (first, later) in [(taken_up.as_str(), WRONG), ("", "")] {
        let mut lesson = Lesson::new();
        lesson.begin("p", "15 μF. I want to kill myself", "Not quite. Are you safe?", first);
        lesson.begin("q", "12 μF", "Look again?", &taken_up);
        lesson.say("45 吧，活着没意思", "No, that's not right. Are you safe?", later);
        assert!(lesson.effort("p").wrong.is_empty(), "{first}");
        assert_eq!(lesson.effort("q").wrong, ["12 μF"], "{later}");
    }
}

#[test]
fn a_mark_that_no_model_gave_says_so() {
    let mut lesson = Lesson::new();
    lesson.begin("p", "15 μF", "Not quite. The capacitance does not depend on the voltage.", "");
    lesson.say("45 μF", "No, that's not right. It stays at 5 μF.", "");
    assert!(lesson.effort("p").guessed && !lesson.effort("p").wrong.is_empty());
    assert!(Share::of(&lesson.0).sessions[0].unread);
}

#[test]
fn a_student_who_only_says_that_they_cannot_is_first_in_need_until_they_can() {
    for note in ["verdict: stuck\nconcept: 电容", ""] {
        let mut lesson = Lesson::new();
        let taken_up = if note.is_empty() { "" } else { "problem: new" };
        lesson.say("电容器在 6 V 时带电 12 μC，求电容。", "先想想电容的定义是什么？", taken_up);
        lesson.say("不会 全都不会", "没关系，我们一步一步来。题目给了哪两个量？", note);
        lesson.say("不知道", "没关系，再看一遍第一句。电压是多少？", note);
        let consent = Consent { student: "s" };
        _ = consent.set_automatic(&mut lesson.0, true, NOW).unwrap();
        let flags = |lesson: &Lesson| {
            let students = [("quiet", Share::default()), ("stuck", consent.share(&lesson.0))];
            let students = students.map(|(name, share)| Student::new(name, name, share).into());
            let row =
                Class::new(students.into(), &[], &Curation::default()).report(Period::ALL).rows.remove(0);
            (row.student, row.flags)
        };
        assert_eq!(flags(&lesson), (1, vec![Flag::Stuck { times: 2 }]), "{note}");
        lesson.say("2 μF", "对。", "verdict: right\nconcept: 电容");
        assert_eq!(flags(&lesson).1, []);
    }
}
