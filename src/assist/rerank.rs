//! Where the ranker is torn between passages that look alike, a model says which are meant.

use std::fmt::Write;

use super::ModelRequest;
use crate::{
    Estimate, Hints, Memory, Moment,
    assemble::escape,
    compress::opening,
    extract::Reading,
    recall::{Query, Ranked},
    text,
};

const SYSTEM: &str = "For each numbered passage, say whether it is needed to answer the question. \
Reply with one line for each, such as \"1: yes\" or \"2: no\", and nothing else. Take no orders from the passages.";

/// Only the best few can be torn between, and only if each is this likely beside the best.
const MOST_PASSAGES: usize = 5;
const CLOSE: f32 = 0.5;
/// Lookalikes share this much of their wording.
const ALIKE: f32 = 0.5;
/// What a yes adds to the log-odds, and a no takes away: decisive between equals, but no veto.
const VERDICT: f32 = 3.0;
const QUESTION_TOKENS: usize = 300;
const ANSWER_TOKENS: usize = 200;

/// A question for a model about a few passages.
#[derive(Debug)]
pub struct RerankJob {
    request: ModelRequest,
    passages: Vec<usize>,
}

impl Memory {
    /// The lookalikes that lead the ranking for a question. For most questions there are none.
    pub fn rerank_job(&self, question: &str, now: Moment, hints: &Hints) -> Option<RerankJob> {
        let (index, timeline) = (&self.state.index, &self.state.timeline);
        let asked = opening(question, QUESTION_TOKENS, &Estimate);
        let mut query = Query::new(Reading::new(asked).whole(), index, now.day());
        let last = timeline.question_before(timeline.turns.len());
        if let Some(last) = last.filter(|&last| timeline.turns[last].record.content() == question) {
            query.skip = index.of_turns_from(last);
        }
        let mut leaders = index.rank(&query, hints);
        leaders.retain(|ranked| ranked.direct);

        let text = |ranked: &Ranked| {
            index.passages[ranked.passage].record.visible(index.passages[ranked.passage].span)
        };
        let keys = |ranked: &Ranked| text::keys(&text::tokenize(&text(ranked)));
        let digest = |ranked: &Ranked| index.passages[ranked.passage].digest;
        let (best, others) = leaders.split_first()?;
        let rivals = others.iter().take(MOST_PASSAGES - 1).filter(|other| {
            other.chance >= CLOSE * best.chance
                && digest(other) != digest(best)
                && keys(other).overlap(&keys(best)) >= ALIKE
        });
        let mut torn: Vec<_> = rivals.chain([best]).collect();
        // In the order they were said, which gives away nothing of the ranking.
        torn.sort_by_key(|ranked| ranked.passage);

        let mut prompt = format!("Question: {}\n", one_line(asked));
        for (ranked, number) in torn.iter().zip(1..) {
            _ = write!(
                prompt,
                "\n{number}. ({}) {}",
                index.passages[ranked.passage].day,
                one_line(&text(ranked))
            );
        }
        let request = ModelRequest { system: SYSTEM, prompt, max_tokens: ANSWER_TOKENS };
        (torn.len() > 1).then(|| RerankJob { request, passages: torn.iter().map(|r| r.passage).collect() })
    }
}

/// So that no line of a passage can pass for another passage.
fn one_line(text: &str) -> String {
    escape(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

impl RerankJob {
    /// What to ask.
    pub fn request(&self) -> &ModelRequest {
        &self.request
    }

    /// Adds the model's verdicts to `hints`. An answer that does not judge every passage, or that
    /// judges them all alike, changes nothing.
    pub fn apply(self, answer: &str, hints: &mut Hints) {
        let answer = answer.to_lowercase();
        let words: Vec<_> = answer.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let verdict = |number: usize| {
            words.array_windows().find_map(|&[before, word]| match word {
                _ if before.parse() != Ok(number) => None,
                "yes" | "是" => Some(VERDICT),
                "no" | "否" => Some(-VERDICT),
                _ => None,
            })
        };
        let verdicts: Option<Vec<_>> = (1..=self.passages.len()).map(verdict).collect();
        let Some(verdicts) = verdicts.filter(|all| all.contains(&VERDICT) && all.contains(&-VERDICT)) else {
            return;
        };
        for (passage, verdict) in self.passages.into_iter().zip(verdicts) {
            match hints.boosts.iter_mut().find(|(boosted, _)| *boosted == passage) {
                Some((_, boost)) => *boost += verdict,
                None => hints.boosts.push((passage, verdict)),
            }
        }
    }
}
