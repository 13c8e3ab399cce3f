mod analysis;
mod efforts;
mod sharing;

use crate::Moment;

/// A Friday, at 08:00 in UTC.
const NOW: Moment = Moment { ms: 1_800_000_000_000, offset: 0 };
