//! Whose each sync space is.
//!
//! A space is the first member's who writes to it. The shelf `owners` leads from a space to its account, and
//! each account's own shelf lists its spaces. When a seat goes, its spaces pass to the class's departed, from
//! whom any member who has a space's key takes it over. They go for good with the class.

use std::collections::HashMap;
use std::sync::Arc;

use super::{EVERYTHING, Part, TOTALS_LAST, bytes, change, counter};
use crate::class::Member;
use crate::clock::HOUR;
use crate::error::Result;
use crate::quota::{self, DEPARTED, account};
use crate::secret::Hash;
use crate::state::Relay;
use crate::store::{Batch, Entry, Store, Write, Written};

const OWNERS: &str = "owners";

/// The records and pictures of one set of paired devices, named by the hash of their key.
pub struct Space(String);

impl Space {
    const PARTS: [Part; 2] = [Part::Records, Part::Pictures];

    pub fn with_key(key: &str) -> Self {
        Self(Hash::of(key).to_string())
    }

    pub fn shelf(&self, part: Part) -> String {
        match part {
            Part::Records => format!("sync:{}", self.0),
            Part::Pictures => format!("pictures:{}", self.0),
        }
    }

    async fn weight(&self, store: &Store) -> Result<i64> {
        let [records, pictures] = Self::PARTS.map(|part| self.shelf(part));
        Ok(store.size(&records).await?.weight() + store.size(&pictures).await?.weight())
    }
}

pub(super) fn class_of(account: &str) -> &str {
    account.split(':').next().unwrap_or(account)
}

fn list(account: &str) -> String {
    format!("spaces:{account}")
}

pub(super) async fn find(store: &Store, space: &Space) -> Result<Option<String>> {
    Ok(store.get(OWNERS, &space.0).await?.map(|(_, account)| account))
}

/// The space's owner, who is this member unless another has it.
pub(super) async fn claim(store: &Store, space: &Space, member: &Member) -> Result<String> {
    loop {
        match store.get(OWNERS, &space.0).await? {
            Some((_, owner)) if owner != account(class_of(&owner), DEPARTED) => return Ok(owner),
            present => transfer(store, space, present, &member.account()).await?,
        }
    }
}

/// It does nothing if the space's entry is no longer the `present` one.
async fn transfer(store: &Store, space: &Space, present: Option<(u64, String)>, to: &str) -> Result<()> {
    store.create(&list(to)).await?;
    store.write(&list(to), Batch::of([Write::put(&space.0, String::new())])).await?;
    let (seq, from) = present.unzip();
    let write = Write::put(&space.0, to.to_owned()).expecting(seq.unwrap_or(0));
    match store.write(OWNERS, Batch::of([write])).await? {
        Written::After(_) => {}
        Written::NoShelf => return store.create(OWNERS).await,
        Written::Conflict | Written::Full => return Ok(()),
    }
    let weight = space.weight(store).await?;
    let mut charges = vec![change(to, weight), change(class_of(to), weight)];
    if let Some(from) = from {
        charges.extend([change(&from, -weight), change(class_of(&from), -weight)]);
        store.write(&list(&from), Batch::of([Write::delete(&space.0)])).await?;
    }
    store.charge(&charges).await.map(drop)
}

/// Returns the bytes that it freed.
pub(super) async fn erase(store: &Store, space: &Space, owner: Option<&str>) -> Result<i64> {
    let mut freed = 0;
    for part in Space::PARTS {
        freed += store.remove(&space.shelf(part)).await?.weight();
    }
    let mut charges = vec![change(EVERYTHING, -freed)];
    if let Some(owner) = owner {
        charges.extend([change(owner, -freed), change(class_of(owner), -freed)]);
        disown(store, space, owner).await?;
    }
    store.charge(&charges).await.map(|_| freed)
}

async fn disown(store: &Store, space: &Space, owner: &str) -> Result<()> {
    for shelf in [OWNERS, &list(owner)] {
        store.write(shelf, Batch::of([Write::delete(&space.0)])).await?;
    }
    Ok(())
}

/// Each with the number of its entry in `owners`, which has the last word.
async fn spaces_of(store: &Store, account: &str) -> Result<Vec<(Space, u64)>> {
    let mut spaces = Vec::new();
    for name in store.keys(&list(account)).await? {
        let entry = store.get(OWNERS, &name).await?.filter(|(_, owner)| owner == account);
        spaces.extend(entry.map(|(seq, _)| (Space(name), seq)));
    }
    Ok(spaces)
}

/// Passes a seat's spaces to the departed, who together keep one seat's allowance. The largest go first.
pub async fn release(relay: &Relay, class_id: &str, id: &str) -> Result<()> {
    let (store, seat, departed) = (&relay.store, account(class_id, id), account(class_id, DEPARTED));
    for (space, seq) in spaces_of(store, &seat).await? {
        transfer(store, &space, Some((seq, seat.clone())), &departed).await?;
    }
    store.remove(&list(&seat)).await?;

    let allowance = bytes(quota::of_class(relay, class_id).await?.seat_mib);
    let mut excess = store.total(&counter(&departed)).await? - allowance;
    if excess <= 0 {
        return Ok(());
    }
    let mut spaces = Vec::new();
    for (space, _) in spaces_of(store, &departed).await? {
        spaces.push((space.weight(store).await?, space));
    }
    spaces.sort_by_key(|(weight, _)| *weight);
    while let (1.., Some((_, largest))) = (excess, spaces.pop()) {
        excess -= erase(store, &largest, Some(&departed)).await?;
    }
    Ok(())
}

/// Erases the spaces of everyone who is in the class, or was.
pub async fn erase_class(store: &Store, class_id: &str) -> Result<()> {
    for shelf in store.shelves(&list(&account(class_id, ""))).await?.keys() {
        let owner = &shelf[list("").len()..];
        for (space, _) in spaces_of(store, owner).await? {
            erase(store, &space, Some(owner)).await?;
        }
        store.remove(shelf).await?;
    }
    store.compact().await
}

pub async fn keep_counting(relay: Arc<Relay>) {
    loop {
        tokio::time::sleep(HOUR).await;
        // The store logs its own failure, and the totals last until the next round.
        let _ = recount(&relay.store).await;
    }
}

/// Sets every total from the shelves themselves, and forgets the owners of spaces that have expired.
pub async fn recount(store: &Store) -> Result<()> {
    // The owners come first: a space that is made in between must not look as if it had expired.
    let owners = all_owners(store).await?;
    let shelves = store.shelves("").await?;
    let mut totals = HashMap::from([(counter(EVERYTHING), shelves.values().map(|size| size.weight()).sum())]);
    for Entry { key, value: owner, .. } in &owners {
        let space = Space(key.clone());
        let [records, pictures] = Space::PARTS.map(|part| shelves.get(&space.shelf(part)));
        let weight: i64 = records.into_iter().chain(pictures).map(|size| size.weight()).sum();
        for account in [owner, class_of(owner)] {
            *totals.entry(counter(account)).or_default() += weight;
        }
        if records.is_none() {
            disown(store, &space, owner).await?;
        }
    }
    store.set_totals(&Vec::from_iter(totals), TOTALS_LAST).await?;
    let lists = shelves.iter().filter(|(name, size)| name.starts_with(&list("")) && size.bytes > 0);
    for shelf in lists.map(|(name, _)| name.as_str()).chain([OWNERS]) {
        store.touch(shelf).await?;
    }
    Ok(())
}

async fn all_owners(store: &Store) -> Result<Vec<Entry>> {
    let (mut entries, mut cursor) = (Vec::new(), 0);
    while let Some(page) = store.since(OWNERS, cursor).await? {
        cursor = page.cursor();
        entries.extend(page.entries);
        if !page.more {
            break;
        }
    }
    Ok(entries)
}
