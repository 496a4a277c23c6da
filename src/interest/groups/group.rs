//! Watchers that stand in one tile and share their candidates, and the steps of their update.

use super::GroupKey;
use super::budget::Budget;
use super::direct::DirectSight;
use super::key::Method;
use super::target_layers::TargetLayers;
use super::unpacked::{Sorter, Unpacked};
use super::upcoming::Upcoming;
use crate::interest::Handle;
use crate::interest::pass::{Pass, Sums};
use crate::interest::rows::{Home, Intake, Rows};
use crate::interest::slots::{Candidates, Finder};
use crate::sight::{LayerMasks, MaskCache};
use crate::simd::{Lanes, prefetch, prefetch_item, prefetch_whole};

/// The masks of this many watchers are asked for during the step of the group before.
const MASKS_AHEAD: usize = 4;
const FEW_WATCHERS: usize = 20;

#[derive(Clone)]
pub(super) struct Group {
    pub(super) key: GroupKey,
    pub(super) rows: Rows,
    /// Only if it is teamed.
    pub(super) unpacked: Unpacked,
    /// The last pass in which it had a watcher.
    pub(super) last_awake: u64,
    /// It keeps no masks before this pass.
    shunned_until: u64,
    pub(super) cache: MaskCache,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    intake: Intake,
    newcomers: Vec<Handle>,
    candidates: Candidates,
    layers: TargetLayers,
    needed: Vec<u64>,
    sorter: Sorter,
}

/// What a group's step needs from the collection that it is in.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) home: Home<'a>,
    pub(super) budget: &'a Budget,
    /// The group that this thread takes next.
    pub(super) next: Option<&'a Group>,
}

impl Group {
    pub(super) fn new(key: GroupKey) -> Self {
        let (rows, (unpacked, cache)) = (Rows::new(key.planes, !key.teamed), Default::default());
        Self { key, rows, unpacked, last_awake: 0, shunned_until: 0, cache }
    }

    /// Asks for what a step starts with. [`Upcoming`] fetches the rest.
    #[inline(always)]
    fn prefetch_step(&self, pass: &Pass<'_>) {
        self.rows.prefetch();
        prefetch(&self.rows.leavers);
        prefetch(self.cache.layers());
        pass.settled.arrivals.rows(self.key.regions(pass.settled.regions.grid)).for_each(prefetch);
        for joiner in &self.rows.joiners {
            prefetch_whole(&pass.settled.settings[joiner.handle.index()]);
            prefetch(pass.transfers.past(*joiner).sees);
        }
    }

    /// Gives the masks, and the cell in them, of the watchers that a step starts with.
    #[inline(always)]
    fn first_cells(&self, pass: &Pass<'_>, mut visit: impl FnMut(&LayerMasks, usize)) {
        for watcher in self.rows.watchers.iter().take(MASKS_AHEAD) {
            let cell = GroupKey::cell_in_masks(pass.settled.entity(watcher.handle).pos());
            self.cache.layers().iter().take(2).for_each(|masks| visit(masks, cell.into()));
        }
    }

    #[inline(always)]
    pub(super) fn step(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        context: Context<'_>,
        scratch: &mut Scratch,
    ) -> Sums {
        let regions = &pass.settled.regions;
        let is_edited = regions.has_edits() && self.take_edits(pass, context.budget);
        if self.rows.is_emptied() {
            self.sleep(context.budget);
            return Sums::default();
        }
        self.last_awake = pass.number;
        let key = self.key;
        let beacons = || pass.beacons.near(key.tile(), key.widest_reach());
        let has_beacons = !pass.settled.beacons.is_empty() && beacons().next().is_some();
        let is_busy = is_edited
            || has_beacons
            || self.rows.is_restless
            || pass.settled.always_changed
            || !self.rows.joiners.is_empty()
            || !self.rows.leavers.is_empty()
            || regions.is_stirred(self.key.regions(regions.grid));
        if !is_busy {
            (self.rows.sums.enters, self.rows.sums.leaves) = (0, 0);
            let share = self.share_of_totals();
            pass.spend(share.pairs, share.bytes);
            return share;
        }
        if pass.is_overdrawn() {
            return Sums::default();
        }
        if let Some(next) = context.next {
            next.prefetch_step(pass);
        }
        self.cache.layers().iter().for_each(|masks| prefetch(masks.wall_words()));
        self.rows.let_go(context.home);
        let has_ties = |rows: &Rows| {
            !pass.settled.ties.is_empty() && rows.watchers.iter().any(|watcher| watcher.is_tied)
        };
        let had_exceptions = has_beacons || has_ties(&self.rows);
        self.take_arrivals(
            pass,
            had_exceptions,
            &mut scratch.intake.finder,
            &mut scratch.newcomers,
        );
        self.rows.take_joiners(lanes, pass, context.home, &mut scratch.intake);
        let (finder, exceptions) = (&mut scratch.intake.finder, &mut scratch.candidates.exceptions);
        exceptions.clear();
        if pass.is_overdrawn()
            || (had_exceptions || has_ties(&self.rows))
                && !self.rows.take_exceptions(pass, finder, Some(beacons()), exceptions)
        {
            return Sums::default();
        }
        scratch.candidates.take(lanes, &self.rows.slots, key.window(), pass.settled);
        if let Some(next) = context.next {
            next.first_cells(pass, |masks, cell| prefetch_item(masks.ids(), cell));
        }
        self.look(lanes, pass, context, scratch);
        if let Some(next) = context.next {
            next.first_cells(pass, |masks, cell| {
                masks.ids().get(cell).into_iter().for_each(|&id| prefetch(masks.mask(id)));
            });
        }
        if self.key.teamed && !pass.is_overdrawn() {
            self.unpacked.refill(&self.rows, pass, &mut scratch.sorter);
            pass.spend(0, self.unpacked.bytes());
        }
        self.share_of_totals()
    }

    /// The sets of team members are counted by their teams.
    #[inline(always)]
    fn share_of_totals(&self) -> Sums {
        let Sums { bytes, widest, .. } = self.rows.sums;
        match self.key.teamed {
            true => Sums { bytes: bytes + self.unpacked.bytes(), widest, ..Sums::default() },
            false => self.rows.sums,
        }
    }

    /// Whether building each mask anew is as fast as fetching it from main memory. Few watchers
    /// share no fetches, and seldom come back to a cell.
    #[inline(always)]
    fn builds_as_fast(&self) -> bool {
        self.rows.watchers.len() < FEW_WATCHERS
            && self.cache.layers().iter().all(|masks| masks.is_quick_to_build())
    }

    /// Outdates masks, and says whether any edit is near.
    fn take_edits(&mut self, pass: &Pass<'_>, budget: &Budget) -> bool {
        let (regions, mut is_near) = (&pass.settled.regions, false);
        let charged = self.cache.bytes();
        regions.for_each_edit(self.key.surroundings(regions.grid), |at| {
            is_near = true;
            if let Method::Masks(tier) = self.key.method(&pass.settled.map) {
                self.cache.outdate(&pass.settled.map, self.key.viewpoints(tier), at);
            }
        });
        budget.recharge(&mut self.cache, charged);
        is_near
    }

    /// A group without watchers keeps only its masks, for those who come next.
    #[inline]
    fn sleep(&mut self, budget: &Budget) {
        if !self.rows.watchers.is_empty() {
            let (cache, last_awake) = (std::mem::take(&mut self.cache), self.last_awake);
            *self = Self { cache, last_awake, ..Self::new(self.key) };
        }
        if budget.is_tight() {
            budget.discard(&mut self.cache);
        }
    }

    /// Gives a slot to each new candidate, and leaves the finder ready for the joiners.
    #[inline(always)]
    fn take_arrivals(
        &mut self,
        pass: &Pass<'_>,
        needs_finder: bool,
        finder: &mut Finder,
        newcomers: &mut Vec<Handle>,
    ) {
        let (settled, rows) = (pass.settled, &mut self.rows);
        let (area, window) = (self.key.regions(settled.regions.grid), self.key.window());
        let is_new = rows.slots.words() == 0;
        if is_new {
            newcomers.extend(
                settled.regions.all_in(area).filter(|&it| window.admits(settled.entity(it))),
            );
        } else {
            settled.arrivals.rows(area).flatten().for_each(|arrival| {
                let is_newcomer = window.admits(arrival.new) & !window.admits(arrival.old);
                // No branch, since the processor could not foresee it.
                newcomers.push(arrival.handle);
                newcomers.truncate(newcomers.len() - usize::from(!is_newcomer));
            });
        }
        // Only a stray can have a slot from before it came into the window.
        if !rows.has_strays {
            for handle in newcomers.drain(..) {
                rows.slots.add(handle);
            }
        }
        if (is_new || settled.always_changed) && rows.is_final {
            newcomers.extend(&settled.always);
        }
        if needs_finder || !newcomers.is_empty() || !rows.joiners.is_empty() {
            finder.learn(&rows.slots);
        }
        for handle in newcomers.drain(..) {
            finder.find_or_add(&mut rows.slots, handle);
        }
    }

    #[inline(always)]
    fn look(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        context: Context<'_>,
        scratch: &mut Scratch,
    ) {
        let (Scratch { candidates, layers, needed, .. }, budget) = (scratch, context.budget);
        let (key, charged) = (self.key, self.cache.bytes());
        let is_shunned = pass.number < self.shunned_until;
        let has_room = budget.has_room() && !(budget.is_past_processor() && self.builds_as_fast());
        let group = (key, &self.rows.watchers[..], &mut self.cache);
        layers.prepare(lanes, pass.settled, group, candidates, has_room && !is_shunned);
        let upcoming = context.next.map_or_else(Upcoming::default, |Self { rows, .. }| Upcoming {
            candidates: rows.targets().as_flattened(),
            tables: [&rows.now.bits, &rows.before.bits],
        });
        let sight = DirectSight { pass, key, candidates, layers, cache: &self.cache, upcoming };
        self.rows.fill(lanes, pass, candidates, needed, &|rows| sight.give(lanes, rows));

        // A full cache saves most if it holds all the masks of some groups, and none of the rest.
        let gives_up =
            self.cache.has_masks() && (is_shunned || !has_room && layers.are_mostly_missing());
        if gives_up {
            self.cache.drop_masks();
        }
        if (!budget.recharge(&mut self.cache, charged) || gives_up) && !is_shunned {
            // If it tried again at once, it would only crowd out the groups that do fit.
            self.shunned_until = pass.number + 64;
        }
    }
}
