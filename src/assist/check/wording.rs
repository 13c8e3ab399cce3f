//! The phrases that carry a statement's qualifiers, by language. The longest match wins, so "no more
//! than" is a bound and not a negation.

/// What a phrase does to the statement around it. Phrases of one sense may stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sense {
    Negation,
    /// A comparison, or a bound on the number that follows.
    Comparison(&'static str),
    Date(&'static str),
    /// Ends a clause, and with it the reach of a negation.
    Turn,
    /// Looks like one of the above, and is not.
    Idiom,
}
use Sense::*;

/// Each sense with its phrases, separated by `|`.
pub(super) const LANGUAGES: [&[(Sense, &str)]; 3] = [SYMBOLS, ENGLISH, CHINESE];

const SYMBOLS: &[(Sense, &str)] = &[
    (Negation, "≠|!=|\\neq"),
    (Comparison(">"), ">|\\gt"),
    (Comparison("<"), "<|\\lt"),
    (Comparison("≥"), "≥|>=|\\ge|\\geq"),
    (Comparison("≤"), "≤|<=|\\le|\\leq"),
    (Comparison("≈"), "≈|\\approx"),
    (Comparison("∝"), "∝|\\propto"),
    (Idiom, "->|=>"),
];

const ENGLISH: &[(Sense, &str)] = &[
    (Negation, "not|no|never|without|cannot|neither|nor|none|nothing|avoid|instead of|rather than"),
    (Negation, "don't|doesn't|didn't|isn't|aren't|wasn't|weren't|hasn't|haven't|won't|can't"),
    (Negation, "couldn't|shouldn't|wouldn't|mustn't|needn't"),
    (Comparison(">"), "more than|greater than|larger than|bigger than|higher than|above|exceed|exceeds"),
    (Comparison(">"), "more|greater|larger|bigger|higher"),
    (Comparison("<"), "less than|fewer than|smaller than|lower than|below|less|fewer|smaller|lower"),
    (Comparison("≥"), "at least|no less than|no fewer than|minimum"),
    (Comparison("≤"), "at most|no more than|up to|maximum|within"),
    (Comparison("≈"), "approximately|roughly"),
    (Comparison("∝"), "proportional|directly proportional"),
    (Comparison("1/∝"), "inversely proportional|inversely"),
    (Comparison("increase"), "increase|increases|increased|increasing|rises|grows"),
    (Comparison("decrease"), "decrease|decreases|decreased|decreasing|shrinks"),
    (Comparison("double"), "twice|double|doubles|doubled"),
    (Comparison("half"), "half|halve|halves|halved"),
    (Comparison("+"), "plus|positive"),
    (Comparison("-"), "minus|negative"),
    (Comparison("before"), "before|earlier than"),
    (Comparison("after"), "after|later than"),
    (Comparison("faster"), "faster"),
    (Comparison("slower"), "slower"),
    (Comparison("longer"), "longer|taller"),
    (Comparison("shorter"), "shorter"),
    (Comparison("heavier"), "heavier"),
    (Comparison("lighter"), "lighter"),
    (Date("yesterday"), "yesterday"),
    (Date("today"), "today|tonight"),
    (Date("tomorrow"), "tomorrow"),
    (Date("last week"), "last week"),
    (Date("next week"), "next week"),
    (Turn, "but|however|whereas|because|so"),
    (Idiom, "not only|no matter|each one|this one|that one"),
];

const CHINESE: &[(Sense, &str)] = &[
    (Negation, "不|没|无|非|别|勿|未|不要|不能|不用|没有|禁止|避免"),
    (Comparison(">"), "大于|高于|多于|超过|更大|更高|更多|越大|越高|越多"),
    (Comparison("<"), "小于|低于|少于|不到|更小|更低|更少|越小|越低|越少"),
    (Comparison("≥"), "至少|最少|不少于|不小于|不低于|大于等于"),
    (Comparison("≤"), "至多|最多|不超过|不大于|不高于|小于等于"),
    (Comparison("≈"), "大约|约为|约等于|左右"),
    (Comparison("∝"), "正比"),
    (Comparison("1/∝"), "反比"),
    (Comparison("increase"), "增大|增加|变大|升高|上升"),
    (Comparison("decrease"), "减小|减少|变小|降低|下降"),
    (Comparison("double"), "加倍|翻倍"),
    (Comparison("half"), "减半|一半"),
    (Comparison("+"), "正电|正值|正数"),
    (Comparison("-"), "负|零下"),
    (Comparison("before"), "之前|以前|早于"),
    (Comparison("after"), "之后|以后|晚于"),
    (Comparison("faster"), "更快|越快"),
    (Comparison("slower"), "更慢|越慢"),
    (Date("前天"), "前天"),
    (Date("yesterday"), "昨天"),
    (Date("today"), "今天|今晚"),
    (Date("tomorrow"), "明天"),
    (Date("后天"), "后天"),
    (Date("last week"), "上周|上星期"),
    (Date("next week"), "下周|下星期"),
    (Date("sunday"), "周日|周天|星期日|星期天"),
    (Turn, "但|而是|因为|所以"),
    (Idiom, "不仅|不但|不过|非常|无论|特别|区别|分别|别人|未知|未来|负责|负载"),
    (Idiom, "一个|一下|一些|一样|一定|一般|一起|一直|一致|一种|统一"),
    (Idiom, "一共|一段|一根|一条|一块|一辆|一台|两端|两边|两侧|两者"),
];

/// Characters that make up the unit after a number. In spaced scripts the next word serves.
pub(super) const UNIT_CHARACTERS: &str = "千毫微纳兆厘分公平方立摄氏度米里克斤吨升秒小时钟天日号周月年岁伏安欧瓦焦牛帕赫法库摩元角倍个次题章节页人万亿以上下内";

/// Words that make one unit with the word after them.
pub(super) const POWERS: [&str; 2] = ["square", "cubic"];

/// Ways of writing mathematics that mean the same, each with the one that is read.
pub(super) const NOTATIONS: [(&str, &str); 9] = [
    ("℃", "°C"),
    ("℉", "°F"),
    ("²", "^2"),
    ("³", "^3"),
    ("**", ""),
    ("×", "*"),
    ("·", "*"),
    ("÷", "/"),
    ("–", "-"),
];

/// Number words that the engine has no other use for.
#[rustfmt::skip]
pub(super) const NUMBERS: &[(&str, u32)] = &[
    ("zero", 0), ("thirteen", 13), ("fourteen", 14), ("fifteen", 15), ("sixteen", 16), ("seventeen", 17),
    ("eighteen", 18), ("nineteen", 19), ("twenty", 20), ("thirty", 30), ("forty", 40), ("fifty", 50),
    ("sixty", 60), ("seventy", 70), ("eighty", 80), ("ninety", 90), ("hundred", 100), ("thousand", 1_000),
    ("million", 1_000_000), ("billion", 1_000_000_000),
];
