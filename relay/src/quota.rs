//! How much each member may use. The counters live in the store, so that relays share them.

use std::sync::Arc;
use std::time::Duration;

use crate::Relay;
use crate::access::Caller;
use crate::error::{Code, Result};
use crate::store::Store;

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
    let tally = store.count(&format!("{what}:{}", member.account()), 1, period).await?;
    if tally.total > limit.into() {
        let error = Code::RateLimited.because("That is too many requests. Wait a little and try again.");
        return Err(error.retry_after(tally.left));
    }
    Ok(())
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
        // Until it is admitted the call costs nothing, so an early return refunds it.
        let mut bill = Self { relay: relay.clone(), counters: Vec::new(), booked, tokens: 0 };
        if let Caller::Member(member) = caller {
            let Relay { store, config, .. } = &**relay;
            throttle(store, caller, "calls", config.rate_limit, MINUTE).await?;
            let seconds = crate::now() as u64 / 1000;
            let (day, elapsed) = (seconds / DAY.as_secs(), seconds % DAY.as_secs());
            for (account, limit, whose) in [
                (member.account(), config.daily_tokens, "Your"),
                (member.class_id().to_owned(), config.class_daily_tokens, "The class's"),
            ] {
                let counter = format!("tokens:{day}:{account}");
                let spent = store.count(&counter, booked, DAY).await?.total - booked;
                bill.counters.push(counter);
                if spent >= limit.into() {
                    bill.settle().await;
                    let message =
                        format!("{whose} allowance for today is used up. It renews at midnight UTC.");
                    return Err(Code::QuotaExceeded
                        .because(message)
                        .retry_after(DAY - Duration::from_secs(elapsed)));
                }
            }
        }
        bill.tokens = booked;
        Ok(bill)
    }

    pub async fn settle(&mut self) {
        self.balance().await;
    }

    fn balance(&mut self) -> impl Future<Output = ()> + use<> {
        let (relay, counters) = (self.relay.clone(), std::mem::take(&mut self.counters));
        let difference = self.tokens - self.booked;
        async move {
            for counter in counters {
                // The store logs its own failure, and the reply should not be lost to one.
                let _ = relay.store.count(&counter, difference, DAY).await;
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
