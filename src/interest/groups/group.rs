//! Watchers that stand in one tile and share their candidates, and the steps of their update.

use super::budget::Budget;
use super::intake::Intake;
use super::key::Method;
use super::look::Look;
use super::outlines::Outlines;
use super::row::Watcher;
use super::sheets::Sheets;
use super::slots::Slots;
use super::survey::Survey;
use super::table::{Table, set_bit};
use super::unpacked::Unpacked;
use super::upcoming::Upcoming;
use super::{GroupKey, Row};
use crate::bits::count_bits;
use crate::interest::pass::{Pass, Tally};
use crate::interest::places::Places;
use crate::interest::transfer::Joiner;
use crate::sight::MaskCache;
use crate::simd::{Lanes, prefetch, prefetch_item};

#[derive(Clone)]
pub(in crate::interest) struct Group {
    pub(super) key: GroupKey,
    pub(super) watchers: Vec<Watcher>,
    pub(super) joiners: Vec<Joiner>,
    /// Their rows.
    pub(super) leavers: Vec<u32>,
    pub(super) slots: Slots,
    pub(super) now: Table,
    pub(super) before: Table,
    pub(super) planes: Table,
    pub(super) outlines: Outlines,
    /// Only if it is teamed.
    pub(super) unpacked: Unpacked,
    tally: Tally,
    /// Its sets may change even if nothing round it does.
    is_restless: bool,
    /// Some slots are kept for entities that direct sight cannot give.
    pub(super) has_strays: bool,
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
    survey: Survey,
    sheets: Sheets,
    needed: Vec<u64>,
}

/// What a group's step needs from the collection that it is in.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) number: usize,
    pub(super) places: &'a Places,
    pub(super) budget: &'a Budget,
    /// The group that this thread takes next.
    pub(super) next: Option<&'a Group>,
}

impl Group {
    pub(super) fn new(key: GroupKey) -> Self {
        Self {
            key,
            watchers: Vec::new(),
            joiners: Vec::new(),
            leavers: Vec::new(),
            slots: Slots::default(),
            now: Table::new(1),
            before: Table::new(1),
            planes: Table::new(key.planes.into()),
            outlines: Outlines::default(),
            unpacked: Unpacked::default(),
            tally: Tally::default(),
            is_restless: false,
            has_strays: false,
            last_awake: 0,
            shunned_until: 0,
            cache: MaskCache::default(),
        }
    }

    #[inline(always)]
    pub(in crate::interest) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.watchers.len()).map(|number| Row { group: self, number })
    }

    /// The raw handle in each slot.
    #[inline(always)]
    pub(in crate::interest) fn targets(&self) -> &[[u32; 64]] {
        &self.slots.handles
    }

    #[cfg(feature = "record")]
    #[inline(always)]
    pub(in crate::interest) fn used(&self) -> impl Iterator<Item = u64> {
        self.slots.used()
    }

    /// Asks for what a reader starts with. The arrays are too short for the processor to find
    /// them out in time.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.watchers);
        self.slots.prefetch();
        self.now.prefetch_start();
        self.before.prefetch_start();
        self.outlines.prefetch();
    }

    /// Asks for what a step starts with. [`Upcoming`] fetches the rest.
    #[inline(always)]
    fn prefetch_step(&self, pass: &Pass<'_>) {
        prefetch(&self.watchers);
        self.slots.prefetch();
        self.now.prefetch_start();
        self.before.prefetch_start();
        prefetch(&self.leavers);
        prefetch(self.cache.layers());
        pass.scene.arrivals.rows(self.key.window(pass.scene.regions.grid)).for_each(prefetch);
        for joiner in &self.joiners {
            prefetch_item(&pass.scene.settings, joiner.handle.index());
        }
    }

    /// Whether anyone entered or left a set.
    #[inline(always)]
    pub(in crate::interest) fn has_changes(&self) -> bool {
        self.tally.enters | self.tally.leaves != 0
    }

    #[inline(always)]
    pub(super) fn step(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        context: Context<'_>,
        scratch: &mut Scratch,
    ) -> Tally {
        let regions = &pass.scene.regions;
        let is_edited = regions.has_edits() && self.take_edits(pass);
        if self.watchers.len() == self.leavers.len() && self.joiners.is_empty() {
            self.sleep(context.budget);
            return Tally::default();
        }
        self.last_awake = pass.number;
        let is_busy = is_edited
            || self.is_restless
            || pass.scene.always_changed
            || !self.joiners.is_empty()
            || !self.leavers.is_empty()
            || regions.is_stirred(self.key.window(regions.grid));
        if !is_busy {
            self.tally = Tally { enters: 0, leaves: 0, ..self.tally };
            pass.spend(self.share_of_totals().pairs);
            return self.share_of_totals();
        }
        if pass.is_overdrawn() {
            return Tally::default();
        }
        if let Some(next) = context.next {
            next.prefetch_step(pass);
        }
        self.cache.layers().iter().for_each(|sheet| prefetch(sheet.wall_words()));
        self.take_in(lanes, pass, context, &mut scratch.intake);
        scratch.survey.take(lanes, &self.slots, self.key, &pass.scene.spots);
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.reshape_to_overwrite(self.watchers.len(), self.slots.words());
        if pass.frozen && !self.key.teamed {
            self.freeze();
        } else {
            self.look(lanes, pass, context, scratch);
        }
        if pass.is_overdrawn() {
            // The rows may be vast, and were never written.
            return Tally::default();
        }
        self.outlines.draw(lanes, &self.before.bits, &self.now.bits, self.tally);
        self.choose_slots_to_keep(pass, scratch);
        if self.key.teamed {
            let mut unpacked = std::mem::take(&mut self.unpacked);
            unpacked.refill(self, self.tally.pairs, pass.level);
            self.unpacked = unpacked;
        }
        self.share_of_totals()
    }

    /// The sets of team members are counted by their teams.
    #[inline(always)]
    fn share_of_totals(&self) -> Tally {
        if self.key.teamed { Tally::default() } else { self.tally }
    }

    /// Outdates masks, and says whether any edit is near.
    fn take_edits(&mut self, pass: &Pass<'_>) -> bool {
        let (regions, mut is_near) = (&pass.scene.regions, false);
        regions.for_each_edit(self.key.surroundings(regions.grid), |at| {
            is_near = true;
            if let Method::Masks(tier) = self.key.method() {
                self.cache.outdate(self.key.viewpoints(tier), at);
            }
        });
        is_near
    }

    /// A group without watchers keeps only its masks, for those who come next.
    #[inline]
    fn sleep(&mut self, budget: &Budget) {
        if !self.watchers.is_empty() {
            let (cache, last_awake) = (std::mem::take(&mut self.cache), self.last_awake);
            *self = Self { cache, last_awake, ..Self::new(self.key) };
        }
        if budget.is_tight() {
            budget.discard(&mut self.cache);
        }
    }

    fn freeze(&mut self) {
        self.now.bits.copy_from_slice(&self.before.bits);
        let (pairs, lingering) = (count_bits(&self.now.bits), count_bits(&self.planes.bits));
        self.tally = Tally { pairs, lingering, ..Tally::default() };
        self.is_restless = true;
    }

    #[inline(always)]
    fn look(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        context: Context<'_>,
        scratch: &mut Scratch,
    ) {
        let (Scratch { survey, sheets, .. }, budget) = (scratch, context.budget);
        let charged = self.cache.bytes();
        let (is_shunned, has_room) = (pass.number < self.shunned_until, budget.has_room());
        sheets.prepare(lanes, &pass.scene.map, self, survey, has_room && !is_shunned);
        let (key, slots, cache) = (self.key, &self.slots, &self.cache);
        let upcoming = context.next.map_or_else(Upcoming::default, |next| Upcoming {
            candidates: next.targets().as_flattened(),
            tables: [&next.now.bits, &next.before.bits],
        });
        let look =
            Look { pass, key, slots, survey, sheets, cache, watchers: &self.watchers, upcoming };
        let outcome = look.all(lanes, &self.before.bits, &mut self.now.bits, &mut self.planes.bits);
        (self.tally, self.is_restless) = (outcome.tally, outcome.is_restless);

        // A full cache saves most if it holds all the masks of some groups, and none of the rest.
        let gives_up =
            self.cache.has_masks() && (is_shunned || !has_room && sheets.are_mostly_missing());
        if gives_up {
            self.cache.drop_masks();
        }
        if (!budget.recharge(&mut self.cache, charged) || gives_up) && !is_shunned {
            // If it tried again at once, it would only crowd out the groups that do fit.
            self.shunned_until = pass.number + 64;
        }
    }

    #[inline(always)]
    fn choose_slots_to_keep(&mut self, pass: &Pass<'_>, scratch: &mut Scratch) {
        let Scratch { survey, needed, .. } = scratch;
        needed.clear();
        needed.extend(
            survey.visible.iter().zip(&survey.always).map(|(visible, always)| visible | always),
        );
        // Only `hidden` keeps a watcher from being its own group's candidate.
        for watcher in &self.watchers {
            let slot = watcher.slot as usize;
            if needed[slot / 64] >> (slot % 64) & 1 == 0 {
                set_bit(needed, slot);
            }
        }
        if self.key.planes > 0 || pass.frozen {
            for table in [&self.now, &self.planes] {
                for plane in table.bits.chunks_exact(needed.len()) {
                    needed.iter_mut().zip(plane).for_each(|(needed, bits)| *needed |= bits);
                }
            }
        }
        self.has_strays = *needed != survey.visible;
        self.slots.keep(needed);
    }
}
