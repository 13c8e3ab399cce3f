//! Pointing at a document, or at a place in one.

use crate::rules::{Cue::*, Rule};

pub(super) const RULES: &[Rule] = &[
    rule!(Document,
        "(this|that|these|those|the|my|our|both) (_|) (file|files|pdf|pdfs|doc|docs|document|documents|handout|handouts|slides|worksheet|notebook|upload|attachment)",
        "i (just|) (uploaded|attached)";
        yes "summarize the pdf", "what I just uploaded"; no "how do i open a file";),
    rule!(Page, "(page|pages|pg|p .|pp .|slide|slides) # ((-|to|and) #|)";
        yes "explain page 57", "pages 3-5 of it", "see p.4"; no "five pages long", "p = 4";),
    rule!(Item, "(question|problem|exercise|q|task) (number|no|) #"; yes "how do I do question 3"; no "three questions";),
];
