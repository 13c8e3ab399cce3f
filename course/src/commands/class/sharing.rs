//! The student's decisions, and keeping the relay's copy of the share equal to them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wengu::class::{Choice, Consent, Share};
use wengu_protocol::class::Held;

use crate::album::name_photos;
use crate::wire::json;
use crate::{OpenCourse, Result};

#[derive(Serialize, Deserialize)]
pub enum Decision {
    /// An item, and whether it is to be shared.
    Item(String, bool),
    /// The same for the exchange that an item came from.
    Exchange(String, bool),
    AllThatIsNew,
    Automatic(bool),
    TakeAllBack,
    /// What is ticked on this device is to stand, whatever another has decided.
    AsTickedHere,
}

pub(crate) fn decide(course: &mut OpenCourse, student: String, decision: Decision) -> Result<()> {
    let consent = Consent { student: &student };
    match decision {
        Decision::Exchange(id, is_shared) => {
            course.apply(|memory, now| consent.choose_exchange(memory, &id, is_shared, now))
        }
        Decision::Item(id, is_shared) => {
            course.apply(|memory, now| consent.choose(memory, &[id], is_shared, now))
        }
        Decision::AllThatIsNew => {
            let is_new = |item: &&str| consent.choice(&course.memory, item) == Choice::Undecided;
            let new: Vec<_> = course.shareable().items().filter(is_new).map(String::from).collect();
            course.apply(|memory, now| consent.choose(memory, &new, true, now))
        }
        Decision::Automatic(is_on) => course.apply(|memory, now| consent.set_automatic(memory, is_on, now)),
        Decision::TakeAllBack => course.apply(|memory, now| consent.withdraw(memory, now)),
        Decision::AsTickedHere => Ok(Default::default()),
    }
    .map(drop)?;
    // A decision outranks all that went before it on any device, even one whose clock is ahead.
    let at_least = (course.now.ms.max(0) as u64).max(course.outgoing.decided_elsewhere + 1);
    course.apply(|memory, now| consent.note_decision(memory, at_least, now)).map(drop)
}

/// In Base64, by id.
pub type Jpegs = BTreeMap<String, String>;

/// What the relay must be sent. A request names how late a decision it acts on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Owed {
    /// That cannot be told without these photos.
    Photos(Vec<String>),
    /// It holds just what is ticked here.
    Nothing,
    /// It holds something else, on a later decision that another device made.
    Overruled,
    Deletion(u64),
    /// The [`outgoing_share`].
    Share(u64),
}

/// `photos` has the JPEG of each that was asked for and that this device has.
pub(crate) fn owed(course: &mut OpenCourse, student: String, held: Held, photos: Option<Jpegs>) -> Owed {
    let consent = Consent { student: &student };
    let (mut share, decided) = (consent.share(&course.memory), consent.decided(&course.memory));
    name_photos(course, &mut share);
    for exchange in share.exchanges.iter_mut().filter(|exchange| !exchange.photos.is_empty()) {
        let Some(photos) = &photos else {
            return Owed::Photos(share.exchanges.into_iter().flat_map(|exchange| exchange.photos).collect());
        };
        exchange.photos = exchange.photos.iter().filter_map(|id| photos.get(id).cloned()).collect();
    }
    let body = share.items().next().map(|_| json(&share));
    let digest = body.as_deref().map(digest);
    course.outgoing.decided_elsewhere = held.decided;
    if digest == held.digest && decided <= held.decided {
        Owed::Nothing
    } else if decided < held.decided {
        Owed::Overruled
    } else if digest.is_some() {
        course.outgoing.share = share;
        Owed::Share(decided)
    } else {
        Owed::Deletion(decided)
    }
}

pub(crate) fn outgoing_share(course: &mut OpenCourse) -> Share {
    std::mem::take(&mut course.outgoing.share)
}

/// SHA-256, in hex.
pub(super) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
