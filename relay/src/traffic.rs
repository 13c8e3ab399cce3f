//! Bounds the memory that requests and answers in flight can take.
//!
//! Bytes are booked before they are read, in a [`Lane`] for their size, so that a question never queues behind
//! an upload. Each credential may fill only a share of each lane. One that wants more is soon refused, while
//! the others wait their turn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::error::{Code, Error, Result};
use crate::limits::{CHAT_BYTES, KIB, MIB, PUSH_BYTES};
use crate::secret::Hash;

/// How long a request waits for its own credential's earlier ones, and how long for everyone else's.
const OWN_WAIT: Duration = Duration::from_secs(3);
const COMMON_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum Lane {
    // These two count requests, where the others count bytes.
    Requests,
    /// Reading what may be large from the store, whose size is not known until it is in memory.
    Reading,
    SmallBodies,
    MediumBodies,
    LargeBodies,
    Answers,
}

impl Lane {
    const ALL: [Self; 6] = [
        Self::Requests,
        Self::Reading,
        Self::SmallBodies,
        Self::MediumBodies,
        Self::LargeBodies,
        Self::Answers,
    ];
    /// A body up to this size takes no more than its connection does, and is not booked.
    pub const FREE_BODY: usize = 16 * KIB;
    pub const SMALL: usize = 256 * KIB;

    pub fn for_body(bytes: usize) -> Self {
        match bytes {
            0..=Self::SMALL => Self::SmallBodies,
            _ if bytes <= CHAT_BYTES => Self::MediumBodies,
            _ => Self::LargeBodies,
        }
    }

    /// All that it holds, and one credential's share. A body is held two or three times over while it is used.
    fn width(self) -> (usize, usize) {
        match self {
            Self::Requests => (Semaphore::MAX_PERMITS, 64),
            Self::Reading => (4, 1),
            Self::SmallBodies => (24 * MIB, 2 * MIB),
            Self::MediumBodies => (32 * MIB, 12 * MIB),
            Self::LargeBodies => (PUSH_BYTES, PUSH_BYTES),
            Self::Answers => (48 * MIB, 24 * MIB),
        }
    }
}

type Lanes = [Arc<Semaphore>; Lane::ALL.len()];

pub struct Traffic {
    common: Arc<Lanes>,
    shares: Mutex<HashMap<Hash, Weak<Lanes>>>,
}

/// One request's way into the lanes.
#[derive(Clone)]
pub struct Pass {
    common: Arc<Lanes>,
    share: Option<Arc<Lanes>>,
}

/// Room in a lane, which is given back on drop.
pub struct Booking {
    _permits: Vec<OwnedSemaphorePermit>,
    /// The share has to last, so that the credential's next request finds this booking in it.
    _pass: Pass,
}

impl Default for Traffic {
    fn default() -> Self {
        Self { common: lanes(|(all, _)| all), shares: Mutex::default() }
    }
}

fn lanes(width: fn((usize, usize)) -> usize) -> Arc<Lanes> {
    Arc::new(Lane::ALL.map(|lane| Arc::new(Semaphore::new(width(lane.width())))))
}

impl Traffic {
    /// Without a `holder`, a request is bounded only by what all have in common.
    pub fn pass(&self, holder: Option<Hash>) -> Pass {
        Pass { common: self.common.clone(), share: holder.map(|holder| self.share_of(holder)) }
    }

    fn share_of(&self, holder: Hash) -> Arc<Lanes> {
        let mut shares = self.shares.lock().expect("nothing panics while holding this lock");
        if let Some(share) = shares.get(&holder).and_then(Weak::upgrade) {
            return share;
        }
        if shares.len() == shares.capacity() {
            shares.retain(|_, share| share.strong_count() > 0);
        }
        let share = lanes(|(_, share)| share);
        shares.insert(holder, Arc::downgrade(&share));
        share
    }
}

impl Pass {
    pub async fn book(&self, lane: Lane, amount: usize) -> Result<Booking> {
        self.book_within(lane, amount, OWN_WAIT, COMMON_WAIT).await
    }

    /// For bytes that are in memory already, and so must not wait.
    pub async fn book_now(&self, lane: Lane, amount: usize) -> Result<Booking> {
        self.book_within(lane, amount, Duration::ZERO, Duration::ZERO).await
    }

    async fn book_within(
        &self,
        lane: Lane,
        amount: usize,
        own: Duration,
        common: Duration,
    ) -> Result<Booking> {
        let amount = amount.min(lane.width().1) as u32;
        let take =
            |lanes: &Lanes, wait| timeout(wait, lanes[lane as usize].clone().acquire_many_owned(amount));
        let refusal = |code, message| Error::new(code, message).retry_after(OWN_WAIT);
        let mut permits = Vec::new();
        if let Some(share) = &self.share {
            let message = "You are sending or fetching too much at once. Wait for the rest to finish.";
            permits.extend(take(share, own).await.map_err(|_| refusal(Code::TooManyAtOnce, message))?);
        }
        let message = "The relay is busy. Try again in a moment.";
        permits.extend(take(&self.common, common).await.map_err(|_| refusal(Code::Busy, message))?);
        Ok(Booking { _permits: permits, _pass: self.clone() })
    }
}
