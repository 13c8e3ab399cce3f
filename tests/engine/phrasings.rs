//! Many ways of saying the same kind of thing, and near misses. A line of the model-written files
//! in `phrasings/` is a kind and then the turns, student first, with tabs between.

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

#[test]
fn every_phrasing_is_read_as_its_kind() {
    let lines = files_in("phrasings", "tsv");
    let is_misread = |line: &&str| {
        let (kind, turns) = line.split_once('\t').unwrap();
        let turns: Vec<_> = turns.split('\t').collect();
        does(kind.trim_start_matches("no-"), &turns) == kind.starts_with("no-")
    };
    let misread: Vec<_> = lines.lines().filter(is_misread).collect();
    assert!(!lines.is_empty());
    assert!(
        misread.is_empty(),
        "\n{}\n{} of {} are misread",
        misread.join("\n"),
        misread.len(),
        lines.lines().count()
    );
}
