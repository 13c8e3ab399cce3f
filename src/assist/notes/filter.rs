//! Keeps the tutor's notes out of sight while a reply streams.

/// Opens the block. The closing `>` is left off, so that a block with attributes hides too.
const OPEN: &str = "<tutor_notes";
const CLOSE: &str = "</tutor_notes>";

/// Splits a reply into what the student reads and the hidden notes, however it is chunked.
///
/// Text that may yet turn out to open the block is held back until the next chunk decides, so
/// nothing that was shown ever has to be taken back.
///
/// ```
/// let mut filter = wengu::assist::NotesFilter::default();
/// assert_eq!(filter.push("Try again.\n<tutor_"), "Try again.");
/// assert_eq!(filter.push("notes>task: a</tutor_notes>"), "");
/// assert_eq!(filter.finish(), "");
/// assert_eq!(filter.notes(), "task: a\n");
/// ```
#[derive(Debug, Default)]
pub struct NotesFilter {
    pending: String,
    inside: bool,
    /// How much of an open block has been searched for its end.
    searched: usize,
    notes: String,
}

impl NotesFilter {
    /// Takes the next chunk, and returns the text that is now safe to show.
    pub fn push(&mut self, chunk: &str) -> String {
        self.pending.push_str(chunk);
        let mut shown = String::new();
        let mut rest = self.pending.as_str();
        loop {
            if self.inside {
                let Some(end) = find(rest, CLOSE, self.searched) else {
                    self.searched = rest.len().saturating_sub(CLOSE.len());
                    break;
                };
                self.notes.push_str(rest[..end].split_once('>').map_or("", |(_, body)| body));
                self.notes.push('\n');
                rest = &rest[end + CLOSE.len()..];
            } else if let Some(start) = find(rest, OPEN, 0) {
                shown.push_str(&rest[..blank_before(rest, start)]);
                rest = &rest[start + OPEN.len()..];
            } else {
                let held = blank_before(rest, undecided(rest));
                shown.push_str(&rest[..held]);
                rest = &rest[held..];
                break;
            }
            self.inside = !self.inside;
            self.searched = 0;
        }
        let used = self.pending.len() - rest.len();
        self.pending.drain(..used);
        shown
    }

    /// Ends the reply, and returns the last of its text. A block or a marker that was cut off is
    /// dropped; a lone `<` is more likely mathematics, and stays.
    pub fn finish(&mut self) -> String {
        let held = std::mem::take(&mut self.pending);
        self.searched = 0;
        if std::mem::take(&mut self.inside) || held.trim().len() > 1 { String::new() } else { held }
    }

    /// The lines of every block that was closed, for [`Memory::add_notes`](crate::Memory::add_notes).
    pub fn notes(&self) -> &str {
        &self.notes
    }
}

fn find(text: &str, marker: &str, from: usize) -> Option<usize> {
    let mut windows = text.as_bytes()[from..].windows(marker.len());
    windows.position(|window| window.eq_ignore_ascii_case(marker.as_bytes())).map(|at| from + at)
}

/// Where an unfinished opening marker begins, or the end of the text.
fn undecided(text: &str) -> usize {
    let opens = |tail: &str| OPEN.get(..tail.len()).is_some_and(|start| start.eq_ignore_ascii_case(tail));
    text.rfind('<').filter(|&at| opens(&text[at..])).unwrap_or(text.len())
}

/// Steps back over the line breaks that set a block apart, which go with it.
fn blank_before(text: &str, at: usize) -> usize {
    const LONGEST_GAP: usize = 8;
    text[..at].trim_end_matches(['\n', '\r']).len().max(at.saturating_sub(LONGEST_GAP))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stream(reply: &str, characters: usize) -> (String, String) {
        let mut filter = NotesFilter::default();
        let reply: Vec<char> = reply.chars().collect();
        let mut shown: String =
            reply.chunks(characters).map(|c| filter.push(&String::from_iter(c))).collect();
        shown += &filter.finish();
        (shown, filter.notes().trim().to_owned())
    }

    #[track_caller]
    fn check(reply: &str, shown: &str, notes: &str) {
        for characters in 1..=reply.len() {
            assert_eq!(stream(reply, characters), (shown.into(), notes.into()), "in chunks of {characters}");
        }
    }

    #[test]
    fn the_block_is_hidden_however_it_is_split() {
        check("再想想⚡\n\n<tutor_notes>\nconcept: 电容\n</tutor_notes>", "再想想⚡", "concept: 电容");
        check("<Tutor_Notes hidden>task: a</TUTOR_NOTES>Go on.", "Go on.", "task: a");
        check("A\n<tutor_notes>a</tutor_notes>\nB<tutor_notes>b</tutor_notes>", "A\nB", "a\nb");
    }

    #[test]
    fn a_block_cut_off_anywhere_neither_shows_nor_counts() {
        let block = "<tutor_notes>\nsaid: it doubles\n</tutor_notes>";
        for end in 2..block.len() {
            check(&format!("Look again.\n{}", &block[..end]), "Look again.", "");
        }
    }

    #[test]
    fn other_text_passes_unchanged() {
        for reply in ["x < 3 and <a|b> = 0", "<table><tutor>hi</tutor>", "so x <", "a\n\n\nb\n", "<<t<tu 电"]
        {
            check(reply, reply, "");
        }
    }
}
