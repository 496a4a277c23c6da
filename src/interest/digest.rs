//! The hash of a run. It is made of sums, so the order of storage plays no part, and it takes in
//! only the changes of each set, which determine the sets.

use rayon::prelude::*;

use super::groups::Group;
use super::piece::Piece;
use super::spot::Spot;
use super::teams::Team;
use super::{Handle, Interest};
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
        let (world, ids) = (&self.world, &self.roster.ids[..]);
        self.install(|| {
            let chunks = world.scene.spots.par_chunks(CHUNK).zip(ids.par_chunks(CHUNK));
            let positions = chunks.map(|(spots, ids)| {
                with_lanes!(self.tuning.level, lanes => lanes.enter(
                    #[inline(always)]
                    || positions(spots, ids)
                ))
            });
            let groups = world.groups.par_with_sets().map_init(Vec::new, |tokens, group| {
                with_lanes!(self.tuning.level, lanes => lanes.enter(
                    #[inline(always)]
                    || group_changes(lanes, group, ids, tokens)
                ))
            });
            let teams = world.teams.all().par_iter().map(|team| self.team_changes(team));
            let sums = [sum(positions), sum(groups), sum(teams.with_min_len(64))];
            sums.into_iter().fold(0, u64::wrapping_add)
        })
    }

    fn team_changes(&self, team: &Team) -> u64 {
        let id = |raw: u32| self.roster.ids[Handle(raw).index()];
        let tokens = |pieces: [Piece<'_>; 2]| {
            let add = |sum: u32, raw| sum.wrapping_add(token(id(raw)));
            pieces.into_iter().fold(0, |sum, piece| piece.fold(self.tuning.level, sum, add))
        };
        let mut shared = None;
        let parts = team.seats().map(|seat| {
            let own = || tokens([seat.entered(), seat.left()]);
            let tokens =
                if seat.shares_changes() { *shared.get_or_insert_with(own) } else { own() };
            changes(id(seat.handle().0), tokens)
        });
        parts.fold(0, u64::wrapping_add)
    }
}

fn sum(parts: impl ParallelIterator<Item = u64>) -> u64 {
    parts.reduce(|| 0, u64::wrapping_add)
}

#[inline(always)]
fn positions(spots: &[Spot], ids: &[u64]) -> u64 {
    let part =
        |(spot, &id): (&Spot, _)| position(id, spot.pos()) * u64::from(spot.is(Spot::LIVING));
    spots.iter().zip(ids).map(part).fold(0, u64::wrapping_add)
}

#[inline(always)]
fn group_changes(
    lanes: impl Lanes,
    group: &Group,
    ids: &[u64],
    tokens: &mut Vec<[u32; 64]>,
) -> u64 {
    if !group.has_changes() {
        return 0;
    }
    tokens.resize(group.targets().len(), [0; 64]);
    for ((tokens, targets), used) in tokens.iter_mut().zip(group.targets()).zip(group.used()) {
        let blocks = tokens.as_chunks_mut::<16>().0.iter_mut().zip(targets.as_chunks::<16>().0);
        for (tokens, targets) in blocks.take((64 - used.leading_zeros() as usize).div_ceil(16)) {
            let mut gathered = [0; 16];
            for (id, &raw) in gathered.iter_mut().zip(targets) {
                *id = ids[Handle(raw).index()];
            }
            for (own, id) in tokens.iter_mut().zip(gathered) {
                *own = token(id);
            }
        }
    }
    let mut sum = 0u64;
    for row in group.rows() {
        let tokens = lanes.sum_differing(tokens, row.now(), row.before());
        sum = sum.wrapping_add(changes(ids[row.handle().index()], tokens));
    }
    sum
}
