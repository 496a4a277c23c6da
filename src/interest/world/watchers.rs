//! The reverse question: who has an entity in their set? Built when first asked after an update.

use super::World;
use crate::bits::bits_of;
use crate::interest::Handle;
use crate::interest::pass::StoredSet;
use crate::interest::rows::Rows;
use crate::interest::teams::Team;
use crate::simd::Picked;

/// Some of an entity's watchers.
#[derive(Clone, Copy)]
enum Holding {
    /// Those of one group: `words` of `bits` pick from as many of `blocks`.
    Bits { blocks: u32, words: u32, bits: usize },
    /// A stretch of `lists`.
    List { start: u32, end: u32 },
}

/// A team's watchers are listed once, and a group's bits are only transposed, so this takes far
/// less room than the pairs would.
#[derive(Default)]
pub(crate) struct WatcherIndex {
    /// By handle index: where its holdings start.
    starts: Vec<usize>,
    holdings: Vec<Holding>,
    blocks: Vec<[Handle; 64]>,
    bits: Vec<u64>,
    lists: Vec<Handle>,
}

impl WatcherIndex {
    /// Uses one thread: the caller may be a task that other tasks of the same pool are waiting
    /// for.
    pub(crate) fn new(world: &World) -> Self {
        let (mut index, mut found) = (Self::default(), Vec::new());
        world.groups.with_sets().for_each(|rows| index.add_rows(rows, &mut found));
        world.teams.all().iter().for_each(|team| index.add_team(team, &mut found));

        index.starts = vec![0; world.settled.entities.len() + 1];
        found.iter().for_each(|(target, _)| index.starts[target.index()] += 1);
        let mut end = 0;
        for start in &mut index.starts {
            end += *start;
            *start = end;
        }
        index.holdings = vec![Holding::List { start: 0, end: 0 }; found.len()];
        for (target, holding) in found {
            index.starts[target.index()] -= 1;
            index.holdings[index.starts[target.index()]] = holding;
        }
        index
    }

    fn add_rows(&mut self, rows: &Rows, found: &mut Vec<(Handle, Holding)>) {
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
                let (blocks, words, bits) = (blocks as u32, words as u32, self.bits.len());
                found.push((targets[lane], Holding::Bits { blocks, words, bits }));
                self.bits.extend(squares.iter().map(|square| square[lane]));
            }
        }
    }

    fn add_team(&mut self, team: &Team, found: &mut Vec<(Handle, Holding)>) {
        let start = self.lists.len() as u32;
        self.lists.extend(team.seats().filter(|it| it.shares()).map(|it| it.handle()));
        let (end, mut own_entry) = (self.lists.len() as u32, start);
        for seat in team.seats() {
            let target = seat.handle();
            found.push((target, Holding::List { start, end: own_entry }));
            own_entry += u32::from(seat.shares());
            found.push((target, Holding::List { start: own_entry, end }));
        }
        found.extend(team.outsiders().iter().map(|&other| (other, Holding::List { start, end })));
        team.rows().into_iter().for_each(|rows| self.add_rows(rows, found));
    }

    pub(crate) fn of(&self, handle: Handle) -> Holdings<'_> {
        let holdings = &self.holdings[self.starts[handle.index()]..self.starts[handle.index() + 1]];
        Holdings(Some((self, holdings)))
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
        Some(match *holdings.split_off_first()? {
            Holding::Bits { blocks, words, bits } => {
                let items = &index.blocks[blocks as usize..][..words as usize];
                let plus = &index.bits[bits..][..words as usize];
                StoredSet::Bits(Picked { items, plus, minus: &[] }, &[])
            }
            Holding::List { start, end } => {
                StoredSet::list(&index.lists[start as usize..end as usize])
            }
        })
    }
}

/// Mirrors a square of bits in its diagonal, by swapping ever smaller blocks.
fn transpose(square: &mut [u64; 64]) {
    let mut low_halves = u64::from(u32::MAX);
    for size in [32, 16, 8, 4, 2, 1] {
        for pair in square.chunks_exact_mut(2 * size) {
            let (upper, lower) = pair.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> size ^ *lower) & low_halves;
                *upper ^= differing << size;
                *lower ^= differing;
            }
        }
        low_halves ^= low_halves << (size / 2);
    }
}
