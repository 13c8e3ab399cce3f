//! Chinese. Rules are written in simplified characters; traditional ones are folded into them.

mod conversation;
mod dates;
mod documents;
mod facts;
mod passing;
mod requests;
mod voice;

use super::Language;

pub(super) const CHINESE: Language = Language {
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
        (
            "text",
            "照片|作文|短文|文章|课文|原文|段落|句子|材料|台词|歌词|对话|日记|书信|邮件|通知|评语|留言|消息|演讲稿|稿子|例句|题干|文案|故事|小说|阅读理解|完形填空|听力|剧本|广告语|标语|周记|检讨",
        ),
        (
            "person",
            "老师|班主任|教授|导师|助教|教练|同学|同桌|室友|舍友|朋友|学长|学姐|妈|爸|哥|姐|弟|妹|奶奶|爷爷|家长|别人|有人|作者",
        ),
        ("week", "周|星期|礼拜"),
    ],
};
