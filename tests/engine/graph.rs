//! The chain that a teacher should see: a definition, a mistake about it, and the work that follows.

use wengu::{EdgeKind, UnitKind};

use crate::chat::{Chat, DAY};

#[track_caller]
fn assert_chain(language: &str, subject: &str, [definition, mistake, work]: [&[&str]; 3]) {
    let mut chat = Chat::of(definition);
    chat.fill(language, 3).play(mistake).wait(2 * DAY).play(work);
    let (defined, graph) = (chat.unit("Q/U"), chat.memory.graph());
    let (corrected, task) =
        (chat.active(UnitKind::ErrorCorrection).remove(0), chat.active(UnitKind::TaskState).remove(0));
    for (from, kind, to) in [
        (&defined, EdgeKind::CorrectedTo, &corrected),
        (&corrected, EdgeKind::ExtendedBy, &task),
        (&task, EdgeKind::DefinedAs, &defined),
    ] {
        let ends = (from.id.to_string(), to.id.to_string());
        let edge =
            graph.edges.iter().find(|edge| edge.kind == kind && (&edge.from, &edge.to) == (&ends.0, &ends.1));
        assert!(
            chat.memory.turn(&edge.unwrap_or_else(|| panic!("no {kind:?} in {graph:#?}")).said_in).is_some()
        );
        assert_eq!(from.subject.to_lowercase(), subject);
    }
    assert_eq!(chat.memory.exchange(&corrected.turn).unwrap().student, mistake[0]);
    assert_eq!(graph.sessions.len(), 2);
}

#[test]
fn the_capacitor_chain_in_english() {
    assert_chain(
        "en",
        "capacitance",
        [
            &[
                "what even is capacitance",
                "Capacitance is defined as the charge stored per volt: C = Q/U. Think of the size of a bucket.",
            ],
            &[
                "oh so if i double U the capacitance doubles too",
                "Not quite. Capacitance is fixed by the geometry. Doubling U doubles Q, so the ratio stays put.",
            ],
            &[
                "can you help me derive the capacitance of a parallel plate capacitor",
                "Start from the field between the plates.",
            ],
        ],
    );
}

#[test]
fn the_capacitor_chain_in_chinese() {
    assert_chain(
        "zh",
        "电容",
        [
            &["电容到底是啥", "电容定义为电荷量与电压的比值：C = Q/U。可以把它想成水桶的大小。"],
            &["哦 所以电容和U成正比对吧", "不对哦，电容由电容器本身的结构决定。U加倍时Q也加倍，比值不变。"],
            &["帮我推导一下平行板电容器的电容", "先从两板之间的电场入手。"],
        ],
    );
}

#[test]
fn the_chain_needs_no_set_phrases() {
    assert_chain(
        "en",
        "capacitance",
        [
            &[
                "What is capacitance?",
                "**Capacitance** tells you how much charge a capacitor holds for each volt:\n\n$$C = Q/U$$",
            ],
            &["So C is proportional to U?", "No. C depends only on the plates and what lies between them."],
            &[
                "Let's derive C for parallel plates.",
                "Use the definition of capacitance, and find U from the field.",
            ],
        ],
    );
    assert_chain(
        "zh",
        "电容",
        [
            &["什么是电容？", "**电容**表示电容器储存电荷的本领，即 $C = Q/U$。"],
            &["那C跟U成正比咯", "不是的。C只取决于极板和介质，与U无关。"],
            &["我们来推导平行板的C", "从电容的定义出发，先求U。"],
        ],
    );
}
