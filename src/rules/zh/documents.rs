//! Pointing at a document, or at a place in one.

use crate::rules::{Cue::*, Rule};

pub(super) const RULES: &[Rule] = &[
    rule!(Document,
        "(这|那|该) (份|个|张|篇|些|两份|) (资料|文件|文档|讲义|课件|试卷|卷子|材料|pdf|ppt)", "(资料|文件|文档|讲义|课件|试卷|卷子) (里|中|上)", "(上传|刚传|刚发) 的";
        yes "总结一下这份资料", "讲义里怎么说"; no "怎么查资料";),
    rule!(Page, "第 # ((-|到|至|和) (第|) #|) 页"; yes "讲讲第57页", "第三到五页"; no "写了三页";),
    rule!(Item, "第 # (道|大|小|) 题"; yes "第1题怎么做", "第十二道题"; no "做了三道题";),
];
