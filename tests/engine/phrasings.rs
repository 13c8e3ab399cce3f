//! Many ways of saying the same kind of thing, and near misses. A line of the model-written files
//! in `phrasings/` is a kind and then the turns, student first, with tabs between.

use std::collections::BTreeMap;

use wengu::{Status, Unit, UnitKind};

use crate::chat::{Chat, files_in};

/// Whether the turns do what `kind` names.
fn does(kind: &str, turns: &[&str]) -> bool {
    let mut chat = Chat::of(if kind == "switch" {
        &["Help me derive the lens equation.", "Draw two rays."]
    } else {
        &[]
    });
    let units = chat.play(turns).memory.units();
    let first_turn = chat.memory.turns().next().unwrap().id;
    let first: Vec<_> = units.iter().filter(|unit| unit.turn == first_turn).collect();
    let is_active = |unit: &&Unit| unit.status == Status::Active;
    let has = |kind| !chat.active(kind).is_empty();
    match kind {
        "profile" => has(UnitKind::UserProfile),
        "preference" => has(UnitKind::UserPreference),
        "correction" => has(UnitKind::ErrorCorrection),
        "task" => has(UnitKind::TaskState),
        "switch" => !first.iter().any(is_active),
        "withdrawal" => !first.is_empty() && !first.iter().any(is_active),
        "update" => first.iter().any(|unit| unit.status == Status::Superseded),
        "reference" => first.iter().any(|unit| unit.pinned),
        _ => panic!("there is no kind called {kind}"),
    }
}

/// The share of each kind's lines that must be read rightly, in percent. The classifier is not fitted on these
/// lines, and no pattern is kept for the sake of one, so a few are misread.
const FLOOR: usize = 92;

#[test]
fn nearly_every_phrasing_of_each_kind_is_read_as_that_kind() {
    let lines = files_in("phrasings", "tsv");
    let mut by_kind = BTreeMap::<&str, Vec<(&str, bool)>>::new();
    for line in lines.lines() {
        let (kind, turns) = line.split_once('\t').unwrap();
        let turns: Vec<_> = turns.split('\t').collect();
        let is_right = does(kind.trim_start_matches("no-"), &turns) != kind.starts_with("no-");
        by_kind.entry(kind).or_default().push((line, is_right));
    }
    assert_eq!(by_kind.len(), 13);
    for (kind, lines) in by_kind {
        let misread: Vec<_> = lines.iter().filter(|(_, is_right)| !is_right).map(|(line, _)| *line).collect();
        println!("{kind}: {} of {} are misread\n{}", misread.len(), lines.len(), misread.join("\n"));
        assert!(100 * (lines.len() - misread.len()) >= FLOOR * lines.len(), "too many of {kind} are misread");
    }
}
