//! Turns a list of entries into the text of a prompt.

use std::{borrow::Cow, fmt::Write};

use super::{Context, Entry, Layer, Layers, Message, Plan, Reason, Report, escape, markup::has_any};
use crate::{
    Counter, Day, MistakeState, Outcome, Place, Record, Role, Span, Status, UnitKind,
    fold::{State, UnitState},
    record::{Kind, Log, PART},
    sort::Sort,
    text::{self, Bag},
};

const UNIT_ORDER: [UnitKind; 8] = {
    use UnitKind::*;
    [
        UserContext,
        UserProfile,
        UserPreference,
        DocSummary,
        ConceptDefinition,
        ErrorCorrection,
        TaskState,
        InstructionContext,
    ]
};

const WRONG: &str = " (wrong answer)";
const NOTES_TAG: &str = "<tutor_notes>";

/// Bytes enough for a line's usual label and note, so that it is allocated once.
const AROUND_A_LINE: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Renderer<'a> {
    pub log: &'a Log,
    pub state: &'a State,
    pub counter: &'a dyn Counter,
    /// The header asks for notes, so the tutor sees its own: replies with none would teach it to write none.
    shows_notes: bool,
}

/// Appends escaped text. Its later lines are indented, so that none can pass for a line of ours.
pub(super) fn push_text(out: &mut String, text: &str) {
    if !has_any(text, [b'\n']) && !text.trim_start().is_empty() {
        return out.push_str(&escape(text));
    }
    for (i, line) in escape(text).lines().filter(|line| !line.trim().is_empty()).enumerate() {
        out.extend([if i == 0 { "" } else { "\n " }, line]);
    }
}

impl<'a> Renderer<'a> {
    pub fn new(log: &'a Log, state: &'a State, counter: &'a dyn Counter, header: &str) -> Self {
        Self { log, state, counter, shows_notes: header.contains(NOTES_TAG) }
    }

    pub fn shows_notes(self) -> bool {
        self.shows_notes
    }

    /// The note that goes with a reply in the window.
    pub fn note_on(self, reply: &Record) -> Option<&'a Record> {
        self.state.note_on(&reply.id).filter(|_| self.shows_notes)
    }

    /// Renders `report.included`, and fills in the sizes.
    pub fn render(self, header: &str, question: &str, plan: Plan, mut report: Report) -> Context {
        let of = |wanted: &dyn Fn(&Entry) -> bool| {
            report.included.iter().filter(|entry| wanted(entry)).collect::<Vec<_>>()
        };
        let (standing, newer): (Vec<_>, Vec<_>) = of(&|entry| entry.reason.names_a_unit())
            .into_iter()
            .partition(|entry| plan.in_system.contains(&entry.id));
        let mut system = header.to_owned();
        if !standing.is_empty() {
            system += "\n\n";
            self.unit_blocks(&mut system, &standing, &plan);
            system.truncate(system.trim_end().len());
        }

        let (mut messages, estimates) =
            self.window(&of(&|entry| entry.reason == Reason::Recent), plan.now.day());
        let mut last = messages
            .pop_if(|message| message.role == Role::User)
            .map_or_else(String::new, |unanswered| unanswered.content + "\n\n");
        if plan.dated {
            plan.markers.block(&mut last, "today", &plan.now.day().with_weekday());
        }
        self.unit_blocks(&mut last, &newer, &plan);
        let summary: String = of(&|entry| entry.reason == Reason::Summary)
            .iter()
            .rev()
            .map(|entry| self.summary_line(&entry.id))
            .collect();
        let recalled = self.recalled(&of(&|entry| {
            matches!(entry.reason, Reason::Matches | Reason::PointedAt | Reason::KeyTurn)
        }));
        let progress = self.progress(&of(&|entry| entry.reason == Reason::Progress));
        let lessons = self.lessons(&of(&|entry| matches!(entry.reason, Reason::Recap | Reason::Mistake)));
        let names = plan.concepts.iter().filter_map(|&concept| self.state.lesson.concepts.all.get(concept));
        let concepts = names.map(|concept| escape(&concept.label)).collect::<Vec<_>>().join("; ");
        for (name, body) in [
            ("concepts", concepts),
            ("progress", progress),
            ("lessons", lessons),
            ("summary", summary),
            ("recalled", recalled),
            (
                "practice",
                of(&|it| it.reason == Reason::Practice).iter().map(|it| self.practice(&it.id)).collect(),
            ),
        ] {
            if !body.is_empty() {
                plan.markers.block(&mut last, name, &body);
            }
        }
        last += &escape(question);
        messages.push(Message { role: Role::User, content: last });

        let size = |role, text: &str| self.counter.count(text).saturating_add(self.counter.framing(role));
        let known =
            estimates[..messages.len() - 1].iter().map(|&estimate| self.counter.of_estimate(estimate?));
        let sizes = messages.iter().zip(known.chain([None]));
        let tokens = sizes.fold(size(None, &system), |sum, (message, known)| {
            sum.saturating_add(known.unwrap_or_else(|| size(Some(message.role), &message.content)))
        });
        report.layers = apportion(&report.included, size(None, header), tokens);
        Context { system, messages, tokens, report, is_exact: true, plan }
    }

    /// Neighbouring turns of one role become one message, and a reply whose question is gone is dropped.
    /// A message that is one turn as it was stored comes with that turn's estimate.
    fn window(self, entries: &[&Entry], today: Day) -> (Vec<Message>, Vec<Option<usize>>) {
        let timeline = &self.state.timeline;
        let mut turns: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((timeline.position(&entry.id.record)?, entry.id.span)))
            .collect();
        turns.sort_on(|&(position, _)| position);
        let (mut messages, mut estimates) = (Vec::<Message>::new(), Vec::new());
        for (position, span) in turns {
            let (turn, content) = (&timeline.turns[position], self.turn_text(position, span, today));
            match messages.last_mut().zip(estimates.last_mut()) {
                _ if content.is_empty() => {}
                Some((last, estimate)) if last.role == turn.role => {
                    last.content.extend(["\n\n", &content]);
                    *estimate = None;
                }
                None if turn.role == Role::Assistant => {}
                _ => {
                    estimates.push((content == turn.record.content()).then_some(turn.tokens));
                    messages.push(Message { role: turn.role, content });
                }
            }
        }
        (messages, estimates)
    }

    /// What the student said on another day is dated, or its "tomorrow" would be misread.
    pub fn turn_text(self, position: usize, span: Span, today: Day) -> String {
        let turn = &self.state.timeline.turns[position];
        let text = turn.record.visible(span);
        if text.is_empty() {
            return String::new();
        }
        let (name, colon) = turn.speaker().map_or((Cow::from(""), ""), |name| (escape(name), ": "));
        let cut = if turn.record.is_partial() {
            " [cut off]"
        } else if span.len() < turn.record.text.len() {
            " […]"
        } else {
            ""
        };
        let date = match turn.record.at.day() {
            said if said == today || turn.role == Role::Assistant => String::new(),
            said => match self.meant(&turn.record, span) {
                Some(meant) => format!("[{}, meaning {}] ", said.with_weekday(), meant.with_weekday()),
                None => format!("[{}] ", said.with_weekday()),
            },
        };
        let note = self.note_on(&turn.record).filter(|_| cut.is_empty()).map_or_else(String::new, |note| {
            format!("\n\n{NOTES_TAG}\n{}\n</tutor_notes>", escape(&note.text.replace(PART, "\n")))
        });
        [&date, &*name, colon, &escape(&text), cut, &note].concat()
    }

    /// One block for each kind, its units in the order they were made.
    fn unit_blocks(self, out: &mut String, entries: &[&Entry], plan: &Plan) {
        let mut units: Vec<_> = entries.iter().filter_map(|entry| self.state.units.find(&entry.id)).collect();
        units.sort_unstable();
        for kind in UNIT_ORDER {
            let of_kind = units.iter().map(|&unit| &self.state.units[unit]).filter(|unit| unit.kind == kind);
            let body: String = of_kind.map(|unit| self.unit_line(unit)).collect();
            if !body.is_empty() {
                plan.markers.block(out, kind.name(), &body);
            }
        }
    }

    pub fn unit_line(self, unit: &UnitState) -> String {
        let mut line = String::with_capacity(unit.summary.len() + AROUND_A_LINE) + "- ";
        let label = &unit.subject.label;
        let named_apart = unit.kind == UnitKind::UserContext
            || (unit.kind == UnitKind::DocSummary && !unit.summary.starts_with(label));
        if named_apart {
            push_text(&mut line, label);
            line += ": ";
        }
        push_text(&mut line, &unit.summary);
        if unit.problem.is_some() {
            line += self.mark_in_statement(unit);
        }
        if unit.outcome() == Some(Outcome::Solved) {
            line += " (solved)";
        }
        let day = || unit.at.day().with_weekday();
        _ = match (unit.meant, unit.mistake.as_ref().map(|mistake| mistake.state)) {
            (_, Some(MistakeState::Recurred)) => write!(line, " (again on {})", day()),
            (_, Some(MistakeState::Resolved)) => write!(line, " (since resolved)"),
            (_, Some(_)) => write!(line, " ({})", day()),
            (Some(meant), _) if let Some(meant) = meant.certain_day() => {
                write!(line, " (said {}, meaning {})", day(), meant.with_weekday())
            }
            (Some(_), _) => write!(line, " (said {})", day()),
            _ if unit.is_edited() => write!(line, " (the student's correction of what was said)"),
            _ if unit.is_contested => write!(line, " (said {})", day()),
            (None, None) => Ok(()),
        };
        line + "\n"
    }

    pub fn summary_line(self, place: &Place) -> String {
        let Some(record) =
            self.log.get(&place.record).filter(|record| !record.visible(place.span).is_empty())
        else {
            return String::new();
        };
        let mut line = String::from(if matches!(record.kind, Kind::Turn { .. }) { "user: " } else { "" });
        push_text(&mut line, &record.visible(place.span));
        line + self.mistake_at(record, record.whole()).map_or("", |_| WRONG) + "\n"
    }

    /// The passages in the order they were said, under their dates, neighbours joined.
    fn recalled(self, entries: &[&Entry]) -> String {
        let mut places: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((&**self.log.get(&entry.id.record)?, entry.id.span)))
            .collect();
        places.sort_on(|&(record, span)| (record.clock, &record.id, span));
        places.dedup_by(|(record, span), (kept, joined)| {
            let between = Span { start: joined.end, end: span.start }.of(&record.text);
            let touches = record.id == kept.id && between.bytes().all(|byte| byte == b' ' || byte == b'\n');
            *joined = if touches { joined.to(*span) } else { *joined };
            touches
        });
        let (mut out, mut heading) = (String::new(), None);
        for (record, span) in places {
            let day = Some(record.at.day()).filter(|_| record.kind != Kind::Document);
            let line = self.passage_line(record, span, self.meant(record, span));
            if !line.is_empty() && std::mem::replace(&mut heading, day) != day {
                out += &day.map_or_else(|| "Documents\n".to_owned(), |day| day.with_weekday() + "\n");
            }
            out += &line;
        }
        out
    }

    fn meant(self, record: &Record, span: Span) -> Option<Day> {
        let passages = self.state.index.at(&record.id, span).iter();
        passages.filter_map(|passage| passage.meant?.worth_noting(passage.day)).next()
    }

    pub fn passage_line(self, record: &'a Record, span: Span, meant: Option<Day>) -> String {
        let (text, mut line) = (record.visible(span), String::with_capacity(span.len() + AROUND_A_LINE));
        match &record.kind {
            _ if text.is_empty() => return line,
            Kind::Turn { speaker: Some(name), .. } => push_text(&mut line, name),
            Kind::Turn { role: Role::User, .. } => line += "user",
            Kind::Turn { .. } => line += "you",
            Kind::Fact { .. } => line += "noted",
            Kind::ToolResult { tool, .. } => push_text(&mut line, &format!("[result of {tool}]")),
            _ => {
                let name = record.parts().next().unwrap_or_default();
                let page = self.state.index.at(&record.id, span).first().and_then(|passage| passage.page());
                push_text(&mut line, &format!("[{} p.{}]", record.visible(name), page.unwrap_or(1)));
            }
        }
        line += ": ";
        push_text(&mut line, &text);
        if let Some(day) = meant {
            _ = write!(line, " (meaning {})", day.with_weekday());
        }
        line + self.outdated(record, span).map_or("", |(note, _)| note) + "\n"
    }

    /// The mistake that a student's turn holds at `span`, or failing that anywhere, unless it is disputed.
    fn mistake_at(self, record: &Record, span: Span) -> Option<usize> {
        let wrong =
            self.state.lesson.attempts_in(&record.id).filter(|it| self.state.standing_mistake(it).is_some());
        wrong.max_by_key(|attempt| attempt.answer.span.overlaps(span))?.mistake
    }

    /// The student's values that a reply says back to them, and that have changed since.
    fn echoed_in(self, reply: &'a Record, span: Span) -> impl Iterator<Item = usize> {
        let (timeline, units) = (&self.state.timeline, &self.state.units);
        let position = timeline.position(&reply.id).filter(|&it| timeline.turns[it].role == Role::Assistant);
        let question = position.and_then(|it| it.checked_sub(1)).map(|it| &timeline.turns[it].record);
        let given = question.map_or(&[][..], |question| units.of_record(&question.id));
        given.iter().copied().filter(move |&unit| {
            let (unit, numbers) =
                (&units[unit], |text| text::numbers(&text::tokenize(text)).collect::<Bag>());
            (unit.status == Status::Superseded || unit.is_edited())
                && question.is_some_and(|it| {
                    numbers(unit.value.of(&it.text)).is_within(&numbers(span.of(&reply.text)))
                })
        })
    }

    /// If the words at `span` no longer hold: a note to say so, and the unit that holds instead.
    pub fn outdated(self, record: &'a Record, span: Span) -> Option<(&'static str, Option<usize>)> {
        let units = &self.state.units;
        if let Some(mistake) = self.mistake_at(record, span) {
            return Some((WRONG, Some(units.latest_version(mistake))));
        }
        let said_here =
            |&&unit: &&usize| units[unit].id.record != record.id || units[unit].id.span.overlaps(span);
        let own = units.of_record(&record.id).iter().filter(said_here);
        own.copied().chain(self.echoed_in(record, span)).find_map(|index| match &units[index] {
            unit if unit.kind.is_topical() || unit.kind == UnitKind::ErrorCorrection => None,
            unit if unit.status == Status::Superseded => {
                Some((" (later changed)", Some(units.latest_version(index))))
            }
            unit if unit.is_edited() => Some((" (later changed)", Some(index))),
            unit if unit.status == Status::Archived => Some((" (later withdrawn)", None)),
            _ => None,
        })
    }
}

/// Counting pieces apart is not quite counting them together, so L0 takes up the difference.
fn apportion(entries: &[Entry], header: usize, total: usize) -> Layers {
    let mut left = total;
    let mut take = |tokens: usize| {
        let taken = tokens.min(left);
        left -= taken;
        taken
    };
    let sum = |layer| entries.iter().filter(|entry| entry.layer == layer).map(|entry| entry.tokens).sum();
    let (header, l1, l2, l3) =
        (take(header), take(sum(Layer::L1)), take(sum(Layer::L2)), take(sum(Layer::L3)));
    Layers { header, l0: left, l1, l2, l3 }
}
