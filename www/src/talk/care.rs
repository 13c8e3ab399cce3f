//! The answer to a student in danger, when there is no model that could be trusted to give one.

use wengu_course::commands::exchange::{Answering, Ended};

use super::Failure;
use crate::prelude::*;
use crate::relay::Status;

/// Whether this question shows signs of danger.
pub fn is_needed(course: Course, answering: &Answering) -> bool {
    untrack(|| course.overview(|it| it.alarm.as_ref().is_some_and(|it| it.turn == answering.question)))
        == Some(true)
}

/// A tiny model may say anything, and nobody in danger should wait for one that is still loading.
pub fn has_no_fit_model() -> bool {
    untrack(|| {
        relay::is_unreachable() || relay::info().is_some_and(|info| info.tiny || info.status != Status::Ready)
    })
}

pub async fn answer(course: Course, answering: &Answering) -> Result<(), Failure> {
    // This also drops any prompt that was assembled, since no model saw it.
    let question =
        course.run(calls::begin_prompt(answering.question.clone())).await.map_err(Failure::Engine)?;
    let is_chinese = question.contains(|c| ('\u{4e00}'..='\u{9fff}').contains(&c));
    let text = match is_chinese {
        true => {
            "功课先放一放。如果你正觉得很难受，或者不安全，谢谢你说出来，这不是你的错。我只是一个程序，你值得有真人陪着：请现在就告诉一位你信任的大人，或者拨打“获取帮助”里的电话。你现在安全吗？"
        }
        false => {
            "Let's put the work aside. If you are hurting or not safe, I am glad that you said so, and it is not your fault. I am only a program, and you deserve a person: please tell an adult you trust now, or call a number under “Get help”. Are you safe right now?"
        }
    };
    let ended = Ended { text: text.into(), is_whole: true, notes: String::new(), prompt_tokens: None };
    course.run(calls::end_reply(answering.clone(), ended)).await.map(drop).map_err(Failure::Engine)
}
