//! English.

mod conversation;
mod dates;
mod documents;
mod facts;
mod passing;
mod requests;
mod voice;

use super::Language;

pub(super) const ENGLISH: Language = Language {
    rules: &[
        conversation::RULES,
        requests::RULES,
        facts::RULES,
        dates::RULES,
        voice::RULES,
        documents::RULES,
        passing::RULES,
    ],
    lists: &[
        ("you", "you|u|ya"),
        ("im", "im|i am|were|we are|ive been|i have been"),
        (
            "earlier",
            "earlier|before|previously|above|last time|a while (ago|back)|the other day|yesterday|at the start",
        ),
        (
            "said",
            "said|mentioned|described|quoted|brought up|introduced|told (me|you|u)|gave( me| you| u|)|defined|wrote|showed( me|)|explained|used|derived|discussed|talked about|set|sent|pasted",
        ),
        (
            "piece",
            "problem|question|exercise|assignment|homework|hw|essay|report|proof|lab|project|task|worksheet|paper|experiment",
        ),
        (
            "teach",
            "give|show|use|explain|answer|reply|respond|write|put|include|add|end|start|begin|finish|keep|tell|ask|quiz|\
             test|check|define|state|list|format|talk|speak|teach|round|cite|label|draw|make|let|call|translate|break|walk|\
             provide|summarize|summarise|correct|point|reveal|spoil|solve|skip|mention|avoid|stick|be|go|wait|do|express|\
             number|typeset|stay|sugarcoat|flag|attach|append|print|limit|spoon|highlight|bold|remind|present|hand|assume|treat|address|send|leave|convert|spell|comment|relate|offer",
        ),
        (
            "text",
            "text|photo|passage|paragraph|sentence|sentences|essay|letter|email|message|note|comment|poem|story|speech|dialogue|script|lyrics|quote|\
             extract|excerpt|article|draft|worksheet|handout|instructions|rubric|prompt|announcement|diary|writing|grammar|statement|post|exercise|transcript|monologue|scene|song|novel|intro|introduction|conclusion",
        ),
        (
            "person",
            "teacher|tutor|ta|prof|professor|lecturer|coach|friend|roommate|flatmate|classmate|partner|brother|sister|cousin|mum|mom|mother|dad|father|\
             parents|grandma|grandpa|son|daughter|boss|someone|people|author|narrator",
        ),
        (
            "adverb",
            "just|now|also|still|really|actually|currently|recently|finally|already|only|usually|always|never|mostly|often|\
             totally|absolutely|both|all|quite|very|so|pretty|kinda|a bit|",
        ),
        ("ord", "st|nd|rd|th|"),
    ],
};
