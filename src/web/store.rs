//! The store: an ordered queue of writes in front of one database.

use std::cell::{Cell, RefCell};
use std::future::Future;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll};

use futures_channel::oneshot;
use wasm_bindgen::JsValue;
use web_sys::IdbDatabase;

use super::connection::Connection;
use super::schema::{self, Batch, Stored};
use super::tabs::Tabs;
use super::{StoreError, idb};
use crate::snapshot::{FINGERPRINT, Snapshot};
use crate::{Change, Id, Memory, Record};

/// Keeps one memory's records and units in IndexedDB, in step with other tabs.
///
/// Writes are queued at the call and run in order, whether or not their [`Saving`] is awaited. What
/// could not be written is kept and goes out with the next write, so one success means that
/// everything so far is on disk.
#[derive(Clone)]
pub struct Store(Rc<Shared>);

/// Something that happened to a [`Store`] from outside.
#[derive(Debug)]
pub enum Notice {
    /// Another tab stored these. Merge them and [`save`](Store::save) the change, which is not echoed.
    Records(Vec<Record>),
    /// The browser has dropped the database, or may have. Answer with [`Store::save_all`].
    Emptied,
    /// [`Store::delete`] was called elsewhere. Nothing more will be written.
    Deleted,
    /// Opening waits for a tab with an older version to close.
    Blocked,
    /// A newer version of Wengu has upgraded the database. The page needs a reload.
    Outdated,
    /// [`Store::load`] skipped this many damaged records.
    Unreadable(usize),
}

/// The outcome of a queued write. Dropping it does not cancel the write.
pub struct Saving(oneshot::Receiver<Result<(), StoreError>>);

struct Shared {
    database: String,
    listener: Box<dyn Fn(Notice)>,
    tabs: RefCell<Option<Tabs>>,
    connection: RefCell<Option<Connection>>,
    has_connected: Cell<bool>,
    waiting: RefCell<Batch>,
    /// Resolves when the newest queued job is over.
    last_job: Cell<Option<oneshot::Receiver<()>>>,
    /// Why nothing more may be read or written.
    ended: RefCell<Option<StoreError>>,
}

impl Store {
    /// Starts listening to other tabs. The database is opened when it is first needed, and again
    /// whenever the connection was lost.
    pub fn new(name: &str, listener: impl Fn(Notice) + 'static) -> Self {
        let database = database_name(name);
        Self(Rc::new_cyclic(|shared| Shared {
            tabs: RefCell::new(Tabs::join(&database, notifier(shared.clone())).ok()),
            database,
            listener: Box::new(listener),
            connection: RefCell::default(),
            has_connected: Cell::default(),
            waiting: RefCell::default(),
            last_job: Cell::default(),
            ended: RefCell::default(),
        }))
    }

    /// Reads the whole database, for [`restore`](Self::restore).
    pub async fn load(&self) -> Result<Stored, StoreError> {
        let _turn = self.0.wait_turn().await;
        let stored = self.0.connected(schema::read).await?;
        if stored.unreadable > 0 {
            self.0.notify(Notice::Unreadable(stored.unreadable));
        }
        Ok(stored)
    }

    /// Reads only these records, which is quick however many there are.
    pub async fn load_some(&self, ids: &[Id]) -> Result<Vec<Record>, StoreError> {
        let _turn = self.0.wait_turn().await;
        self.0.connected(async |database| schema::read_some(database, ids).await).await
    }

    /// Puts what was loaded into a memory, and brings what is derived in the database up to date.
    pub fn restore(&self, memory: &mut Memory, stored: Stored) -> crate::Result<()> {
        let unsettled = memory.restore(stored.records, &stored.snapshot)?;
        self.save(&unsettled);
        if memory.records().len() > 0 && stored.units_stamp != Some(units_stamp(memory)) {
            self.replace_units(memory);
        }
        Ok(())
    }

    /// Stores a change in one transaction, merged with what other tabs have written.
    pub fn save(&self, change: &Change) -> Saving {
        self.queue(|batch| {
            change.records.iter().for_each(|record| batch.put_record(record.clone()));
            change.removed.iter().for_each(|id| batch.remove_unit(id));
            change.units.iter().for_each(|unit| batch.put_unit(unit));
            if let Some(void) = Snapshot::voided_by(&change.records) {
                batch.put_snapshot(void);
            }
        })
    }

    /// Stores every record and unit of a memory.
    pub fn save_all(&self, memory: &Memory) -> Saving {
        self.queue(|batch| memory.records().for_each(|record| batch.put_record(record.clone())));
        self.replace_units(memory)
    }

    /// Stores a snapshot if one is due. It is only a cache, so a failure is neither reported nor tried again.
    pub fn keep_snapshot(&self, memory: &mut Memory) {
        if let Some(snapshot) = memory.snapshot_if_due() {
            let mut batch = Batch::default();
            batch.put_snapshot(snapshot);
            self.job(async move |shared| {
                batch.write(&shared.connect().await?).await?;
                Ok(())
            });
        }
    }

    fn replace_units(&self, memory: &Memory) -> Saving {
        self.queue(|batch| {
            batch.clear_units(units_stamp(memory));
            memory.units().iter().for_each(|unit| batch.put_unit(unit));
        })
    }

    /// Writes whatever is not stored yet.
    pub fn flush(&self) -> Saving {
        self.queue(|_| {})
    }

    /// Writes what is queued, then lets go of the database and stops calling the listener.
    pub fn close(&self) -> Saving {
        self.job(async |shared| {
            let outcome = shared.write_waiting().await;
            shared.end(StoreError::Closed);
            outcome
        })
    }

    /// Deletes a store's database. Whoever has it open gets [`Notice::Deleted`].
    pub async fn delete(name: &str) -> Result<(), StoreError> {
        let database = database_name(name);
        if let Ok(tabs) = Tabs::join(&database, drop) {
            tabs.deleted()?;
        }
        let request = idb::factory().and_then(|factory| factory.delete_database(&database));
        idb::result(&request.map_err(StoreError::refused)?.into()).await?;
        Ok(())
    }

    fn queue(&self, add: impl FnOnce(&mut Batch)) -> Saving {
        add(&mut self.0.waiting.borrow_mut());
        self.job(Shared::write_waiting)
    }

    fn job(&self, work: impl AsyncFnOnce(&Rc<Shared>) -> Result<(), StoreError> + 'static) -> Saving {
        let (shared, turn) = (self.0.clone(), self.0.wait_turn());
        let (report, outcome) = oneshot::channel();
        wasm_bindgen_futures::spawn_local(async move {
            let _turn = turn.await;
            let _ = report.send(work(&shared).await);
        });
        Saving(outcome)
    }
}

impl Shared {
    /// Takes a place in the queue now. The job's turn lasts until it drops what the future gives.
    fn wait_turn(&self) -> impl Future<Output = oneshot::Sender<()>> + use<> {
        let (turn, over) = oneshot::channel();
        let before = self.last_job.replace(Some(over));
        async move {
            if let Some(before) = before {
                let _ = before.await;
            }
            turn
        }
    }

    async fn write_waiting(self: &Rc<Self>) -> Result<(), StoreError> {
        if self.waiting.borrow().is_empty() {
            return Ok(());
        }
        let changed = self
            .connected(async |database| {
                let mut batch = self.waiting.take();
                let outcome = batch.write(database).await;
                if outcome.is_err() {
                    batch.append(self.waiting.take());
                    self.waiting.replace(batch);
                }
                outcome
            })
            .await?;
        if let Some(tabs) = self.tabs.borrow().as_ref().filter(|_| !changed.is_empty()) {
            tabs.stored(&changed);
        }
        Ok(())
    }

    /// Browsers drop connections without warning (Safari does in background tabs), so work that fails
    /// for no reason of its own gets a second try on a fresh one.
    async fn connected<T>(
        self: &Rc<Self>,
        work: impl AsyncFn(&IdbDatabase) -> Result<T, JsValue>,
    ) -> Result<T, StoreError> {
        match work(&self.connect().await?).await.map_err(StoreError::from) {
            Err(StoreError::Failed(_)) => {
                self.connection.take();
                Ok(work(&self.connect().await?).await?)
            }
            outcome => outcome,
        }
    }

    async fn connect(self: &Rc<Self>) -> Result<IdbDatabase, StoreError> {
        self.check_open()?;
        if let Some(connection) = &*self.connection.borrow() {
            return Ok(connection.database.clone());
        }
        let opening = Connection::open(&self.database, notifier(Rc::downgrade(self)));
        let connection = opening.await.map_err(StoreError::refused)?;
        // News of a deletion may have come meanwhile.
        self.check_open()?;
        let (database, created) = (connection.database.clone(), connection.created);
        self.connection.replace(Some(connection));
        if self.has_connected.replace(true) && created {
            self.notify(Notice::Emptied);
        }
        Ok(database)
    }

    fn check_open(&self) -> Result<(), StoreError> {
        self.ended.borrow().clone().map_or(Ok(()), Err)
    }

    fn notify(&self, notice: Notice) {
        if matches!(notice, Notice::Deleted) {
            self.end(StoreError::Deleted);
        }
        (self.listener)(notice);
    }

    fn end(&self, why: StoreError) {
        self.ended.borrow_mut().get_or_insert(why);
        self.connection.take();
        self.tabs.take();
    }
}

impl Future for Saving {
    type Output = Result<(), StoreError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(context).map(|sent| sent.unwrap_or(Err(StoreError::Closed)))
    }
}

/// Every change keeps the stored units current. They are written afresh only by another build of the engine, and
/// after forgetting, in case a tab that had not heard of it wrote one last.
fn units_stamp(memory: &Memory) -> String {
    format!("{FINGERPRINT}/{}", memory.records().map(Record::erased_bytes).sum::<u64>())
}

/// The prefix keeps our databases apart from the others of the page's origin.
fn database_name(name: &str) -> String {
    format!("wengu:{name}")
}

/// Event handlers hold the store weakly, because it owns them.
fn notifier(shared: Weak<Shared>) -> impl Fn(Notice) + Clone + 'static {
    move |notice| {
        if let Some(shared) = shared.upgrade() {
            shared.notify(notice);
        }
    }
}
