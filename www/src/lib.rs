//! Wengu in the browser: the student's tutor and the teacher's dashboard.
//!
//! A [`course::Course`] is the page's handle on the worker that keeps one memory. Every page watches its views
//! and sends it commands, and [`talk`] takes a question from the keyboard to the model and back.
#![cfg(target_arch = "wasm32")]

// What knows nothing of courses.
mod browser;
mod i18n;
mod local;
mod prelude;
mod relay;
mod route;
mod ui;

// A course, and the work that goes on for it whichever page is open.
mod assist;
mod backup;
mod classes;
mod course;
mod photos;
mod practice;
mod sync;
mod talk;

// The pages, and the shell around them.
mod assignment;
mod chat;
mod documents;
mod evidence;
mod help;
mod map;
mod memory;
mod mistakes;
mod search;
mod settings;
mod shell;
mod teacher;
mod today;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        gloo::console::error!(panic.to_string());
        browser::show_crash();
    }));
    leptos::mount::mount_to_body(shell::app);
}
