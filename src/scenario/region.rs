//! A part of the map, and drawing one of its cells at random.

use std::fmt;

use crate::import::set_bits;
use crate::map::{CHUNK, Plane, Rect};
use crate::{Map, Pos};

/// A rectangle inside the map, on one layer or on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Region {
    pub area: Rect,
    pub layer: Option<u8>,
}

impl Region {
    pub(super) fn whole(map: &Map) -> Self {
        Self { area: Rect::new(0, 0, map.width(), map.height()), layer: None }
    }

    pub(crate) fn contains(&self, at: Pos) -> bool {
        self.area.contains(at) && self.layer.is_none_or(|layer| layer == at.layer)
    }

    /// Its parts that lie in one stored block each and have footing, in an order that depends on
    /// the cells alone.
    fn parts(self, map: &Map) -> impl Iterator<Item = RegionPart> {
        let cuts = |start: u16, length: u16| {
            let (side, end) = (CHUNK as u16, start + length);
            (start / side..end.div_ceil(side)).map(move |chunk| {
                let from = start.max(chunk * side);
                (from, end.min((chunk + 1) * side) - from)
            })
        };
        let layers = self.layer.map_or(1..=map.top_layer(), |layer| layer..=layer);
        layers
            .flat_map(move |layer| {
                cuts(self.area.y, self.area.height).map(move |rows| (layer, rows))
            })
            .flat_map(move |(layer, (y, height))| {
                cuts(self.area.x, self.area.width).map(move |(x, width)| {
                    let part =
                        RegionPart { corner: Pos::new(x, y, layer), width, height, cells: 0 };
                    RegionPart { cells: part.rows(map).map(u128::count_ones).sum(), ..part }
                })
            })
            .filter(|part| part.cells > 0)
    }

    pub(crate) fn has_footing(self, map: &Map) -> bool {
        self.parts(map).next().is_some()
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rect { x, y, width, height } = self.area;
        write!(f, "[{x}, {y}, {width}, {height}]")?;
        self.layer.map_or(Ok(()), |layer| write!(f, " on layer {layer}"))
    }
}

struct RegionPart {
    corner: Pos,
    width: u16,
    height: u16,
    cells: u32,
}

impl RegionPart {
    /// Each row's footing, the part's first column in bit 0.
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
        let in_row = move |(row, y)| set_bits(row).map(move |x| self.offset(x, y));
        self.rows(map).zip(0..).flat_map(in_row)
    }
}

/// The cells of a region that are ever walkable. It holds until a cell is rewritten; doors may
/// move meanwhile.
pub(crate) struct WalkableCells {
    parts: Vec<RegionPart>,
    /// The number of cells up to the end of each part.
    ends: Vec<u64>,
}

impl WalkableCells {
    pub(crate) fn new(map: &Map, region: Region) -> Self {
        let parts: Vec<RegionPart> = region.parts(map).collect();
        let ends = parts.iter().scan(0, |sum, part| {
            *sum += u64::from(part.cells);
            Some(*sum)
        });
        Self { ends: ends.collect(), parts }
    }

    pub(crate) fn len(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// One cell, each as likely as any other. `below(n)` gives a random number under `n`.
    pub(crate) fn draw(&self, map: &Map, mut below: impl FnMut(u64) -> u64) -> Option<Pos> {
        let number = below(self.ends.last().copied()?);
        let index = self.ends.partition_point(|&end| end <= number);
        let part = &self.parts[index];
        // A few guesses are quicker than counting along the rows, and as fair.
        for _ in 0..16 {
            let x = below(part.width.into()) as u16;
            let guess = part.offset(x, below(part.height.into()) as u16);
            if map.cell(guess).has_footing() {
                return Some(guess);
            }
        }
        part.cells(map).nth((self.ends[index] - 1 - number) as usize)
    }

    /// Every cell, beginning with the part that `turn` chooses.
    pub(crate) fn cells(&self, map: &Map, turn: u64) -> impl Iterator<Item = Pos> {
        let start = turn.checked_rem(self.parts.len() as u64).unwrap_or(0);
        let (later, first) = self.parts.split_at(start as usize);
        first.iter().chain(later).flat_map(move |part| part.cells(map))
    }
}
