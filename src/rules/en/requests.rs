//! What a student asks of the tutor for longer than one reply.

use crate::rules::{Aspect::*, Cue::*, Rule};

pub(super) const RULES: &[Rule] = &[
    rule!(Remember,
        "^ (do|) (remember|rmb|memorise|memorize|dont forget|do not forget|never forget) (that|this|)",
        "(please|pls|plz) (remember|dont forget|note that|keep in mind) (that|this|)",
        "(can|could|will|would) <you> (please|pls|) (remember|keep in mind|make a note) (that|this|)",
        "(want|need|like) <you> to (remember|keep in mind|know that) (that|this|)",
        "^ (keep|bear) (this|that|) in mind (going forward|for later|) (that|)", "^ (make a note|take note|note down|save this|note this) (of|that|down|)",
        "^ for (future reference|the record)", "^ (add|put|save|store|commit) (this|that|it|) (to|in|into) (your|) (memory|notes)", "^ (jot|write) (this|that) down", "^ (remeber|rember|remmeber|note that)",
        "<you> (should|must|need to|have to|to) remember (that|this|)",
        "so <you> remember (for next time|that|)",
        "(thing|something) to (remember|know) about me (is|) (that|)",
        "^ (add|save) (this|that|) to my profile (that|)",
        "^ (store|save|keep|log|record) (this|that) (for|in|on) * $",
        "(if <you> (could|would)|make sure <you>) remember (that|)", "^ (something|smth|one thing) to remember", "^ jot down (that|)", "in (your|ur) memory (that|)";
        unless "remember (when|how|what|where|why|which|who|if|whether|the time)", "(i|ill|we) (will|should|must|cant|can|dont|do|always|never|still|just|to|) (to|) (remember|keep * in mind)", "i (need|have|try|want) to remember",
            "^ remember _ vs", "^ remember (that|this|the) * * ?";
        yes "pls remember im dyslexic", "Remember: my exam is in May", "can you remember that i use python";
        no "i cant remember the rule", "do you remember my exam", "remember when we did limits", "Remember that lab we did in March?", "I will keep that in mind";),
    rule!(BareRemember, "^ (remember|memorise|memorize) _"; unless "(remember|memorise|memorize) (that|this|to|:|,|-)", "please|pls|plz";
        yes "remember the quadratic formula"; no "remember that it is due";),
    rule!(Judgement, "(is|was|are) (so|really|very|too|a|an|such a|) (hard|difficult|easy|important|boring|useless|pointless|great|good|fun|pain)"; yes "is so hard"; no "is on Friday";),
    rule!(Forget,
        "^ (can <you>|could <you>|i want <you> to|id like <you> to|) (please|pls|just|) (forget|erase|delete|remove|wipe) (that|about|the fact that|what i (said|told <you>) about|everything (about|i said about)|the (note|memory|part) (that|about)|)",
        "^ (i|) (dont|do not|stop|no longer) (want <you> to|) (remember|remembering|keep|store) (that|)";
        unless "(forget|erase|delete|remove) (about|) (it|that|this) $", "^ i (dont|do not|no longer) (remember|keep|store)",
        "(erase|delete|remove) (the|this|my) * (from|in|of) (my|the|this) * (<text>|<piece>)";
        yes "please forget that I have asthma", "can you delete what I said about my dad", "i dont want you to remember that I am ill";
        no "forget it", "i dont remember that", "remove the war from my essay", "i forget that a lot", "dont forget that I am new";),
    rule!(Standing,
        "from (now|here|today) (on|onwards|onward)", "going forward", "in (the|) future", "(every|each) (single|) (reply|response|explanation|message)",
        "(for|in|across) (all|every|any) (of|) (my|your|our|) (future|) (answers|replies|subject|subjects|questions|problems|session|sessions|chats|lessons)",
        "(house|ground|standing|new|general|one) (rule|rules|request|instruction) (for|:|$)", "henceforth|from this point|starting (now|today)|until further notice", "make (it|this|that) a (habit|rule)", "permanent|permanently", "rest of (the|this) (term|semester|year|course)",
        "(thats|this is|its) (a|the|my) rule",
        "from now $",
        "rest of the (year|term)",
        "under no circumstances",
        "my preference is",
        "make a habit of",
        "^ new rule",
        "moving forward", "in general $";
        yes "from now on use SI units", "ground rule: no spoilers"; no "from here to there", "the chain rule for this";),
    rule!(Always, "always|never|whenever|ever", "(every|each|any|next) (single|) time", "(every|each) (single|) (answer|lesson|session)", "at all times", "by default", "as a rule", "no matter (what|the)",
        "^ (when|if) <you> (review|explain|give|mark|grade|check|write|answer|correct|teach|use|show)",
        "(after|before|for|with) (every|each)",
        "in all _",
        "all the time",
        "^ (when|if) i (get|make|ask|slip|am|say)";
        unless "(thanks|thank <you>) for always", "(i|we) can always", "(never|ever) (give up|quit)";
        yes "do that every time"; no "a long time", "thank you for always listening", "we can always try again", "never give up";),
    rule!(ForNow,
        "for (now|today|the moment)", "(for|in|on) (this|my|the) (one|<piece>)", "(this|just this) (time|once)", "right now",
        "(that|this) one",
        "yet";
        yes "for this problem ignore friction"; no "for every problem";),
    rule!(Directive,
        "^ (from now on|going forward|in future|in the future|next time|) (please|pls|) (always|never|only|just|dont|do not|dont ever|) (just|only|) <teach>",
        "(please|pls|plz) (always|never|only|just|dont|) <teach>",
        "(can|could|would|will) <you> (please|pls|) (always|never|only|just|not|) <teach>",
        "(want|need|like|prefer|rather) <you> (to|) (always|never|only|not|) <teach>", "<you> (should|must|need to|have to) (always|never|only|) <teach>",
        "(and|so|but) (always|never) <teach>", "so (from now on|going forward|) (please|just|) <teach>", "make sure (<you>|to)", "^ to (always|never|) <teach>",
        "appreciate it if <you>",
        "(can|could|would) <you> make a habit",
        "should <you> _",
        "prefer it (if|when) <you>";
        unless "^ (let|do|go|be|use|test|check|answer|list|number|start|end|point|state|call|talk) (_|) (is|was|be|i|we|=)", "^ do <you>", "(will|ill) make sure", "give up";
        yes "always show your working", "can you only give hints"; no "i always show up late", "let x be 4", "dont give up";),
    rule!(Liking,
        "(i|id) (really|much|do|would|generally|usually|always|now|actually|no longer|) (prefer|rather|like|love|hate|dislike|dont like|do not like|cant stand)",
        "i (learn|understand|follow|remember|focus) (_|) (_|) (better|best|faster|easier)", "(helps|help) me (a lot|most|more|when|if|learn)",
        "(works|work) (better|best) for me", "<im> a (visual|hands on|slow) learner";
        unless "(id|would) (really|) (like|love) (to|a|an|some)", "(like|love|hate) (this|that) (one|example|explanation|answer|$)",
            "(like|love) (the|your|that|this) (idea|sound|suggestion)", "(like|love) how (the|my|it)";
        yes "i prefer short answers"; no "he prefers tea", "id like a hint", "i like the sound of that plan";),
    rule!(Prohibition,
        "(^|please|pls|plz|and|but|on) (dont|do not|never|dont ever) (just|ever|) <teach>", "^ (dont|do not) ever _", "^ (avoid|stop|quit|no more|skip the|cut the) _", "under no circumstances", "(^|please|pls|and) no _";
        unless "no $", "^ no (i|im|its|it|that|thats|the|<you>|wait|idea|problem|thanks|worries|clue|but|not)", "dont (be (sorry|silly)|mention it)";
        yes "dont use calculus", "pls no emoji"; no "i dont use calculus", "no i meant the other one";),
    rule!(Teaching,
        "answer|answers|hint|hints|nudge|nudges|solution|solutions|spoilers|example|examples|analogy|analogies|metaphors|table|tables|bullet|bullets|paragraphs|prose|\
         diagram|diagrams|pictures|visuals|visual|graphs|steps|step|explain|explains|explained|explanation|explanations|replies|reply|responses|jargon|terminology|\
         formulas|equations|proofs|derivations|intuition|theory|calculus|algebra|code|pseudocode|latex|emoji|emojis|units|metric|notation|symbols|quiz|quizzes|\
         recap|summary|summaries|concise|brief|detailed|chinese|english|decimals|fractions|feedback|praise|questions|definitions|citations|sources|lists",
        "(sig|significant) (figs|figures|digits)", "decimal places";
        yes "worked examples"; no "rainy days";),
    rule!(Aspect(Language), "english|chinese|mandarin|cantonese|spanish|french|german|japanese|korean|russian|arabic|portuguese|italian|hindi"; yes "answer in French"; no "answer in full";),
    rule!(Aspect(Length), "short|shorter|brief|briefly|concise|terse|long|longer|detailed|thorough|(in|more|less|full) (detail|depth)"; yes "keep it brief"; no "keep it clear";),
    rule!(Aspect(Units), "metric|imperial|si|cgs|celsius|fahrenheit|degrees|radians"; yes "use radians"; no "use units";),
    rule!(Aspect(Tone), "formal|formally|informal|casual|casually|strict|gentle|blunt|harsh"; yes "be blunt"; no "be quick";),
    rule!(Aspect(Programming), "python|java|javascript|typescript|rust|matlab|kotlin|haskell|pseudocode|c + +"; yes "examples in Java"; no "examples in class";),
    rule!(Aspect(Help), "(only|just) (give me|give|) (a|) (hint|hints)", "hints (only|first)", "(full|whole|complete) (answer|answers|solution|solutions)", "(answer|answers) (straight away|directly|right away)";
        yes "only give me hints"; no "a hint of salt";),
    rule!(Withdrawal,
        "(^|please|pls|<you> can|can <you>|could <you>) (stop|quit|drop|ditch|lose|cancel|scrap|cut) (with|using|giving|doing|adding|the|) _",
        "no (more|longer|need (to|for))", "(dont|do not) (need|want|have to|bother)", "(anymore|any more) $", "enough (with|of) the",
        "(forget|scratch|ignore|never mind) (what i said|the|about|that (rule|thing))", "(take back|changed my mind about)",
        "^ (nvm|disregard|remove|ditch) (the|my|about)",
        "leave (it|them|that) (off|out)",
        "<im> (over|done with|sick of|tired of) the",
        "<you> can (quit|stop)";
        yes "you can drop the quizzes", "no need for tables anymore"; no "the cart will stop at the wall";),
    rule!(Revocation,
        "(scratch|scrap|drop|remove|delete|cancel|forget|ignore|disregard|withdraw|revoke|lift|lifting|undo|ditch|rid of) * (rule|instruction|request|preference|ban|restriction|what i (said|asked))",
        "(rule|instruction|request|preference|ban|limit) (is (off|over|gone|cancelled|lifted)|(doesnt|does not|no longer) (apply|applies))",
        "take (that|it) back", "^ undo that", "go back to * (normal|normally|usual)";
        unless "(chain|product|quotient|power|cramers|hand|sine|cosine) rule";
        yes "scratch that rule", "the spoiler ban is off"; no "forget the chain rule";),
    rule!(Permission,
        "<you> (can|may) (now|just|) <teach>", "feel free to", "(is|are) (fine|ok|okay|allowed) (now|again)", "(its|it is) (ok|okay|fine) to", "go ahead and",
        "(is|are) (fine|ok|okay|allowed) $",
        "(dont|do not) mind * now";
        yes "you can use calculus now"; no "can you use calculus";),
    rule!(Requirement,
        "(must|has to|have to|supposed to|required to|need to|needs to) (only|not|) (use|be|include|follow|stay|cite|fit|keep|show)",
        "(not allowed|only allowed|cant use|cannot use|can only use|mustnt|may not use)", "(word|page|time) limit", "^ (ignore|neglect) _", "no more than #";
        unless "must be (the|a|so|really|tough|hard|great|nice)";
        yes "the essay has to be under 900 words", "we cant use numpy"; no "that must be hard";),
];
