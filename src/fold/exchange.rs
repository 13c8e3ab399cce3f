//! Learning from a student's turn and its reply together. Only the reply can settle whether the turn was an
//! answer, whether a remark was a request, and what a term that was asked about means.

use std::{ops::Range, sync::Arc};

use super::{State, TurnState};
use crate::{
    Label, Record, Role, Span, UnitKind,
    extract::{self, Claim, Phrase, Reading, Stance, Subject},
    lesson::{
        Assessment, Dialogue, Reader, Verdict,
        classifier::{self, LaysDown},
    },
    rules::Cue,
};

/// A reply's question is in this much of its end.
const CLOSING_BYTES: u32 = 320;

/// What the student's last turn left open.
#[derive(Default)]
pub(super) struct Unsettled {
    /// The term whose meaning it asked for.
    pub term: Option<Subject>,
    /// The tokens of what are wishes if the tutor agrees to them.
    pub wishes: Vec<Range<usize>>,
}

/// An exchange, as its turns and as their words.
#[derive(Clone, Copy)]
pub(super) struct Exchange<'a> {
    /// The position of the student's turn.
    pub position: usize,
    pub student: &'a TurnState,
    pub reply: &'a TurnState,
    pub words: Dialogue<'a>,
}

/// The end of a reply, where it asks its question.
pub(crate) fn closing(reply: Phrase) -> Phrase {
    let end = reply.span().end;
    reply.covering(Span { start: end.saturating_sub(CLOSING_BYTES), end })
}

impl State {
    /// The reply that the student's turn at `position` follows in the same thread and session.
    pub fn reply_before(&self, position: usize) -> Option<&Arc<Record>> {
        let (turns, before) = (&self.timeline.turns, *self.timeline.before(position).positions.last()?);
        let is_reply =
            turns[before].role == Role::Assistant && turns[before].session == turns[position].session;
        is_reply.then(|| &turns[before].record)
    }

    /// Calls `learn` with the exchange that ends in the reply at this position, if the student spoke before it.
    pub(super) fn with_exchange<T>(
        &mut self,
        position: usize,
        words: Phrase,
        learn: impl FnOnce(&mut Self, Exchange) -> T,
    ) -> Option<T> {
        let question = self.timeline.before(position).last_question()?;
        let (student, reply) = (self.timeline.turns[question].clone(), self.timeline.turns[position].clone());
        let before = self.reply_before(question).cloned();
        let before = before.as_ref().map_or_else(|| Reading::new(""), |before| self.reading_of(before));
        let said = self.reading_of(&student.record);
        let words = Dialogue { before: closing(before.whole()), student: said.whole(), reply: words };
        Some(learn(self, Exchange { position: question, student: &student, reply: &reply, words }))
    }

    /// Learns from the last turn, which is a reply. `is_again` says that this has been done before.
    pub(super) fn learn_from_reply(&mut self, reply: &TurnState, words: Phrase, is_again: bool) {
        let position = self.timeline.turns.len() - 1;
        let is_paired = self.can_rewind(position) || self.has_assessment(&reply.record.id);
        let learn = |state: &mut Self, exchange: Exchange| state.learn_from_exchange(exchange, is_again);
        let is_learnt = is_paired && self.with_exchange(position, words, learn).is_some();
        if !is_learnt && !self.is_undone(reply) && !self.is_confided(position) {
            self.learn_definitions(reply, words, None, false);
        }
    }

    fn learn_from_exchange(&mut self, exchange: Exchange, is_again: bool) {
        let Exchange { position, student, reply, words } = exchange;
        let mut assessment = self.models_assessment(exchange).unwrap_or_else(|| classify(exchange));
        self.keep_to_practice(exchange, &mut assessment);
        let is_confided = self.stays_confided(exchange, &assessment);
        let changes_the_reading = assessment.reader != Reader::Classifier || assessment.is_working();
        if (is_again || changes_the_reading) && self.can_rewind(position + 1) {
            self.rewind();
            self.unsettled = Unsettled::default();
            if !is_confided {
                self.learn_from_student(position, words.student, Some(&assessment));
            }
            self.replay_records_before_reply();
        }
        let unsettled = std::mem::take(&mut self.unsettled);
        if self.is_undone(reply) || is_confided {
            return;
        }
        if extract::agrees(words.reply) {
            for tokens in unsettled.wishes {
                let claim = Claim::about(words.student.at(tokens));
                self.wish(UnitKind::UserPreference, &student.record, &claim, Stance::Standing);
            }
        }
        let problem = self.follow_lesson(exchange, &assessment);
        self.learn_definitions(
            reply,
            words.reply,
            unsettled.term,
            problem.is_some() || assessment.is_working(),
        );
    }

    pub(super) fn is_undone(&self, turn: &TurnState) -> bool {
        self.script.undone.contains(&turn.record.id)
    }
}

fn classify(Exchange { student, reply, words, .. }: Exchange) -> Assessment {
    // Forgetting a mistake erases from both turns, and what is left must not bring it back.
    let is_forgotten = !student.record.erased.is_empty() && !reply.record.erased.is_empty();
    if is_forgotten || words.student.is_empty() || words.reply.is_empty() {
        return Assessment::default();
    }
    let mut assessment = classifier::assess(words);
    // Values that are given with nothing to work out are facts to keep, whatever the tutor goes on to say.
    let only_gives_values = || {
        !words.student.has_any(&[Cue::Question, Cue::Task, Cue::Check])
            && classifier::lays_down(words.before, words.student) == LaysDown::Likely
    };
    assessment.brought.take_if(|_| student.label == Label::Low || only_gives_values());
    if !words.before.asks() && !words.reply.has(Cue::Approval) {
        assessment.attempts.retain(|attempt| attempt.verdict != Verdict::Right || !only_gives_values());
    }
    assessment
}
