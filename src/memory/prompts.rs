//! Building a prompt, and showing later what a reply was based on.

use std::ops::Range;

use super::{Change, Memory};
use crate::{
    Context, Counter, Entry, Error, Id, Layer, Moment, Place, Reason, Report, Request, Result,
    assemble::{KeptPrompt, Renderer, assemble},
    fold::State,
    record::Kind,
};

/// The most records that are read again to show one prompt.
const MOST_READ_AGAIN: usize = 6000;

impl Memory {
    /// The prompt for a question. It is never over the budget, and building it changes nothing.
    pub fn context(&self, request: &Request) -> Result<Context> {
        request.now.check()?;
        assemble(Renderer::new(&self.log, &self.state, request.counter, request.header), request)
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
        let header = match self.state.books.header.as_ref().filter(|kept| kept.text == header) {
            Some(kept) => kept.id.clone(),
            None => {
                records.push(self.draft(Kind::Header, header.to_owned(), at));
                records[0].id.clone()
            }
        };
        let mut record = self.draft(Kind::Prompt(reply.clone()), String::new(), at);
        let find = |id: &Id| self.record(id).or_else(|| records.iter().find(|header| header.id == *id));
        record.text = KeptPrompt::of(context, header, question, &self.log).write(&record, &find);
        records.push(record);
        self.merge(records)
    }

    /// The prompt that a reply answered, rendered again from the memory as it stands now. That is quick, and
    /// seldom [exact](Context::is_exact). Its size is that of what was sent.
    pub fn prompt_of(&self, reply: &Id, counter: &dyn Counter) -> Option<Context> {
        self.render_kept(reply, &self.state, counter)
    }

    /// The prompt that a reply answered, as it was sent, less whatever has been forgotten.
    ///
    /// This reads the course again up to that reply. If the course was too long by then for that to be quick,
    /// the result is that of [`prompt_of`](Self::prompt_of).
    pub fn prompt_as_sent(&self, reply: &Id, counter: &dyn Counter) -> Option<Context> {
        let now = self.prompt_of(reply, counter)?;
        let kept = &self.state.books.prompts.get(reply)?.id;
        let earlier = [reply, kept].into_iter().filter_map(|id| self.log.position(id)).min()?;
        if now.is_exact || earlier > MOST_READ_AGAIN {
            return Some(now);
        }
        self.render_kept(reply, &self.state.refolded(&self.log.truncated(earlier)), counter)
    }

    fn render_kept(&self, reply: &Id, state: &State, counter: &dyn Counter) -> Option<Context> {
        let kept = KeptPrompt::read(self.state.books.prompts.get(reply)?, &self.log)?;
        let header = self.record(&kept.header)?.content();
        let renderer = Renderer::new(&self.log, state, counter, &header);
        let unpack = |(id, layer, tokens, reason)| Entry { id, layer, tokens, reason };
        let mut included: Vec<_> = kept.included.into_iter().map(unpack).collect();
        let history = state.timeline.history(self.record(&kept.question)?.thread(), usize::MAX);
        for &position in
            history.within(kept.window.map_or(0..0, |ends| self.turns_between(ends, state))).iter().rev()
        {
            let turn = &state.timeline.turns[position];
            let text = renderer.turn_text(position, turn.record.whole(), kept.plan.now.day());
            let tokens = counter.count(&text) + counter.framing(Some(turn.role));
            included.push(Entry::new(
                &turn.record.id,
                turn.record.whole(),
                Layer::L0,
                tokens,
                Reason::Recent,
            ));
        }
        let report = Report {
            budget: kept.budget,
            history_tokens: kept.history_tokens,
            included,
            left_out: kept.left_out.into_iter().map(unpack).collect(),
            ..Report::default()
        };
        let mut context =
            renderer.render(&header, &self.record(&kept.question)?.content(), kept.plan, report);
        context.is_exact = kept.sent.is_some_and(|sent| sent.checksum == context.checksum());
        if let Some(sent) = kept.sent {
            let recent = &mut context.report.layers.l0;
            *recent = recent.saturating_add(sent.tokens).saturating_sub(context.tokens);
            context.tokens = sent.tokens;
        }
        Some(context)
    }

    /// The positions from one turn to another. Where either is no longer shown, its clock says where it was.
    fn turns_between(&self, (first, last): (Id, Id), state: &State) -> Range<usize> {
        let timeline = &state.timeline;
        let place = |id: &Id| {
            let clock = self.record(id).map_or(0, |record| record.clock);
            timeline.turns.partition_point(|turn| turn.record.clock < clock)
        };
        let start = timeline.position(&first).unwrap_or_else(|| place(&first));
        start..timeline.position(&last).map_or_else(|| place(&last), |last| last + 1)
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
