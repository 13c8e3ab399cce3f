//! Chinese. Rules are written in simplified characters; traditional ones are folded into them.

mod conversation;
mod dates;
mod facts;
mod requests;

use super::Language;

pub(super) const CHINESE: Language = Language {
    rules: &[conversation::RULES, requests::RULES, facts::RULES, dates::RULES],
    lists: &[
        ("earlier", "之前|此前|方才|前面|上面|刚才|刚刚|先前|早先|上次|上回|前边|上边|开头|最开始|一开始"),
        ("said", "说|讲|提|给|定义|设|写|算|推|发|用"),
        ("piece", "题|作业|报告|实验|论文|项目|练习|证明|卷子|试卷|课设|设计|作文"),
        ("dont", "不要|别|不许|不准|不能|禁止|请勿|不可以|甭|少"),
        (
            "teach",
            "给|用|讲|说|写|出|列|配|加|带|附|标|画|举|问|考|教|答|回答|回复|解释|告诉|提示|提醒|保留|注明|总结|翻译|检查|引导|\
             展示|显示|公布|剧透|输出|控制|分|叫我|称呼|纠正|指出|让我|帮我|换算|夸|跳|省略|发|使用|采用|整理|附上",
        ),
        ("henceforth", "以后|今后|往后|之后|每次|从现在"),
        ("week", "周|星期|礼拜"),
    ],
    stop_words: "的 了 是 在 我 你 您 他 她 它 们 这 那 吗 呢 吧 啊 呀 哦 嗯 么 什 怎 哪 啥 咋 和 与 及 或 就 都 也 还 又 很 请 \
        把 被 给 个 着 呗 嘛 哈 啦 呃 咱 俺 有 之 而 但 些 为",
    stem: None,
    irregular: "",
    variants: include_str!("traditional.txt"),
    abbreviations: "",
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
    months: "",
    weekdays: "一 二 三 四 五 六 日/天",
};
