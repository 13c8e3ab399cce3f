//! A course's memory, and what is in hand for it between one call and the next.

mod derived;
mod notices;

use serde::{Deserialize, Serialize};
use wengu::assist::scheduler::Scheduler;
use wengu::assist::{RerankJob, Template, VectorJob};
use wengu::class::Share;
use wengu::sync::{Keys, Nonce, Push, Replica};
use wengu::{Action, Caps, Change, Context, Counter, Hints, Memory, Moment, Record, Review};
use wengu_protocol::info::Tokenizer;

use self::derived::Derived;
use self::notices::Notices;
use crate::Result;
use crate::pictures::Picture;

/// What only the browser can do.
pub trait Host {
    /// Starts loading the tokenizer at this address, and says whether it is ready.
    fn load_tokenizer(&self, url: &str) -> bool;
    /// Counts with the tokenizer that is ready.
    fn count(&self, text: &str) -> usize;
    /// Noon of the day on which a mistake is next to be reviewed.
    fn due(&self, made: i64, reviews: &[Review]) -> i64;
    /// The days until the review after this one, for each rating that could be given now.
    fn intervals(&self, made: i64, reviews: &[Review], now: i64) -> [u32; 4];
    fn nonce(&self) -> Nonce;
}

/// How prompts are counted: by the model's own tokenizer once that has loaded, or else by a calibrated estimate.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Counting {
    pub model: String,
    pub tokenizer: Option<Tokenizer>,
}

pub struct OpenCourse {
    pub(crate) memory: Memory,
    pub(crate) host: Box<dyn Host>,
    /// The page's time, as of its last call.
    pub now: Moment,
    /// Counts the changes so far.
    pub(crate) revision: u32,
    unsaved: Vec<Change>,
    /// Whether a view may have changed since they were last looked at.
    pub(crate) is_stale: bool,
    pub(crate) derived: Derived,
    pub(crate) notices: Notices,

    pub(crate) counting: Counting,
    pub(crate) asking: Asking,
    pub(crate) scheduler: Scheduler,
    pub(crate) vector_job: Option<VectorJob>,
    pub(crate) pairing: Option<Pairing>,
    pub(crate) outgoing: Outgoing,
}

/// What is known so far of the question that is being answered.
#[derive(Default)]
pub(crate) struct Asking {
    pub text: String,
    pub hints: Hints,
    pub rerank: Option<RerankJob>,
    /// The prompt that was last assembled for it.
    pub context: Option<Context>,
    pub pictures: Vec<Picture>,
}

pub(crate) struct Pairing {
    pub keys: Keys,
    pub replica: Replica,
    /// What is on its way to the relay.
    pub push: Option<Push>,
}

/// What is known of the student's share between asking the relay and sending it.
#[derive(Default)]
pub(crate) struct Outgoing {
    pub share: Share,
    /// The latest decision that the relay knew of.
    pub decided_elsewhere: u64,
}

impl OpenCourse {
    /// `seed` must be freshly random.
    pub fn new(seed: u128, host: Box<dyn Host>) -> Self {
        Self {
            memory: Memory::new(seed, Caps::default()),
            host,
            now: Moment::utc(0),
            revision: 0,
            unsaved: Vec::new(),
            is_stale: false,
            derived: Derived::default(),
            notices: Notices::default(),
            counting: Counting::default(),
            asking: Asking::default(),
            scheduler: Scheduler::default(),
            vector_job: None,
            pairing: None,
            outgoing: Outgoing::default(),
        }
    }

    /// The memory, for the store to read or to take a snapshot of.
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Has `restore` put what the database holds into the memory.
    pub fn load(&mut self, restore: impl FnOnce(&mut Memory) -> wengu::Result<()>) -> Result<()> {
        restore(&mut self.memory)?;
        if let Some(pairing) = &mut self.pairing {
            pairing.replica = Replica::new(pairing.keys.clone(), &self.memory, None);
        }
        self.advance();
        Ok(())
    }

    /// Takes in what another tab has stored.
    pub fn merge(&mut self, records: Vec<Record>) -> Result<()> {
        self.apply(|memory, _| memory.merge(records)).map(drop)
    }

    /// The changes that are still to be stored.
    pub fn take_unsaved(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.unsaved)
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Notes that everything up to this revision is on disk.
    pub fn mark_saved(&mut self, revision: u32) {
        self.is_stale |= self.notices.release(revision);
    }

    /// Changes the memory. The change is stored, synced and shown.
    pub(crate) fn apply(
        &mut self,
        edit: impl FnOnce(&mut Memory, Moment) -> wengu::Result<Change>,
    ) -> Result<Change> {
        let change = edit(&mut self.memory, self.now)?;
        if let Some(pairing) = &mut self.pairing {
            pairing.replica.touch(&change);
        }
        self.announce(&change);
        Ok(change)
    }

    pub(crate) fn act(&mut self, action: Action) -> Result<()> {
        self.apply(|memory, now| memory.act(action, now)).map(drop)
    }

    /// Stores and shows a change that has been made.
    pub(crate) fn announce(&mut self, change: &Change) {
        if !change.records.is_empty() {
            self.advance();
            self.notices.take(change, &self.memory, self.revision);
            self.store(change.clone());
        }
    }

    /// Stores a change that no view and no other device needs yet.
    pub(crate) fn store(&mut self, change: Change) {
        self.unsaved.push(change);
    }

    fn advance(&mut self) {
        self.revision += 1;
        self.is_stale = true;
        self.derived.clear();
    }

    /// The chat template of the model, if its tokenizer is ready.
    pub(crate) fn exact_template(&self) -> Option<Template> {
        let Tokenizer { url, template } = self.counting.tokenizer.as_ref()?;
        let [base, user, assistant] = [template.base, template.user, template.assistant].map(|it| it as u16);
        self.host.load_tokenizer(url).then(|| Template::new(base, user, assistant))
    }

    pub(crate) fn counter(&self) -> Box<dyn Counter + '_> {
        match self.exact_template() {
            Some(template) => Box::new(template.around(|text| self.host.count(text))),
            None => Box::new(self.memory.calibration(&self.counting.model)),
        }
    }
}
