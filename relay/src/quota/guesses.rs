//! Slows the guessing of join codes, without shutting out a school that shares one address.
//!
//! An address that has tried too many wrong codes can still enter a class that is expecting students: one
//! whose teacher has had it open, or that someone has joined, in the past hour. Every other code gets the same
//! refusal, right or wrong, so a guesser has only those few classes to hit.

use std::net::IpAddr;

use crate::clock::{HOUR, MINUTE};
use crate::error::{Code, Error, Result};
use crate::limits::WRONG_CODES_A_MINUTE;
use crate::store::{Charge, Store};

pub async fn expect_students(store: &Store, class_id: &str) -> Result<()> {
    store.set_totals(&[(expecting(class_id), 1)], HOUR).await
}

/// Counts a code that led to `class_id`, or to no class. Counting and checking are one step, so that guesses
/// made at once cannot all slip under the limit.
pub async fn count(store: &Store, address: IpAddr, class_id: Option<&str>) -> Result<()> {
    let guess = Charge {
        counter: format!("guesses:{address}"),
        amount: class_id.is_none().into(),
        period: MINUTE,
        limit: WRONG_CODES_A_MINUTE.into(),
    };
    match (store.charge(&[guess]).await?, class_id) {
        (None, None) => Ok(()),
        (None, Some(id)) => expect_students(store, id).await,
        (Some(_), Some(id)) if store.total(&expecting(id)).await? > 0 => Ok(()),
        (Some(spent), _) => {
            let message = "Too many wrong codes were tried. Check yours, and try again in a minute.";
            Err(Error::new(Code::TooManyWrongCodes, message).retry_after(spent.left))
        }
    }
}

fn expecting(class_id: &str) -> String {
    format!("expecting:{class_id}")
}
