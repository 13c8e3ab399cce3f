//! Asking the relay's model, at the teacher's word and on their allowance.

use serde_json::Value;
use wengu_course::teaching::drafting::Brief;

use super::board::{BOARD, Board};
use crate::prelude::*;
use crate::relay::Request;

/// What stands in for the model's budget until the relay has said.
const BUDGET: usize = 4000;

/// The sample has no token of its own.
pub fn credential() -> Option<String> {
    BOARD.with_untracked(Board::token).or_else(|| untrack(relay::access_key))
}

/// The body of a request about the concept that `key` names, with the latest assignment on it.
pub fn about(key: &str, request: &dyn Fn(&Brief) -> Value) -> Option<Value> {
    BOARD.with_untracked(|board| {
        let concept = board.class.concept(key)?;
        let mut assignments = board.plans.iter().zip(&board.results);
        Some(request(&Brief {
            course: &if board.about.course.is_empty() { board.title() } else { board.about.course.clone() },
            concept: board.name(concept),
            class: &board.class,
            finding: board.finding(concept),
            assignment: assignments.find(|(_, results)| {
                results.begun > 0 && results.problems.iter().any(|it| it.concept == Some(concept))
            }),
            budget: untrack(relay::info).map_or(BUDGET, |info| info.budget),
        }))
    })
}

/// The model's words, or else why there are none.
pub async fn ask(body: &Value) -> Result<String, String> {
    let request = Request::new("POST", "/v1/messages").bearer(credential()).json(body);
    let reply: Value =
        async { request.send().await?.json().await }.await.map_err(|it: relay::Error| it.sentence())?;
    let blocks = reply["content"].as_array().into_iter().flatten();
    let text: String = blocks.filter_map(|block| block["text"].as_str()).collect();
    if reply["stop_reason"] == "max_tokens" {
        ui::toast(t!("The model's draft was cut short.", "模型的草稿没有写完。"));
    }
    match text.trim() {
        "" => Err(t!("The model sent an empty reply.", "模型返回了空的回答。").into()),
        text => Ok(text.into()),
    }
}

/// Shows a reteaching plan for a concept. It quotes students, and so is kept nowhere.
pub fn plan(key: &str) {
    let Some(body) = about(key, &|brief| brief.for_plan(t!("English", "Simplified Chinese"))) else { return };
    let outcome = ArcRwSignal::new(None);
    let written = outcome.clone();
    spawn_local(async move { written.set(Some(ask(&body).await)) });
    ui::show_dialog(t!("Reteaching plan", "重讲方案"), move || {
        let outcome = outcome.clone();
        ui::live(move || match outcome.get() {
            None => ui::text(
                "p",
                &[("class", "empty"), ("role", "status")],
                t!("The model is writing…", "模型正在撰写…"),
            ),
            Some(Err(why)) => ui::text("p", &[("class", "banner bad"), ("role", "alert")], &why),
            Some(Ok(plan)) => {
                let caveat = t!(
                    "A model drafted this from the shared mistakes, without nicknames. Check it. It is not kept, so copy what you need.",
                    "这是模型根据学生分享的错题起草的（未发送昵称），请自行核对。方案不会保存，需要的话请复制。"
                );
                let words = ui::markdown(&plan);
                let copy = ui::button(t!("Copy", "复制"), "", move || ui::copy(&plan));
                ui::group(
                    "stack",
                    vec![words, ui::group("row", vec![ui::span("muted small grow", caveat), copy])],
                )
            }
        })
    });
}
