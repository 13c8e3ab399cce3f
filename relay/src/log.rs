//! Lines for the operator. No prompt, reply or credential of a user is ever passed here.

use std::cell::RefCell;
use std::io::Write;

macro_rules! log {
    ($($argument:tt)*) => { $crate::log::write(format!($($argument)*)) };
}

tokio::task_local! {
    static ASIDE: RefCell<Vec<String>>;
}

pub fn write(line: String) {
    if ASIDE.try_with(|lines| lines.borrow_mut().push(line.clone())).is_err() {
        // A closed terminal is no reason to stop serving.
        let _ = writeln!(std::io::stderr(), "{line}");
    }
}

/// Does `work`, and returns the lines that it would have written.
pub async fn aside<T>(work: impl Future<Output = T>) -> (T, Vec<String>) {
    ASIDE.scope(RefCell::default(), async { (work.await, ASIDE.with(RefCell::take)) }).await
}
