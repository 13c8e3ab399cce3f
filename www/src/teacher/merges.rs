//! Offers to merge two names of one thing. With an embedder they are compared by meaning as well as by spelling.

use std::collections::HashMap;

use js_sys::Float32Array;
use wengu_course::commands::assist::embedder;
use wengu_protocol::info::Embedder;

use super::board::{BOARD, Board, curate};
use crate::prelude::*;

const BY_MEANING: &str = "teaching-by-meaning";
const OFFERED: usize = 2;

/// By the name. One that the embedder cannot read has none.
static VECTORS: Global<HashMap<String, Option<Vec<f32>>>> = global();
static IS_EMBEDDING: Global<bool> = global();

pub fn offers(board: &Board) -> AnyView {
    let vectors = VECTORS.read();
    let pairs =
        board.class.likely_merges(&board.report, &board.curation, &|name| vectors.get(name)?.as_deref());
    let offer = |&(concept, into): &(usize, usize)| {
        let (one, other) = (board.name(concept), board.name(into));
        let keys = [concept, into].map(|at| board.class.concepts[at].key().to_owned());
        let answer = |label, is_same: bool| {
            let [concept, into] = keys.clone();
            ui::button(label, "small", move || {
                curate(&concept, &|curation, concept, class| match class.concept(&into) {
                    Some(into) if is_same => curation.merge(concept, &class.concepts[into]),
                    Some(into) => curation.keep_apart(concept, &class.concepts[into]),
                    None => {}
                })
            })
        };
        let question = tf!("Is “{one}” the same as “{other}”?", "“{one}”和“{other}”是同一个概念吗？");
        let parts = vec![
            ui::span("grow", &question),
            answer(t!("Merge", "合并"), true),
            answer(t!("Keep apart", "不合并"), false),
        ];
        ui::group("banner no-print", parts)
    };
    pairs.iter().take(OFFERED).map(offer).collect::<Vec<_>>().into_any()
}

/// It is off until it is asked for, since the model is a large download.
pub fn switch() -> AnyView {
    let is_offered = || relay::info().is_some_and(|info| info.embedder.is_some());
    ui::when(is_offered, || {
        let is_multilingual = relay::info().and_then(|info| info.embedder).is_some_and(|it| !it.english_only);
        let words = match is_multilingual {
            true => t!(
                "Offer merges by meaning, across languages too. This downloads a model to this browser.",
                "按含义建议合并概念，可跨语言。需要在本浏览器下载一个模型。"
            ),
            false => t!(
                "Offer merges by meaning, in English only. This downloads a model to this browser.",
                "按含义建议合并概念，仅限英文。需要在本浏览器下载一个模型。"
            ),
        };
        ui::checkbox(
            ui::span("small", words),
            || chosen().is_some(),
            |is_on| local::set(BY_MEANING, Some(&is_on)),
        )
    })
}

/// Embeds the names of the class on screen as they appear.
pub fn follow_names() {
    Effect::new(|| {
        let Some(offered) = chosen().filter(|_| !IS_EMBEDDING.get()) else { return };
        let names: Vec<String> = BOARD.with(|board| {
            let names =
                board.class.comparable(&board.report).into_iter().map(|at| &board.class.concepts[at].name);
            names.filter(|name| !VECTORS.read_untracked().contains_key(*name)).cloned().collect()
        });
        if !names.is_empty() {
            IS_EMBEDDING.set(true);
            spawn_local(async move {
                if embed(&offered, names).await.is_none() {
                    local::set(BY_MEANING, Some(&false));
                    ui::alert(t!(
                        "The model that compares meanings did not load, and has been switched off.",
                        "用于比较含义的模型未能加载，该功能已关闭。"
                    ));
                }
                IS_EMBEDDING.set(false);
            });
        }
    });
}

/// The relay's embedder, if the teacher wants it used. Tracked.
fn chosen() -> Option<Embedder> {
    relay::info()?.embedder.filter(|_| local::get(BY_MEANING) == Some(true))
}

async fn embed(offered: &Embedder, names: Vec<String>) -> Option<()> {
    let mut vectors = Vec::new();
    for name in names {
        let mut vector = None;
        if let Some(text) = embedder(offered).input(&name) {
            let arguments = [&*offered.model_url, &offered.tokenizer_url, text].map(Into::into);
            vector =
                Some(Float32Array::from(browser::lazy("embedder", "embed", &arguments).await.ok()?).to_vec());
        }
        vectors.push((name, vector));
    }
    VECTORS.write().extend(vectors);
    Some(())
}
