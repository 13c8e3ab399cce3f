//! Writing to the profile directly: a fact that the host gives, or one that a model has noticed in a turn.

use super::{Change, Memory};
use crate::{
    Error, Id, Moment, Result, Role, UnitId,
    extract::{self, Reading},
    lesson::note::find_quotation,
    record::Kind,
};

impl Memory {
    /// Adds a fact to the profile, in these words. It takes the place of the unit that it `replaces`, or else of
    /// one that it plainly changes. The change's `turns` has the id of its record.
    pub fn remember(
        &mut self,
        text: &str,
        replaces: Option<UnitId>,
        tags: &[String],
        at: Moment,
    ) -> Result<Change> {
        if Reading::new(&text[..text.floor_char_boundary(crate::limits::TURN_BYTES)]).tokens.is_empty() {
            return Err(Error::invalid("there is nothing to remember: the text is empty"));
        }
        if let Some(old) = &replaces {
            let old = self.unit(old).ok_or_else(|| Error::not_found(old))?;
            if old.mistake.is_some() || old.kind.is_topical() {
                return Err(Error::invalid("only a fact or a preference can be replaced"));
            }
        }
        let fact = self.draft(Kind::Fact { said: None, replaces }, text.trim().to_owned(), at);
        let turns = vec![fact.id.clone()];
        let records = self.draft_tags(&fact.id, tags, at).into_iter().chain([fact]).collect();
        Ok(Change { turns, ..self.merge(records)? })
    }

    /// Adds to the profile what a model says that the user told of themselves in a turn.
    ///
    /// Nothing changes unless the `quotation` is in that turn, and is stated in the user's own voice. The unit has
    /// the whole of its clauses, so that a "not" cannot be left out.
    pub fn notice_fact(
        &mut self,
        turn: &Id,
        quotation: &str,
        replaces: Option<UnitId>,
        at: Moment,
    ) -> Result<Change> {
        let told = self.state.timeline.get(turn).filter(|turn| turn.role == Role::User);
        let said = told.and_then(|turn| {
            let reading = Reading::new(&turn.record.text);
            let statement =
                extract::own_statement(reading.whole(), find_quotation(&turn.record.text, quotation)?)?;
            Some(turn.record.place(statement.span()))
        });
        let is_personal =
            |old: &UnitId| self.state.units.find(old).is_some_and(|old| self.state.units[old].is_personal());
        let kind = said.map(|said| Kind::Fact { said: Some(said), replaces: replaces.filter(is_personal) });
        self.write(kind.map(|kind| (kind, String::new())), at)
    }
}
