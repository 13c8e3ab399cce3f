//! How much each member may use. The counters live in the store, so that relays share them.
//!
//! Whoever has a class's code can take any number of seats, so a limit for each seat is not enough. A seat
//! that is given up hands its day's use to the next that is taken, and the seats that were taken today share
//! only a part of the class's allowance.

mod bill;
pub mod guesses;
pub mod storage;
pub mod usage;

use std::time::Duration;

use wengu_protocol::school::Quotas;

pub use self::bill::Bill;
use crate::access::Caller;
use crate::class::{self, Member};
use crate::clock::{self, DAY, DAY_MS};
use crate::error::{Code, Error, Result};
use crate::state::Relay;
use crate::store::{Charge, Store};

/// Where on its shelf a class has quotas of its own.
pub const KEY: &str = "quotas";

/// Accounts are named `CLASS:HOLDER`. A holder is a student's id, or one of these.
pub const TEACHER: &str = "teacher";
pub const DEPARTED: &str = "departed";
const NEWCOMERS: &str = "newcomers";

/// A counter that starts afresh at midnight UTC. Each account has one of each kind, and so has each class.
#[derive(Clone, Copy)]
pub enum Meter {
    Tokens,
    /// By how many bytes its sync spaces have grown.
    Growth,
}

impl Meter {
    /// How long a day's counters can be read.
    pub const DAYS: u32 = 7;

    pub fn counter(self, day: i64, account: &str) -> String {
        match self {
            Self::Tokens => format!("tokens:{day}:{account}"),
            Self::Growth => format!("growth:{day}:{account}"),
        }
    }

    fn charge(self, account: &str, amount: i64, limit: i64) -> Charge {
        Charge { counter: self.counter(clock::today(), account), amount, period: DAY * Self::DAYS, limit }
    }
}

pub fn account(class_id: &str, holder: &str) -> String {
    format!("{class_id}:{holder}")
}

pub async fn of_class(relay: &Relay, class_id: &str) -> Result<Quotas> {
    let own = relay.store.get_json(&class::shelf(class_id), KEY).await?;
    Ok(own.map_or(relay.config.quotas(), |(_, quotas)| quotas))
}

/// Counts one use of `what`, and refuses with `code` if the caller has had `limit` in this period.
/// Only members have limits.
pub async fn throttle(store: &Store, caller: &Caller, what: &str, rate: Rate, code: Code) -> Result<()> {
    let Some(member) = caller.member() else { return Ok(()) };
    store
        .charge(&[rate.charge(member, what, 1)])
        .await?
        .map_or(Ok(()), |spent| Err(too_many(code, spent.left)))
}

/// At most so many uses in each period.
#[derive(Clone, Copy)]
pub struct Rate(pub u32, pub Duration);

impl Rate {
    fn charge(self, member: &Member, what: &str, amount: i64) -> Charge {
        let Self(limit, period) = self;
        Charge { counter: format!("{what}:{}", member.account()), amount, period, limit: limit.into() }
    }
}

fn too_many(code: Code, wait: Duration) -> Error {
    Error::new(code, "That is too many requests. Wait a little and try again.").retry_after(wait)
}

/// The account that a student also draws on, on the day that they join.
fn newcomers(member: &Member) -> Option<String> {
    let is_new = matches!(member, Member::Student(student) if student.seat.joined / DAY_MS == clock::today());
    is_new.then(|| account(member.class_id(), NEWCOMERS))
}

/// What the student has used today waits for whoever joins next, who is most likely the same person.
pub async fn give_up_seat(store: &Store, class_id: &str, id: &str) -> Result<()> {
    for meter in [Meter::Tokens, Meter::Growth] {
        hand_over(store, meter, &account(class_id, id), &account(class_id, DEPARTED), i64::MAX).await?;
    }
    Ok(())
}

/// A new seat starts with what was [given up](give_up_seat) today, up to one seat's allowance.
pub async fn take_seat(relay: &Relay, class_id: &str, id: &str) -> Result<()> {
    let quotas = of_class(relay, class_id).await?;
    let allowances =
        [(Meter::Tokens, quotas.daily_tokens.into()), (Meter::Growth, storage::bytes(quotas.seat_mib))];
    for (meter, most) in allowances {
        hand_over(&relay.store, meter, &account(class_id, DEPARTED), &account(class_id, id), most).await?;
    }
    Ok(())
}

/// Requests that race may each move the same total. That only shifts use between accounts, and loses none.
async fn hand_over(store: &Store, meter: Meter, from: &str, to: &str, most: i64) -> Result<()> {
    let amount = store.total(&meter.counter(clock::today(), from)).await?.min(most);
    if amount > 0 {
        store.charge(&[meter.charge(from, -amount, i64::MAX), meter.charge(to, amount, i64::MAX)]).await?;
    }
    Ok(())
}
