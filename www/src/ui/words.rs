//! The engine's terms in a student's words.

use wengu::{Author, Unit, UnitKind};
use wengu_course::Refusal;

use crate::prelude::*;

pub fn kind_name(kind: UnitKind) -> &'static str {
    match kind {
        UnitKind::UserContext => t!("Course", "课程"),
        UnitKind::UserProfile => t!("About you", "关于你"),
        UnitKind::UserPreference => t!("Preference", "偏好"),
        UnitKind::InstructionContext => t!("Instruction", "要求"),
        UnitKind::ConceptDefinition => t!("Definition", "定义"),
        UnitKind::ErrorCorrection => t!("Mistake", "错题"),
        UnitKind::TaskState => t!("Task", "任务"),
        UnitKind::DocSummary => t!("Document", "资料"),
        _ => kind.name(),
    }
}

pub fn author_name(author: Author) -> &'static str {
    match author {
        Author::Model => t!("written by a model", "模型撰写"),
        Author::Student => t!("written by you", "你写的"),
        _ => t!("quoted by a rule", "规则摘录"),
    }
}

/// Who wrote a unit, and when.
pub fn byline(unit: &Unit) -> String {
    let author = if unit.suggested { t!("a guess", "自动识别") } else { author_name(unit.author) };
    format!("{author} · {}", ui::date(unit.time))
}

pub fn explain(refusal: &Refusal) -> String {
    match refusal {
        Refusal::QuestionTooLong => t!(
            "This question is too long for the model. Shorten it, or add the long part as a document.",
            "问题超出了模型的长度限制。请缩短，或把长的部分作为资料添加。"
        )
        .into(),
        Refusal::NewerFormat => t!(
            "It was made by a newer version of Wengu. Update Wengu first.",
            "它来自更新版本的温故，请先升级。"
        )
        .into(),
        Refusal::NotFound => t!("That is no longer in the memory.", "这条内容已经不在记忆中了。").into(),
        Refusal::TooLarge(limit) => over_limit(*limit),
        Refusal::Damaged(why) => {
            tf!("It is damaged, or not a Wengu export ({why}).", "文件已损坏，或不是温故导出的（{why}）。")
        }
        Refusal::Other(error) => tf!("That did not work: {error}.", "操作没有成功（{error}）。"),
    }
}

pub fn over_limit(bytes: usize) -> String {
    let limit = if bytes >= 1 << 20 { format!("{} MB", bytes >> 20) } else { format!("{} KB", bytes >> 10) };
    tf!("It is too large: the limit is {limit}.", "内容太大了，上限是 {limit}。")
}
