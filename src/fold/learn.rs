//! Turns what extraction found in a turn into units.

use super::{State, TurnState, UnitState, exchange::closing, versions::Relation};
use crate::{
    Label, Record, Role, UnitKind,
    compress::{ELLIPSIS, quote},
    extract::{self, Claim, Days, Finding, Phrase, Reading, Shape, Stance, Subject},
    lesson::{Assessment, Disclosure, Reader, Verdict, classifier},
    record::Kind,
    rules::Cue,
};

impl State {
    /// Learns from the student's turn at `position`: at once, and again if an assessment of the exchange matters.
    pub(super) fn learn_from_student(
        &mut self,
        position: usize,
        phrase: Phrase,
        assessment: Option<&Assessment>,
    ) {
        let turn = self.timeline.turns[position].clone();
        if self.is_undone(&turn) || turn.label == Label::Low || turn.record.practises().is_some() {
            return;
        }
        let (record, used) = (&*turn.record, self.mentioned(phrase));
        let mut findings = extract::student_findings(phrase);
        if matches!(record.kind, Kind::Turn { facts: true, .. }) {
            extract::add_passing_facts(phrase, &mut findings);
        }
        let has_values = findings.iter().any(|finding| matches!(finding, Finding::Fact(_)));
        let giving = if has_values { self.giving(position, phrase) } else { Giving::default() };
        let is_wrong = assessment.is_some_and(|it| it.attempts.iter().any(|it| it.verdict == Verdict::Wrong));
        // Words that announce a problem outweigh the classifier's silence, but not a model's.
        let heeds_announcement =
            assessment.is_none_or(|it| it.reader == Reader::Classifier && !it.is_working());
        for finding in findings {
            match finding {
                Finding::Profile(claim) => self.state_fact(UnitKind::UserProfile, record, &claim),
                Finding::Passing(claim) => self.mention_fact(record, &claim, None),
                Finding::Fact(_) | Finding::Remark(_) if is_wrong => {}
                Finding::Fact(claim) if giving.lays_down(&claim, assessment) => {
                    self.state_fact(UnitKind::ConceptDefinition, record, &claim);
                }
                Finding::Fact(claim) | Finding::Remark(claim) => self.overturn(record, &claim),
                Finding::Revocation(sentence) => {
                    if let Some(wish) = self.revoked_by(sentence) {
                        self.units.archive(wish, &record.id);
                    }
                }
                Finding::Constraint(claim) => {
                    if assessment.is_none_or(|it| it.attempts.is_empty()) {
                        self.wish(UnitKind::InstructionContext, record, &claim, Stance::ForNow);
                    }
                }
                Finding::Preference(claim, stance) => {
                    self.wish(UnitKind::UserPreference, record, &claim, stance)
                }
                Finding::PossibleWish(wish) => self.unsettled.wishes.push(wish.start..wish.end),
                Finding::Term(term) => self.unsettled.term = Some(term),
                Finding::Switch => self.leave(record, UnitKind::is_topical),
                Finding::Reference(sentence) => self.follow_reference(&turn, sentence),
                Finding::Task { claim, builds_on_last } if heeds_announcement => {
                    self.take_up(self.quoted_problem(record, claim.phrase), record, builds_on_last);
                }
                Finding::Task { .. } => {}
            }
        }
        if let Some(assessment) = assessment {
            self.take_up_brought(&turn, phrase, assessment);
            for disclosure in &assessment.disclosures {
                self.take_disclosure(record, phrase, disclosure);
            }
        }
        self.link_uses(&turn, &used);
    }

    fn giving(&self, position: usize, turn: Phrase) -> Giving {
        let before = self.reply_before(position).map_or_else(|| Reading::new(""), |it| self.reading_of(it));
        let before = closing(before.whole());
        Giving {
            seems_meant_to_last: classifier::lays_down(before, turn) != classifier::LaysDown::No,
            is_unprompted: !before.asks()
                && turn.sentences().count() == 1
                && !turn.has_any(&[Cue::Question, Cue::Task, Cue::Check]),
        }
    }

    /// `term` is what the student asked the meaning of, and `working` says that a problem or an answer is in hand.
    pub(super) fn learn_definitions(
        &mut self,
        reply: &TurnState,
        phrase: Phrase,
        term: Option<Subject>,
        working: bool,
    ) {
        for claim in extract::tutor_definitions(phrase, term, working) {
            self.state_fact(UnitKind::ConceptDefinition, &reply.record, &claim);
        }
        if self.task_of_this_round().is_some() {
            self.link_uses(reply, &self.mentioned(phrase));
        }
    }

    /// A unit that quotes a claim.
    pub(super) fn quoting(&self, kind: UnitKind, record: &Record, claim: &Claim) -> UnitState {
        let cap = if kind.is_standing() { self.caps.profile } else { self.caps.task };
        let phrase = claim.phrase;
        let parts = claim.former.map_or([phrase, phrase.from(phrase.end)], |former| {
            [phrase.until(former.start), phrase.from(former.end)].map(Phrase::trimmed)
        });
        let parts: Vec<_> =
            parts.into_iter().filter(|part| !part.is_empty()).map(|part| quote(part, cap)).collect();
        let today = record.at.day();
        let is_disowned = |days: &Days| {
            claim.former.is_some_and(|it| extract::dates(it, today).iter().any(|old| old.first == days.first))
        };
        let relative =
            extract::dates(phrase, today).into_iter().filter(|days| days.relative && !is_disowned(days));
        UnitState {
            meant: relative.max_by_key(|days| days.first != today),
            subject: claim.subject.clone(),
            words: claim.words(),
            topic: claim.topic(),
            owner: claim.owner(),
            aspects: claim.aspects(),
            numbers: claim.numbers(),
            negated: claim.is_negated(),
            shape: claim.shape,
            stipulated: claim.stipulated,
            value: claim.value.span(),
            ..self.draft(kind, record, phrase.span(), parts.join(ELLIPSIS))
        }
    }

    fn state_fact(&mut self, kind: UnitKind, record: &Record, claim: &Claim) {
        let mut unit = self.quoting(kind, record, claim);
        match self.relate_fact(&unit, claim) {
            Relation::Repeats(old) => self.units.repeat(old, unit.id, self.timeline.round),
            // The tutor working with a student's value does not get to change it.
            Relation::Changes(old)
                if unit.said_by == Role::Assistant && self.units[old].said_by == Role::User => {}
            Relation::Changes(old) => {
                unit.inherit(&self.units[old]);
                self.store(unit, Some(old));
            }
            Relation::New if claim.subject.is_empty() && kind != UnitKind::UserProfile => {}
            Relation::New => self.store_beside_rivals(unit),
        }
    }

    fn overturn(&mut self, record: &Record, claim: &Claim) {
        if claim.revises || claim.is_negated() {
            let unit = self.quoting(UnitKind::ConceptDefinition, record, claim);
            if matches!(self.relate_fact(&unit, claim), Relation::Changes(_)) {
                self.state_fact(unit.kind, record, claim);
            }
        }
    }

    /// Archives the topical units of these kinds, except pins and what this very turn said.
    pub(super) fn leave(&mut self, record: &Record, kinds: impl Fn(UnitKind) -> bool) {
        for unit in Vec::from_iter(self.topical()) {
            let state = &self.units[unit];
            if kinds(state.kind) && !state.pinned && state.id.record != record.id {
                self.units.archive(unit, &record.id);
            }
        }
    }
}

/// How a student's turn gives its values.
#[derive(Default)]
struct Giving {
    seems_meant_to_last: bool,
    /// It is one sentence, which answers nothing and asks for nothing.
    is_unprompted: bool,
}

impl Giving {
    /// Whether a value is one to use later, and not a problem's given, working or chatter.
    fn lays_down(&self, claim: &Claim, assessment: Option<&Assessment>) -> bool {
        let is_noted_exam = |disclosure: &Disclosure| match disclosure {
            Disclosure::Exam(said, _) => said.overlaps(claim.phrase.span()),
            _ => false,
        };
        let is_reported = self.is_unprompted && (claim.stipulated || claim.value.has(Cue::Measure));
        match assessment {
            Some(assessment) if assessment.disclosures.iter().any(is_noted_exam) => false,
            Some(assessment) if assessment.is_working() && assessment.reader != Reader::Classifier => false,
            // Values with nothing asked about them may or may not be a problem, so both readings are kept.
            Some(assessment) if assessment.is_working() => {
                is_reported && assessment.attempts.is_empty() || self.seems_meant_to_last && claim.stipulated
            }
            _ => self.seems_meant_to_last || is_reported || claim.stipulated || claim.shape == Shape::Date,
        }
    }
}
