//! English.

use rust_stemmers::{Algorithm, Stemmer};

use super::{Vocabulary, variants::variants};

pub(super) const ENGLISH: Vocabulary = Vocabulary {
    stop_words: "a about after again all also am an and any anything are arent as at be been before being both but by \
        can cant could did didnt do does doesnt doing dont each for from had has have having he hed her here hers hes \
        hey hi him his how hows i id if ill im in into is isnt it its ive just let lets me more most much my myself no \
        not of oh ok okay on or other our ours out over please pls plz really she shes should so some something such \
        than that thats the their theirs them then there theres these they theyre previously thing things this those to too u up ur us very was \
        wasnt we were weve what whats when where which while who whom whose why will with would yeah yes you youd youll \
        your youre yours youve",
    stem: Some(|word| word.is_ascii().then(|| Stemmer::create(Algorithm::English).stem(word).into_owned())),
    irregular: "become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught \
        child/children choose/chose/chosen come/came draw/drew/drawn drink/drank drive/drove/driven eat/ate/eaten \
        fall/fell/fallen feel/felt find/found fly/flew/flown foot/feet forget/forgot/forgotten get/got/gotten \
        give/gave/given go/went/gone/goes grow/grew/grown hear/heard hold/held keep/kept know/knew/known lead/led \
        learn/learnt lose/lost make/made man/men matrix/matrices mean/meant meet/met mouse/mice pay/paid \
        person/people quiz/quizzes/quizzed/quizzing radius/radii ride/rode/ridden run/ran say/said see/saw/seen sell/sold send/sent sing/sang/sung \
        sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood swim/swam take/took/taken teach/taught \
        tell/told think/thought throw/threw/thrown understand/understood vertex/vertices wear/wore/worn win/won \
        woman/women write/wrote/written",
    event_endings: "ed ing",
    variants: variants!("àa áa âa ãa äa åa çc èe ée êe ëe ìi íi îi ïi ñn òo óo ôo õo öo ùu úu ûu üu ýy"),
    abbreviations: "approx cf ch dr eq fig mr mrs ms prof vs",
    before_verbs: "lets me us to i we you u they it can could will would should must dont doesnt didnt wont cant",
    numerals: &[
        ("one/first", 1),
        ("two/second/couple", 2),
        ("three/third", 3),
        ("four/fourth", 4),
        ("five/fifth", 5),
        ("six/sixth", 6),
        ("seven/seventh", 7),
        ("eight/eighth", 8),
        ("nine/ninth", 9),
        ("ten/tenth", 10),
        ("eleven/eleventh", 11),
        ("twelve/twelfth", 12),
    ],
    before_numerals: "",
    after_numerals: "",
    before_weekdays: "",
    months: "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept \
        october/oct november/nov december/dec",
    weekdays: "monday/mon tuesday/tue/tues wednesday/wed thursday/thu/thurs friday/fri saturday sunday",
};
