//! Building a prompt, and showing later what a reply was based on.

use super::{Change, Memory};
use crate::{
    Context, Counter, Entry, Error, Id, Layer, Moment, Place, Reason, Report, Request, Result,
    assemble::{KeptPrompt, Renderer, assemble},
    record::Kind,
};

impl Memory {
    /// The prompt for a question. It is never over the budget, and building it changes nothing.
    pub fn context(&self, request: &Request) -> Result<Context> {
        request.now.check()?;
        assemble(self.renderer(request.counter), request)
    }

    fn renderer<'a>(&'a self, counter: &'a dyn Counter) -> Renderer<'a> {
        Renderer { log: &self.log, state: &self.state, counter }
    }

    /// Keeps the plan of the prompt for `question` that `reply` answers, or is about to.
    pub fn keep_prompt(
        &mut self,
        question: &Id,
        reply: &Id,
        context: &Context,
        at: Moment,
    ) -> Result<Change> {
        let question = self.record(question).ok_or_else(|| Error::not_found(question))?.id.clone();
        let header = context.system.get(..context.plan.header_bytes).unwrap_or_default();
        let mut records = Vec::new();
        let header = match self.state.header.as_ref().filter(|kept| kept.text == header) {
            Some(kept) => kept.id.clone(),
            None => {
                records.push(self.draft(Kind::Header, header.to_owned(), at));
                records[0].id.clone()
            }
        };
        let Report { budget, history_tokens, included, left_out, .. } = &context.report;
        let is_whole_turn = |entry: &&Entry| {
            entry.reason == Reason::Recent
                && self.record(&entry.id.record).is_some_and(|turn| turn.whole() == entry.id.span)
        };
        let whole: Vec<_> = included.iter().filter(is_whole_turn).map(|entry| &entry.id.record).collect();
        let pack = |entry: &Entry| (entry.id.clone(), entry.layer, entry.tokens, entry.reason);
        let excerpted = included.iter().any(|entry| entry.reason == Reason::Recent && !is_whole_turn(&entry));
        let kept = KeptPrompt {
            header,
            question,
            plan: context.plan.clone(),
            budget: *budget,
            history_tokens: *history_tokens,
            window: whole
                .last()
                .zip(whole.first())
                .filter(|_| !excerpted)
                .map(|(&oldest, &newest)| (oldest.clone(), newest.clone())),
            included: included
                .iter()
                .filter(|entry| excerpted || entry.reason != Reason::Recent)
                .map(pack)
                .collect(),
            left_out: left_out.iter().map(pack).collect(),
        };
        let text =
            serde_json::to_string(&kept).expect("a plan has no map keys or floats that JSON could refuse");
        records.push(self.draft(Kind::Prompt(reply.clone()), text, at));
        self.merge(records)
    }

    /// The prompt that a reply answered, rendered again from the records as they stand now.
    pub fn prompt_of(&self, reply: &Id, counter: &dyn Counter) -> Option<Context> {
        let kept: KeptPrompt = serde_json::from_str(&self.state.prompts.get(reply)?.text).ok()?;
        let (renderer, timeline) = (self.renderer(counter), &self.state.timeline);
        let unpack = |(id, layer, tokens, reason)| Entry { id, layer, tokens, reason };
        let mut included: Vec<_> = kept.included.into_iter().map(unpack).collect();
        let clocks = kept
            .window
            .and_then(|(oldest, newest)| Some(self.record(&oldest)?.clock..=self.record(&newest)?.clock));
        let window =
            timeline.turns.iter().enumerate().rev().filter(|(_, turn)| {
                clocks.as_ref().is_some_and(|clocks| clocks.contains(&turn.record.clock))
            });
        included.extend(window.map(|(position, turn)| {
            let tokens =
                counter.count(&renderer.turn_text(position, turn.record.whole(), kept.plan.now.day()))
                    + counter.framing(Some(turn.role));
            Entry::new(&turn.record.id, turn.record.whole(), Layer::L0, tokens, Reason::Recent)
        }));
        let left_out = kept.left_out.into_iter().map(unpack).collect();
        let report = Report {
            budget: kept.budget,
            history_tokens: kept.history_tokens,
            included,
            left_out,
            ..Report::default()
        };
        Some(renderer.render(
            &self.record(&kept.header)?.content(),
            &self.record(&kept.question)?.content(),
            kept.plan,
            report,
        ))
    }

    /// The words that an [`Entry`] of a report stands for, unless they have been forgotten.
    pub fn describe(&self, entry: &Place) -> Option<String> {
        let unit =
            self.state.units.find(entry).map(|unit| &self.state.units[unit]).filter(|unit| unit.id == *entry);
        let words = unit
            .map(|unit| unit.summary.clone())
            .or_else(|| Some(self.record(&entry.record)?.visible(entry.span).into_owned()));
        words.filter(|words| !words.is_empty())
    }
}
