//! The form in which calls and their answers cross between the page and its worker.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn json<T: Serialize>(value: &T) -> String {
    serde_json::to_string(value).expect("calls and their answers are plain data")
}

pub fn parse<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the page and its worker are from the same build")
}
