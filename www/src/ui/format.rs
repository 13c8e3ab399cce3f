//! Dates and numbers, as the app's language writes them.

use std::cell::RefCell;
use std::collections::HashMap;

use js_sys::{Array, Date, Function, Intl, JSON};
use wasm_bindgen::prelude::*;

use crate::i18n::{Lang, t, tf};

pub fn date(ms: i64) -> String {
    local_time(ms, "")
}

pub fn date_time(ms: i64) -> String {
    local_time(ms, r#","hour":"numeric","minute":"2-digit""#)
}

/// The date with its day of the week.
pub fn weekday(ms: i64) -> String {
    local_time(ms, r#","weekday":"short""#)
}

/// So many days from today.
pub fn days_ahead(days: i32) -> String {
    match days {
        ..=0 => t!("today", "今天").into(),
        1 => t!("tomorrow", "明天").into(),
        _ => tf!("in {days} days", "{days} 天后"),
    }
}

/// The year is given only when it is not this one.
fn local_time(ms: i64, more_options: &str) -> String {
    // Making a format takes far longer than using one.
    thread_local!(static FORMATS: RefCell<HashMap<String, Function>> = RefCell::default());
    let (date, language) = (Date::new(&(ms as f64).into()), Lang::current().tag());
    let year =
        if date.get_full_year() == Date::new_0().get_full_year() { "" } else { r#","year":"numeric""# };
    let options = format!(r#"{{"month":"short","day":"numeric"{year}{more_options}}}"#);
    let make = || {
        let options = JSON::parse(&options).unwrap_or_default();
        Intl::DateTimeFormat::new(&Array::of1(&language.into()), options.unchecked_ref()).format()
    };
    let format =
        FORMATS.with_borrow_mut(|all| all.entry(format!("{language}{options}")).or_insert_with(make).clone());
    format.call1(&JsValue::NULL, &date).ok().and_then(|text| text.as_string()).unwrap_or_default()
}

/// Both languages group digits in threes.
pub fn number(value: usize) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", number(value / 1000), value % 1000) }
}
