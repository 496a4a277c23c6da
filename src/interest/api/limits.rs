//! Refusing an update that would take too much, before it does.

use crate::interest::InterestError;
use crate::interest::pass::{Limits, Sums};
use crate::interest::pending::{Census, Load, PendingEntities};
use crate::interest::policy::planes_for;

pub(super) const DEFAULT_PAIR_LIMIT: u64 = 1 << 30;
/// A pair that is looked at takes time whether or not it is seen, so those have a limit too.
const NEAR_PAIRS_A_PAIR: u64 = 16;
/// An update that may be refused keeps a copy of the last one, so twice this can be in use.
const BYTES_A_PAIR: u64 = 6;

/// The limits, unless the next update is certain to keep to them. `last` is of the last update.
pub(super) fn to_watch(
    census: &mut Census,
    pending: &PendingEntities,
    last: Sums,
    pins: u64,
    pairs: u64,
) -> Result<Option<Limits>, InterestError> {
    let scale = pairs.max(DEFAULT_PAIR_LIMIT);
    let limits = Limits { pairs, bytes: scale.saturating_mul(BYTES_A_PAIR) };
    let fits = |load: &Load| {
        load.pairs + last.lingering + pins <= pairs
            && bytes(load, last, pins) <= limits.bytes.into()
    };
    if fits(&census.rough_load(pending.len())) {
        return Ok(None);
    }
    let (load, certain_pairs) = census.recount(pending);
    if certain_pairs.saturating_sub(pins) > pairs || load.near_pairs / NEAR_PAIRS_A_PAIR > scale {
        return Err(InterestError::TooManyPairs { limit: pairs });
    }
    Ok((!fits(&load)).then_some(limits))
}

/// More than the sets will take.
fn bytes(load: &Load, last: Sums, pins: u64) -> u128 {
    let bits = 3 + u128::from(planes_for(load.longest_linger));
    let carried = |watchers: u64| {
        u128::from(watchers.saturating_mul(last.widest).min(last.pairs + last.lingering))
    };
    // Whom a watcher brings along from afar, or pins, widens the rows of all in its new group.
    let rows = u128::from(load.slot_pairs)
        + (carried(load.jumps) + u128::from(pins)) * u128::from(load.most_rows);
    u128::from(last.bytes)
        + rows * bits / 8
        + 24 * carried(load.transfers)
        + 12 * u128::from(load.team_pairs)
}
