//! What the tutor saw: a reply's prompt, and why each thing was in it or not.

use wengu::{Id, Layer, Reason, Role};
use wengu_course::pictures::Sent;
use wengu_course::views::insight::{Insight, Line, Size};

use crate::prelude::*;

pub async fn show(course: Course, reply: Id) {
    let insight = course.look(calls::insight(reply)).await;
    ui::show_dialog(t!("What the tutor saw", "导师看到了什么"), move || {
        let Some(insight) = &insight else {
            return ui::paragraph(
                "empty",
                t!("No prompt was kept for this reply.", "没有留下导师当时看到的内容。"),
            );
        };
        let folded = |title: &str, lines: Vec<&Line>| match lines.len() {
            0 => ui::nothing(),
            count => ui::folded(&format!("{title} ({count})"), lines.into_iter().map(entry).collect()),
        };
        let (recalled, rest): (Vec<_>, _) = insight.included.iter().partition(|it| it.layer == Layer::L2);
        let caveat = t!(
            "This is not word for word what was sent: some of it has since been forgotten, changed or learnt.",
            "这与当时发送的内容不完全相同：其中有些内容后来被忘掉、修改或补充了。"
        );
        let parts = vec![
            if insight.is_exact { ui::nothing() } else { ui::paragraph("banner", caveat) },
            token_bar(&insight.size),
            insight.pictures.map_or_else(ui::nothing, pictures),
            ui::group("stack", recalled.into_iter().map(entry).collect()),
            folded(t!("What else went in, and why", "还放入了什么，为什么"), rest),
            folded(t!("What was left out, and why", "略去了什么，为什么"), insight.left_out.iter().collect()),
            ui::folded(t!("The prompt itself", "发给导师的原文"), prompt(insight)),
        ];
        ui::group("stack", parts)
    });
}

/// The tokens of each layer, and the saving against sending the whole history.
fn token_bar(report: &Size) -> AnyView {
    let tokens = report.tokens;
    let wengu::Layers { header, l0, l1, l2, l3, .. } = report.layers;
    let layer = |layer, size| (class(layer), name(layer), size);
    let header = ("layer-header", t!("Teaching rules", "教学规则"), header);
    let layers =
        [header, layer(Layer::L0, l0), layer(Layer::L1, l1), layer(Layer::L2, l2), layer(Layer::L3, l3)];
    let band =
        |(class, _, size)| view! { <div class=class style=format!("flex-grow:{size}")></div> }.into_any();
    let key = |(class, name, size)| {
        ui::group(class, vec![ui::span("grow", name), ui::span("muted", &ui::number(size))])
    };
    let [used, budget, whole] = [tokens, report.budget, report.history_tokens].map(ui::number);
    let mut words = tf!(
        "{used} of {budget} tokens.",
        "这次给导师看了 {used} 的篇幅，它一次最多能读 {budget}（按 token 计）。"
    );
    if report.history_tokens > tokens {
        let saving = (report.history_tokens - tokens) as u64 * 100 / report.history_tokens as u64;
        words += &tf!(
            " Sending everything would take {whole}: {saving}% saved.",
            "全部发送要 {whole}，省下了 {saving}%。"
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

fn pictures(Sent { count, tokens }: Sent) -> AnyView {
    let words = tf!(
        "Pictures sent as well: {count}, for which about {tokens} more tokens were set aside.",
        "另外发送了 {count} 张图片，另占篇幅约 {tokens}。"
    );
    ui::paragraph("muted small", &words)
}

fn entry(entry: &Line) -> AnyView {
    let (why, tokens) = (reason(entry.reason), entry.tokens);
    let caption = ui::span("muted small", &tf!("{why} · {tokens} tokens", "{why} · 篇幅 {tokens}"));
    let row = ui::group("entry", vec![caption, ui::quotation(&entry.text)]);
    ui::group(class(entry.layer), vec![row])
}

fn prompt(insight: &Insight) -> Vec<AnyView> {
    let part = |who, text| ui::group("", vec![ui::span("caption", who), ui::paragraph("prompt", text)]);
    let messages = insight.messages.iter().map(|message| match message.role {
        Role::User => part(t!("You", "你"), &message.content),
        Role::Assistant => part(t!("Tutor", "导师"), &message.content),
    });
    [part(t!("System", "系统"), &insight.system)].into_iter().chain(messages).collect()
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
        Layer::L1 => t!("Standing memory", "一直记着的"),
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
        Reason::PointedAt => t!("The question points at it", "问题指向这份资料"),
        Reason::Referenced => t!("The question refers back to it", "问题提到了它"),
        Reason::Update => t!("Updates something that was recalled", "更新了想起的内容"),
        Reason::Mistake => t!("A past mistake that bears on the question", "与问题有关的错题"),
        Reason::Recap => t!("A past problem that bears on the question", "与问题有关的旧题"),
        Reason::Progress => {
            t!("A concept that you are still learning, last tried here", "还没掌握的知识点，上次练习在这里")
        }
        Reason::Practice => t!("What you asked to practise", "你要练习的内容"),
        Reason::Summary => t!("Sums up the turns left out", "概括了略去的对话"),
        Reason::NoRoom => t!("No room in the budget", "放不下了"),
        Reason::Weak => t!("Too faint a match", "与问题关系不大"),
        Reason::Idle => t!("Its topic has lain idle", "这个话题已搁置"),
        _ => t!("Another reason", "其他原因"),
    }
}
