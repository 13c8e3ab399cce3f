//! Follows a class on the relay: all of its roster at first, then each change as it happens.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use gloo::timers::callback::Interval;
use serde_json::Value;
use web_sys::AbortSignal;
use wengu::class::{Curation, Share, Student};
use wengu_protocol::assignments::Work;
use wengu_protocol::class::{Changes, Row};

use super::board::{self, BOARD, Board, Source, request};
use crate::browser::AbortGuard;
use crate::prelude::*;
use crate::relay::Error;

type Page = Changes<Row<Value>, Value>;

/// A busy class changes many times a second, and nobody reads that fast.
const REST_MS: u32 = 1000;
/// A hidden tab holds no connection open. It asks this often, so that its title can tell of an alert or a question.
const GLANCE_MS: u32 = 60_000;

pub fn follow(id: &str, token: String) {
    board::open(Source::Relay { id: id.into(), token }, Vec::new());
    // The teacher's other computer may change the code, the rules or the documents.
    relay::listen(
        Box::new(|| BOARD.with(|board| (board.is_loaded && board.trouble.is_none()).then(String::new))),
        Rc::new(|signal| {
            Box::pin(async move {
                let query = format!("?after={}&wait=true", BOARD.with_untracked(|board| board.about.version));
                board::describe(request("GET", &query).signal(&signal).send().await?.json().await?);
                Ok(())
            })
        }),
    );
    let cursor = Rc::new(Cell::new(None));
    let (known, abort) = (cursor.clone(), AbortGuard::new());
    StoredValue::new_local(Interval::new(GLANCE_MS, move || {
        if document().hidden() {
            let (cursor, signal) = (known.clone(), abort.signal());
            spawn_local(async move { _ = round(&cursor, &signal).await });
        }
    }));
    relay::listen(
        Box::new(|| Some(String::new())),
        Rc::new(move |signal| {
            let cursor = cursor.clone();
            Box::pin(async move {
                let outcome = round(&cursor, &signal).await;
                if let Err(error) = &outcome {
                    let trouble = Some(explain(error));
                    if !signal.aborted() && BOARD.with_untracked(|board| board.trouble != trouble) {
                        board::change(|board| {
                            board.trouble = trouble;
                            if error.status == 401 {
                                board.clear();
                            }
                        });
                    }
                }
                outcome
            })
        }),
    );
}

async fn round(cursor: &Cell<Option<u64>>, signal: &AbortSignal) -> Result<(), Error> {
    let get = async |path: &str| request("GET", path).signal(signal).send().await;
    let before = cursor.get();
    // After trouble all is read again: the store may have come back from a backup.
    let mut after = before.filter(|_| BOARD.with_untracked(|board| board.trouble.is_none()));
    let is_settled = after.is_some();
    if !is_settled {
        board::describe(get("").await?.json().await?);
    }
    let (mut pages, waits) = (Vec::<Page>::new(), is_settled && !document().hidden());
    while pages.last().is_none_or(|page| page.more) {
        let query = after.map(|after| format!("?after={after}&wait={waits}")).unwrap_or_default();
        after = Some(pages.push_mut(get(&format!("/roster{query}")).await?.json().await?).cursor);
    }
    // As the tab comes to the front two rounds may be under way, and the one that ends second is dropped.
    if !signal.aborted() && cursor.get() == before && (cursor.replace(after) != after || !is_settled) {
        board::change(|board| {
            (board.is_loaded, board.trouble) = (true, None);
            if !is_settled {
                board.clear();
            }
            pages.into_iter().for_each(|page| board.take(page));
        });
        browser::sleep(REST_MS).await;
    }
    Ok(())
}

fn explain(error: &Error) -> String {
    match error.status {
        401 => t!(
            "This class is no longer on the server. Or the school has made a new recovery link, and only that opens it now.",
            "服务器上已经没有这个班级了；也可能是学校生成了新的恢复链接，现在只能用新链接打开。"
        )
        .into(),
        _ => tf!("Not updating. {}", "暂时无法更新。{}", error.sentence()),
    }
}

impl Board {
    fn clear(&mut self) {
        self.class.students.clear();
        self.unreadable.clear();
        self.threads.clear();
        self.plans.clear();
        self.work.clear();
    }

    fn take(&mut self, page: Page) {
        self.threads.extend(page.threads.into_iter().map(|thread| (thread.student, thread.messages)));
        for id in &page.withdrawn {
            self.work.remove(id);
        }
        let is_replaced =
            |id: &String| page.withdrawn.contains(id) || page.assignments.iter().any(|it| it.id == *id);
        self.plans.retain(|plan| !is_replaced(&plan.id));
        self.plans.extend(page.assignments);
        for Work { assignment, student, problems } in page.work {
            // An effort that cannot be read still shows that the problem was begun.
            let efforts =
                problems.into_iter().map(|(id, it)| (id, serde_json::from_value(it).unwrap_or_default()));
            self.work.entry(assignment).or_default().insert(student, efforts.collect());
        }

        let mut changed: HashMap<String, Option<Student>> =
            page.removed.into_iter().map(|id| (id, None)).collect();
        let mut unreadable = Vec::new();
        for Row { id, nickname, share, .. } in page.students {
            let share = share.map(Share::read).transpose().unwrap_or_else(|_| {
                unreadable.push((id.clone(), nickname.clone()));
                None
            });
            let student = Student::new(&id, &nickname, share.unwrap_or_default());
            changed.insert(id, Some(student));
        }
        self.unreadable.retain(|(id, _)| !changed.contains_key(id));
        self.unreadable.extend(unreadable);
        self.class.students.retain(|student| !changed.contains_key(&student.id));
        self.class.students.extend(changed.into_values().flatten().map(Into::into));
        // In the order of names, students who tie in a ranking keep their places between updates.
        self.class.students.sort_unstable_by(|a, b| {
            let [a, b] = [a, b].map(|it| it.name.bytes().map(|byte| byte.to_ascii_lowercase()));
            a.cmp(b)
        });

        match page.groups.map(Curation::read) {
            Some(Ok(curation)) => self.curation = curation,
            Some(Err(error)) => ui::alert(&tf!(
                "Your merges and names could not be read. {}",
                "无法读取你的合并与命名。{}",
                ui::explain(&error.into())
            )),
            None => {}
        }
    }
}
