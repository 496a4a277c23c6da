//! Sharing a total of entities out among spawns and tracks.

use super::ids::GroupId;
use super::plan::{MAX_LIVING, Plan};
use super::track::{Copies, MAX_COPIES};
use crate::input::InputError;

/// Shares `total` out among the spawns and tracks of the named groups, or of all. False if they are
/// empty.
pub(super) fn scale(plan: &mut Plan, total: u64, names: &[String]) -> bool {
    let Plan { spawns, tracks, groups, .. } = plan;
    let is_chosen =
        |group: GroupId| names.is_empty() || names.contains(&groups[group as usize].name);
    let mut spawns: Vec<_> = spawns.iter_mut().collect();
    spawns.retain(|spawn| is_chosen(spawn.group) && spawn.arrivals.count > 0);
    let mut tracks: Vec<_> = tracks.iter_mut().collect();
    tracks.retain(|track| is_chosen(track.group) && track.at_once > 0);
    let counts = spawns.iter().map(|spawn| spawn.arrivals.count);
    let counts: Vec<u64> = counts.chain(tracks.iter().map(|track| track.at_once)).collect();
    if counts.is_empty() {
        return false;
    }
    let shares = shares(total, &counts);
    for (track, &share) in tracks.into_iter().zip(&shares[spawns.len()..]) {
        track.at_once = share;
    }
    for (spawn, share) in spawns.into_iter().zip(shares) {
        spawn.arrivals = spawn.arrivals.scaled(share);
    }
    true
}

/// Gives the tracks of the named groups, or of all, the copies that bring them to their shares in a
/// run that ends on `last_tick`.
pub(super) fn copy_tracks(
    plan: &mut Plan,
    names: &[String],
    last_tick: u64,
) -> Result<(), InputError> {
    let Plan { tracks, groups, .. } = plan;
    for track in tracks {
        if !names.is_empty() && !names.contains(&groups[track.group as usize].name) {
            continue;
        }
        let past = |limit: String| {
            let (file, wanted) = (&track.file, track.at_once);
            InputError::new(format!("scaling {file} to {wanted} would pass the limit of {limit}"))
        };
        if track.at_once > MAX_LIVING {
            return Err(past(format!("{MAX_LIVING} living entities")));
        }
        track.copies = Copies::for_peak(&track.log, track.at_once as u32, last_tick)
            .ok_or_else(|| past(format!("{MAX_COPIES} copies")))?;
    }
    Ok(())
}

/// Splits `total` in the proportions of `counts`, none of which is 0.
fn shares(total: u64, counts: &[u64]) -> Vec<u64> {
    let whole: u128 = counts.iter().map(|&count| u128::from(count)).sum();
    let exact = |index: usize| u128::from(total) * u128::from(counts[index]);
    let mut shares: Vec<u64> =
        (0..counts.len()).map(|index| (exact(index) / whole) as u64).collect();
    let mut by_remainder: Vec<usize> = (0..counts.len()).collect();
    by_remainder.sort_by_key(|&index| std::cmp::Reverse(exact(index) % whole));
    let left_over = total - shares.iter().sum::<u64>();
    by_remainder.iter().take(left_over as usize).for_each(|&index| shares[index] += 1);
    while let Some(empty) = shares.iter().position(|&share| share == 0)
        && let Some(largest) = shares.iter_mut().max().filter(|share| **share > 1)
    {
        *largest -= 1;
        shares[empty] = 1;
    }
    shares
}

pub(super) fn recount(plan: &mut Plan) {
    plan.groups.iter_mut().for_each(|group| group.count = 0);
    let spawned = plan.spawns.iter().map(|spawn| (spawn.group, spawn.arrivals.total()));
    for (group, more) in spawned.chain(plan.tracks.iter().map(|it| (it.group, it.at_once))) {
        let count = &mut plan.groups[group as usize].count;
        *count = count.saturating_add(more);
    }
}
