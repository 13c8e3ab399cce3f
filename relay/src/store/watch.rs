//! Wakes the long polls that wait on a shelf. They then read it again, so a needless wake is harmless,
//! and a lost one costs only the rest of the wait.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// Shorter than the time after which proxies give up on a silent request.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

#[derive(Default)]
pub struct Watchers(Mutex<HashMap<String, watch::Sender<()>>>);

pub struct Watch {
    watchers: Arc<Watchers>,
    shelf: String,
    changes: Option<watch::Receiver<()>>,
    deadline: Instant,
}

impl Watchers {
    pub fn watch(self: &Arc<Self>, shelf: &str) -> Watch {
        let changes = Some(self.lock().entry(shelf.to_owned()).or_default().subscribe());
        Watch {
            watchers: self.clone(),
            shelf: shelf.to_owned(),
            changes,
            deadline: Instant::now() + LONGEST_WAIT,
        }
    }

    pub fn wake(&self, shelf: &str) {
        if let Some(sender) = self.lock().get(shelf) {
            sender.send_replace(());
        }
    }

    pub fn wake_all(&self) {
        self.lock().values().for_each(|sender| sender.send_replace(()));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<()>>> {
        self.0.lock().expect("nothing panics while holding this lock")
    }
}

impl Watch {
    /// `false` once the request has waited long enough.
    pub async fn changed(&mut self) -> bool {
        let changes = self.changes.as_mut().expect("it is taken only on drop");
        timeout_at(self.deadline, changes.changed()).await.is_ok()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.changes = None;
        let mut shelves = self.watchers.lock();
        if shelves.get(&self.shelf).is_some_and(watch::Sender::is_closed) {
            shelves.remove(&self.shelf);
        }
    }
}
