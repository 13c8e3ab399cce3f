//! A student's place in a class.

use crate::prelude::*;

pub fn join_page(_code: &str) -> AnyView {
    ui::masthead(ui::nothing())
}

pub fn panel(_course: Course) -> AnyView {
    ui::nothing()
}

pub fn rules(_course: Course) -> Option<String> {
    None
}

pub fn credential(_course: Course) -> Option<String> {
    None
}

pub fn attach(_course: Course) {}

pub async fn detach(_course: Course) {}
