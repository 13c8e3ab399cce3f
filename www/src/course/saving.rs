//! Keeping a course and its database in step, and recovering when the database fails.

use wengu::Change;
use wengu::web::{Notice, RULES_VERSION, StoreError};

use super::{Course, catalog};
use crate::prelude::*;

const RETRY_MS: u32 = 3000;

/// Why a course is not saved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    Full,
    Refused,
    /// A newer version of Wengu has been here.
    Outdated,
    /// An older tab holds the database.
    Blocked,
}

impl Course {
    /// Tracked.
    pub(crate) fn trouble(self) -> Option<Trouble> {
        self.open().trouble.get()
    }

    /// Tracked.
    pub(crate) fn is_saving(self) -> bool {
        self.open().writes_pending.get() > 0
    }

    /// Reads the database if that has not worked yet, then writes whatever is waiting.
    pub(crate) async fn recover(self) {
        if self.is_loaded() || self.load().await {
            self.saved().await;
        }
    }

    pub(super) async fn load(self) -> bool {
        let open = self.open();
        let merged = open.store.load().await.and_then(|records| {
            open.memory.borrow_mut().merge(records).map_err(|error| StoreError::Failed(error.to_string()))
        });
        if let Ok(change) = &merged {
            open.is_loaded.set(true);
            self.announce(change);
            self.tidy(change);
        }
        self.settle(merged.map(drop))
    }

    /// Stores what loading found out. Every change keeps the stored units current, so they are written
    /// afresh only under new rules: a term's worth would hold up the first question.
    fn tidy(self, loaded: &Change) {
        let store = &self.open().store;
        store.settle(loaded);
        if untrack(|| self.local("rules")) != Some(RULES_VERSION) {
            let write = store.replace_units(&untrack(|| self.units()));
            spawn_local(
                async move { _ = write.await.map(|()| self.set_local("rules", Some(&RULES_VERSION))) },
            );
        }
    }

    pub(super) fn store(self, change: &Change) {
        if !change.records.is_empty() {
            self.watch(self.open().store.save(change));
        }
    }

    fn watch(self, write: wengu::web::Saving) {
        let pending = &self.open().writes_pending;
        pending.update(|count| *count += 1);
        spawn_local(async move {
            self.settle(write.await);
            pending.update(|count| *count -= 1);
        });
    }

    /// Takes note of how a read or write ended.
    pub(super) fn settle(self, result: Result<(), StoreError>) -> bool {
        match &result {
            // A write that works is no comfort while the history is still unread.
            Ok(()) if !self.is_loaded() => {}
            Ok(()) => self.set_trouble(None),
            Err(StoreError::Deleted | StoreError::Closed) => {}
            Err(StoreError::Quota) => self.set_trouble(Some(Trouble::Full)),
            Err(StoreError::NewerFormat) => self.set_trouble(Some(Trouble::Outdated)),
            Err(_) => self.set_trouble(Some(Trouble::Refused)),
        }
        result.is_ok()
    }

    fn set_trouble(self, trouble: Option<Trouble>) {
        let open = self.open();
        if open.trouble.get_untracked() != trouble {
            open.trouble.set(trouble);
        }
        let may_pass = || matches!(open.trouble.get_untracked(), Some(Trouble::Full | Trouble::Refused));
        if may_pass() && !open.is_retrying.replace(true) {
            spawn_local(async move {
                while may_pass() && !self.is_deleted() {
                    browser::sleep(RETRY_MS).await;
                    self.recover().await;
                }
                open.is_retrying.set(false);
            });
        }
    }

    pub(super) fn heed(self, notice: Notice) {
        match notice {
            Notice::Records(records) => _ = ui::or_alert(self.apply(|memory| memory.merge(records))),
            Notice::Emptied => self.watch(self.peek(|memory| self.open().store.save_all(memory))),
            Notice::Deleted => catalog::leave(self),
            Notice::Blocked => {
                self.set_trouble(Some(Trouble::Blocked));
                ui::toast(Trouble::Blocked.sentence());
            }
            Notice::Outdated => self.set_trouble(Some(Trouble::Outdated)),
            Notice::Unreadable(count) => ui::alert(&tf!(
                "Damaged entries in this course could not be read: {count}. The rest is intact.",
                "这门课中有 {count} 条记录已损坏，无法读取。其余内容完好。"
            )),
        }
    }
}

impl Trouble {
    pub(crate) fn sentence(self) -> &'static str {
        match self {
            Trouble::Full => t!(
                "This device's storage is full. Free some space, or export the course before you close this page.",
                "设备的存储空间已满。请腾出空间，或在关闭页面前导出这门课。"
            ),
            Trouble::Refused => t!(
                "The browser is refusing its storage. You can carry on, but export the course before you close this page.",
                "浏览器拒绝了存储。你可以继续学习，但请在关闭页面前导出这门课。"
            ),
            Trouble::Outdated => t!(
                "A newer version of Wengu has opened this course. Export what you wrote here, then reload.",
                "更新版本的温故打开过这门课。请先导出这里写下的内容，再刷新页面。"
            ),
            Trouble::Blocked => {
                t!("Close Wengu's other tabs to go on.", "请关闭温故的其他标签页以继续。")
            }
        }
    }
}
