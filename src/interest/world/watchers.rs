//! The reverse question: who has an entity in their set? Built when first asked after an update.
//!
//! It starts no tasks, since the caller may be one that others of the same pool are waiting for.
//! Instead it is made of pieces, and the threads that ask for it build those between them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::World;
use crate::bits::{bits_of, transpose};
use crate::interest::Handle;
use crate::interest::pass::StoredSet;
use crate::interest::rows::Rows;
use crate::interest::sorted::Sorted;
use crate::interest::teams::Team;
use crate::simd::{Lanes, Level, Picked, prefetch_item, with_lanes};

/// The handle indexes on a shelf.
const SHELF: usize = 2048;
const MOST_PARTS: usize = 128;

/// Some of an entity's watchers, in the part with the number `part`.
#[derive(Clone, Copy)]
enum Holding {
    /// Those of one group: `words` of `bits` pick from as many of `blocks`.
    Bits { part: u8, words: u16, blocks: u32, bits: u32 },
    /// A stretch of `lists`.
    List { part: u8, start: u32, end: u32 },
}

/// The watchers in some of the groups and teams. A team's are listed once, and a group's bits are
/// only transposed, so this takes far less room than the pairs would.
#[derive(Default)]
struct Part {
    number: u8,
    blocks: Vec<[Handle; 64]>,
    bits: Vec<u64>,
    lists: Vec<Handle>,
}

/// A holding, and whose it is.
type Found = (Handle, Holding);

pub(crate) struct WatcherIndex {
    level: Level,
    /// Each with its holdings, by shelf.
    parts: Vec<OnceLock<(Part, Sorted<Found>)>>,
    /// No thread has begun the parts from this one on.
    next_part: AtomicUsize,
    /// The holdings of all the parts, by handle index.
    shelves: Vec<OnceLock<Sorted<Holding>>>,
}

impl WatcherIndex {
    pub(crate) fn new(world: &World, level: Level) -> Self {
        let shelves = world.settled.entities.len().div_ceil(SHELF);
        Self {
            level,
            parts: (0..shelves.min(MOST_PARTS)).map(|_| OnceLock::new()).collect(),
            next_part: AtomicUsize::new(0),
            shelves: (0..shelves).map(|_| OnceLock::new()).collect(),
        }
    }

    /// `world` is the one that it was made for.
    #[inline]
    pub(crate) fn of(&self, world: &World, handle: Handle) -> Holdings<'_> {
        let number = handle.index() / SHELF;
        let shelf = self.shelves[number].get().unwrap_or_else(|| self.build_shelf(world, number));
        Holdings(Some((self, shelf.of(handle.index() % SHELF))))
    }

    /// Asks for the watchers of `handles`. Each step needs the one before, so each is a loop of its
    /// own, in which the misses overlap.
    pub(crate) fn prefetch(&self, handles: impl Iterator<Item = Handle> + Clone) {
        let shelved = handles.filter_map(|handle| {
            Some((self.shelves[handle.index() / SHELF].get()?, handle.index() % SHELF))
        });
        shelved.clone().for_each(|(shelf, place)| shelf.prefetch_start(place));
        let all = shelved.map(|(shelf, place)| shelf.of(place));
        for holdings in all.clone() {
            [0, holdings.len()].into_iter().for_each(|end| prefetch_item(holdings, end));
        }
        for &holding in all.flatten() {
            if let Holding::Bits { part, bits, .. } = holding {
                prefetch_item(&self.part(part).bits, bits as usize);
            }
        }
    }

    #[inline(always)]
    fn part(&self, number: u8) -> &Part {
        &self.parts[usize::from(number)].get().expect("a shelf needs every part").0
    }

    #[inline(never)]
    fn build_shelf(&self, world: &World, shelf: usize) -> &Sorted<Holding> {
        let part =
            |number: usize| self.parts[number].get_or_init(|| self.build_part(world, number));
        let turns = std::iter::repeat_with(|| self.next_part.fetch_add(1, Relaxed));
        turns.take_while(|&number| number < self.parts.len()).for_each(|number| _ = part(number));
        self.shelves[shelf].get_or_init(|| {
            let found = (0..self.parts.len()).flat_map(|number| part(number).1.of(shelf));
            Sorted::new(SHELF, found.map(|&(target, holding)| (target.index() % SHELF, holding)))
        })
    }

    fn build_part(&self, world: &World, number: usize) -> (Part, Sorted<Found>) {
        let share =
            |all: usize| all * number / self.parts.len()..all * (number + 1) / self.parts.len();
        let (mut part, mut found) = (Part { number: number as u8, ..Part::default() }, Vec::new());
        let (groups, teams) = (&world.groups, world.teams.all());
        share(groups.len())
            .filter_map(|it| groups.to_read(it))
            .for_each(|rows| part.add_rows(self.level, rows, &mut found));
        teams[share(teams.len())]
            .iter()
            .for_each(|team| part.add_team(self.level, team, &mut found));
        (part, Sorted::new(self.shelves.len(), found.iter().map(|&it| (it.0.index() / SHELF, it))))
    }
}

impl Part {
    fn add_rows(&mut self, level: Level, rows: &Rows, found: &mut Vec<Found>) {
        let (blocks, words) = (self.blocks.len(), rows.iter().len().div_ceil(64));
        self.blocks.resize(blocks + words, [Handle::NOBODY; 64]);
        let items = self.blocks[blocks..].as_flattened_mut();
        rows.iter().zip(items).for_each(|(row, item)| *item = row.handle());
        let mut squares = vec![[0; 64]; words];
        for (word, targets) in rows.targets().iter().enumerate() {
            let (column, mut seen) = (squares.as_flattened_mut(), 0);
            column.fill(0);
            for (row, bits) in rows.iter().zip(column) {
                *bits = row.now()[word];
                seen |= *bits;
            }
            if seen != 0 {
                with_lanes!(level, lanes => lanes.enter(
                    #[inline(always)]
                    || for square in &mut squares { transpose(square) }
                ));
            }
            for lane in bits_of(seen) {
                let (blocks, words, bits) = (blocks as u32, words as u16, self.bits.len() as u32);
                found.push((
                    targets[lane],
                    Holding::Bits { part: self.number, words, blocks, bits },
                ));
                self.bits.extend(squares.iter().map(|square| square[lane]));
            }
        }
    }

    fn add_team(&mut self, level: Level, team: &Team, found: &mut Vec<Found>) {
        let (part, start) = (self.number, self.lists.len() as u32);
        self.lists.extend(team.seats().filter(|it| it.shares()).map(|it| it.handle()));
        let (end, mut own_entry) = (self.lists.len() as u32, start);
        for seat in team.seats() {
            let target = seat.handle();
            found.push((target, Holding::List { part, start, end: own_entry }));
            own_entry += u32::from(seat.shares());
            found.push((target, Holding::List { part, start: own_entry, end }));
        }
        found.extend(
            team.outsiders().iter().map(|&other| (other, Holding::List { part, start, end })),
        );
        team.rows().into_iter().for_each(|rows| self.add_rows(level, rows, found));
    }
}

/// The parts that make up one entity's watchers.
#[derive(Clone)]
pub(crate) struct Holdings<'a>(Option<(&'a WatcherIndex, &'a [Holding])>);

impl<'a> Holdings<'a> {
    pub(crate) const NONE: Self = Self(None);

    #[inline(always)]
    pub(crate) fn is_none(&self) -> bool {
        self.0.is_none()
    }

    /// Splits off all that come before the next list.
    #[inline(always)]
    pub(crate) fn take_bits(&mut self) -> impl Iterator<Item = Picked<'a, Handle>> {
        std::iter::from_fn(
            #[inline(always)]
            || {
                let (index, holdings) = self.0.as_mut()?;
                let [Holding::Bits { part, blocks, words, bits }, ref rest @ ..] = **holdings
                else {
                    return None;
                };
                *holdings = rest;
                let (part, words) = (index.part(part), usize::from(words));
                let items = &part.blocks[blocks as usize..][..words];
                Some(Picked { items, plus: &part.bits[bits as usize..][..words], minus: &[] })
            },
        )
    }
}

impl<'a> Iterator for Holdings<'a> {
    type Item = StoredSet<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<StoredSet<'a>> {
        if let Some(picked) = self.take_bits().next() {
            return Some(StoredSet::Bits(picked, &[]));
        }
        let (index, holdings) = self.0.as_mut()?;
        let Holding::List { part, start, end } = *holdings.split_off_first()? else { return None };
        Some(StoredSet::list(&index.part(part).lists[start as usize..end as usize]))
    }
}
