//! The moves of a conversation: asking, agreeing, correcting, changing the subject, looking back.

use crate::rules::{Cue::*, Rule};

pub(super) const RULES: &[Rule] = &[
    rule!(Filler,
        "^ (oh|ah|um|uh|hm|hmm|hmmm|ugh|well|so|and|but|also|plus|then|now|hey|hi|hello|yo|btw|fyi|ps|anyway|anyways|please|pls|plz|just|wait|lol|haha|actually|honestly|sorry|seriously|like)",
        "^ (by the way|one more thing|another thing)";
        yes "oh and one thing"; no "the and gate";),
    rule!(Acknowledgement,
        "^ (ok|okay|k|kk|yes|yeah|yep|yup|sure|right|alright|fine|cool|nice|great|good|perfect|awesome|noted|understood|gotcha|cheers|thanks|thx|ty|bye|goodbye)",
        "^ (thank <you>|thanks) (so much|very much|a lot|again|)",
        "^ (got it|i see|i get it|i understand|(that|it|) makes sense|that helps|will do|no problem|sounds good|(youre|you are) welcome|see <you>)";
                yes "ok thanks", "Thank you so much!"; no "the right angle";),
    rule!(Question,
        "?",
        "^ (what|whats|why|how|hows|when|where|wheres|which|who|whos|whose)",
        "^ (is|are|was|does|did|can|could|would|will|isnt|doesnt|shouldnt) _", "^ should (i|we|<you>|it|the|this|that|my|they|there|&)",
        "^ (do|dont|have|am) (i|we|<you>|they)", "^ do (_|) _ (always|ever|never|really|usually)";
        unless "(from now on|going forward|in future) (can|could|would|will) <you>", "^ (can|could|would|will) <you> (please|pls|) (always|never|stop|not|remember|keep|just|only|make a habit)", "^ (what|when|how) (i|we|<you>)", "^ will do";
        yes "whats a mole", "does it float"; no "do that every time", "can you always use tables?", "when you explain, go slowly";),
    rule!(Check,
        "(right|correct) $",
        "(is|was) (that|this|it) (right|correct|wrong|ok|true)", "am i (right|wrong)", "isnt (it|that)", "^ (is it|would it be|is the answer|how about|could it be) _",
        "i (think|thought|got|guess|believe|assume|figured)", "(does|would) that mean";
        yes "i think it doubles", "is that right"; no "what is torque";),
    rule!(Check, "^ (so|then)"; unless "^ (so|then) (_|) $"; yes "so it doubles"; no "so what";),
    rule!(Negation,
        "no|not|never|none|nor|neither|without|cannot|cant|dont|doesnt|didnt|isnt|arent|wasnt|wont|shouldnt|mustnt|except|avoid|stop|quit|hate|dislike";
        yes "it doesn't"; no "note that";),
    rule!(Contrast, "but|however|though|although|instead|rather|actually|wrong|opposite|reverse|backwards";
        yes "close, but no", "it is the opposite"; no "butter melts";),
    rule!(Comparison,
        "at (least|most)", "(more|less|fewer|greater|larger|smaller|higher|lower) than", "under|over|above|below|only|exactly|within|between|before|after|≤|≥|≠";
        yes "at least 40"; no "lesson";),
    rule!(FirstPerson, "i|im|ive|my|we|our|me"; yes "my dog"; no "your dog";),
    rule!(AboutSelf, "^ (i|im|ive|ill|id)", "(i|we|im|ill) (just|will|am|) (always|never|usually|keep|gonna|going to)", "from now on (i|im|ill)";
        unless "(i|id) (really|just|only|always|) (want|need|like|prefer|rather|expect)";
        yes "i always lose the sign", "I ran 5 km"; no "i want hints", "our stock sits at 4 °C";),
    rule!(Classroom,
        "answer|answers|question|questions|problem|solution|step|steps|mistake|error|number|numbers|amount|total|way|thing|think|thought|understand|\
         know|need|needs|try|look|read|make|made|give|gives|given|giving|gave|get|gets|got|worked|working|use|used|using|calculate|calculated|calculation|\
         find|found|start|started|see|said|says|means|now|first|second|one|two|correct|wrong|right|sorry|actually|many|left|instead|still|always|same";
        yes "my answer"; no "the work done";),
    rule!(Task,
        "<im> (currently|still|now|just|) (working (on|through)|stuck (on|at|with)|struggling with|trying to (solve|prove|derive|find|work|figure|write|design|show|compute|calculate|implement|debug|finish|complete|do|answer|build|balance|draw))",
        "<im> (doing|on|writing|solving|designing|starting|attempting|tackling) (* <piece>|&|(q|part|number|chapter) #)",
        "^ (ive|) (been|currently|still|totally|completely|kinda|) (working (on|through)|stuck (on|at|with)|struggling with|wrestling with|trying to (solve|prove|derive|figure|debug))",
        "^ (currently|today|tonight|rn|) (doing|starting|tackling|attempting|onto|on to) (the|my|a|) (_|) (<piece>|q|&)", "(walk|take|guide) me through * <piece>",
        "(my|our|the|todays|tonights) (current|next|new|) (task|job|goal|assignment|homework) (today|tonight|now|) is", "(i|we) (have|need|got) to (write|finish|do|build|draft|analyse|analyze) (a|an|the|my|our|this)",
        "help (me|) (to|) (solve|prove|derive|work|figure|design|write|debug|calculate|compute|find|finish|plan|implement)",
        "help (me|) (with|on|through) * <piece>", "(need|want) (some|) help (with|w|on)",
        "i (need|have|want|wanna|gotta) (to|) (solve|prove|derive|calculate|compute|design|implement|work out)",
        "(lets|can we|could we) (now|) (solve|derive|prove|design|work (on|through|out)|tackle|(do|try|start) * <piece>)",
        "^ (next|new|another|my|the|heres (the|a|my|another)) <piece> (is|asks|says|:)",
        "^ (<piece>|q) # (_|) :",
        "^ (solve|prove|derive|calculate|compute|evaluate|simplify|integrate|differentiate|factorise|factorize) _ _",
        "(need|want|like) (some|) (help|assistance) (with|in|) (solving|deriving|proving|writing|finding|calculating|designing|debugging|understanding how)",
        "(<im> supposed|ive been asked|weve been asked|<im> meant|i must|gotta|tryna|i want) (to|) (solve|prove|derive|find|draw|write|translate|explain|analyse|analyze|finish|build|work out|calculate|design) _ _",
        "<im> (writing|building|designing|debugging|drafting|analysing|analyzing|in the middle of) (a|an|my|the|our)",
        "^ find the * of _ _",
        "for my (problem set|homework|hw|assignment)",
        "help me (outline|draft|prepare|analyse|analyze|revise|balance|build|code)", "<im> (attempting|stuck trying) to _", "^ (need|have) to (solve|factor|prove|derive|find|write) _";
        unless "<piece> is (now|) (due|on (#|@|~))", "(do|try|start|on) the (conclusion|intro|introduction|rest|next (step|part|bit)|second (half|part))";
        yes "im stuck on question 4", "Help me derive the lens equation", "exercise 2b: a ladder leans on a wall";
        no "that problem was fun", "i solved it";),
    rule!(Switch,
        "^ (new|different|another|next|other) (topic|subject)", "(new|different|another|next|other) (topic|subject) (please|pls|now|instead|) $",
        "(^|lets|we|i|wanna|want to|like to|time to|im|gonna|quick|total) (just|) (switch|switching|change|changing) (of|the|) (topic|topics|subject|subjects|gears)",
        "(do|to|about|try|at|on) something (else|different|completely different|totally different)",
        "^ (lets|can we|could we|i wanna|i want to|time to) (switch|change|jump) (over|) to",
        "^ (lets|can we|i wanna|i want to|time to|) (move|moving) on (to|from)",
        "^ (enough (of|with|about) (that|this)|enough _ for (now|today)|(forget|never mind|nevermind|nvm|drop|scrap) (about|) (that|this|it) (<piece>|one|topic|$))",
        "^ (<im>|) (done|finished) with (that|this) (<piece>|one|topic|for now|$)",
        "^ (unrelated|on (a|an) (different|unrelated) note|(something|totally|completely) (else|different|unrelated))",
        "(sick|tired|bored) of this (topic|subject|problem)",
        "(skip|drop|leave) this (whole|) (topic|subject|chapter)",
        "(pivot|switch gears) to";
        unless "to (the|) (next|second|last|final|other) (step|part|line|term|half|bit|stage)", "to (part|step)", "(not|dont|before) * (switch|change|move)",
            "(switch|change) (over|) to * (units|coordinates|notation|radians|degrees|method|form|base|chinese|english)", "subject of the (formula|equation)", "topic sentence",
            "subject of (this|that|a)";
        yes "lets change the subject", "ok moving on to genetics", "forget that, help me with french";
        no "moving on to the next step", "never mind the sign", "dont change the topic", "she tends to change the subject", "can we switch to polar coordinates";),
    rule!(GivingUp,
        "^ (forget it|never mind|nevermind|nvm|screw (it|this)|i give up) $",
        "(stop|scrap|drop|ditch|park|shelve|leave|abandon|abandoning|screw|pause|discontinue) (all|) (this|that)", "<im> (done|finished) with",
        "(set|put) * (aside|on hold)", "^ (nvm|forget about|stop with) the * $", "dont (want to|wanna) do this",
        "^ (forget|never mind|quit) the _", "(can we|lets) (quit|stop|leave) _";
        yes "ugh forget it", "lets park this"; no "never forget a unit";),
    rule!(Detail, "step|method|approach|way|substitution|sign|signs|term|line|part|idea|formula|units|decimals|rounding|bit|constant"; yes "drop that step"; no "drop that essay";),
    rule!(NewRequest, "lets|help me|can we|teach me|tell me about|instead|time for|next up", "i (need|want|wanna) (to|help)", "(were|im) doing", "and (work|start|turn|go|pick|do|discuss|try|look)"; yes "help me with french"; no "keep the sign";),
    rule!(BuildOn,
        "(based|building|build|following) on (the|my|that|our) (last|previous|earlier|first|same)",
        "(using|reuse|with|from) (the|my|our) (last|previous|earlier) (<piece>|result|document|file)";
        yes "based on the last report"; no "based on Newton's law";),
    rule!(Continue,
        "^ (lets|can we|) (continue|go on|keep going|carry on|resume|pick up)", "where (were we|was i|did we (leave|stop)|we left off)",
        "^ (and then|then what|now what|(whats|what) next|next|next step) $", "^ back to";
        yes "ok go on", "where were we"; no "it continues to rise";),
    rule!(Reference,
        "(<you>|i|we) (just|) <said> * <earlier>", "(what|as|like|thing) (<you>|i|we) (just|) (said|mentioned|defined)",
        "(from|mentioned|defined|given) (way|) (earlier|above|before $|last time)", "<earlier> (,|) (<you>|i|we) <said>",
        "(the|that|my|your) (earlier|previous|above|aforementioned) _", "(<you>|i|we) (just|already|) (mentioned|defined|introduced)",
        "that (same|) (variable|formula|equation|definition|constant|parameter|coefficient|symbol|threshold)", "(go|going|refer|referring) back to",
        "(i|we|<you>) (just|already|) (described|stated|provided|entered|quoted|(gave|told) (<you>|me)|(gave|said|chose|picked) $)",
        "(what|how) (_|) did (i|we) (say|define|call|set|give)",
        "(same|like) * as (before|earlier|above)",
        "from (before|my last message|a (minute|moment|while) ago)",
        "as (defined|given|stated|mentioned)",
        "remind me what (the|my|&)",
        "(i|we) already (gave|told|defined)",
        "back to that &",
        "previously (defined|given|mentioned)", "(i|we) (talked about|discussed) $", "what did i tell <you>";
        unless "(light|seen|viewed|falls|dropped|bounded|approach|approaches) from above", "previous (step|line|node|term|day|year|week|month)";
        yes "the formula you gave me earlier", "that variable"; no "the light from above", "i got up earlier";),
    rule!(Placeholder,
        "(that|the|this) (same|earlier|previous|) (variable|formula|equation|definition|constant|parameter|coefficient|symbol|quantity|figure|value|number|thing|one|result)";
        yes "that variable"; no "that cat";),
    rule!(Correction,
        "^ (no|nope) (, $|. $|! $)", "^ no (it|its|that|thats|the|<you>|we|they|there|this|not)",
        "not (quite|exactly|really|so fast)", "^ (close|closer|almost|nearly|careful|be careful|watch out|not so) (there|right|correct|got it|perfect|) (but|$)",
        "(thats|that is|this is|its|it is|answer is|which is|<you> are|youre) (actually|still|also|) (not (right|correct|true|it|how|what|the case)|incorrect|wrong|false|backwards|mistaken|a (common|classic|) (mistake|misconception|error|slip|mix))",
        "(isnt|is not|wasnt) (quite|) (right|correct|true|the case)", "(common|classic|frequent) (mistake|misconception|error|trap|mix|confusion)",
        "(<you>|youve|youre) (have|are|may have|might have|seem to have|just|) (mixed|mixing|confused|confusing|forgot|forgotten|missed|dropped|misread|swapped|flipped|overlooked|miscounted|miscalculated|misunderstood|left out|made (a|an) (small|little|slight|) (mistake|error))",
        "(theres|there is) (a|an|one) (small|little|slight|sign|) (mistake|error|slip|problem with)", "other way (round|around)",
        "(good|nice) (try|guess|attempt|effort|thought|start) (but|$)", "(youre|you are|thats|so|very|really|pretty|getting) (close|closer|almost there) (but|$)",
        "(small|minor|tiny|slight|little) (_|) (mistake|error|slip|typo)", "(youre|<you> are) (still|just|) missing", "(right|correct|good|great|fine) (except|apart from)",
        "(it|that|this|answer) should (actually|really|) be", "^ (actually|in fact) $", "try again", "(doesnt|does not) (follow|hold|work (that|like))",
        "(thats|that is|this is|its|it is|<you> have|youve|youve got|<you> have got) (it|that|this|them|those|the two|) (a bit|slightly|a little|) (backwards|reversed|swapped|mixed up|flipped|upside down|the wrong way|off $|a myth|a slip|the opposite)",
        "^ (not (true|right|correct|necessarily|in general|always)|incorrect|wrong|afraid not|im afraid (not|that|thats|<you>)|unfortunately (no|not|that|thats)|(quite|just|) the (opposite|reverse))",
        "(small|quick|one|minor) (correction|fix)", "^ (hold on|hang on|whoa|oops|ah not|hmm not|hmm no) $", "(easy|tempting|natural) (to (think|assume|mix|confuse)|mistake|mix|slip|trap|but)", "where (it|things|<you>|the reasoning) (goes|go|went) wrong",
        "(wrong|incorrect) (word|order|sign|unit|units|formula|form|way)",
        "(that|this) (doesnt|does not) (work|add up)",
        "(the|) correct (answer|value|form|word) is", "(youre|you are) thinking of";
        unless "(nothing|not|isnt) (wrong|incorrect|a mistake)";
        yes "Not quite.", "No, mass stays the same.", "You've mixed up speed and velocity", "Close, but look at the sign";
        no "No problem.", "Close the switch.", "There is nothing wrong there.";),
    rule!(Approval,
        "^ (yes|yep|correct|exactly|right|spot on|perfect|precisely|absolutely|excellent|well done|good job|great job|nice work) (right|correct|) $",
        "(thats|that is|youre|<you> are|answer is|reasoning is|yours is) (exactly|absolutely|quite|completely|all|) (right|correct|it $)",
        "(nothing|not|isnt) (wrong|incorrect|a mistake)", "no (error|errors|mistake|mistakes)", "<you> (avoided|nailed|didnt fall)", "(<you> (got|have)|youve got) it (right|now|exactly|) $";
        yes "Exactly.", "That is not wrong"; no "That is not right", "Turn right";),
    rule!(Promise,
        "^ (ok|okay|sure|sure thing|alright|all right|certainly|of course|absolutely|agreed|deal|done|noted|understood|got it|gotcha|will do|<you> got it|no problem|fair enough|happy to)",
        "(i|it|they|<you>) (will|wont)", "ill _", "from now on|going forward",
        "^ (sounds (good|fun)|great idea|definitely|can do|yes of course)";
        yes "Will do.", "Then I'll keep it short"; no "Light is fast.";),
    rule!(Apology,
        "i (made (a|an) (mistake|error)|was (wrong|mistaken)|misspoke|misread|miscalculated|got (that|it) wrong|mixed)",
        "my (mistake|error|bad|apologies|(earlier|previous|last) (answer|reply|figure))", "i (apologise|apologize)", "^ apologies", "good catch";
        yes "Sorry, my mistake"; no "your mistake";),
    rule!(Hearsay,
        "(friend|roommate|flatmate|classmate|partner|brother|sister|mum|mom|dad|someone|somebody|people|he|she|they|video|website|kid|guy) (_|) (thinks|think|thought|says|say|said|claims|claim|claimed|insists|insisted|believes|believe|reckons|argues|told me|keeps saying)",
        "(teacher|ta|prof|professor|lecturer|he|she|they|textbook) (always|never)";
        yes "my classmate insists that it floats"; no "i think it floats";),
    rule!(OthersView, "(error|typo|misprint) in (the|your) (book|textbook|notes|key)", "your (lab|study|) (friend|friends|roommate|roommates|flatmate|classmate|classmates|partner|brother|sister)";
        yes "Your friend is wrong"; no "Lots of people think so";),
    rule!(AsksMeaning, "^ (what (even|exactly|) (is|are)|whats) (a|an|)", "^ (define|explain|what (does|do)|(whats|what is) (meant by|the definition of)) (a|an|)", "(mean|again|exactly) $";
        yes "what even is entropy"; no "how does it work";),
    rule!(AsksWhen, "^ when", "(what|which) (date|day|time|month|year|week)", "how long", "how many (days|weeks|months|years)";
        yes "when is it"; no "it rains when it is cold";),
    rule!(AsksName, "^ (where|who|which)", "name|names|called|title|place|places|city|cities|country|countries|state|states|book|books"; yes "where was it"; no "how was it";),
    rule!(AsksAmount, "how (many|much|old|far|often)", "total|number of"; yes "how many"; no "how does it work";),
    rule!(AsksMistakes,
        "(i|ive) (have|keep|kept|) (get|got|gotten|getting|did|done|went|go) * wrong", "my (past|old|earlier|previous|common|usual|) (mistake|mistakes|errors|misconceptions|weak (spots|points))",
        "(mistake|mistakes|errors) (did|have|do|) (i|ive)", "i (messed|mixed|slipped) up";
        yes "what did i get wrong"; no "what is a type 1 error";),
    rule!(AsksTutor,
        "<you> (had|have|once|) (<said>|say|tell|mention|give|suggest|suggested|recommend|recommended|provide|provided|list|listed)",
        "(previous|earlier|last) (chat|conversation)", "remind me";
        yes "the book you recommended"; no "can you help";),
    rule!(Talk,
        "(we|i|<you>) (have|) (cover|covered|discuss|discussed|talk|talked|study|studied|learn|learned|learnt|go over|went over|work on|worked on|look at|looked at|mention|mentioned|say|said)",
        "(do|can) <you> (remember|recall|remind me|tell me)", "(what|which) (kind|type|sort) of", "how (many|much)";
        yes "what did we cover"; no "the cover of the book";),
];
