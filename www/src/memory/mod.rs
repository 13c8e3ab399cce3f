//! The memory in plain sight: everything that the tutor has kept, for the student to read and correct.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use wengu::class::Share;
use wengu::{Forget, Id, Status, Unit, UnitKind};

use crate::chat;
use crate::evidence::{self, Source};
use crate::prelude::*;

mod unit;

type Filter = fn(&Unit) -> bool;

pub fn page(course: Course) -> AnyView {
    fn is(unit: &Unit, kinds: &[UnitKind]) -> bool {
        unit.status == Status::Active && kinds.contains(&unit.kind)
    }
    use UnitKind::*;
    let tabs: [(&str, Filter); 6] = [
        (t!("All", "全部"), |unit| unit.status == Status::Active),
        (t!("About you", "关于你"), |unit| is(unit, &[UserContext, UserProfile, UserPreference])),
        (t!("Work in hand", "手头的事"), |unit| is(unit, &[TaskState, InstructionContext, DocSummary])),
        (t!("Definitions", "定义"), |unit| is(unit, &[ConceptDefinition])),
        (t!("Pinned", "已置顶"), |unit| unit.pinned && unit.status != Status::Superseded),
        (t!("Set aside", "已归档"), |unit| unit.status == Status::Archived),
    ];
    let tab = RwSignal::new(0);
    let button = |index: usize| {
        ui::toggle(None, tabs[index].0, "", move || tab.get() == index, move || tab.set(index))
    };
    let about = t!(
        "What the tutor has kept from your conversations. A pinned note goes with every question.",
        "导师从对话中记下的内容。置顶的内容会随每个问题一起发送。"
    );
    let phrase =
        ui::line_form(t!("Words to forget", "要忘掉的词句"), "", t!("Forget", "忘掉"), move |text| {
            if !text.is_empty() {
                forget(course, Forget::Text(text.into()), text);
            }
        });
    let how = t!(
        "Every sentence that holds these words is erased, from the history too.",
        "包含这些词句的每个句子都会被抹去，历史记录中的也一样。"
    );
    vec![
        ui::paragraph("muted", about),
        ui::group("tabs", (0..tabs.len()).map(button).collect()),
        ui::live(move || list(course, 30, tabs[tab.get()].1)),
        ui::card(t!("Forget a word or a phrase", "忘掉某个词句"), vec![ui::paragraph("muted", how), phrase]),
    ]
    .into_any()
}

/// The units that pass `filter`: the task in hand, then what the student said about themselves, then the newest.
pub fn list(course: Course, step: usize, filter: Filter) -> AnyView {
    let keys = move || {
        let units = course.units();
        let mut groups: [Vec<String>; 3] = Default::default();
        for unit in units.iter().rev().filter(|unit| filter(unit)) {
            let group =
                if unit.kind == UnitKind::TaskState { 0 } else { 1 + usize::from(unit.kind.is_learning()) };
            groups[group].push(key(unit));
        }
        groups.into_iter().flatten().collect()
    };
    let empty = t!("Nothing here yet.", "这里还没有内容。");
    ui::paged(step, keys, empty, move |key| {
        find(course, key).map_or_else(ui::nothing, |it| unit::card(course, it))
    })
}

/// Names a unit in a list, which draws it again when its words or its standing change.
pub fn key(unit: &Unit) -> String {
    let mistake = unit.mistake.as_ref().map(|it| (it.state as u8, &it.claim, &it.correction));
    let state = (&unit.summary, unit.status as u8, mistake);
    format!("{}/{}", BuildHasherDefault::<DefaultHasher>::default().hash_one(state), unit.id)
}

pub fn find(course: Course, key: &str) -> Option<Unit> {
    course.peek(|memory| memory.unit(&route::split(key).1.parse().ok()?))
}

pub fn graph(course: Course) -> AnyView {
    let open = move |(Source::Turn(id) | Source::Session(id))| open_source(course, &id);
    ui::live(move || evidence::graph(Share::of_graph(&course.read(wengu::Memory::graph)), Box::new(open)))
}

/// Goes to the turn or the document that something came from.
pub fn open_source(course: Course, source: &Id) {
    if course.peek(|memory| memory.position(source).is_some()) {
        chat::show_turn(course, source);
    } else if course.peek(|memory| memory.page(source, 1).is_some()) {
        route::go(&format!("documents/1/{source}"));
    } else {
        ui::toast(t!("You gave this when you set up the course.", "这是你在开始这门课时填写的。"));
    }
}

/// Erases something for good, once the student has confirmed it.
pub fn forget(course: Course, what: Forget, words: &str) {
    let words = ui::clip(words, 120);
    let warning = tf!(
        "“{words}” will be erased from the memory and the history. This cannot be undone.",
        "“{words}”将从记忆和历史记录中抹去，无法恢复。"
    );
    spawn_local(async move {
        if ui::confirm(t!("Forget this?", "要忘掉吗？"), &warning, t!("Forget for good", "永久忘掉")).await
            && let Some(change) = ui::or_alert(course.apply(|memory| memory.forget(what)))
        {
            if change.records.is_empty() {
                ui::toast(t!("Nothing in this course has those words.", "这门课里没有这些词句。"));
            } else if course.saved().await {
                ui::toast(t!("Forgotten", "已忘掉"));
            }
        }
    });
}
