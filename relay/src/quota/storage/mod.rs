//! How much sync and backup may hold: for a seat, for a class, and in the whole store.
//!
//! A [`Space`] counts against the account that owns it. The totals are counters, which each write moves, and
//! which are [counted afresh](recount) every hour, since spaces also expire. At a limit a space can still
//! change and shrink, so forgetting and erasing always work.

mod owners;

use std::time::Duration;

use wengu_protocol::school::Storage;

pub use self::owners::{Space, erase_class, keep_counting, recount, release};
use super::{Meter, newcomers};
use crate::access::Caller;
use crate::class::Member;
use crate::clock::HOUR;
use crate::error::{Code, Error, Result};
use crate::limits::MIB;
use crate::state::Relay;
use crate::store::{self, Batch, Capacity, Charge, Room, Store, Written};

/// It stands where an account would, for the whole store.
const EVERYTHING: &str = "everything";
/// Sync leaves this much of the disk to classes, or a tenth of a small one.
const RESERVE: u64 = 512 * MIB as u64;
/// A total that no recount renews has nothing behind it, and lapses.
const TOTALS_LAST: Duration = HOUR.saturating_mul(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Records,
    Pictures,
}

/// Writes to a space as far as the limits allow. [`Written::Full`] is the batch's own capacity.
pub async fn write(
    relay: &Relay,
    caller: &Caller,
    space: &Space,
    part: Part,
    batch: Batch,
) -> Result<Written> {
    let store = &relay.store;
    let owner = match caller.member() {
        Some(member) => {
            // A slow upload may have outlasted its seat.
            member.confirm(store).await?;
            Some(owners::claim(store, space, member).await?)
        }
        None => owners::find(store, space).await?,
    };
    let most = batch.size().weight();
    let (mut charges, refusals): (Vec<_>, Vec<_>) =
        limits(relay, caller.member(), owner.as_deref(), part, most).await?.into_iter().unzip();
    let refusal = match store.room().await? {
        Some(room) if is_low(room) => Some(store::full()),
        _ => store.charge(&charges).await?.map(|spent| refusals[spent.charge].clone()),
    };

    let (booked, batch) =
        if refusal.is_some() { (0, batch.within(Capacity::NO_GROWTH)) } else { (most, batch) };
    let outcome = store.write_measured(&space.shelf(part), batch).await;
    let growth = outcome.as_ref().map_or(0, |(_, growth)| growth.weight());
    if growth != booked {
        for charge in &mut charges {
            (charge.amount, charge.limit) = (growth - booked, i64::MAX);
        }
        store.charge(&charges).await?;
    }
    match (outcome?.0, refusal) {
        (Written::Full, Some(refusal)) => Err(refusal),
        (written, _) => Ok(written),
    }
}

/// Erases a space, and gives its owner the room back.
pub async fn erase(relay: &Relay, caller: &Caller, space: &Space) -> Result<()> {
    let owner = owners::find(&relay.store, space).await?;
    let freed = owners::erase(&relay.store, space, owner.as_deref()).await?;
    let accounts = owner.into_iter().chain(caller.member().and_then(newcomers));
    let credits: Vec<_> = accounts.map(|account| Meter::Growth.charge(&account, -freed, i64::MAX)).collect();
    relay.store.charge(&credits).await.map(drop)
}

/// The bytes that each of these accounts or classes holds.
pub async fn held(store: &Store, accounts: &[String]) -> Result<Vec<u64>> {
    let counters: Vec<_> = accounts.iter().map(|account| counter(account)).collect();
    Ok(store.totals(&counters).await?.into_iter().map(|total| total.max(0) as u64).collect())
}

pub async fn state(relay: &Relay) -> Result<Storage> {
    let (limit, room) = (bytes(relay.config.store_mib), relay.store.room().await?);
    let held = relay.store.total(&counter(EVERYTHING)).await?.max(0);
    Ok(Storage {
        bytes: held as u64,
        limit: limit as u64,
        free: room.map(|room| room.free),
        full: held >= limit || room.is_some_and(is_low),
    })
}

pub(super) fn bytes(mib: u32) -> i64 {
    i64::from(mib) * MIB as i64
}

fn is_low(room: Room) -> bool {
    room.free <= RESERVE.min(room.total / 10)
}

/// The charges for growing by `amount`, each with the refusal for when its limit is reached.
async fn limits(
    relay: &Relay,
    member: Option<&Member>,
    owner: Option<&str>,
    part: Part,
    amount: i64,
) -> Result<Vec<(Charge, Error)>> {
    let total = |account, limit| Charge { limit, ..change(account, amount) };
    let mut limits = Vec::new();
    if let Some(owner) = owner {
        let class_id = owners::class_of(owner);
        let quotas = super::of_class(relay, class_id).await?;
        let (seat, class) = (bytes(quotas.seat_mib), bytes(quotas.class_mib));
        // Pictures stop a little sooner, so that lessons are still kept after photos have filled a seat.
        let allowed = if part == Part::Pictures { seat - seat / 16 } else { seat };
        let full = |code, whose, mib| {
            Error::new(code, format!("{whose} {mib} MiB for sync and backup are used up."))
        };
        let seat_full = full(Code::SeatStorageFull, "Your", quotas.seat_mib);
        limits.push((total(owner, allowed), seat_full.clone()));
        limits.push((Meter::Growth.charge(owner, amount, allowed), seat_full));
        limits.push((total(class_id, class), full(Code::ClassStorageFull, "The class's", quotas.class_mib)));
        if let Some(account) = member.and_then(newcomers) {
            let message =
                "Those who joined the class today have stored all that they may until midnight UTC.";
            let charge = Meter::Growth.charge(&account, amount, (class / 8).max(2 * seat));
            limits.push((charge, Error::new(Code::ClassStorageFull, message)));
        }
    }
    limits.push((total(EVERYTHING, bytes(relay.config.store_mib)), store::full()));
    Ok(limits)
}

fn counter(account: &str) -> String {
    format!("bytes:{account}")
}

fn change(account: &str, amount: i64) -> Charge {
    Charge::unlimited(counter(account), amount, TOTALS_LAST)
}
