//! The hash of a run. It is made of sums, so the order of storage plays no part, and it takes in
//! only the changes of each set, which determine the sets.

use rayon::prelude::*;

use super::Interest;
use crate::interest::Handle;
use crate::interest::pass::StoredSet;
use crate::interest::rows::Rows;
use crate::interest::spatial::PackedEntity;
use crate::interest::teams::Team;
use crate::map::Pos;
use crate::simd::{Lanes, with_lanes};

/// SplitMix64.
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// What an entity adds to the sum of a set that it enters or leaves.
#[inline(always)]
fn token(id: u64) -> u32 {
    mix(id) as u32 | 1
}

#[inline(always)]
fn position(id: u64, at: Pos) -> u64 {
    mix(mix(id) ^ (u64::from(at.x) | u64::from(at.y) << 16 | u64::from(at.layer) << 32))
}

#[inline(always)]
fn changes(id: u64, tokens: u32) -> u64 {
    if tokens == 0 { 0 } else { mix(mix(id) ^ u64::from(tokens)) }
}

/// One entity's part of a tick's digest, which is the wrapping sum of them all.
pub(crate) fn entity(
    id: u64,
    at: Pos,
    entered: impl Iterator<Item = u64>,
    left: impl Iterator<Item = u64>,
) -> u64 {
    let tokens = entered.chain(left).map(token).fold(0, u32::wrapping_add);
    position(id, at).wrapping_add(changes(id, tokens))
}

/// The hash of a run up to `tick`, from that up to the tick before.
pub(crate) fn chain(previous: u64, tick: u64, digest: u64) -> u64 {
    mix(mix(previous ^ tick) ^ digest)
}

impl Interest {
    /// The sum of [`entity`] over the last update.
    pub(crate) fn digest(&self) -> u64 {
        const CHUNK: usize = 4096;
        let (world, ids) = (&self.world, &self.pending.ids[..]);
        self.install(|| {
            let chunks = world.settled.entities.par_chunks(CHUNK).zip(ids.par_chunks(CHUNK));
            let positions = chunks.map(|(entities, ids)| {
                with_lanes!(self.tuning.level, lanes => lanes.enter(
                    #[inline(always)]
                    || positions(entities, ids)
                ))
            });
            let in_teams = world.teams.all().par_iter().with_min_len(64).filter_map(Team::rows);
            let all_rows = world.groups.par_with_sets().chain(in_teams);
            let rows = all_rows.map_init(Vec::new, |tokens, rows| {
                with_lanes!(self.tuning.level, lanes => lanes.enter(
                    #[inline(always)]
                    || row_changes(lanes, rows, ids, tokens)
                ))
            });
            let teams = world.teams.all().par_iter().map(|team| self.team_changes(team));
            let sums = [sum(positions), sum(rows), sum(teams.with_min_len(64))];
            sums.into_iter().fold(0, u64::wrapping_add)
        })
    }

    fn team_changes(&self, team: &Team) -> u64 {
        let id = |handle: Handle| self.pending.ids[handle.index()];
        let tokens = |parts: [StoredSet<'_>; 2]| {
            let add = |sum: u32, handle| sum.wrapping_add(token(id(handle)));
            parts.into_iter().fold(0, |sum, stored| stored.fold(self.tuning.level, sum, add))
        };
        let mut shared = None;
        let parts = team.seats().map(|seat| {
            let own = || tokens([seat.entered(), seat.left()]);
            let tokens =
                if seat.shares_changes() { *shared.get_or_insert_with(own) } else { own() };
            changes(id(seat.handle()), tokens)
        });
        parts.fold(0, u64::wrapping_add)
    }
}

fn sum(parts: impl ParallelIterator<Item = u64>) -> u64 {
    parts.reduce(|| 0, u64::wrapping_add)
}

#[inline(always)]
fn positions(entities: &[PackedEntity], ids: &[u64]) -> u64 {
    let part = |(entity, &id): (&PackedEntity, _)| {
        position(id, entity.pos()) * u64::from(entity.is(PackedEntity::LIVING))
    };
    entities.iter().zip(ids).map(part).fold(0, u64::wrapping_add)
}

#[inline(always)]
fn row_changes(lanes: impl Lanes, rows: &Rows, ids: &[u64], tokens: &mut Vec<[u32; 64]>) -> u64 {
    if !rows.has_changes() {
        return 0;
    }
    tokens.resize(rows.targets().len(), [0; 64]);
    for ((tokens, targets), used) in tokens.iter_mut().zip(rows.targets()).zip(rows.slots.used()) {
        let blocks = tokens.as_chunks_mut::<16>().0.iter_mut().zip(targets.as_chunks::<16>().0);
        for (tokens, targets) in blocks.take((64 - used.leading_zeros() as usize).div_ceil(16)) {
            let mut gathered = [0; 16];
            for (id, handle) in gathered.iter_mut().zip(targets) {
                *id = ids[handle.index()];
            }
            for (own, id) in tokens.iter_mut().zip(gathered) {
                *own = token(id);
            }
        }
    }
    let mut sum = 0u64;
    for row in rows.iter() {
        let tokens = lanes.sum_differing(tokens, row.now(), row.before());
        sum = sum.wrapping_add(changes(ids[row.handle().index()], tokens));
    }
    sum
}
