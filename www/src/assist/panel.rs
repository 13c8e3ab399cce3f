//! The switches in the settings.

use wengu::assist::DAILY_TOKENS;

use super::aid::Aid;
use super::meaning::{self, STAGE, Stage};
use crate::prelude::*;

pub fn panel() -> AnyView {
    let about = t!(
        "The memory works without any of these. Whatever a model writes is checked against what was really said.",
        "不开启这些，记忆也能正常工作。模型写的内容都会与原话核对。"
    );
    let aids = [Aid::Notes, Aid::Reading, Aid::Meaning, Aid::Summaries, Aid::Rerank, Aid::ExactCounts];
    let rows = aids.map(|aid| ui::switch(move || aid.is_offered().to_string(), move |_| row(aid)));
    ui::card(
        t!("Help from models", "模型辅助"),
        [ui::paragraph("muted", about)].into_iter().chain(rows).collect(),
    )
}

fn row(aid: Aid) -> AnyView {
    let (name, about) = match aid {
        Aid::Notes if !aid.is_offered() => {
            let why = t!("The tutor’s own notes are off for this model.", "当前模型不使用导师笔记。");
            return ui::paragraph("muted small", why);
        }
        _ if !aid.is_offered() => return ui::nothing(),
        Aid::Notes => (
            t!("The tutor’s own notes", "导师笔记"),
            t!(
                "With each reply the tutor notes the problem that you are on, and what you got right or wrong.",
                "导师在回答时顺便记下你正在做的题，以及答对、答错了什么。"
            )
            .into(),
        ),
        Aid::Reading => (
            t!("A second look at each exchange", "回答后再看一遍"),
            t!(
                "When a reply comes with no note, the model is asked afterwards whether you got it right. It shares the summaries’ daily cap.",
                "回答没有附带笔记时，再请模型判断你答得对不对。与模型摘要共用每日上限。"
            )
            .into(),
        ),
        Aid::Meaning => (
            t!("Recall by meaning", "按语义回忆"),
            match meaning::offered().english_only {
                true => t!(
                    "Finds what you said in other words. It reads English only, and downloads about 30 MB once.",
                    "换个说法也能想起来。只支持英文，首次需下载约 30 MB。"
                ),
                false => t!(
                    "Finds what you said in other words. It downloads a model once.",
                    "换个说法也能想起来。首次需下载一个模型。"
                ),
            }
            .into(),
        ),
        Aid::Summaries => {
            let cap = ui::number(DAILY_TOKENS);
            let about = tf!(
                "Between replies the model shortens long problems and documents, and names each session. It spends at most {cap} tokens a day on a course.",
                "在两次回答之间，由模型缩写较长的题目和资料，并为每次学习起标题。每门课每天的用量不超过 {cap} token。"
            );
            (t!("Summaries by the model", "模型摘要"), about)
        }
        Aid::Rerank => (
            t!("Tell lookalikes apart", "区分相似内容"),
            t!(
                "When several things that you said look alike, the model is asked which you mean. That reply can take up to five seconds longer.",
                "有几处内容很相似时，先让模型判断你指的是哪一处。这时回答最多会慢五秒。"
            )
            .into(),
        ),
        Aid::ExactCounts => (
            t!("Exact token counts", "精确计算篇幅"),
            t!("Counts prompts with the model’s own tokenizer.", "用模型自己的分词器计算提示词长度。").into(),
        ),
    };
    let status = if matches!(aid, Aid::Meaning) { ui::live(embedder_status) } else { ui::nothing() };
    let switch = ui::checkbox(ui::span("", name), move || aid.is_on(), move |on| aid.switch(on));
    ui::group("", vec![switch, ui::paragraph("muted small", &about), status])
}

fn embedder_status() -> AnyView {
    let downloading = t!("Downloading the model", "正在下载模型");
    match STAGE.get() {
        Stage::Off => ui::nothing(),
        Stage::Loading(percent) => {
            let bar = ui::progress(downloading, percent.unwrap_or(0), percent.and(Some(100)));
            ui::group("row", vec![ui::span("small", downloading), bar])
        }
        Stage::Reading => ui::paragraph("small", t!("Reading this course…", "正在通读这门课…")),
        Stage::Ready => ui::paragraph("small", t!("Ready.", "已就绪。")),
        Stage::Failed => {
            let why = t!(
                "The model did not load or run. Recall goes on by words.",
                "模型未能加载或运行，仍按关键词回忆。"
            );
            let retry = ui::button(t!("Try again", "重试"), "small", || STAGE.set(Stage::Off));
            ui::group("row", vec![ui::span("small", why), retry])
        }
    }
}
