//! Chinese. Traditional characters are read as simplified ones.

use super::{Vocabulary, variants::variants};

pub(super) const CHINESE: Vocabulary = Vocabulary {
    stop_words: "的 了 是 在 我 你 您 他 她 它 们 这 那 吗 呢 吧 啊 呀 哦 嗯 么 什 怎 哪 啥 咋 和 与 及 或 就 都 也 还 又 很 请 \
        把 被 给 个 着 呗 嘛 哈 啦 呃 咱 俺 有 之 而 但 些 为",
    stem: None,
    irregular: "",
    event_endings: "",
    variants: variants!(include_str!("traditional.txt")),
    abbreviations: "",
    before_verbs: "",
    numerals: &[
        ("零/〇", 0),
        ("一", 1),
        ("二/两", 2),
        ("三", 3),
        ("四", 4),
        ("五", 5),
        ("六", 6),
        ("七", 7),
        ("八", 8),
        ("九", 9),
        ("十", 10),
        ("百", 100),
    ],
    before_numerals: "第",
    after_numerals: "月 号 日 题 章 天",
    before_weekdays: "周 期 拜",
    months: "",
    weekdays: "一 二 三 四 五 六 日/天",
};
