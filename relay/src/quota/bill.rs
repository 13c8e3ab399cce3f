//! The tokens that one model call costs its caller.

use std::sync::Arc;

use super::{Meter, Rate, newcomers, too_many, usage};
use crate::access::Caller;
use crate::class::Member;
use crate::clock::{self, MINUTE};
use crate::error::{Code, Error, Result};
use crate::provider::Usage;
use crate::state::Relay;
use crate::store::Charge;

/// The prompt and the longest reply are booked before the call, so that calls made at once cannot all slip
/// under the quota. What was not used comes back on [`Bill::settle`], or on drop if the browser left.
pub struct Bill {
    relay: Arc<Relay>,
    class_id: Option<String>,
    /// `None` once it is settled.
    booked: Option<Vec<Charge>>,
    pub used: Usage,
}

impl Bill {
    /// Refuses a caller who has nothing left, and charges nothing.
    pub async fn check(relay: &Relay, caller: &Caller) -> Result<()> {
        let Some(member) = caller.member() else { return Ok(()) };
        book(relay, member, 0, 0).await.map(drop)
    }

    pub async fn open(relay: &Arc<Relay>, caller: &Caller, prompt: u32, longest_reply: u32) -> Result<Self> {
        let booked = match caller.member() {
            Some(member) => book(relay, member, 1, i64::from(prompt) + i64::from(longest_reply)).await?,
            None => Vec::new(),
        };
        Ok(Self {
            relay: relay.clone(),
            class_id: caller.member().map(|member| member.class_id().to_owned()),
            booked: Some(booked),
            used: Usage { input_tokens: prompt, ..Usage::default() },
        })
    }

    pub async fn settle(&mut self) {
        if let Some(balance) = self.balance() {
            balance.await;
        }
    }

    fn balance(&mut self) -> Option<impl Future<Output = ()> + use<>> {
        let correct = |booked: Charge| {
            Charge::unlimited(booked.counter, self.used.total() - booked.amount, booked.period)
        };
        let mut charges: Vec<_> = self.booked.take()?.into_iter().map(correct).collect();
        charges.extend(usage::of_call(self.class_id.as_deref(), self.used));
        let relay = self.relay.clone();
        // The store logs its own failure, and the reply should not be lost to one.
        Some(async move { drop(relay.store.charge(&charges).await) })
    }
}

impl Drop for Bill {
    fn drop(&mut self) {
        if let Some(balance) = self.balance() {
            tokio::spawn(balance);
        }
    }
}

/// Returns the charges of tokens that it made.
async fn book(relay: &Relay, member: &Member, calls: i64, tokens: i64) -> Result<Vec<Charge>> {
    let quotas = super::of_class(relay, member.class_id()).await?;
    let (seat, class) = (i64::from(quotas.daily_tokens), i64::from(quotas.class_daily_tokens));
    let mut charges = vec![
        Rate(relay.config.rate_limit, MINUTE).charge(member, "calls", calls),
        Meter::Tokens.charge(&member.account(), tokens, seat),
        Meter::Tokens.charge(member.class_id(), tokens, class),
    ];
    let newcomers_limit = (class / 2).max(2 * seat);
    charges.extend(newcomers(member).map(|account| Meter::Tokens.charge(&account, tokens, newcomers_limit)));
    let Some(spent) = relay.store.charge(&charges).await? else { return Ok(charges.split_off(1)) };
    let (code, whose) = match spent.charge {
        0 => return Err(too_many(Code::RateLimited, spent.left)),
        1 => (Code::QuotaExceeded, "Your"),
        2 => (Code::ClassQuotaExceeded, "The class's"),
        _ => (Code::NewcomersQuotaExceeded, "The new students'"),
    };
    let message = format!("{whose} allowance for today is used up. It renews at midnight UTC.");
    Err(Error::new(code, message).retry_after(clock::until_midnight()))
}
