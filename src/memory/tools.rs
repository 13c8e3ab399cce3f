//! What tools gave. It is never among the recent turns and nothing is learnt from it, but it can be recalled.

use super::{Change, Memory};
use crate::{Error, Id, Moment, Result, Role, record::Kind};

impl Memory {
    /// Keeps what a tool gave while `question` was being answered. It goes out of use with that question, and is
    /// erased with it. Giving a known `id` again changes nothing.
    pub fn add_tool_result(
        &mut self,
        question: &Id,
        tool: &str,
        result: &str,
        id: Option<Id>,
        at: Moment,
    ) -> Result<Change> {
        let asked = self.record(question).filter(|record| record.role() == Some(Role::User));
        asked.ok_or_else(|| Error::not_found(question))?;
        let kind = Kind::ToolResult { question: question.clone(), tool: tool.to_owned() };
        let mut record = self.draft(kind, result.to_owned(), at);
        record.id = id.unwrap_or(record.id);
        let turns = vec![record.id.clone()];
        let is_known = self.record(&record.id).is_some();
        let records = if is_known { Vec::new() } else { vec![self.without_forgotten(record)] };
        Ok(Change { turns, ..self.merge(records)? })
    }
}
