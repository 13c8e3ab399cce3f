//! Wengu in the browser: the student's tutor and the teacher's dashboard.
//!
//! A [`course::Course`] joins one engine memory to its database. Every page reads a course and applies
//! changes to it, and [`chat`] takes a question from the keyboard to the model and back.
#![cfg(target_arch = "wasm32")]

// What every feature stands on.
mod browser;
mod course;
mod i18n;
mod learner;
mod local;
mod prelude;
mod relay;
mod route;
mod shell;
mod ui;

// The features.
mod assist;
mod chat;
mod classes;
mod documents;
mod evidence;
mod memory;
mod mistakes;
mod search;
mod settings;
mod sync;
mod teacher;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        gloo::console::error!(panic.to_string());
        // Nothing in Rust can be trusted now, so the page itself carries the apology.
        if let Some(notice) = leptos::prelude::document().get_element_by_id("crashed") {
            _ = notice.remove_attribute("hidden");
        }
    }));
    leptos::mount::mount_to_body(shell::app);
}
