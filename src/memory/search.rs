//! Searching, as opposed to building a prompt.

use super::{Memory, read::part};
use crate::{
    Estimate, Hints, Id, Moment, Passage, Record, Role, Stemmer,
    assemble::Renderer,
    extract::Reading,
    limits,
    recall::{Indexed, Query, Ranked},
    record::Kind,
    rules::Cue,
    text,
};

/// Which passages a search may find. The default lets all through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// The earliest time, in epoch milliseconds.
    pub since: Option<i64>,
    /// The first time that is too late.
    pub until: Option<i64>,
    /// Only turns of this role.
    pub role: Option<Role>,
    /// Only this thread's turns, and the results of its tools.
    pub thread: Option<Id>,
    /// Only what has all of these [tags](crate::NewTurn::tags).
    pub tags: Vec<String>,
    /// None of these records.
    pub except: Vec<Id>,
}

impl Memory {
    /// The passages that a query most likely needs, best first.
    pub fn recall(&self, query: &str, now: Moment, limit: usize) -> Vec<Passage> {
        self.recall_with(query, now, limit, &Hints::default())
    }

    /// [`recall`](Self::recall), with what models add to the ranking.
    pub fn recall_with(&self, query: &str, now: Moment, limit: usize, hints: &Hints) -> Vec<Passage> {
        self.search(query, now, limit, hints, &Filter::default())
    }

    /// The same, among the passages that a filter lets through. A question that is still waiting for its reply does
    /// not find itself. What has since been changed is followed by what changed it.
    pub fn search(
        &self,
        query: &str,
        now: Moment,
        limit: usize,
        hints: &Hints,
        filter: &Filter,
    ) -> Vec<Passage> {
        let (index, timeline) = (&self.state.index, &self.state.timeline);
        let reading = Reading::new(&query[..query.floor_char_boundary(limits::TURN_BYTES)]);
        let mut sought =
            Query::new(reading.whole(), index, now.day()).finding(limit.min(index.passages.len()));
        if *filter != Filter::default() {
            sought.ruled_out = index.passages.iter().map(|passage| !self.passes(passage, filter)).collect();
        }
        let asked = reading.whole().has(Cue::Question).then(|| text::digest(&reading.tokens));
        let is_the_question = |passage: &Indexed| {
            passage.role() == Some(Role::User)
                && passage.turn().is_some_and(|turn| timeline.ends_its_thread(turn))
                && asked.is_some_and(|asked| asked == text::digest(&text::tokenize(&passage.record.text)))
        };
        // A prompt gains from a match's neighbours. Someone searching wants the matches.
        let is_wanted = |ranked: &Ranked| ranked.direct && !is_the_question(&index.passages[ranked.passage]);
        let (mut found, mut is_listed) = (Vec::new(), vec![false; index.passages.len()]);
        for ranked in index.rank(&sought, hints).into_iter().filter(is_wanted).take(limit) {
            let update =
                self.update_of(&index.passages[ranked.passage]).filter(|&it| !sought.passes_over(it));
            for passage in [Some(ranked.passage), update].into_iter().flatten() {
                if found.len() < limit && !std::mem::replace(&mut is_listed[passage], true) {
                    found.push(self.passage(&index.passages[passage], ranked.chance));
                }
            }
        }
        found
    }

    /// Has words find each other by this stemmer. What the memory holds already is read again.
    pub fn set_stemmer(&mut self, stemmer: Stemmer) {
        self.state.index.stemmer = Some(stemmer);
        self.state = self.state.refolded(&self.log);
        self.state.units.take_news();
    }

    fn passes(&self, passage: &Indexed, filter: &Filter) -> bool {
        let Record { id, at, .. } = &*passage.record;
        filter.since.is_none_or(|since| at.ms >= since)
            && filter.until.is_none_or(|until| at.ms < until)
            && filter.role.is_none_or(|role| passage.role() == Some(role))
            && filter.thread.as_ref().is_none_or(|thread| self.thread_of(&passage.record) == thread)
            && filter.tags.iter().all(|wanted| self.tags(id).any(|tag| tag == wanted))
            && !filter.except.contains(id)
    }

    /// The passage with the latest version of a fact that this one gives.
    fn update_of(&self, passage: &Indexed) -> Option<usize> {
        let renderer = Renderer::new(&self.log, &self.state, &Estimate, "");
        let (index, unit) =
            (&self.state.index, &self.state.units[renderer.outdated(&passage.record, passage.span)?.1?]);
        let said = index.at(&unit.id.record, unit.id.span).first().filter(|_| unit.mistake.is_none())?;
        index.passages.element_offset(said)
    }

    fn thread_of<'a>(&'a self, record: &'a Record) -> &'a Id {
        match &record.kind {
            Kind::ToolResult { question, .. } => self.record(question).unwrap_or(record).thread(),
            _ => record.thread(),
        }
    }

    fn passage(&self, passage: &Indexed, score: f32) -> Passage {
        let (record, span) = (&*passage.record, passage.span);
        Passage {
            source: record.id.clone(),
            span,
            text: record.visible(span).into_owned(),
            score,
            time: record.at.ms,
            role: passage.role(),
            speaker: passage
                .turn()
                .and_then(|turn| self.state.timeline.turns[turn].speaker())
                .map(str::to_owned),
            document: passage.page().and_then(|_| part(record, 0)),
            page: passage.page(),
            tool: if let Kind::ToolResult { tool, .. } = &record.kind { Some(tool.clone()) } else { None },
            thread: self.thread_of(record).unless_main(),
            outdated: Renderer::new(&self.log, &self.state, &Estimate, "").outdated(record, span).is_some(),
        }
    }
}
