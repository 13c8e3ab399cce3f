//! What people say of themselves in passing.

use crate::rules::{
    Cue::{self, *},
    Life, Rule,
};

pub(super) const RULES: &[Rule] = &[
    rule!(Speaker, "(^|and|but|because|cause|since|as|so|though|given|given that) (i|im|ive|we|weve|my|our)", "^ (as|being) (a|an|someone)";
        yes "since i cycle"; no "should i cycle";),
    rule!(Break,
        "(and|but) (am|have|work|live|love|like|hate|speak|study|play|own|dont|cant)", "(so|and|but|) (what|which|how|where|any) (_|) (should|can|do|would|is|are|ideas|tips)",
        "(so|and|but|) (can|could|would) <you>", "(so|and|but) (please|pls|keep|give|suggest|no|want|need|is|can|should)";
        yes "i sail so what should i wear"; no "salt and pepper";),
    rule!(State,
        "(i|im|ive|we|weve) (am|are|have|) <adverb> (been|)", "(ive|weve|have) got", "^ (as|being) (a|an|someone)", "^ (am|have|work|live|love|like|hate|speak|study|play|own|dont|cant)",
        "(and|but) (am|have|work|live|love|like|hate|speak|study|play|own|dont|cant)",
        "(my|our) _ * (is|are|has|have|cant|doesnt|dont|loves|likes|hates|works|lives|plays|speaks|studies|goes|uses) <adverb>";
        yes "i play the oboe", "my son plays chess"; no "my train left";),
    rule!(Cue::Life(Life::Home), "(i|im|ive|we|weve|and) (am|are|have|) <adverb> (live|living|based|settled) in", "(i|ive|we|weve|and) (have|) <adverb> (moved|relocated) (house|back|from _ (_|)|) to",
        "^ (the|) user (has|) <adverb> (lives in|(moved|relocated) (from _ (_|)|) to)";
        unless "moved * (step|page|chapter|question|line|next|the)";
        yes "we have just moved to Leeds", "the user lives in Leeds"; no "my aunt lives in Leeds", "i moved to the next page";),
    rule!(Cue::Life(Life::Job), "(i|im|ive|and) (am|have|) <adverb> (work|working|started working|started|retrained|got a job) as"; yes "i work as a vet"; no "it works as a lever";),
    rule!(Cue::Life(Life::Employer), "(i|im|ive|and) (am|have|) <adverb> (work|working|started working|(got|started) (a|my) (new|) job) (at|for|with)";
        yes "i work for the council"; no "it works for me";),
    rule!(Cue::Life(Life::Name), "my (name is|names)", "i go by"; yes "my name is Ife"; no "my cat's name is Tom";),
    rule!(Cue::Life(Life::Age), "(im|i am) (now|) # (years old|$|and|now)", "(i|ive) (just|) turned #"; yes "im 17"; no "im 2 minutes away";),
    rule!(Cue::Life(Life::Circumstance),
        "allergic|allergy|allergies|intolerant|intolerance|vegan|vegetarian|pescatarian|halal|kosher|coeliac|celiac|gluten|diabetic|diabetes|asthma|epilepsy|dyslexic|dyslexia|adhd|autistic|\
         blind|colourblind|colorblind|deaf|wheelchair|disabled|disability|chronic|diagnosed|prescribed|medication|pregnant|breastfeeding|sober",
        "(cant|cannot|dont|do not|doesnt|never|stopped) (eat|drink|eating|drinking|smoking)", "(quit|gave up) _",
        "married|engaged|divorced|widowed|retired|graduated|adopted|born|grew up|moved to|(im|i am) from", "(had|expecting) (a baby|twins)",
        "(im|i am|ive been) <adverb> (learning|studying|training for|majoring|(interested|based) in)", "(afraid|scared|terrified) of", "bought a (house|flat|car)", "(is|are) (called|named)";
        yes "i was diagnosed in May", "i dont eat pork"; no "i ate pork";),
    rule!(Began, "now|new|started|retrained|got a job"; yes "i started at the mill"; no "i work at the mill";),
    rule!(Intention,
        "(i|im|id|ill|we|and) (am|are|dont|do not|) <adverb> (want|wanna|need|would|will|could|should|hope|hoping|plan|planning|going to|gonna|about to|think|thinking|considering|wonder|wondering|guess|bet|suspect|worried)",
        "^ (id|ill)", "not sure", "joking|kidding|jk";
        yes "i want to sail"; no "i sail";),
    rule!(Fleeting,
        "<you>|your|it|its|this|that|these|those|them|here|there|today|tonight|tomorrow|yesterday|again|yet", "right now|at the moment|(im|i am) at", "the (first|second|third|last|other|former|latter|same)", "cant _ (the|my)",
        "understand|know|see|get|mean|agree|disagree|feel|remember|forget|appreciate|apologise|apologize|suppose|assume|believe|doubt|ask|say|try|keep|give up|have to|got to|gotta|must|find|can",
        "sorry|sure|ready|done|back|fine|ok|okay|good|glad|happy|sad|angry|upset|hungry|thirsty|sleepy|sick|late|busy|stuck|lost|curious|nervous|wrong|right|unsure|cold|hot|down|slow|broken|out of|on my way",
        "headache|fever|cough|flu|hangover|sore|idea|clue|doubts|issue|error|bug|code|answer|result|output|guess|point|message|request|<piece>",
        "suggest|recommend|tell|give|show|explain|write|make|help|list";
        unless "(kind|sort|good|bad|terrible) at";
        yes "i am hungry", "my code is slow"; no "i play the oboe";),
];
