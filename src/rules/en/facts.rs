//! Stating a fact, and changing one.

use crate::rules::{Aspect::*, Cue::*, Rule};

pub(super) const RULES: &[Rule] = &[
    rule!(Define,
        "let|define|denote|suppose|assume|assuming", "^ (given|take|set) (that|)", "^ call & (the|a)", "lets (say|call|define|take|set)";
        unless "let (me|us|you|it|him|her|them|go|down)", "i (suppose|assume)", "^ (set|take) (#|a|an|care|it)", "^ define _ (_|) $";
        yes "let k be the spring constant"; no "let me think", "i suppose so", "define entropy";),
    rule!(DefinedAs,
        "(is|are) (defined (as|by|to be)|given by)", "(formula|equation|definition) (for|of) * is", "(formula|definition) is", "stands for|denotes|refers to", "(states|says) that",
        "is (the|a) (ratio|rate|measure|amount|product|probability|sum) (of|at|that)";
        unless "(he|she|friend|teacher|it|problem|question) (states|says) that";
        yes "Density is defined as mass over volume"; no "the edge is well defined";),
    rule!(Explains, "(is|are) (a|an|the|when|what|how)", "means|measures|describes"; yes "osmosis is the movement"; no "mass is conserved";),
    rule!(Named, "(is|are|was) (now|actually|) (called|named|titled)", "name is", "(renamed|rename) (it|) (to|)", "go by";
        yes "my project is called Heron"; no "i called him";),
    rule!(ChangedTo,
        "(got|was|has been|is|been|has|) (moved|changed|pushed|postponed|rescheduled|shifted|updated|bumped|corrected|switched|extended|brought) (back|forward|up|) (to|from|until)",
        "(is|are) (now|actually|really)", "(got|was|has been|is|been) (moved|changed|pushed|postponed|rescheduled) (back|forward|up|) $",  "should (be|have been|read)", "is no longer";
        yes "the quiz got pushed back to friday"; no "we pushed the cart";),
    rule!(Is,
        "is|are|was|be|as|equals|measures|measured|weighs|weighed|costs", "(ranges|range|ranging|goes|varies|runs) (from|between)", "(comes|came) (out|) to";
        yes "X ranges from 2 to 8"; no "run fast";),
    rule!(Measure,
        "(-|±|) # (°|℃|℉|%|±|kg|g|mg|μg|m|cm|mm|nm|μm|km|l|ml|μl|mol|mmol|s|ms|sec|seconds|min|minutes|v|mv|kv|ma|ω|ohm|ohms|hz|khz|mhz|n|kn|j|kj|w|kw|pa|kpa|mpa|atm|rpm|bpm|db|kb|mb|gb)";
        yes "keep it at -72 °C", "2.5 mL"; no "chapter 4";),
    rule!(Attribute, "precision|accuracy|tolerance|uncertainty|error|range|resolution|limit|minimum|maximum"; yes "the tolerance is 2"; no "the price is 2";),
    rule!(Conjunction, "and (the|that|my|our|let)", "and _ (_|) (is|are) (on|due)"; yes "and the rate is 4"; no "between 2 and 4";),
    rule!(Citing, "make (that|it)", "back to", "from|use|using|apply|with|into|so|then|gives|get|since|because|recall|that"; yes "start from C = Q/U"; no "let C = 2";),
    rule!(Revision,
        "^ (actually|correction|update|edit|oops|whoops|typo|my bad|scratch that|wait no|no wait|sorry)", "typo|instead|misread|miscopied|mistyped|remeasured",
        "i (meant|mean $)", "wrong (_|) (row|one|number|value|date|figure|page|line|name|day|time|room)", "(drop|make|cut) (the|my|our) * #", "i (copied|wrote|read|typed|had|got) * (wrong|right the first)", "make (that|it) #", "^ (change|update|correct) _", "(bump|change|raise|lower|increase|reduce|update) (the|my|our)", "^ (bump|raise|lower|increase|reduce)",
        "(rescheduled|postponed|changed|updated) (my|our|the)", "(moved|switched) (my|our)", "(changed|change of plan|change of plans) $", "turns out",
        "^ (jk|nah|nope wait) _", "not # * (its|it is|but) #",
        "ought to (be|read)";
        yes "oops i meant 12"; no "the mean is 12";),
    rule!(Change,
        "raised|lowered|increased|decreased|reduced|extended|shortened|renamed|switched|changed|rescheduled|postponed|revised|replace|instead|anymore|(went|gone) (up|down) to",
        "(now|sorry) $", "make (that|it)", "(back|revert) to", "(my|our|the) new _", "(is|are) now",
        "amend|an extension|update", "lets make";
        yes "they raised the word limit to 2000"; no "now multiply the limit by 2";),
    rule!(Change, "(pushed|moved|brought|put) * (back|forward) to", "(bumped|moved|pushed|shifted) (the|my|our) * to (#|@|~|next)", "(moved|transferred|relocated) (house|) to", "^ now i", "i now", "these days"; yes "they pushed it back to May"; no "it moved left";),
    rule!(Ended,
        "cancelled|canceled|scrapped|(called|is|its) off $", "called * off", "(i|ive) (have|just|) (dropped|quit|stopped|left|gave up|given up|withdrew from)", "no longer", "(not|dont|doesnt|isnt|arent) * (anymore|any more)", "(not|isnt) (happening|going ahead)";
        unless "(cancelled|canceled) out";
        yes "the trip was called off", "i've dropped Latin"; no "the twos cancelled out", "the ball dropped";),
    rule!(Also, "also|another|too $|as well|in addition"; yes "i play the oboe too"; no "too hard";),
    rule!(Property, "name|nickname|favourite|favorite|goal|target|aim|major|address|age|school|university|topic|title|level|board|number|id|supervisor|choice";
        yes "my favourite colour"; no "my son";),
    rule!(Aspect(Home), "(i|im|ive|we) (now|just|have|am|) (live|living|moved|relocated) (house|) (in|to|at)"; yes "i live in Leeds"; no "i live with my aunt";),
    rule!(Aspect(SchoolYear), "(im|i am) (now|) (in (year|grade) #|in # <ord> (year|grade)|a (freshman|sophomore|junior|senior))"; yes "im in year 11"; no "i want grade 7";),
    rule!(Routine,
        "btw|lol|anyway|though|decided|plan|planning|due|deadline|date|scheduled|set|got|get|take place|next|new|answer|answers|reply|replies|respond|response|responses|explain|explanation|explanations|\
         everything|talk|speak|write|give|use|keep|make|stick|switch|back|want|only|language|bit|little|way";
        yes "it is due"; no "it is physics";),
    rule!(Former, "(not|instead of|rather than|from|was) (-|the|on|) (#|@|~)";
        unless "(ranges|range|ranging|goes|varies|runs) from";
        yes "12 not 21"; no "not bad", "it ranges from 2 to 8";),
    rule!(Law, "law|theorem|formula|identity|rule|principle|equation"; yes "Hooke's law"; no "the lawn";),
    rule!(Principle,
        "theorem|law|principle|formula|definition|lemma|axiom|proportional", "step #", "^ (first|second|finally) ,", "if and only if";
        yes "By Ohm's law"; no "the lawn";),
];
