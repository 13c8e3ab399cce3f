//! What both backends promise, at sizes that the routes' own limits put out of a test's reach.

use std::process::Stdio;

use clap::Parser;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use super::*;

#[tokio::test]
async fn sqlite_keeps_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    check(&["--store", "sqlite", "--data-dir", folder.path().to_str().unwrap()]).await;
}

#[tokio::test]
#[ignore = "needs redis-server, which `./dev test` installs"]
async fn redis_keeps_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("socket");
    let mut command = Command::new("redis-server");
    command.args(["--port", "0", "--save", "", "--unixsocket"]).arg(&socket);
    let mut server = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut log = BufReader::new(server.stdout.take().unwrap()).lines();
    while !log.next_line().await.unwrap().unwrap().to_lowercase().contains("ready to accept") {}
    check(&["--store", &format!("redis+unix://{}", socket.display())]).await;
}

async fn check(flags: &[&str]) {
    let store = Store::open(&Config::parse_from(["wengu"].iter().chain(flags))).await.unwrap();
    a_batch_happens_whole_or_not_at_all(&store).await;
    a_full_shelf_can_change_and_shrink_but_not_grow(&store).await;
    a_removed_shelf_stays_gone_until_it_is_created_anew(&store).await;
    a_counter_starts_again_after_its_period(&store).await;
    a_refused_charge_adds_to_no_counter(&store).await;
}

fn put(key: &str, value: &str) -> Write {
    Write::put(key, value.to_owned())
}

/// A shelf as `key@seq=value`, in the order of writing.
async fn contents(store: &Store, shelf: &str) -> Vec<String> {
    let entries = store.since(shelf, 0).await.unwrap().unwrap().entries;
    entries.iter().map(|Entry { key, seq, value }| format!("{key}@{seq}={value}")).collect()
}

async fn a_batch_happens_whole_or_not_at_all(store: &Store) {
    store.create("batch").await.unwrap();
    let write = async |batch| store.write("batch", batch).await.unwrap();
    assert_eq!(write(Batch::of([put("a", "1").expecting(0), put("b", "2")])).await, Written::After(0));

    assert_eq!(write(Batch::of([Write::delete("b"), put("a", "3").expecting(0)])).await, Written::Conflict);
    assert_eq!(write(Batch::of([put("c", "3").expecting(1)])).await, Written::Conflict);
    let of_another_epoch = Batch { epoch: Some("other".into()), ..Batch::of([put("a", "3")]) };
    assert_eq!(write(of_another_epoch).await, Written::Conflict);
    assert_eq!(contents(store, "batch").await, ["a@1=1", "b@2=2"]);

    assert_eq!(write(Batch::of([Write::delete("b"), put("a", "3").expecting(1)])).await, Written::After(2));
    assert_eq!(contents(store, "batch").await, ["a@4=3"]);
}

async fn a_full_shelf_can_change_and_shrink_but_not_grow(store: &Store) {
    store.create("full").await.unwrap();
    for (entries, bytes, write, fits) in [
        (2, 8, put("a", "电"), true),
        (2, 8, put("b", "1234"), false),
        (2, 8, put("b", "123"), true),
        (2, 99, put("c", "1"), false),
        // A tombstone frees its place.
        (2, 99, put("b", ""), true),
        (2, 99, put("c", "1"), true),
        // The limits may be lower than when the shelf was filled.
        (1, 1, put("a", "123"), true),
        (1, 1, put("a", "1234"), false),
        (1, 1, Write::delete("c"), true),
    ] {
        let step = format!("{} = {:?}", write.key, write.value);
        let batch = Batch::of([write]).within(Capacity { entries, bytes });
        assert_eq!(store.write("full", batch).await.unwrap() != Written::Full, fits, "{step}");
    }
    assert_eq!(contents(store, "full").await, ["b@3=", "a@5=123"]);
}

async fn a_removed_shelf_stays_gone_until_it_is_created_anew(store: &Store) {
    store.create("gone").await.unwrap();
    store.write("gone", Batch::of([put("a", "1")])).await.unwrap();
    let before = store.head("gone").await.unwrap().unwrap();
    store.create("gone").await.unwrap();
    assert_eq!(store.head("gone").await.unwrap().as_ref(), Some(&before));

    let mut watch = store.watch("gone");
    store.remove("gone").await.unwrap();
    assert!(watch.changed().await);
    assert_eq!(store.write("gone", Batch::of([put("a", "2")])).await.unwrap(), Written::NoShelf);
    store.touch("gone").await.unwrap();
    store.renew_epoch("gone").await.unwrap();
    assert_eq!(store.head("gone").await.unwrap(), None);

    store.create("gone").await.unwrap();
    assert_ne!(store.head("gone").await.unwrap().unwrap().epoch, before.epoch);
    assert_eq!(store.get("gone", "a").await.unwrap(), None);
}

const HOUR: Duration = Duration::from_secs(3600);

fn charge(counter: &str, amount: i64, period: Duration) -> Charge {
    Charge { counter: counter.into(), amount, period, limit: 5 }
}

async fn a_counter_starts_again_after_its_period(store: &Store) {
    let spend = async |name, amount, period| store.charge(&[charge(name, amount, period)]).await.unwrap();
    for amount in [4, -2, 2, 1] {
        assert!(spend("long", amount, if amount == 4 { HOUR } else { 2 * HOUR }).await.is_none());
    }
    assert!(spend("long", 0, HOUR).await.unwrap().left <= HOUR, "use does not prolong the period");

    let instant = Duration::from_millis(1);
    spend("short", 5, instant).await;
    tokio::time::sleep(20 * instant).await;
    assert!(spend("short", 5, HOUR).await.is_none());
    assert!(spend("short", 1, HOUR).await.is_some());
}

async fn a_refused_charge_adds_to_no_counter(store: &Store) {
    let both = [charge("student", 3, HOUR), charge("class", 5, HOUR)];
    assert!(store.charge(&both).await.unwrap().is_none());
    assert_eq!(store.charge(&both).await.unwrap().unwrap().charge, 1);
    assert!(store.charge(&both[..1]).await.unwrap().is_none(), "the student's stands at 3, and not 6");
}
