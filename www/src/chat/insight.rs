//! What the tutor saw: a reply's prompt, and why each thing was in it or not.
//!
//! The prompt is rendered again from stored ids and spans, so what has been forgotten since stays gone.

use wengu::{Context, Entry, Id, Layer, Reason, Report, Role};

use crate::assist;
use crate::prelude::*;

pub fn show(course: Course, reply: Id) {
    ui::show_dialog(t!("What the tutor saw", "导师看到了什么"), move || {
        let counter = assist::counter(course);
        let Some(context) = course.peek(|memory| memory.prompt_of(&reply, &*counter)) else {
            return ui::paragraph(
                "empty",
                t!("No prompt was kept for this reply.", "这条回答没有保存提示词。"),
            );
        };
        let entries = |title: &str, entries: Vec<&Entry>| {
            let rows: Vec<_> = entries.into_iter().filter_map(|it| entry(course, it)).collect();
            let title = format!("{title} ({})", rows.len());
            if rows.is_empty() { ui::nothing() } else { ui::folded(&title, rows) }
        };
        let Report { included, left_out, .. } = &context.report;
        let (recalled, rest): (Vec<_>, _) = included.iter().partition(|it| it.layer == Layer::L2);
        let parts = vec![
            token_bar(&context),
            ui::group("stack", recalled.into_iter().filter_map(|it| entry(course, it)).collect()),
            entries(t!("What else went in, and why", "还放入了什么，为什么"), rest),
            entries(t!("What was left out, and why", "略去了什么，为什么"), left_out.iter().collect()),
            ui::folded(t!("The prompt itself", "提示词原文"), prompt(&context)),
        ];
        ui::group("stack", parts)
    });
}

/// The tokens of each layer, and the saving against sending the whole history.
pub fn token_bar(context: &Context) -> AnyView {
    let (report, tokens) = (&context.report, context.tokens);
    let wengu::Layers { header, l0, l1, l2, l3, .. } = report.layers;
    let layer = |layer, size| (class(layer), name(layer), size);
    let header = ("layer-header", t!("Teaching rules", "教学规则"), header);
    let layers =
        [header, layer(Layer::L0, l0), layer(Layer::L1, l1), layer(Layer::L2, l2), layer(Layer::L3, l3)];
    let band =
        |(class, _, size)| view! { <div class=class style=format!("flex-grow:{size}")></div> }.into_any();
    let key = |(class, name, size)| {
        ui::group(class, vec![ui::span("grow", name), ui::span("muted", &browser::number(size))])
    };
    let [used, budget, whole] = [tokens, report.budget, report.history_tokens].map(browser::number);
    let mut words = tf!("{used} of {budget} tokens.", "共 {used} 个词元，预算 {budget}。");
    if report.history_tokens > tokens {
        let saving = (report.history_tokens - tokens) as u64 * 100 / report.history_tokens as u64;
        words += &tf!(
            " Sending everything would take {whole}: {saving}% saved.",
            "全部发送需要 {whole} 个，节省了 {saving}%。"
        );
    }
    let bands = layers.into_iter().filter(|(.., size)| *size > 0).map(band).collect();
    vec![
        ui::group("layers", bands),
        ui::group("legend", layers.map(key).into()),
        ui::paragraph("muted small", &words),
    ]
    .into_any()
}

fn entry(course: Course, entry: &Entry) -> Option<AnyView> {
    let text = course.peek(|memory| memory.describe(&entry.id)).filter(|text| !text.trim().is_empty())?;
    let (why, tokens) = (reason(entry.reason), entry.tokens);
    let caption = ui::span("muted small", &tf!("{why} · {tokens} tokens", "{why} · {tokens} 个词元"));
    let row = ui::group("entry", vec![caption, ui::quotation(&ui::clip(&text, 240))]);
    Some(ui::group(class(entry.layer), vec![row]))
}

fn prompt(context: &Context) -> Vec<AnyView> {
    let part = |who, text| ui::group("", vec![ui::span("caption", who), ui::paragraph("prompt", text)]);
    let messages = context.messages.iter().map(|message| match message.role {
        Role::User => part(t!("You", "你"), &message.content),
        Role::Assistant => part(t!("Tutor", "导师"), &message.content),
    });
    [part(t!("System", "系统"), &context.system)].into_iter().chain(messages).collect()
}

fn class(layer: Layer) -> &'static str {
    match layer {
        Layer::L0 => "layer-recent",
        Layer::L1 => "layer-standing",
        Layer::L2 => "layer-recalled",
        Layer::L3 => "layer-summary",
    }
}

fn name(layer: Layer) -> &'static str {
    match layer {
        Layer::L0 => t!("Question and recent turns", "问题与最近的对话"),
        Layer::L1 => t!("Standing memory", "常驻记忆"),
        Layer::L2 => t!("Recalled for this question", "为这个问题想起的"),
        Layer::L3 => t!("Session summary", "本次学习摘要"),
    }
}

fn reason(reason: Reason) -> &'static str {
    match reason {
        Reason::Question => t!("Your question", "你的问题"),
        Reason::Recent => t!("A recent turn", "最近的对话"),
        Reason::Standing => t!("Goes with every question", "每次都会发送"),
        Reason::Pinned => t!("Pinned", "已置顶"),
        Reason::Topic => t!("Part of the work in hand", "与手头的任务有关"),
        Reason::KeyTurn => t!("The latest definition, formula or value", "最近的定义、公式或数值"),
        Reason::Matches => t!("Matches the question", "与问题相关"),
        Reason::Referenced => t!("The question refers back to it", "问题提到了它"),
        Reason::Update => t!("Updates something that was recalled", "更新了想起的内容"),
        Reason::Mistake => t!("You asked about past mistakes", "你问到了以前的错题"),
        Reason::Summary => t!("Sums up the turns left out", "概括了略去的对话"),
        Reason::NoRoom => t!("No room in the budget", "预算不够"),
        Reason::Weak => t!("Too faint a match", "与问题关系不大"),
        Reason::Idle => t!("Its topic has lain idle", "这个话题已搁置"),
        _ => t!("Another reason", "其他原因"),
    }
}
