//! Lists of any length: they show a page's worth at first, and are drawn a few items at a time.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Duration;

use crate::prelude::*;

/// So many items are drawn before the page gets a chance to answer the student.
const AT_ONCE: usize = 2;
// No item's key begins with a space.
const MORE: &str = " more";
const EMPTY: &str = " empty";

/// How much of a list is shown.
#[derive(Clone, Copy)]
pub struct Paging {
    step: usize,
    shown: RwSignal<usize>,
}

pub struct List<T: Send + Sync + 'static> {
    paging: Paging,
    /// Nothing, until they have been fetched.
    pub items: Signal<Option<Vec<T>>>,
}

impl<T: Send + Sync> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for List<T> {}

impl Paging {
    pub fn new(step: usize) -> Self {
        Self { step, shown: RwSignal::new(step) }
    }

    /// How many items to fetch: one more than is shown tells whether there are more. Tracked.
    pub fn wanted(self) -> usize {
        self.shown.get() + 1
    }

    pub fn of<T: Send + Sync>(self, items: Signal<Option<Vec<T>>>) -> List<T> {
        List { paging: self, items }
    }

    fn draw(
        self,
        keys: Memo<Option<Vec<String>>>,
        empty: &'static str,
        draw: Box<dyn Fn(&str) -> AnyView + Send + Sync>,
    ) -> AnyView {
        let Self { step, shown } = self;
        let page = move || {
            let Some(mut keys) = keys.get() else { return Vec::new() };
            if keys.is_empty() {
                keys.push(EMPTY.into());
            } else if keys.len() > shown.get() {
                keys.truncate(shown.get());
                keys.push(MORE.into());
            }
            keys
        };
        let drawn = gradually(page);
        ui::keyed(
            move || drawn.get(),
            move |key| match key {
                EMPTY => ui::paragraph("empty", empty),
                MORE => {
                    ui::button(t!("Show more", "显示更多"), "quiet small", move || *shown.write() += step)
                }
                _ => draw(key),
            },
        )
    }
}

impl<T: Clone + Send + Sync> List<T> {
    /// Tracked.
    pub fn has_items(&self) -> bool {
        self.items.read().as_ref().is_some_and(|items| !items.is_empty())
    }

    /// An item is drawn once, when its key first appears. `draw` is also given the item as it changes under that key.
    pub fn draw(
        &self,
        empty: &'static str,
        key: fn(&T) -> String,
        draw: impl Fn(T, Signal<Option<T>>) -> AnyView + Send + Sync + 'static,
    ) -> AnyView {
        let items = self.items;
        let keys =
            Memo::new(move |_| items.read().as_ref().map(|items| items.iter().map(key).collect::<Vec<_>>()));
        let draw = move |key: &str| {
            let key = key.to_owned();
            let current = Signal::derive(move || {
                let position = keys.read().as_ref()?.iter().position(|other| *other == key)?;
                items.read().as_ref()?.get(position).cloned()
            });
            current.get().map_or_else(ui::nothing, |item| draw(item, current))
        };
        self.paging.draw(keys, empty, Box::new(draw))
    }
}

/// These keys, of which new ones are let through a few at a time, the first of them first.
pub fn gradually(keys: impl Fn() -> Vec<String> + Send + Sync + 'static) -> Memo<Vec<String>> {
    let next_few = ArcTrigger::new();
    Memo::new(move |drawn: Option<&Vec<String>>| {
        next_few.track();
        let (mut keys, mut new) = (keys(), 0);
        keys.retain(|key| {
            let is_drawn = drawn.is_some_and(|drawn| drawn.contains(key));
            new += usize::from(!is_drawn);
            is_drawn || new <= AT_ONCE
        });
        if new > AT_ONCE {
            let next_few = next_few.clone();
            set_timeout(move || next_few.notify(), Duration::ZERO);
        }
        keys
    })
}

/// A key that changes with the value.
pub fn digest(value: &impl Hash) -> String {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value).to_string()
}
