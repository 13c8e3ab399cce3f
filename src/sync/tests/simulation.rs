//! Three devices add, edit, forget, go offline and sync in any order, while answers get lost and the relay is
//! wiped or restored from a backup. Each text carries a marker of its own, so that it can be followed.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::world::{Device, NOW, Relay};
use crate::{Action, Caps, Forget, Id, Memory, NewTurn};

#[derive(Clone, Copy, Debug)]
enum Step {
    Say,
    /// Says an earlier marker again, in a record that a forgetting device may not have.
    Repeat,
    /// Starts a reply, or finishes the one that this device started.
    Reply,
    Edit,
    Pin,
    Forget,
    /// Goes offline, or comes back.
    Connection,
    Reload,
    Pull,
    Push,
    PushAndLoseTheAnswer,
    Sync,
    Backup,
    /// Before any backup, this wipes the relay.
    Restore,
}

const STEPS: &[Step] = {
    use Step::*;
    &[
        Say,
        Say,
        Say,
        Repeat,
        Reply,
        Reply,
        Edit,
        Edit,
        Pin,
        Forget,
        Forget,
        Connection,
        Reload,
        Pull,
        Pull,
        Push,
        Push,
        PushAndLoseTheAnswer,
        Sync,
        Sync,
        Sync,
        Backup,
        Restore,
    ]
};

/// A marker that was written into a record, and the record that takes it along if that is forgotten.
struct Written {
    marker: String,
    record: Id,
    source: Id,
}

#[derive(Default)]
struct Simulation {
    relay: Relay,
    backup: Relay,
    offline: [bool; 3],
    replying: [Option<NewTurn>; 3],
    written: Vec<Written>,
    /// Each marker that was forgotten, with every record that held it on the forgetting device.
    forgotten: Vec<(String, Id)>,
}

impl Simulation {
    fn take(&mut self, step: Step, who: usize, device: &mut Device, pick: usize) {
        let fresh = format!("marker{:03}", self.written.len());
        let earlier = self.written.get(pick % self.written.len().max(1)).map(|it| it.marker.clone());
        let units = device.memory.units();
        let unit = units.get(pick % units.len().max(1)).map(|unit| unit.id.clone());
        match (step, earlier, unit) {
            (Step::Say, ..) => self.say(device, fresh),
            (Step::Repeat, Some(marker), _) => self.say(device, marker),
            (Step::Reply, ..) => {
                let mut turn = self.replying[who].take().unwrap_or_else(|| NewTurn {
                    id: Some(device.memory.fresh_id()),
                    ..NewTurn::assistant("", NOW)
                });
                turn.partial = turn.content.is_empty();
                turn.content += &format!("Think of {fresh}. ");
                let record = device.apply(|memory| memory.add([turn.clone()])).turns.remove(0);
                self.written.push(Written { marker: fresh, source: record.clone(), record });
                self.replying[who] = turn.partial.then_some(turn);
            }
            (Step::Edit, _, Some(unit)) => {
                let (source, text) = (unit.record.clone(), format!("It is {fresh} now."));
                let change = device.apply(|memory| memory.act(Action::Edit { unit, text }, NOW));
                self.written.push(Written { marker: fresh, record: change.records[0].id.clone(), source });
            }
            (Step::Pin, _, Some(unit)) => _ = device.apply(|memory| memory.act(Action::Pin { unit }, NOW)),
            (Step::Forget, Some(marker), _) => {
                let held = device.memory.records().filter(|record| record.text.contains(&marker));
                self.forgotten.extend(held.map(|record| (marker.clone(), record.id.clone())));
                _ = device.apply(|memory| memory.forget(Forget::Text(marker)));
            }
            (Step::Connection, ..) => self.offline[who] ^= true,
            (Step::Reload, ..) => device.reload(),
            (Step::Backup, ..) => self.backup = self.relay.clone(),
            (Step::Restore, ..) => self.relay.restore(&self.backup),
            _ if self.offline[who] => {}
            (Step::Pull, ..) => device.pull(&mut self.relay),
            (Step::Push, ..) => _ = device.push(&mut self.relay, true),
            (Step::PushAndLoseTheAnswer, ..) => _ = device.push(&mut self.relay, false),
            (Step::Sync, ..) => device.sync(&mut self.relay),
            _ => {}
        }
    }

    fn say(&mut self, device: &mut Device, marker: String) {
        let turn = NewTurn::user(format!("Remember that locker {} holds {marker}.", self.written.len()), NOW);
        let record = device.apply(|memory| memory.add([turn])).turns.remove(0);
        self.written.push(Written { marker, source: record.clone(), record });
    }

    fn check(&self, memory: &Memory) {
        let copies =
            |id| [memory.record(id).expect("no record is lost").text.clone(), self.relay.plaintext(id)];
        for (marker, record) in &self.forgotten {
            assert!(copies(record).iter().all(|text| !text.contains(marker)), "{marker} came back");
        }
        for Written { marker, record, source } in &self.written {
            let may_be_gone =
                |(it, id): &(String, Id)| if id == record { it == marker } else { id == source };
            let is_kept = copies(record).iter().all(|text| text.contains(marker));
            assert!(is_kept || self.forgotten.iter().any(may_be_gone), "{marker} was lost");
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn three_devices_converge_with_nothing_lost_and_nothing_forgotten_back(
        steps in prop::collection::vec((select(STEPS), 0..3_usize, 0..64_usize), 0..60),
    ) {
        let (mut simulation, mut devices) = (Simulation::default(), [1, 2, 3].map(Device::new));
        for (step, who, pick) in steps {
            simulation.take(step, who, &mut devices[who], pick);
        }
        // One round gives the relay everything, and the next gives it to everyone.
        for who in [0, 1, 2, 0, 1, 2] {
            devices[who].sync(&mut simulation.relay);
        }
        let mut fresh = Memory::new(4, Caps::default());
        _ = fresh.import(&devices[0].memory.export()).unwrap();
        for Device { memory, .. } in &devices {
            prop_assert_eq!(memory.export(), fresh.export());
            prop_assert_eq!(memory.graph(), fresh.graph());
            simulation.check(memory);
        }
    }
}
