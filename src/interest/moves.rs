//! Taking up the entities that have only moved. Most stay in their region and group, so threads
//! sift them, and leave only the rest to be done in turn.

use rayon::prelude::*;

use super::arrivals::Arrival;
use super::groups::GroupKey;
use super::pass::Spares;
use super::places::{Place, Places};
use super::region_set::RegionSet;
use super::regions::{Grid, REGION};
use super::roster::Roster;
use super::scene::Scene;
use super::spot::Spot;
use super::{Handle, Settings};
use crate::bits::{bits_of, count_bits};
use crate::map::Map;

/// The handle indexes in a batch.
const BATCH: usize = 2048;
const MOVES_WORTH_A_THREAD: usize = 3000;

/// A watcher that has left its group, and belongs in that of `key`.
#[derive(Clone, Copy)]
pub(super) struct Migrant {
    pub(super) handle: Handle,
    pub(super) from: Place,
    pub(super) key: GroupKey,
}

#[derive(Clone, Default)]
struct Batch {
    moved: Vec<u32>,
    arrivals: Vec<Arrival>,
    migrants: Vec<Migrant>,
}

#[derive(Clone, Default)]
pub(super) struct Moves {
    batches: Vec<Batch>,
    migrants: Vec<Migrant>,
    stirred: Spares<RegionSet>,
}

/// What every batch reads.
#[derive(Clone, Copy)]
struct Sieve<'a> {
    roster: &'a Roster,
    map: &'a Map,
    grid: Grid,
    settings: &'a [Settings],
    places: &'a Places,
}

impl Moves {
    /// Brings `scene` up to date, and lists in `moved` those who now stand elsewhere. Takes the
    /// places of the migrants, and gives those in the order of their places, which keeps the work
    /// on each group together.
    pub(super) fn take_up(
        &mut self,
        roster: &Roster,
        scene: &mut Scene,
        places: &Places,
        moved: &mut Vec<u32>,
    ) -> &[Migrant] {
        let Scene { map, spots, settings, regions, arrivals, .. } = scene;
        let sieve = Sieve { roster, map, grid: regions.grid, settings, places };
        self.batches.resize_with(spots.len().div_ceil(BATCH), Batch::default);
        let moves = count_bits(roster.moved()).max(1) as usize;
        let fewest = (self.batches.len() * MOVES_WORTH_A_THREAD).div_ceil(moves);
        let batches = self.batches.par_iter_mut().zip(spots.par_chunks_mut(BATCH));
        batches.with_min_len(fewest).enumerate().for_each_init(
            || self.stirred.lend(),
            |stirred, (number, (batch, spots))| batch.sift(sieve, number * BATCH, spots, stirred),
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
            self.migrants.sort_unstable_by_key(|migrant| migrant.from.rank());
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
    /// `spots` are those from index `first` on.
    fn sift(
        &mut self,
        sieve: Sieve<'_>,
        first: usize,
        spots: &mut [Spot],
        stirred: &mut RegionSet,
    ) {
        self.moved.clear();
        self.arrivals.clear();
        self.migrants.clear();
        stirred.cover(sieve.grid);
        let entrants = sieve.roster.entrants()[first..].chunks(64);
        let words =
            sieve.roster.moved()[first / 64..].iter().zip(entrants).zip(spots.chunks_mut(64));
        for (start, ((&word, entrants), spots)) in (first..).step_by(64).zip(words) {
            if word == 0 {
                continue;
            }
            let (mut moved, mut count) = ([0; 64], 0);
            let (mut crossed, mut olds) = (0, [Spot::default(); 64]);
            for lane in bits_of(word) {
                let (entrant, old) = (entrants[lane], spots[lane]);
                if !entrant.has_only_moved() {
                    continue;
                }
                let new = Spot::new(sieve.map, entrant.pos(), old.flags());
                (spots[lane], olds[lane]) = (new, old);
                moved[count % 64] = entrant.handle(start + lane).0;
                count += usize::from(!new.is_with(old));
                crossed |= u64::from(!new.is_like(old, REGION)) << lane;
                stirred.insert(sieve.grid.region_of(entrant.pos()));
            }
            self.moved.extend_from_slice(&moved[..count]);
            for lane in bits_of(crossed) {
                let (handle, old, new) =
                    (entrants[lane].handle(start + lane), olds[lane], spots[lane]);
                self.arrivals.push(Arrival { handle, old, new });
                if new.is(Spot::WATCHES) && !GroupKey::surely_stays(old, new) {
                    self.migrate(sieve, handle, old, new);
                }
            }
        }
    }

    #[inline]
    fn migrate(&mut self, sieve: Sieve<'_>, handle: Handle, old: Spot, new: Spot) {
        let settings = &sieve.settings[handle.index()];
        let key = GroupKey::of(new, settings);
        if key != GroupKey::of(old, settings) {
            let from = sieve.places.take(handle).expect("a watcher is in a group");
            self.migrants.push(Migrant { handle, from, key });
        }
    }
}
