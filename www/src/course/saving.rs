//! Whether a course is saved, and trying again while it is not.

use wengu_course::messages::{News, Task, Trouble};

use super::{Course, LAST_TURNS, catalog, worker};
use crate::prelude::*;

const RETRY_MS: u32 = 3000;

impl Course {
    /// Tracked.
    pub(crate) fn trouble(self) -> Option<Trouble> {
        self.open().worker.storage().trouble
    }

    /// Tracked.
    pub(crate) fn is_saving(self) -> bool {
        let worker = &self.open().worker;
        worker.storage().is_writing || worker.is_running_a_command()
    }

    /// Whether the part of the app that keeps courses could not be fetched. Tracked.
    pub(crate) fn is_unreachable(self) -> bool {
        self.open().worker.is_unreachable()
    }

    /// Waits for the writes so far, and says whether they all reached the disk. What failed is tried again.
    pub async fn saved(self) -> bool {
        worker::read(self.open().worker.ask(Task::Save, "").await)
    }

    pub(super) async fn delete_database(self) -> Result<(), String> {
        worker::read::<Option<String>>(self.open().worker.ask(Task::Delete, "").await).map_or(Ok(()), Err)
    }

    pub(super) fn keep_saving(self) {
        let may_pass = Memo::new(move |_| matches!(self.trouble(), Some(Trouble::Full | Trouble::Refused)));
        Effect::new(move |_: Option<Option<_>>| {
            let retry = move || spawn_local(async move { _ = self.saved().await });
            may_pass.get().then(|| gloo::timers::callback::Interval::new(RETRY_MS, retry))
        });
        Effect::new(move || {
            if self.is_loaded() {
                self.set_local(LAST_TURNS, self.overview(|it| it.last_turns.clone()).as_ref());
            }
        });
    }

    pub(super) fn take_news(self, news: News) {
        match news {
            News::Glimpse(chat) => self.open().glimpse.set(Some(chat)),
            News::Refused(refusal) => ui::alert(&ui::explain(&refusal)),
            News::Deleted => catalog::leave(self),
            News::Unreadable(count) => ui::alert(&tf!(
                "Damaged entries in this course could not be read: {count}. The rest is intact.",
                "这门课中有 {count} 条记录已损坏，无法读取。其余内容完好。"
            )),
        }
    }
}

pub(crate) fn explain_trouble(trouble: Trouble) -> &'static str {
    match trouble {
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
