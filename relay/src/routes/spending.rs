//! Who in a class uses how much, for its teacher.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use futures_util::future::try_join_all;
use wengu_protocol::school::{Spender, Spending, Spent};

use crate::class::{Teacher, roster};
use crate::clock;
use crate::error::Result;
use crate::quota::{self, Meter, account, storage};
use crate::state::Relay;
use crate::store::Store;

/// `GET /api/class/spending`
pub async fn show(State(relay): State<Arc<Relay>>, teacher: Teacher) -> Result<Json<Spending>> {
    let (store, class_id) = (&relay.store, &teacher.class_id);
    let ids = roster::ids(store, class_id).await?;
    let mut accounts = vec![class_id.clone(), account(class_id, quota::TEACHER)];
    accounts.extend(ids.iter().map(|id| account(class_id, id)));
    let spent = spent_by(store, &accounts).await?;

    let (class, present) = (spent[0], &spent[1..]);
    let rest = |part: fn(&Spent) -> u64| part(&class).saturating_sub(present.iter().map(part).sum());
    let departed =
        Spent { today: rest(|it| it.today), week: rest(|it| it.week), synced: rest(|it| it.synced) };

    let spenders =
        ids.into_iter().zip(spent[2..].iter().copied()).filter(|(_, spent)| *spent != Spent::default());
    let named = spenders.map(|(id, spent)| name(store, class_id, id, spent));
    let mut students: Vec<_> = try_join_all(named).await?.into_iter().flatten().collect();
    students.sort_by_key(|Spender { spent, .. }| Reverse((spent.today, spent.week, spent.synced)));
    let quotas = quota::of_class(&relay, class_id).await?;
    Ok(Json(Spending { quotas, class, teacher: spent[1], departed, students }))
}

async fn name(store: &Store, class_id: &str, id: String, spent: Spent) -> Result<Option<Spender>> {
    let seat = roster::seat(store, class_id, &id).await?;
    Ok(seat.map(|(_, seat)| Spender { id, nickname: seat.nickname, spent }))
}

async fn spent_by(store: &Store, accounts: &[String]) -> Result<Vec<Spent>> {
    let today = clock::today();
    let mut counters = Vec::new();
    for account in accounts {
        counters.extend((0..Meter::DAYS).map(|ago| Meter::Tokens.counter(today - i64::from(ago), account)));
    }
    let tokens: Vec<_> =
        store.totals(&counters).await?.into_iter().map(|total| total.max(0) as u64).collect();
    let weeks = tokens.chunks(Meter::DAYS as usize).zip(storage::held(store, accounts).await?);
    Ok(weeks.map(|(days, synced)| Spent { today: days[0], week: days.iter().sum(), synced }).collect())
}
