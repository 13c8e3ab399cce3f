//! What a tutor's note says that the student told it. Each unit is still a quotation of the student.

use crate::{
    Day, Record, Span, UnitKind,
    extract::{Claim, Days, Phrase, Stance, Subject},
    fold::{State, UnitState},
    lesson::Disclosure,
    text,
};

/// The subject of the units that give an exam's date.
pub(crate) const EXAM: &str = "exam";

impl UnitState {
    pub fn is_exam_before(&self, today: Day) -> bool {
        self.kind == UnitKind::UserContext
            && self.meant.is_some_and(|days| days.last < today)
            && self.subject.label == EXAM
    }
}

impl State {
    pub(in crate::fold) fn take_disclosure(
        &mut self,
        record: &Record,
        turn: Phrase,
        disclosure: &Disclosure,
    ) {
        match *disclosure {
            Disclosure::Wish(span) => self.note_wish(record, turn.covering(span)),
            Disclosure::Exam(span, day) => self.note_exam(record, turn.covering(span), day),
            Disclosure::Change(span, ref old) => self.note_change(record, turn.covering(span), old),
        }
    }

    /// The fact or wish that the rules have made of these words already.
    fn unit_made_of(&self, record: &Record, span: Span) -> Option<usize> {
        self.units.of_record(&record.id).iter().copied().find(|&unit| {
            let unit = &self.units[unit];
            let mut places = [&unit.id].into_iter().chain(unit.repeats.last());
            unit.kind != UnitKind::TaskState
                && places.any(|it| it.record == record.id && it.span.overlaps(span))
        })
    }

    /// Where the rules took only a part of the wish, the tutor's longer quotation is its new version.
    fn note_wish(&mut self, record: &Record, said: Phrase) {
        let (kind, claim) = (UnitKind::UserPreference, Claim::about(said));
        let Some(made) = self.unit_made_of(record, said.span()) else {
            return self.wish(kind, record, &claim, Stance::Standing);
        };
        let (part, whole) = (&self.units[made], self.quoting(kind, record, &claim));
        if part.kind == kind && part.id.record == record.id && whole.id.span.len() > part.id.span.len() {
            self.store(whole, Some(made));
        }
    }

    fn note_exam(&mut self, record: &Record, said: Phrase, day: Day) {
        let meant = Some(Days::on(day));
        if let Some(made) = self.unit_made_of(record, said.span()) {
            return self.units.change(made, |unit| unit.meant = meant);
        }
        let quoted = self.quoting(UnitKind::UserContext, record, &Claim::about(said));
        let exam =
            UnitState { meant, subject: Subject { label: EXAM.to_owned(), ..Subject::default() }, ..quoted };
        let is_the_same = |&old: &usize| {
            let old = &self.units[old];
            old.subject.label == EXAM && old.meant == meant && exam.words.overlap(&old.words) >= 0.5
        };
        match self.units.unasked().iter().copied().find(is_the_same) {
            Some(old) => self.units.repeat(old, exam.id, self.timeline.round),
            None => _ = self.store(exam, None),
        }
    }

    /// Nothing is replaced unless exactly one fact has the old words.
    fn note_change(&mut self, record: &Record, said: Phrase, old: &str) {
        let tokens = text::tokenize(old);
        let mut facts = self.units.with_terms(text::words(&tokens).iter());
        facts.extend(self.units.unasked());
        facts.sort_unstable();
        facts.dedup();
        facts.retain(|&unit| {
            let unit = &self.units[unit];
            let is_fact = unit.kind.is_standing() || unit.kind == UnitKind::ConceptDefinition;
            is_fact && unit.id.record != record.id && !text::find(&unit.summary, old).is_empty()
        });
        let [old] = facts[..] else { return };
        match self.unit_made_of(record, said.span()) {
            Some(new) if self.units[new].replaces.is_none() && new != old => self.units.supersede(old, new),
            Some(_) => {}
            None => {
                let quoted = self.quoting(self.units[old].kind, record, &Claim::about(said));
                self.store(UnitState { subject: self.units[old].subject.clone(), ..quoted }, Some(old));
            }
        }
    }
}
