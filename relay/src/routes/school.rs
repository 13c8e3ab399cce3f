//! What the access key shows and does: classes, their use and their quotas, and never a student's content.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures_util::future::try_join_all;
use serde::Deserialize;
use wengu_protocol::class::Admission;
use wengu_protocol::school::{self, MOST_DAYS, Prices, Quotas, School};

use super::class::{demolish, edit};
use super::extract::{Body, Path, Query};
use crate::access::Operator;
use crate::class::{self, Class, JoinCode, Teacher, code, roster};
use crate::error::{Code, Error, Result};
use crate::limits::KIB;
use crate::quota::{self, storage, usage};
use crate::secret::Hash;
use crate::state::Relay;
use crate::store::{Batch, Store, Write};

const PRICES: &str = "prices";
const CURRENCY_CHARS: usize = 8;

#[derive(Deserialize)]
pub struct Period {
    days: Option<u32>,
}

/// `GET /api/school`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    _: Operator,
    Query(period): Query<Period>,
) -> Result<Json<School>> {
    let (store, days) = (&relay.store, period.days.unwrap_or(30));
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(Error::new(Code::BadRequest, format!("days must be from 1 to {MOST_DAYS}.")));
    }
    let prices: Option<Prices> = store.get_json(Store::OWN_SHELF, PRICES).await?.map(|(_, prices)| prices);
    let prefix = class::shelf("");
    let shelves = store.shelves(&prefix).await?;
    let classes = shelves.keys().map(|shelf| describe(store, &shelf[prefix.len()..], days, prices.as_ref()));
    let mut classes: Vec<_> = try_join_all(classes).await?.into_iter().flatten().collect();
    classes.sort_by_cached_key(|class| (format!("{}{}", class.name, class.course), class.id.clone()));
    Ok(Json(School {
        classes,
        days: usage::days(store, usage::SCHOOL, days, prices.as_ref()).await?,
        storage: storage::state(&relay).await?,
        quotas: relay.config.quotas(),
        prices,
    }))
}

/// `PUT /api/school/prices`
pub async fn set_prices(
    State(relay): State<Arc<Relay>>,
    _: Operator,
    Body(prices): Body<Option<Prices>, KIB>,
) -> Result<StatusCode> {
    if let Some(Prices { currency, input, cached, output }) = &prices {
        let is_price = |price: &&f64| (0.0..=1e9).contains(*price);
        if currency.chars().count() > CURRENCY_CHARS || ![input, cached, output].iter().all(is_price) {
            let message = format!(
                "A price is from 0 to a billion, and a currency at most {CURRENCY_CHARS} characters."
            );
            return Err(Error::new(Code::BadRequest, message));
        }
    }
    relay.store.create(Store::OWN_SHELF).await?;
    let write = prices.map_or(Write::delete(PRICES), |prices| Write::json(PRICES, &prices));
    relay.store.write(Store::OWN_SHELF, Batch::of([write])).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// `PUT /api/school/classes/{id}/quotas`
pub async fn set_quotas(
    State(relay): State<Arc<Relay>>,
    _: Operator,
    Path(id): Path,
    Body(quotas): Body<Option<Quotas>, KIB>,
) -> Result<StatusCode> {
    existing(&relay.store, &id).await?;
    let write = quotas.map_or(Write::delete(quota::KEY), |quotas| Write::json(quota::KEY, &quotas));
    relay.store.write(&class::shelf(&id), Batch::of([write])).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// `POST /api/school/classes/{id}/teacher`: a new token for the teacher, which ends the old one. The join
/// code is derived from the token, so it changes too.
pub async fn replace_teacher(
    State(relay): State<Arc<Relay>>,
    _: Operator,
    Path(id): Path,
) -> Result<Json<Admission>> {
    let store = &relay.store;
    let before = existing(store, &id).await?;
    let teacher = Teacher::with_new_token(id);
    let token = teacher.token.clone();
    let (number, code) = JoinCode::claim_next(store, &teacher, before.code_number).await?;
    let replace = |class: &mut Class| {
        (class.teacher, class.code_number, class.code) = (Hash::of(&token), number, code.clone());
        Ok(None)
    };
    let Json(class) = edit(store, teacher, replace).await?;
    store.remove(&code::shelf(&before.code)).await?;
    // The old token's dashboard waits on the roster, and an empty write wakes it.
    store.write(&roster::shelf(&class.id), Batch::of([])).await?;
    log!("Class {} was given a new recovery link with the access key.", class.id);
    Ok(Json(Admission { token, class, returning: false }))
}

/// `DELETE /api/school/classes/{id}/synced`
pub async fn erase_synced(
    State(relay): State<Arc<Relay>>,
    _: Operator,
    Path(id): Path,
) -> Result<StatusCode> {
    existing(&relay.store, &id).await?;
    storage::erase_class(&relay.store, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// `DELETE /api/school/classes/{id}`
pub async fn erase_class(State(relay): State<Arc<Relay>>, _: Operator, Path(id): Path) -> Result<StatusCode> {
    demolish(&relay.store, &existing(&relay.store, &id).await?).await
}

async fn find(store: &Store, id: &str) -> Result<Option<Class>> {
    Ok(store.get_json(&class::shelf(id), class::KEY).await?.map(|(_, class)| class))
}

async fn existing(store: &Store, id: &str) -> Result<Class> {
    find(store, id).await?.ok_or_else(|| Error::new(Code::NotFound, "There is no such class."))
}

/// `None` for a class that is being made or deleted just now.
async fn describe(
    store: &Store,
    id: &str,
    days: u32,
    prices: Option<&Prices>,
) -> Result<Option<school::Class>> {
    let Some(Class { id, settings, .. }) = find(store, id).await? else { return Ok(None) };
    let (shelf, roster) = (class::shelf(&id), roster::shelf(&id));
    Ok(Some(school::Class {
        name: settings.name,
        course: settings.course,
        students: roster::ids(store, &id).await?.len(),
        bytes: (store.size(&shelf).await?.weight() + store.size(&roster).await?.weight()) as u64,
        synced: storage::held(store, std::slice::from_ref(&id)).await?[0],
        quotas: store.get_json(&shelf, quota::KEY).await?.map(|(_, quotas)| quotas),
        days: usage::days(store, &id, days, prices).await?,
        id,
    }))
}
