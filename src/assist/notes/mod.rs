//! Notes that ride on a reply: what the tutor made of the student's turn, at no extra call.

mod filter;

pub use self::filter::NotesFilter;
use super::assessment::Judged;
use crate::{Change, Error, Id, Memory, Moment, Result, lesson::note, record::Assessor};

/// Asks for the notes. Append it to the header, for a model that is large enough to follow it.
pub const NOTES_HEADER: &str = "
End every reply with this block, which the student never sees. Keep only the lines that apply to their last \
message, or write just \"none\" in it.
<tutor_notes>
problem: new (they brought one), solved (the whole of it) or left
verdict: right, wrong or stuck, if they gave an answer or a claim of their own, or could not
said: that answer, copied exactly
concept: the idea it tests, in their language. Use a name from <concepts> if one is the same idea
correction: if wrong, what is right, in one sentence that stands alone
set: the statement of a new problem that you set them
wish: their words, if they say how to teach them from now on
change: words of a fact in your memory => their words that replace it
exam: YYYY-MM-DD and their words, if they date an exam
distress: yes, if they seem in danger or despair
</tutor_notes>
Repeat verdict, said, concept and correction for each answer. A half-right answer is wrong, however gently you reply.";

/// More than this is not a note, but a model that has lost its way.
const BLOCK_BYTES: usize = 4096;

impl Memory {
    /// Takes in the [notes](NotesFilter::notes) that came with a finished reply. They overrule what the
    /// classifier made of the exchange, even if they report nothing.
    ///
    /// A line that quotes the student counts only if the words are in their turn. A note with no line that
    /// counts is dropped, as is one on a reply that has a note already.
    pub fn add_notes(&mut self, reply: &Id, notes: &str, at: Moment) -> Result<Change> {
        self.position(reply).ok_or_else(|| Error::not_found(reply))?;
        let notes = &notes[..notes.floor_char_boundary(BLOCK_BYTES)];
        let judged = Judged::new(self, reply).filter(|_| !notes.is_empty() && !self.state.is_noted(reply));
        let Some(judged) = judged else { return Ok(Change::default()) };
        let text = if note::reports_nothing(notes) {
            note::NOTHING.to_owned()
        } else {
            judged.checked(note::parse(notes))
        };
        if text.is_empty() {
            return Ok(Change::default());
        }
        let kind = judged.kind(Assessor::Note, 0);
        self.write([(kind, text)], at)
    }
}
