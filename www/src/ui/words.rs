//! The engine's terms in a student's words.

use wengu::{Author, Mastery, Progress, Unit, UnitKind};
use wengu_course::{Damage, Refusal};

use crate::prelude::*;

pub fn kind_name(kind: UnitKind) -> &'static str {
    match kind {
        UnitKind::UserContext => t!("Course", "课程"),
        UnitKind::UserProfile => t!("About you", "关于你"),
        UnitKind::UserPreference => t!("Preference", "偏好"),
        UnitKind::InstructionContext => t!("Instruction", "要求"),
        UnitKind::ConceptDefinition => t!("Definition", "定义"),
        UnitKind::ErrorCorrection => t!("Mistake", "错题"),
        UnitKind::TaskState => t!("Problem", "题目"),
        UnitKind::DocSummary => t!("Document", "资料"),
        _ => kind.name(),
    }
}

pub fn author_name(author: Author) -> &'static str {
    match author {
        Author::Model => t!("noted by the tutor", "导师整理"),
        Author::Student => t!("written by you", "你写的"),
        _ => t!("from the chat", "摘自对话"),
    }
}

/// Who wrote a unit, and when.
pub fn byline(unit: &Unit) -> String {
    let author = if unit.suggested { t!("a guess", "待确认") } else { author_name(unit.author) };
    format!("{author} · {}", ui::date(unit.time))
}

/// A concept's standing, and the class of its tag. With none, the concept has only been met.
pub fn mastery(mastery: Option<Mastery>) -> (&'static str, &'static str) {
    match mastery {
        None => (t!("Met", "接触过"), "tag"),
        Some(Mastery::Recurring) => (t!("Keeps coming back", "反复出错"), "tag accent"),
        Some(Mastery::Corrected) => (t!("Put right", "已订正"), "tag info"),
        Some(Mastery::Mastered) => (t!("Mastered", "已学会"), "tag good"),
        Some(_) => (t!("Shaky", "还不熟"), "tag warn"),
    }
}

/// The answers on a concept, counted.
pub fn tally(&Progress { wrong, right, stuck, .. }: &Progress) -> String {
    let counts = [
        (wrong, tf!("{wrong} wrong", "错 {wrong} 次")),
        (stuck, tf!("stuck {stuck}×", "卡住 {stuck} 次")),
        (right, tf!("{right} right", "对 {right} 次")),
    ];
    let counts: Vec<_> = counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
    counts.join(" · ")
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
        Refusal::Damaged(damage) => match damage {
            Damage::Empty => t!("The file is empty.", "文件是空的。"),
            Damage::Foreign => t!("It is not a Wengu export.", "这不是温故导出的文件。"),
            Damage::CutShort => t!(
                "It is damaged: its end is missing. Download or copy it again.",
                "文件已损坏，结尾缺了一部分。请重新下载或复制。"
            ),
            Damage::Altered => t!(
                "It is damaged: part of it is not as Wengu saved it.",
                "内容已损坏，有一部分和温故保存时不一样了。"
            ),
        }
        .into(),
        Refusal::Other(error) => {
            gloo::console::warn!(error);
            t!(format!("That did not work: {error}."), "操作没有成功，数据没有改动。".into())
        }
    }
}

pub fn over_limit(bytes: usize) -> String {
    let limit = if bytes >= 1 << 20 { format!("{} MB", bytes >> 20) } else { format!("{} KB", bytes >> 10) };
    tf!("It is too large: the limit is {limit}.", "内容太大了，上限是 {limit}。")
}
