//! Taking up the entities that have only moved. Most stay in their region and group, so threads
//! sift them, and leave only the rest to be done in turn.

use rayon::prelude::*;

use crate::bits::{bits_of, count_bits};
use crate::interest::groups::GroupKey;
use crate::interest::pass::{Addresses, RowAddress, ScratchPool};
use crate::interest::pending::PendingEntities;
use crate::interest::spatial::{Arrival, Grid, PackedEntity, REGION, RegionSet, Settled};
use crate::interest::{Handle, Settings};
use crate::map::Map;
use crate::simd::prefetch_whole;

/// The handle indexes in a batch.
const BATCH: usize = 2048;
const MOVES_WORTH_A_THREAD: usize = 3000;

/// A watcher that has left its group, and belongs in that of `key`.
#[derive(Clone, Copy)]
pub(crate) struct Migrant {
    pub(crate) handle: Handle,
    pub(crate) from: RowAddress,
    pub(crate) key: GroupKey,
}

#[derive(Clone, Default)]
struct Batch {
    moved: Vec<Handle>,
    arrivals: Vec<Arrival>,
    migrants: Vec<Migrant>,
}

#[derive(Clone, Default)]
pub(crate) struct Moves {
    batches: Vec<Batch>,
    migrants: Vec<Migrant>,
    stirred: ScratchPool<RegionSet>,
}

/// What every batch reads.
#[derive(Clone, Copy)]
struct Sieve<'a> {
    pending: &'a PendingEntities,
    map: &'a Map,
    grid: Grid,
    settings: &'a [Settings],
    addresses: &'a Addresses,
    window_prominence: u16,
}

impl Moves {
    /// Brings `settled` up to date, and lists in `moved` those who now stand elsewhere. Takes the
    /// addresses of the migrants, and gives those in the order of their addresses, which keeps the work
    /// on each group together.
    pub(crate) fn take_up(
        &mut self,
        pending: &PendingEntities,
        settled: &mut Settled,
        addresses: &Addresses,
        moved: &mut Vec<Handle>,
    ) -> &[Migrant] {
        let Settled { map, entities, settings, regions, arrivals, window_prominence, .. } = settled;
        let sieve = Sieve {
            pending,
            map,
            grid: regions.grid,
            settings,
            addresses,
            window_prominence: *window_prominence,
        };
        self.batches.resize_with(entities.len().div_ceil(BATCH), Batch::default);
        let moves = count_bits(pending.moved()).max(1) as usize;
        let fewest = (self.batches.len() * MOVES_WORTH_A_THREAD).div_ceil(moves);
        let batches = self.batches.par_iter_mut().zip(entities.par_chunks_mut(BATCH));
        batches.with_min_len(fewest).enumerate().for_each_init(
            || self.stirred.lend(),
            |stirred, (number, (batch, entities))| {
                batch.sift(sieve, number * BATCH, entities, stirred)
            },
        );
        self.stirred.all().iter_mut().for_each(|stirred| regions.stirred.take_in(stirred));
        let all_arrivals = || self.batches.iter().flat_map(|batch| &batch.arrivals);
        let mut relink = || {
            for &Arrival { handle, old, new } in all_arrivals() {
                regions.depart(handle, old.pos());
                regions.arrive(handle, new.pos());
            }
        };
        let mut collect = || {
            self.migrants.clear();
            for batch in &self.batches {
                moved.extend_from_slice(&batch.moved);
                self.migrants.extend_from_slice(&batch.migrants);
            }
            self.migrants.sort_unstable_by_key(|migrant| migrant.from);
            all_arrivals().for_each(|&arrival| arrivals.add(arrival));
        };
        if moves < 4 * MOVES_WORTH_A_THREAD {
            relink();
            collect();
        } else {
            rayon::join(relink, collect);
        }
        &self.migrants
    }
}

impl Batch {
    /// `entities` are those from index `first` on.
    fn sift(
        &mut self,
        sieve: Sieve<'_>,
        first: usize,
        entities: &mut [PackedEntity],
        stirred: &mut RegionSet,
    ) {
        self.moved.clear();
        self.arrivals.clear();
        self.migrants.clear();
        stirred.cover(sieve.grid);
        let pending = sieve.pending.entities()[first..].chunks(64);
        let words =
            sieve.pending.moved()[first / 64..].iter().zip(pending).zip(entities.chunks_mut(64));
        for (start, ((&word, pending), entities)) in (first..).step_by(64).zip(words) {
            if word == 0 {
                continue;
            }
            let (mut moved, mut count) = ([Handle::NOBODY; 64], 0);
            let (mut crossed, mut olds) = (0, [PackedEntity::default(); 64]);
            for lane in bits_of(word) {
                let (entity, old) = (pending[lane], entities[lane]);
                if !entity.has_only_moved() {
                    continue;
                }
                let new = PackedEntity::new(sieve.map, entity.pos(), old.flags());
                (entities[lane], olds[lane]) = (new, old);
                moved[count % 64] = entity.handle(start + lane);
                count += usize::from(!new.is_with(old));
                crossed |= u64::from(!new.is_like(old, REGION)) << lane;
                stirred.insert(sieve.grid.region_of(entity.pos()));
            }
            self.moved.extend_from_slice(&moved[..count]);
            for lane in bits_of(crossed) {
                let (handle, old, new) =
                    (pending[lane].handle(start + lane), olds[lane], entities[lane]);
                self.arrivals.push(Arrival { handle, old, new });
                if new.is(PackedEntity::WATCHES) {
                    prefetch_whole(&sieve.settings[handle.index()]);
                    sieve.addresses.prefetch(handle);
                }
            }
        }
        for &Arrival { handle, old, new } in &self.arrivals {
            if new.is(PackedEntity::WATCHES) && !GroupKey::surely_stays(old, new) {
                self.migrants.extend(sieve.migrant(handle, old, new));
            }
        }
    }
}

impl Sieve<'_> {
    #[inline]
    fn migrant(&self, handle: Handle, old: PackedEntity, new: PackedEntity) -> Option<Migrant> {
        let settings = &self.settings[handle.index()];
        let key = GroupKey::of(new, settings, self.window_prominence);
        (key != GroupKey::of(old, settings, self.window_prominence)).then(|| {
            let from = self.addresses.take(handle).expect("a watcher is in a group");
            Migrant { handle, from, key }
        })
    }
}
