//! Whose words they are: the student's own, or something that the student brings, reports or supposes.

use crate::rules::{Cue::*, Rule};

pub(super) const RULES: &[Rule] = &[
    rule!(Text, "<text>"; yes "my speech"; no "my answer";),
    rule!(Aside, "^ (note|nb|ps|btw|fyi|also|update|edit|reminder|important|rule|rules|request|context|background|about me|preferences) :", "(thing|things|request|requests|favour|favor|rule|rules|heads up|about me) :";
        yes "two things: be brief"; no "Anna: be brief";),
    rule!(Presents,
        "<text> * :", "<text> -", "(this|these|following) (_|) <text>", "(heres|here is|here are|this is) * (<text>|<piece>)",
        "(check|proofread|correct|fix|edit|improve|mark|grade|review|read|summarise|summarize|tldr|polish|analyse|analyze|shorten|look (at|over)|feedback on) (this|these|it|the following|* <text>)",
        "(got|copied|found|received) this", "copied from|pasted|pasting", "^ (dear _|hi (all|everyone|class))", "what does this (mean|say)",
        "^ (fill in|complete the|choose the|true or false|find the (mistake|error|subject|verb)|punctuate|underline|identify the)";
        yes "check my essay", "Worksheet 3:", "fill in the gaps"; no "i am writing an essay", "check the sign";),
    rule!(Rewording,
        "translate|translation|paraphrase|rephrase|reword|rewrite|proofread", "(reported|indirect) speech", "(turn|change|convert|put) * into",
        "(make|use) (a|it in a) sentence", "(text|passage|paragraph|sentence|sentences|essay|letter) above";
        yes "translate to Spanish", "turn these into questions"; no "transfer the energy";),
    rule!(AsksWording,
        "how (do|would|can|should|to) (i|<you>|we|one|) (say|spell|pronounce|phrase)", "(grammatical|grammatically)", "(correct|good|proper) (english|grammar)", "(what|which) (tense|mood)";
        yes "how would u say it in french"; no "how do you solve it";),
    rule!(Reports,
        "(<person>|(mr|mrs|ms|miss|dr) (.|) _|<text>|<piece>|he|she|they|it|book|textbook|sheet|sign|video|website|character) (_|) (_|) (says|said|say|saying|writes|wrote|reads|tells|told|telling|asks|asked|wants|wanted|going on|goes|nags|is like|was like|insists|shouted|replied|texted)",
        "<person> (prefers|likes|loves|hates|always|never)", "according to", "^ who (says|said|wrote)";
        unless "(i|<you>) (said|say|wrote|told|asked)";
        yes "my dad keeps telling me", "the sheet says"; no "as i said", "tell my dad";),
    rule!(Supposes,
        "if|unless|imagine|pretend|supposing|hypothetically|maybe|perhaps|might", "suppose (i|my|<you>)", "i (wish|hope|wonder)", "(thinking|thought) (of|about) _", "^ say (i|my)", "i heard|rumour|rumor";
        unless "(see|check|know|ask|tell me|sure|sorry) if", "if <you> (could|would|can)";
        yes "what if it moved", "i wish it was over"; no "check if it is right";),
    rule!(Resumes,
        "^ (btw|by the way|anyway|anyways|also|oh and|and also|separately|unrelated|as for me|but (i|id|im|for me))", "^ (thats|that was|that is|end of) (the|my|it|all)";
        yes "btw one more thing", "thats the question"; no "that is why";),
    rule!(Owner,
        "his|her|their", "(friends|roommates|flatmates|classmates|partners|brothers|sisters|cousins|mums|moms|dads|sons|daughters|elses)", "(other|another) (class|group|school|section|set)",
        "for (my|a) <person>";
        yes "my sister's exam"; no "my exam";),
    rule!(Addressee, "your|yours|youre|youve|yourself", "(since|as|because|know|that|like|for|given) <you>", "<you> (are|were|have|had|said|mentioned|told|live|take|use|work|like)";
        unless "your (_|) (<text>|<piece>|answer|working)";
        yes "with your asthma", "since you live there"; no "you can factor it";),
    rule!(Past, "was|were|had|did|went|sat|took|failed|passed|missed|used to"; yes "i sat it on monday"; no "it is on monday";),
];
