//! Words in both languages, written side by side where they are used.
//!
//! A missing translation does not compile. Strings are not reactive: switching language mounts the page
//! again, which costs far less code than a signal for every label.

use std::cell::Cell;

use crate::prelude::*;

/// `t!("Send", "发送")` is the one of the two that the reader wants.
macro_rules! t {
    ($en:expr, $zh:expr $(,)?) => {
        match $crate::i18n::Lang::current() {
            $crate::i18n::Lang::En => $en,
            $crate::i18n::Lang::Zh => $zh,
        }
    };
}

/// [`t!`] over two `format!` strings.
macro_rules! tf {
    ($en:literal, $zh:literal $(, $($args:tt)*)?) => {
        $crate::i18n::t!(format!($en $(, $($args)*)?), format!($zh $(, $($args)*)?))
    };
}

pub(crate) use {t, tf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lang {
    En,
    Zh,
}

thread_local!(static CURRENT: Cell<Lang> = const { Cell::new(Lang::En) });

impl Lang {
    pub fn current() -> Lang {
        CURRENT.get()
    }

    pub fn tag(self) -> &'static str {
        match self {
            Lang::En => "en",
            Lang::Zh => "zh-CN",
        }
    }

    pub fn choose(self) {
        local::device_set("language", Some(&self.tag()));
    }

    /// Takes up the reader's choice, or else the browser's language. Tracked.
    pub(crate) fn follow() {
        let tag = local::device_get::<String>("language").or_else(|| window().navigator().language());
        CURRENT.set(if tag.is_some_and(|tag| tag.starts_with("zh")) { Lang::Zh } else { Lang::En });
        browser::set_root_attribute("lang", Lang::current().tag());
        document().set_title(t!("Wengu", "温故"));
    }
}
