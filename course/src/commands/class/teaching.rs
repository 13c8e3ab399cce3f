//! What the teacher's pages need the engine for. None of it touches the course that runs it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wengu::class::{Effort, Share, sample};
use wengu_protocol::assignments::{Assignment, Plan, Problem};
use wengu_protocol::messages::{Kind, Message};

use crate::commands::importing::read_export;
use crate::{OpenCourse, Result};

const DAY_MS: i64 = 86_400_000;
const ASKED_AGO_MS: i64 = 40 * 60_000;

#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub students: Vec<SampleStudent>,
    /// Its concept is given by name.
    pub plan: Plan,
}

#[derive(Serialize, Deserialize)]
pub struct SampleStudent {
    pub nickname: String,
    pub share: Share,
    pub efforts: BTreeMap<String, Effort>,
    pub messages: Vec<Message>,
}

pub(crate) fn sample_class(course: &mut OpenCourse, in_chinese: bool) -> Sample {
    let (script, now) = (if in_chinese { sample::CHINESE } else { sample::ENGLISH }, course.now);
    let problems = || sample::lines::<3>(script, "=");
    let [title, note, concept] = sample::lines(script, "!").next().unwrap_or_default().map(String::from);
    let mut due = now;
    due.ms += 2 * DAY_MS;
    let problem = |[id, statement, _]: [&str; 3]| Problem { id: id.into(), statement: statement.into() };
    let plan = Plan {
        id: sample::ASSIGNMENT.into(),
        set: now.ms - sample::SET_AGO_MS,
        assignment: Assignment {
            title,
            note,
            due: due.day().to_string(),
            problems: problems().map(problem).collect(),
        },
        answers: problems().map(|[id, _, answer]| (id.into(), answer.into())).collect(),
        concept,
        to: None,
    };
    let question = |[_, about, text]: [&str; 3]| Message {
        id: about.into(),
        kind: Kind::Question,
        text: text.into(),
        about: problems().filter(|it| it[0] == about).map(|it| it[1]).collect(),
        time: now.ms - ASKED_AGO_MS,
    };
    let students = sample::students(script, now).map(|(nickname, memory)| SampleStudent {
        nickname: nickname.into(),
        share: Share::of(&memory),
        efforts: memory.shared_efforts().remove(sample::ASSIGNMENT).unwrap_or_default(),
        messages: sample::lines(script, "?").filter(|it| it[0] == nickname).map(question).collect(),
    });
    Sample { students: students.collect(), plan }
}

pub(crate) fn share_of_export(_: &mut OpenCourse, export: String) -> Result<Share> {
    Ok(Share::of(&read_export(&export)?))
}
