//! A part of the map, and drawing one of its cells at random.

use std::fmt;

use crate::map::{CHUNK, Plane};
use crate::{Map, Pos};

/// A rectangle inside the map, on one layer or on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Region {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
    pub layer: Option<u8>,
}

impl Region {
    pub(crate) fn contains(&self, at: Pos) -> bool {
        at.x.wrapping_sub(self.x) < self.width
            && at.y.wrapping_sub(self.y) < self.height
            && self.layer.is_none_or(|layer| layer == at.layer)
    }

    /// Its parts that lie in one stored block each and have footing, in an order that depends on
    /// the cells alone.
    fn patches(self, map: &Map) -> impl Iterator<Item = Patch> {
        let cuts = |start: u16, length: u16| {
            let (side, end) = (CHUNK as u16, start + length);
            (start / side..end.div_ceil(side)).map(move |chunk| {
                let from = start.max(chunk * side);
                (from, end.min((chunk + 1) * side) - from)
            })
        };
        let layers = self.layer.map_or(1..=map.top_layer(), |layer| layer..=layer);
        layers
            .flat_map(move |layer| cuts(self.y, self.height).map(move |rows| (layer, rows)))
            .flat_map(move |(layer, (y, height))| {
                cuts(self.x, self.width).map(move |(x, width)| {
                    let patch = Patch { corner: Pos::new(x, y, layer), width, height, cells: 0 };
                    Patch { cells: patch.rows(map).map(u128::count_ones).sum(), ..patch }
                })
            })
            .filter(|patch| patch.cells > 0)
    }

    pub(crate) fn has_footing(self, map: &Map) -> bool {
        self.patches(map).next().is_some()
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}, {}, {}]", self.x, self.y, self.width, self.height)?;
        self.layer.map_or(Ok(()), |layer| write!(f, " on layer {layer}"))
    }
}

struct Patch {
    corner: Pos,
    width: u16,
    height: u16,
    cells: u32,
}

impl Patch {
    /// Each row's footing, the patch's first column in bit 0.
    fn rows(&self, map: &Map) -> impl Iterator<Item = u128> {
        let (x, y) = (usize::from(self.corner.x) % CHUNK, usize::from(self.corner.y) % CHUNK);
        let inside = u128::MAX >> (CHUNK - usize::from(self.width));
        let rows = map.block_at(self.corner).map(|block| block.rows(Plane::Footing));
        let rows = rows.map_or(&[][..], |rows| &rows[y..y + usize::from(self.height)]);
        rows.iter().map(move |row| row >> x & inside)
    }

    fn offset(&self, x: u16, y: u16) -> Pos {
        Pos::new(self.corner.x + x, self.corner.y + y, self.corner.layer)
    }

    fn cells(&self, map: &Map) -> impl Iterator<Item = Pos> {
        self.rows(map).zip(0..).flat_map(move |(mut row, y)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as u16)?;
                row &= row - 1;
                Some(self.offset(x, y))
            })
        })
    }
}

/// The cells of a region that are ever walkable. It holds until a cell is rewritten; doors may
/// move meanwhile.
pub(crate) struct Ground {
    patches: Vec<Patch>,
    /// The number of cells up to the end of each patch.
    ends: Vec<u64>,
}

impl Ground {
    pub(crate) fn new(map: &Map, region: Region) -> Self {
        let patches: Vec<Patch> = region.patches(map).collect();
        let ends = patches.iter().scan(0, |sum, patch| {
            *sum += u64::from(patch.cells);
            Some(*sum)
        });
        Self { ends: ends.collect(), patches }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn len(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// One cell, each as likely as any other. `below(n)` gives a random number under `n`.
    pub(crate) fn draw(&self, map: &Map, mut below: impl FnMut(u64) -> u64) -> Option<Pos> {
        let number = below(self.ends.last().copied()?);
        let index = self.ends.partition_point(|&end| end <= number);
        let patch = &self.patches[index];
        // A few guesses are quicker than counting along the rows, and as fair.
        for _ in 0..16 {
            let x = below(patch.width.into()) as u16;
            let guess = patch.offset(x, below(patch.height.into()) as u16);
            if map.cell(guess).has_footing() {
                return Some(guess);
            }
        }
        patch.cells(map).nth((self.ends[index] - 1 - number) as usize)
    }

    /// Every cell, beginning with the patch that `turn` chooses.
    pub(crate) fn cells(&self, map: &Map, turn: u64) -> impl Iterator<Item = Pos> {
        let start = turn.checked_rem(self.patches.len() as u64).unwrap_or(0);
        let (later, first) = self.patches.split_at(start as usize);
        first.iter().chain(later).flat_map(move |patch| patch.cells(map))
    }
}
