//! The model's work by day, for each class and for the school as a whole.

use wengu_protocol::school::{Day, MOST_DAYS, Prices};

use crate::clock::{self, DAY, DAY_MS};
use crate::error::Result;
use crate::provider::Usage;
use crate::store::{Charge, Store};

/// It stands where a class's id would.
pub const SCHOOL: &str = "school";
const KINDS: [&str; 4] = ["calls", "input", "cached", "output"];

/// What one call adds. One that used nothing did not reach the model, and is not counted.
pub(super) fn of_call(class_id: Option<&str>, used: Usage) -> Vec<Charge> {
    let input = i64::from(used.input_tokens) + i64::from(used.cache_creation_input_tokens);
    let calls = (used.total() > 0).into();
    let amounts = [calls, input, used.cache_read_input_tokens.into(), used.output_tokens.into()];
    let charge = |(counter, amount)| Charge::unlimited(counter, amount, DAY * MOST_DAYS);
    let payers = class_id.into_iter().chain([SCHOOL]);
    payers.flat_map(|payer| counters(clock::today(), payer).into_iter().zip(amounts).map(charge)).collect()
}

/// The last `count` days, without those that had no call.
pub async fn days(store: &Store, payer: &str, count: u32, prices: Option<&Prices>) -> Result<Vec<Day>> {
    let today = clock::today();
    let days = today + 1 - i64::from(count)..=today;
    let names: Vec<_> = days.clone().flat_map(|day| counters(day, payer)).collect();
    let totals = store.totals(&names).await?;
    let read = |(day, totals): (i64, &[i64; 4])| {
        let [calls, input, cached, output] = totals.map(|total| total as u64);
        let cost = |prices: &Prices| {
            (input as f64 * prices.input + cached as f64 * prices.cached + output as f64 * prices.output)
                / 1e6
        };
        Day { start: day * DAY_MS, calls, input, cached, output, cost: prices.map(cost) }
    };
    Ok(days.zip(totals.as_chunks().0).map(read).filter(|day| day.calls > 0).collect())
}

fn counters(day: i64, payer: &str) -> [String; 4] {
    KINDS.map(|kind| format!("usage:{day}:{payer}:{kind}"))
}
