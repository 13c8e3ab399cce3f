//! Decides what goes into a prompt. Things are taken in order of importance, so that under
//! pressure the last taken are the first to go.

use std::ops::Range;

use super::{
    Context, Entry, Layer, Plan, Reason, Renderer, Report, Request, escape, recalled::Recall, window,
};
use crate::{
    Error, Label, MistakeState, Result, Role, Span, UnitKind,
    compress::opening,
    extract::{Phrase, Reading},
    rules::Cue,
    text,
    time::MINUTE_MS,
};

/// After this long the provider's cache is gone, and the last topic may well be too.
const IDLE_MS: i64 = 15 * MINUTE_MS;
/// The report names this many of the things left out.
const REPORTED: usize = 12;

pub(crate) fn assemble(renderer: Renderer, request: &Request) -> Result<Context> {
    let timeline = &renderer.state.timeline;
    let (question, asked, end) = match request.question {
        Some(question) => (question.into(), None, timeline.turns.len()),
        None => {
            let last = timeline.question_before(timeline.turns.len());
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

    let mut selection = Selection {
        renderer,
        request,
        room,
        end,
        window: end..end,
        blocks: Vec::new(),
        report: Report::default(),
    };
    selection
        .report
        .included
        .extend(asked.map(|turn| Entry::new(&turn.id, turn.whole(), Layer::L0, asking, Reason::Question)));
    let mut plan = selection.fill(Reading::new(&question).whole());
    let mut report = Report {
        budget: request.budget,
        history_tokens: needed + timeline.tokens_before(end),
        ..selection.report
    };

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
    /// The history is the turns before this position.
    pub end: usize,
    /// The turns that are sent whole.
    pub window: Range<usize>,
    /// The blocks whose marks have been paid for.
    blocks: Vec<&'static str>,
    pub report: Report,
}

impl Selection<'_> {
    fn fill(&mut self, question: Phrase) -> Plan {
        let (&Request { budget, now, markers, .. }, state) = (self.request, self.renderer.state);
        let timeline = &state.timeline;
        let checkpoint = window::checkpoint(timeline, self.end, budget);
        let last_active = timeline.turns[..self.end]
            .last()
            .map(|turn| &turn.record)
            .into_iter()
            .chain(state.documents.last());
        let idle = last_active.map(|record| record.at.ms).max().is_some_and(|last| now.ms - last > IDLE_MS);
        let new_session = timeline.open_session(now.ms).is_none()
            || timeline
                .turns
                .get(self.end)
                .is_some_and(|asked| timeline.sessions[asked.session].turns.start == self.end);
        let idle = (idle || (new_session && self.end > 0 && state.documents.is_empty()))
            && !question.has(Cue::Continue);

        let dated =
            self.pay(self.request.counter.count(&now.day().to_string()), Some("today"), usize::MAX).is_some();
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

        let mut recall = Recall::new(self, question);
        if idle {
            self.units_asked_for(question);
            recall.take_likely(self);
            self.recent_turns(checkpoint);
            recall.drop_repeats_of_window(self);
        } else {
            self.recent_turns(checkpoint);
            self.units_asked_for(question);
            recall.take_beside_window(self, question);
        }
        self.key_turn();
        self.running_summary();
        recall.report_the_rest(self);
        Plan { now, markers, dated, in_system, header_bytes: self.request.header.len() }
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

    fn unit_entry(&self, unit: usize, layer: Layer, reason: Reason) -> Entry {
        let unit = &self.renderer.state.units[unit];
        Entry {
            id: unit.id.clone(),
            layer,
            tokens: self.request.counter.count(&self.renderer.unit_line(unit)),
            reason,
        }
    }

    pub fn offer_unit(&mut self, unit: usize, layer: Layer, reason: Reason, limit: usize) -> bool {
        let state = &self.renderer.state.units[unit];
        self.report.included.iter().any(|entry| entry.id == state.id && entry.reason.names_a_unit())
            || self.offer(self.unit_entry(unit, layer, reason), Some(state.kind.name()), limit)
    }

    /// L1: who the student is, then pins from the newest, then the task, then the documents.
    fn standing_units(&mut self, question: Phrase, idle: bool) {
        let (units, budget) = (&self.renderer.state.units, self.request.budget);
        let mut unasked = units.unasked().to_vec();
        unasked.sort_by_key(|&index| {
            let unit = &units[index];
            let rank = match unit.kind {
                UnitKind::UserContext => 0,
                kind if kind.is_standing() => 1,
                _ if unit.pinned => 2,
                UnitKind::DocSummary => 4,
                _ => 3,
            };
            std::cmp::Reverse((-rank, unit.last_referenced, index))
        });
        // A small budget gives a larger share, or it would hold no units at all.
        let share = (budget / 4).max(400.min(budget * 9 / 20));
        let (floor, asked) = (self.room.saturating_sub(share), text::keys(question.tokens()));
        let mut misses = 0;
        for index in unasked {
            let unit = &units[index];
            let reason = if unit.kind.is_standing() {
                Reason::Standing
            } else if unit.pinned {
                Reason::Pinned
            } else {
                Reason::Topic
            };
            let is_taken_up = || {
                unit.since > self.end
                    || asked.shared(&text::keys(&text::tokenize(&unit.summary))) >= asked.len().clamp(1, 2)
            };
            if reason == Reason::Topic && idle && !is_taken_up() {
                self.leave_out(self.unit_entry(index, Layer::L1, reason), Reason::Idle);
            } else if !self.offer_unit(index, Layer::L1, reason, self.room.saturating_sub(floor)) {
                misses += 1;
            }
            if misses == REPORTED {
                break;
            }
        }
    }

    /// L2, first: what the question points at outright.
    fn units_asked_for(&mut self, question: Phrase) {
        let state = self.renderer.state;
        let asked = state.timeline.turns.get(self.end).map(|turn| &turn.record.id);
        let references = question
            .sentences()
            .filter(|sentence| sentence.has_any(&[Cue::Reference, Cue::Placeholder]))
            .take(3);
        for unit in references.filter_map(|sentence| state.referent(sentence, asked)) {
            self.offer_unit(unit, Layer::L2, Reason::Referenced, usize::MAX);
        }
        if question.has(Cue::AsksMistakes) {
            let (words, floor) = (text::words(question.tokens()), self.room / 3);
            let stands = |&&unit: &&usize| {
                state.units[unit].is_active()
                    && state.units[unit].mistake.as_ref().is_some_and(|m| m.state != MistakeState::Disputed)
            };
            let mut mistakes: Vec<_> = state.links.mistakes.iter().rev().filter(stands).copied().collect();
            mistakes.sort_by_cached_key(|&unit| std::cmp::Reverse(words.shared(&state.units[unit].words)));
            for unit in mistakes.into_iter().take(REPORTED) {
                self.offer_unit(unit, Layer::L2, Reason::Mistake, self.room.saturating_sub(floor));
            }
        }
    }

    /// L0: the turns since the checkpoint, from the newest, while they fit.
    fn recent_turns(&mut self, checkpoint: usize) {
        let (timeline, counter) = (&self.renderer.state.timeline, self.request.counter);
        let last_exchange = timeline.question_before(self.end).unwrap_or(self.end);
        // Some room is kept for recall. The last exchange may take up to half of all that is left.
        let (floor, half) = (
            (self.request.budget / 8).min(self.room / 2),
            (self.room / 2).max(self.room.min(self.request.budget / 6)),
        );
        let oversized =
            timeline.tokens_before(self.end) - timeline.tokens_before(last_exchange) > self.room - floor;
        for position in (checkpoint..self.end).rev() {
            let turn = &timeline.turns[position];
            let mut span = turn.record.whole();
            if oversized && position >= last_exchange {
                let cap = (half / (self.end - last_exchange)).saturating_sub(8);
                span = Span::whole(opening(&turn.record.text, cap, counter));
            }
            let tokens = counter
                .count(&self.renderer.turn_text(position, span, self.request.now.day()))
                .saturating_add(counter.framing(Some(turn.role)));
            if !self.offer(
                Entry::new(&turn.record.id, span, Layer::L0, tokens, Reason::Recent),
                None,
                self.room.saturating_sub(floor),
            ) {
                break;
            } else if span == turn.record.whole() {
                self.window.start = position;
            } else {
                self.window = position..position;
            }
        }
        // A prompt cannot open with a reply, so one whose question did not fit is not sent.
        let is_orphan = |entry: &mut Entry| {
            entry.reason == Reason::Recent
                && timeline.get(&entry.id.record).is_some_and(|turn| turn.role == Role::Assistant)
        };
        while let Some(orphan) = self.report.included.pop_if(is_orphan) {
            self.room += orphan.tokens;
            self.window.start = (self.window.start + 1).min(self.window.end);
        }
    }

    /// L1, last: the latest turn with a definition or a value, if the window has none.
    fn key_turn(&mut self) {
        const LOOKED_AT: usize = 64;
        let (state, session) = (self.renderer.state, self.session());
        let position = session
            .rev()
            .take(LOOKED_AT)
            .find(|&position| state.timeline.turns[position].label == Label::High);
        let Some(turn) = position
            .filter(|&position| position < self.window.start)
            .map(|position| &state.timeline.turns[position])
        else {
            return;
        };
        let Some(passage) = state.index.of_record(&turn.record).first() else { return };
        if self.report.included.iter().all(|entry| entry.id.record != turn.record.id) {
            let tokens =
                self.request.counter.count(&self.renderer.passage_line(&turn.record, passage.span, None)) + 8;
            self.offer(
                Entry::new(&turn.record.id, passage.span, Layer::L1, tokens, Reason::KeyTurn),
                Some("recalled"),
                usize::MAX,
            );
        }
    }

    /// The turns of the history's last session.
    fn session(&self) -> Range<usize> {
        let timeline = &self.renderer.state.timeline;
        timeline.turns[..self.end]
            .last()
            .map_or(0..0, |turn| timeline.sessions[turn.session].turns.start..self.end)
    }

    /// L3: the opening words of the student's earlier turns, from the newest, or a model's summary of them.
    fn running_summary(&mut self) {
        const LINE_BYTES: usize = 96;
        let (timeline, earlier) = (&self.renderer.state.timeline, self.session().start..self.window.start);
        let Some(last) = earlier.clone().last() else { return };
        let written = timeline.sessions[timeline.turns[last].session].summary.as_ref();
        let uncovered = written.map_or(earlier.start, |(_, through)| through + 1)..earlier.end;
        let questions = uncovered
            .rev()
            .map(|position| &timeline.turns[position])
            .filter(|turn| turn.role == Role::User && turn.label != Label::Low);
        let openings = questions.map(|turn| {
            let text = &turn.record.text;
            let clause_end = |&(at, c): &(usize, char)| {
                at >= LINE_BYTES / 3
                    && ("。，？！\n".contains(c) || (".,?!".contains(c) && text[at + 1..].starts_with(' ')))
            };
            let cut = text
                .char_indices()
                .take_while(|(at, _)| *at <= 2 * LINE_BYTES)
                .find(clause_end)
                .map(|(at, _)| at);
            let start =
                cut.map_or_else(|| opening(text, LINE_BYTES / 3, &crate::Estimate), |end| &text[..end]);
            turn.record.place(Span::whole(start))
        });
        let floor = self.room.saturating_sub(self.request.budget / 24);
        for place in written.map(|(record, _)| record.place(record.whole())).into_iter().chain(openings) {
            let tokens = self.request.counter.count(&self.renderer.summary_line(&place)).max(1);
            if !self.offer(
                Entry { id: place, layer: Layer::L3, tokens, reason: Reason::Summary },
                Some("summary"),
                self.room.saturating_sub(floor),
            ) {
                break;
            }
        }
    }
}
