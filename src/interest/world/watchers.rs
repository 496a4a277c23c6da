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
use crate::interest::teams::Team;
use crate::simd::Picked;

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

/// Items sorted by a small number.
struct Sorted<T> {
    /// Where those of each number start, and where the last end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Sorted<T> {
    fn new(numbers: usize, all: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; numbers + 1];
        all.clone().for_each(|(number, _)| starts[number] += 1);
        (1..=numbers).for_each(|number| starts[number] += starts[number - 1]);
        let mut items =
            all.clone().next().map_or(Vec::new(), |(_, any)| vec![any; starts[numbers] as usize]);
        all.for_each(|(number, item)| {
            starts[number] -= 1;
            items[starts[number] as usize] = item;
        });
        Self { starts, items }
    }

    #[inline]
    fn of(&self, number: usize) -> &[T] {
        &self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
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
    /// Each with its holdings, by shelf.
    parts: Vec<OnceLock<(Part, Sorted<Found>)>>,
    /// No thread has begun the parts from this one on.
    next_part: AtomicUsize,
    /// The holdings of all the parts, by handle index.
    shelves: Vec<OnceLock<Sorted<Holding>>>,
}

impl WatcherIndex {
    pub(crate) fn new(world: &World) -> Self {
        let shelves = world.settled.entities.len().div_ceil(SHELF);
        Self {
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
            .for_each(|rows| part.add_rows(rows, &mut found));
        teams[share(teams.len())].iter().for_each(|team| part.add_team(team, &mut found));
        (part, Sorted::new(self.shelves.len(), found.iter().map(|&it| (it.0.index() / SHELF, it))))
    }
}

impl Part {
    fn add_rows(&mut self, rows: &Rows, found: &mut Vec<Found>) {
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
                squares.iter_mut().for_each(transpose);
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

    fn add_team(&mut self, team: &Team, found: &mut Vec<Found>) {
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
        team.rows().into_iter().for_each(|rows| self.add_rows(rows, found));
    }
}

/// The parts that make up one entity's watchers.
#[derive(Clone)]
pub(crate) struct Holdings<'a>(Option<(&'a WatcherIndex, &'a [Holding])>);

impl Holdings<'_> {
    pub(crate) const NONE: Self = Self(None);

    #[inline(always)]
    pub(crate) fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

impl<'a> Iterator for Holdings<'a> {
    type Item = StoredSet<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<StoredSet<'a>> {
        let (index, holdings) = self.0.as_mut()?;
        let built =
            |part: u8| &index.parts[usize::from(part)].get().expect("a shelf needs every part").0;
        Some(match *holdings.split_off_first()? {
            Holding::Bits { part, blocks, words, bits } => {
                let (part, words) = (built(part), usize::from(words));
                let items = &part.blocks[blocks as usize..][..words];
                let plus = &part.bits[bits as usize..][..words];
                StoredSet::Bits(Picked { items, plus, minus: &[] }, &[])
            }
            Holding::List { part, start, end } => {
                StoredSet::list(&built(part).lists[start as usize..end as usize])
            }
        })
    }
}
