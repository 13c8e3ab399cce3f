mod simulation;
mod world;

use self::world::{Device, Relay, SECRET};
use super::*;
use crate::{Caps, Memory};

#[test]
fn the_relay_learns_no_text_and_no_id() {
    let (mut relay, mut device) = (Relay::default(), Device::new(1));
    device.say("Yes");
    device.say("Remember that my project is Bluefin.");
    device.sync(&mut relay);
    let held = format!("{:?}", relay.records);
    assert!(!held.contains("Bluefin") && device.memory.turns().all(|turn| !held.contains(turn.id.as_str())));
    let sizes: Vec<_> = relay.records.values().map(|sealed| sealed.data.len()).collect();
    assert_eq!(sizes[0], sizes[1]);
}

#[test]
fn sealed_text_opens_only_with_its_key_and_under_its_name() {
    let keys = Keys::new(&SECRET);
    let sealed = keys.seal("a", "电容", [1; 24]);
    assert_eq!(keys.open("a", &sealed).unwrap(), "电容");
    assert_eq!(keys.open("b", &sealed).unwrap_err().code(), "damaged");
    assert_eq!(Keys::new(&[8; 32]).open("a", &sealed).unwrap_err().code(), "damaged");
    for cut in 0..sealed.len() {
        assert!(keys.open("a", &sealed[..cut]).is_err());
    }
}

#[test]
fn the_first_format_still_opens() {
    let mut device = Device::new(1);
    let pull: Pull = serde_json::from_str(include_str!("../fixtures/pull-1.json")).unwrap();
    let name = pull.records[0].id.clone();
    _ = device.replica.receive(&mut device.memory, None, pull).unwrap();
    assert_eq!(device.said(), ["电容 C = Q/U"]);
    assert_eq!(Keys::new(&SECRET).name(device.memory.turns().next().unwrap().id.as_str()), name);
    assert_eq!(Keys::new(&SECRET).space(), "Z-NFgIz9vTSAk8-q7GYi6U78FZ6Gm3lxg2zddffALi0");
}

#[test]
fn a_damaged_record_is_put_right_by_a_device_that_has_it() {
    let (mut relay, mut first, mut second) = (Relay::default(), Device::new(1), Device::new(2));
    first.say("one");
    first.sync(&mut relay);
    relay.seq += 1;
    relay.records.values_mut().for_each(|sealed| (sealed.seq, sealed.data) = (relay.seq, "AQID".into()));
    second.sync(&mut relay);
    assert!(second.said().is_empty());

    first.sync(&mut relay);
    second.sync(&mut relay);
    assert_eq!(second.said(), ["one"]);
}

#[test]
fn a_record_in_a_newer_format_stops_the_pull_and_changes_nothing() {
    let mut device = Device::new(1);
    let data = Keys::new(&SECRET).seal("name", r#"{"version":99,"record":"who knows"}"#, [0; 24]);
    let records = vec![Sealed { id: "name".into(), seq: 1, data }];
    let pull = Pull { token: "0.1".into(), reset: false, more: false, records };
    assert_eq!(device.replica.receive(&mut device.memory, None, pull).unwrap_err().code(), "newer_format");
    assert_eq!(device.replica.token(), None);
}

#[test]
fn a_visit_with_nothing_new_moves_no_record() {
    let (mut relay, mut device) = (Relay::default(), Device::new(1));
    (0..10).for_each(|n| device.say(&format!("turn {n}")));
    device.sync(&mut relay);
    relay.traffic = 0;
    device.reload();
    device.say("one more");
    device.sync(&mut relay);
    assert_eq!(relay.traffic, 1);
}

#[test]
fn records_that_were_pulled_but_never_reached_the_disk_come_again() {
    let (mut relay, mut first, mut second) = (Relay::default(), Device::new(1), Device::new(2));
    first.say("one");
    first.sync(&mut relay);
    second.sync(&mut relay);
    second.memory = Memory::new(3, Caps::default());
    second.reload();
    second.sync(&mut relay);
    assert_eq!(second.said(), ["one"]);
}

#[test]
fn forgetting_an_old_turn_or_working_offline_moves_only_the_records_concerned() {
    let (mut relay, mut device) = (Relay::default(), Device::new(1));
    (0..30).for_each(|n| device.say(&format!("turn {n}")));
    device.say("Bluefin");
    device.sync(&mut relay);
    relay.traffic = 0;

    device.reload();
    let forgotten = device.apply(|memory| memory.forget(crate::Forget::Text("Bluefin".into())));
    device.say("said offline");
    device.reload();
    device.sync(&mut relay);
    assert_eq!(relay.traffic, 3, "the old record comes once, and the two changed ones go");
    assert!(!relay.plaintext(forgotten.records[0].id()).contains("Bluefin"));
}
