//! How much each member may use. The counters live in the store, so that relays share them.

use std::sync::Arc;
use std::time::Duration;

use crate::access::Caller;
use crate::class::Member;
use crate::error::{Code, Error, Result};
use crate::state::Relay;
use crate::store::{Charge, Spent, Store};

pub const MINUTE: Duration = Duration::from_secs(60);
pub const DAY: Duration = Duration::from_secs(86_400);

/// Counts one use of `what`, and refuses if the caller has had `limit` in this period.
/// The operator, and the one user of a private relay, have no limits.
pub async fn throttle(
    store: &Store,
    caller: &Caller,
    what: &str,
    limit: u32,
    period: Duration,
) -> Result<()> {
    let Caller::Member(member) = caller else { return Ok(()) };
    store.charge(&[one_use(member, what, limit, period)]).await?.map_or(Ok(()), |spent| Err(too_many(spent)))
}

fn one_use(member: &Member, what: &str, limit: u32, period: Duration) -> Charge {
    Charge { counter: format!("{what}:{}", member.account()), amount: 1, period, limit: limit.into() }
}

fn too_many(spent: Spent) -> Error {
    Error::new(Code::RateLimited, "That is too many requests. Wait a little and try again.")
        .retry_after(spent.left)
}

/// The tokens that one model call costs its caller.
///
/// The prompt is booked before the call, so that calls made at once cannot all slip under the quota.
/// The rest is booked on [`Bill::settle`], or on drop if the browser left in the middle.
pub struct Bill {
    relay: Arc<Relay>,
    counters: Vec<String>,
    booked: i64,
    pub tokens: i64,
}

impl Bill {
    pub async fn open(relay: &Arc<Relay>, caller: &Caller, prompt_tokens: u32) -> Result<Self> {
        let booked = prompt_tokens.into();
        let mut bill = Self { relay: relay.clone(), counters: Vec::new(), booked, tokens: booked };
        let Caller::Member(member) = caller else { return Ok(bill) };

        let Relay { store, config, .. } = &**relay;
        let seconds = crate::clock::now() as u64 / 1000;
        let (day, elapsed) = (seconds / DAY.as_secs(), seconds % DAY.as_secs());
        let tokens = |account: &str, limit: u32| Charge {
            counter: format!("tokens:{day}:{account}"),
            amount: booked,
            period: DAY,
            limit: limit.into(),
        };
        let charges = [
            one_use(member, "calls", config.rate_limit, MINUTE),
            tokens(&member.account(), config.daily_tokens),
            tokens(member.class_id(), config.class_daily_tokens),
        ];
        let (code, whose) = match store.charge(&charges).await? {
            None => {
                bill.counters.extend(charges.into_iter().skip(1).map(|charge| charge.counter));
                return Ok(bill);
            }
            Some(spent @ Spent { charge: 0, .. }) => return Err(too_many(spent)),
            Some(Spent { charge: 1, .. }) => (Code::QuotaExceeded, "Your"),
            Some(_) => (Code::ClassQuotaExceeded, "The class's"),
        };
        let message = format!("{whose} allowance for today is used up. It renews at midnight UTC.");
        Err(Error::new(code, message).retry_after(DAY - Duration::from_secs(elapsed)))
    }

    pub async fn settle(&mut self) {
        self.balance().await;
    }

    fn balance(&mut self) -> impl Future<Output = ()> + use<> {
        let (relay, amount) = (self.relay.clone(), self.tokens - self.booked);
        let charge = |counter| Charge { counter, amount, period: DAY, limit: i64::MAX };
        let charges: Vec<_> = self.counters.drain(..).map(charge).collect();
        async move {
            if !charges.is_empty() {
                // The store logs its own failure, and the reply should not be lost to one.
                let _ = relay.store.charge(&charges).await;
            }
        }
    }
}

impl Drop for Bill {
    fn drop(&mut self) {
        if !self.counters.is_empty() {
            tokio::spawn(self.balance());
        }
    }
}
