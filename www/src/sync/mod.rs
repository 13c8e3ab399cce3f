//! One course on several devices.

use crate::prelude::*;

pub fn pair_page(_secret: &str) -> AnyView {
    ui::masthead(ui::nothing())
}

pub fn panel(_course: Course) -> AnyView {
    ui::nothing()
}

pub fn attach(_course: Course) {}

pub async fn detach(_course: Course) {}

/// Marks a chat request with the state that this device last saw.
pub fn stamp(_course: Course, request: relay::Request) -> relay::Request {
    request
}

/// Takes in the newer records that came with a 409.
pub async fn catch_up(_course: Course, conflict: &relay::Error) -> Result<(), relay::Error> {
    Err(conflict.clone())
}
