//! A prompt as it is stored beside its reply: places and sizes, but no words.
//!
//! It is written as Base64 of numbers in LEB128, in the order of [`KeptPrompt::write`]. A record goes by how far
//! its clock is behind the kept prompt's own. Format 1 wrote JSON, which is still read.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD as BASE64};
use serde::Deserialize;

use super::{Context, Entry, Layer, Markers, Plan, Reason};
use crate::{Id, Moment, Place, Record, Span, packing, record::Log, text::Sym};

/// How many of the things that were left out are kept.
const LEFT_OUT: usize = 4;
const LAYERS: [Layer; 4] = [Layer::L0, Layer::L1, Layer::L2, Layer::L3];
/// A reason is stored as its position here, so new ones go at the end.
const REASONS: [Reason; 18] = {
    use Reason::*;
    [
        Question, Recent, Standing, Pinned, Topic, KeyTurn, Matches, Referenced, Update, Mistake, Recap,
        Progress, Summary, NoRoom, Weak, Idle, PointedAt, Practice,
    ]
};

#[derive(Deserialize)]
pub(crate) struct KeptPrompt {
    pub header: Id,
    pub question: Id,
    pub plan: Plan,
    pub budget: usize,
    pub history_tokens: usize,
    /// The first and the last of the recent turns, if all of them were sent whole.
    pub window: Option<(Id, Id)>,
    pub included: Vec<(Place, Layer, usize, Reason)>,
    pub left_out: Vec<(Place, Layer, usize, Reason)>,
    #[serde(skip)]
    pub sent: Option<Sent>,
}

/// Enough of what was sent to tell whether a prompt that is rendered again is the same.
#[derive(Clone, Copy)]
pub(crate) struct Sent {
    pub tokens: usize,
    pub checksum: u32,
}

impl Context {
    pub(crate) fn checksum(&self) -> u32 {
        let messages = self.messages.iter().map(|message| Sym::of(&message.content));
        messages.fold(Sym::of(&self.system), Sym::pair).top_bits(28)
    }
}

impl KeptPrompt {
    pub fn of(context: &Context, header: Id, question: Id, log: &Log) -> Self {
        let report = &context.report;
        let recent = || report.included.iter().filter(|entry| entry.reason == Reason::Recent);
        let is_whole =
            |entry: &Entry| log.get(&entry.id.record).is_some_and(|it| it.whole() == entry.id.span);
        let window = match (recent().next_back(), recent().next()) {
            (Some(first), Some(last)) if recent().all(is_whole) => {
                Some((first.id.record.clone(), last.id.record.clone()))
            }
            _ => None,
        };
        let pack = |entry: &Entry| (entry.id.clone(), entry.layer, entry.tokens, entry.reason);
        let included = report.included.iter().filter(|it| window.is_none() || it.reason != Reason::Recent);
        Self {
            included: included.map(pack).collect(),
            left_out: report.left_out.iter().take(LEFT_OUT).map(pack).collect(),
            header,
            question,
            plan: context.plan.clone(),
            budget: report.budget,
            history_tokens: report.history_tokens,
            window,
            sent: Some(Sent { tokens: context.tokens, checksum: context.checksum() }),
        }
    }

    /// The text for the record `own`. `record` finds the others.
    pub fn write<'a>(&self, own: &Record, record: &dyn Fn(&Id) -> Option<&'a Record>) -> String {
        let Self { plan, .. } = self;
        let behind = |id: &Id| record(id).map_or(0, |record| own.clock.saturating_sub(record.clock));
        let Sent { tokens, checksum } = self.sent.expect("only a prompt that was just sent is written");
        let mut numbers = vec![checksum.into(), behind(&self.header), behind(&self.question)];
        numbers.extend(self.window.as_ref().map_or([0, 0], |(first, last)| [behind(first), behind(last)]));
        numbers.extend([plan.now.ms - own.at.ms, (plan.now.offset - own.at.offset).into()].map(zigzag));
        numbers.push(2 * u64::from(plan.markers == Markers::Tokens) + u64::from(plan.dated));
        let sizes = [tokens, self.budget, self.history_tokens, plan.concepts.len()];
        let lengths = [self.included.len(), self.left_out.len()];
        numbers.extend(sizes.iter().chain(&lengths).chain(&plan.concepts).map(|&size| size as u64));
        for (place, layer, tokens, reason) in self.included.iter().chain(&self.left_out) {
            let reason = REASONS.iter().position(|known| known == reason).expect("every reason is listed");
            let flags = 8 * reason + 2 * *layer as usize + usize::from(plan.in_system.contains(place));
            let Span { start, end } = place.span;
            numbers.extend([behind(&place.record), start.into(), (end - start).into()]);
            numbers.extend([flags as u64, *tokens as u64]);
        }
        let mut bytes = Vec::new();
        numbers.into_iter().for_each(|number| packing::write(&mut bytes, number));
        BASE64.encode(bytes)
    }

    pub fn read(own: &Record, log: &Log) -> Option<Self> {
        if own.text.starts_with('{') {
            return crate::json::read(&own.text).ok();
        }
        let mut bytes = BASE64.decode(&own.text).ok()?.into_iter();
        let mut next = || packing::read(&mut bytes);
        let record = |behind: u64| log.at_clock(own.clock.checked_sub(behind)?).filter(|_| behind > 0);
        let id = |behind: u64| record(behind).map(|record| record.id.clone());

        let (checksum, header, question) = (next()? as u32, record(next()?)?, id(next()?)?);
        let window = id(next()?).zip(id(next()?));
        let ms = own.at.ms.checked_add(unzigzag(next()?))?;
        let now = Moment {
            ms,
            offset: (i64::from(own.at.offset).checked_add(unzigzag(next()?))?).try_into().ok()?,
        };
        now.check().ok()?;
        let flags = next()?;
        let [tokens, budget, history_tokens, concepts, included, left_out] =
            [next()?, next()?, next()?, next()?, next()?, next()?].map(|size| size as usize);
        let mut plan = Plan {
            now,
            markers: if flags & 2 == 0 { Markers::Xml } else { Markers::Tokens },
            dated: flags & 1 == 1,
            in_system: Vec::new(),
            header_bytes: header.text.len(),
            concepts: (0..concepts).map(|_| Some(next()? as usize)).collect::<Option<_>>()?,
        };
        let mut entries = |length: usize| {
            let mut entries = Vec::new();
            for _ in 0..length {
                let (record, start, length) = (id(next()?), next()? as u32, next()? as u32);
                let (flags, tokens) = (next()? as usize, next()? as u32 as usize);
                // A record that has not been synced yet is left out.
                let Some(record) = record else { continue };
                let place = Place { record, span: Span { start, end: start.checked_add(length)? } };
                if flags & 1 == 1 {
                    plan.in_system.push(place.clone());
                }
                entries.push((place, LAYERS[flags / 2 % 4], tokens, *REASONS.get(flags / 8)?));
            }
            Some(entries)
        };
        let (included, left_out) = (entries(included)?, entries(left_out)?);
        let (header, sent) = (header.id.clone(), Some(Sent { tokens, checksum }));
        Some(Self { header, question, plan, budget, history_tokens, window, included, left_out, sent })
    }
}

/// Small numbers of either sign become small numbers.
fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)).cast_unsigned()
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1).cast_signed() ^ -(number & 1).cast_signed()
}
