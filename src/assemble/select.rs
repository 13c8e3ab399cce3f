//! Decides what goes into a prompt. Things are taken in order of importance, so that under
//! pressure the last taken are the first to go.

use std::ops::Range;

use super::{
    Context, Entry, Layer, Plan, Reason, Renderer, Report, Request, escape, recalled::Recall, window,
};
use crate::{
    Error, Id, Place, Result, Role,
    extract::{Phrase, Reading},
    fold::History,
    lesson::classifier::Retrospect,
    rules::Cue,
    time::MINUTE_MS,
};

/// After this long the provider's cache is gone, and the last topic may well be too.
const IDLE_MS: i64 = 15 * MINUTE_MS;
/// The report names this many of the things left out.
pub(super) const REPORTED: usize = 12;

pub(crate) fn assemble(renderer: Renderer, request: &Request) -> Result<Context> {
    let timeline = &renderer.state.timeline;
    let (question, asked, end) = match request.question {
        Some(question) => (question.into(), None, timeline.turns.len()),
        None => {
            let last = match (request.turn, request.thread) {
                (Some(turn), _) => timeline
                    .question_before(timeline.position(turn).ok_or_else(|| Error::not_found(turn))? + 1),
                (None, Some(thread)) => timeline.history(thread, timeline.turns.len()).last_question(),
                (None, None) => timeline.question_before(timeline.turns.len()),
            };
            let last = last.ok_or_else(|| {
                Error::invalid("there is no question: give one, or add the user's turn first")
            })?;
            (timeline.turns[last].record.content(), Some(&timeline.turns[last].record), last)
        }
    };
    crate::limits::check("question", question.len(), crate::limits::TURN_BYTES)?;
    if question.trim().is_empty() {
        return Err(Error::invalid("the question is empty"));
    }
    let size = |role, text: &str| request.counter.count(text).saturating_add(request.counter.framing(role));
    let asking = size(Some(Role::User), &escape(&question));
    let needed = size(None, request.header).saturating_add(asking);
    let too_small = Error::BudgetTooSmall { needed, budget: request.budget };
    let room = request.budget.checked_sub(needed).ok_or_else(|| too_small.clone())?;

    let thread = asked.map(|turn| turn.thread()).or(request.thread).unwrap_or(Id::main_thread());
    let history = timeline.history(thread, end);
    let mut selection = Selection {
        renderer,
        request,
        room,
        end,
        history,
        window: end..end,
        blocks: Vec::new(),
        quoted: Vec::new(),
        report: Report::default(),
    };
    selection
        .report
        .included
        .extend(asked.map(|turn| Entry::new(&turn.id, turn.whole(), Layer::L0, asking, Reason::Question)));
    let mut plan = selection.fill(Reading::new(&question).whole());
    let mut report =
        Report { budget: request.budget, history_tokens: needed + history.tokens(), ..selection.report };

    // The pieces were counted apart. Only the count of the whole is a promise.
    loop {
        let context = renderer.render(request.header, &question, plan, report);
        let mut excess = context.tokens.saturating_sub(request.budget);
        if excess == 0 {
            return Ok(context);
        }
        (plan, report) = (context.plan, context.report);
        let before = report.included.len();
        while excess > 0
            && let Some(entry) = report.included.pop_if(|entry| entry.reason != Reason::Question)
        {
            excess = excess.saturating_sub(entry.tokens.max(1));
            report.left_out.insert(0, Entry { reason: Reason::NoRoom, ..entry });
        }
        if report.included.len() == before && !std::mem::take(&mut plan.dated) {
            return Err(too_small);
        }
    }
}

pub(super) struct Selection<'a> {
    pub renderer: Renderer<'a>,
    pub request: &'a Request<'a>,
    pub room: usize,
    /// The position of the question, or that which it will have.
    pub end: usize,
    /// The turns before it in its thread.
    pub history: History<'a>,
    /// Those of them in this range are sent whole.
    pub window: Range<usize>,
    /// The blocks whose marks have been paid for.
    blocks: Vec<&'static str>,
    /// The words of turns that are in the prompt as part of something else.
    pub quoted: Vec<Place>,
    pub report: Report,
}

impl Selection<'_> {
    fn fill(&mut self, question: Phrase) -> Plan {
        let (&Request { budget, now, markers, .. }, state) = (self.request, self.renderer.state);
        let timeline = &state.timeline;
        let checkpoint = window::checkpoint(self.history, budget);
        let last_active =
            self.history.last().map(|turn| &turn.record).into_iter().chain(state.documents.last());
        // A new thread has no recent turns, so recall may as well have the room.
        let idle =
            last_active.map(|record| record.at.ms).max().map_or(self.end > 0, |last| now.ms - last > IDLE_MS);
        let new_session = timeline.open_session(now.ms).is_none()
            || timeline
                .turns
                .get(self.end)
                .is_some_and(|asked| timeline.sessions[asked.session].turns.start == self.end);
        let idle = (idle || (new_session && self.end > 0 && state.documents.is_empty()))
            && !question.has(Cue::Continue);

        let dated = self
            .pay(self.request.counter.count(&now.day().with_weekday()), Some("today"), usize::MAX)
            .is_some();
        let practises = timeline.turns.get(self.end).and_then(|asked| asked.record.practises());
        if let Some(source) = practises {
            self.offer_practice(source);
        }
        self.standing_units(question, idle);
        let in_system = self
            .report
            .included
            .iter()
            .filter(|entry| matches!(entry.reason, Reason::Standing | Reason::Pinned));
        let stood = |entry: &&Entry| {
            state.units.find(&entry.id).is_some_and(|unit| state.units[unit].since <= checkpoint)
        };
        let in_system = in_system.filter(stood).map(|entry| entry.id.clone()).collect();

        let concepts = if self.renderer.shows_notes() { self.concept_names(question) } else { Vec::new() };
        self.documents_asked_for(question);
        let wanted = self.retrospect(question, idle).filter(|_| practises.is_none());
        let is_a_lesson = self.is_a_lesson();
        if is_a_lesson && wanted != Some(Retrospect::Weak) {
            self.short_digest(question);
        }
        if !idle && wanted.is_none() {
            self.recent_turns(checkpoint);
        }
        self.units_asked_for(question);
        // Old answers on the concept would only tempt the tutor to repeat them.
        let sought = if practises.is_some() { question.until(question.start) } else { question };
        let mut recall = Recall::new(self, sought);
        if wanted.is_some() && !is_a_lesson {
            recall.take_plain_matches(self);
        }
        match wanted {
            // In a live chat, the recent turns need some of the room.
            Some(wanted) => self.look_back(
                wanted,
                question,
                &recall,
                if idle { self.room * 9 / 10 } else { self.room / 2 },
            ),
            None if is_a_lesson => {
                self.alike_mistakes(&recall, if idle { self.room / 3 } else { budget / 10 })
            }
            None => {}
        }
        if idle {
            recall.take_likely(self);
            self.recent_turns(checkpoint);
            recall.drop_repeats_of_window(self);
        } else {
            if wanted.is_some() {
                self.recent_turns(checkpoint);
            }
            recall.take_beside_window(self, question);
        }
        self.key_turn();
        self.running_summary();
        recall.report_the_rest(self);
        Plan { now, markers, dated, in_system, header_bytes: self.request.header.len(), concepts }
    }

    /// Whether the turn at this position is sent whole.
    pub fn is_in_window(&self, position: usize) -> bool {
        self.window.contains(&position) && self.history.turns[position].record.thread() == self.history.thread
    }

    /// Takes `tokens` from the room, and the marks of `block` the first time, if that is within `limit`.
    pub fn pay(&mut self, tokens: usize, block: Option<&'static str>, limit: usize) -> Option<usize> {
        let opened = block.filter(|block| !self.blocks.contains(block));
        let marks = opened.map_or(0, |name| {
            let mut marks = String::new();
            self.request.markers.block(&mut marks, name, "\n");
            self.request.counter.count(&marks)
        });
        let cost = Some(tokens.saturating_add(marks)).filter(|&cost| cost <= self.room.min(limit))?;
        self.room -= cost;
        self.blocks.extend(opened);
        Some(cost)
    }

    /// Puts an entry in if it fits, and otherwise notes that it did not.
    pub fn offer(&mut self, entry: Entry, block: Option<&'static str>, limit: usize) -> bool {
        let paid = self.pay(entry.tokens, block, limit);
        match paid {
            Some(tokens) => self.report.included.push(Entry { tokens, ..entry }),
            None => self.leave_out(entry, Reason::NoRoom),
        }
        paid.is_some()
    }

    pub fn leave_out(&mut self, entry: Entry, reason: Reason) {
        if self.report.left_out.iter().filter(|other| other.layer == entry.layer).count() < REPORTED {
            self.report.left_out.push(Entry { reason, ..entry });
        }
    }
}
