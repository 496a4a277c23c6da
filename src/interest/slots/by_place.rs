//! Many candidates sorted into squares of the map, for finding those near a place.

use super::Slot;
use crate::map::Pos;

/// They are read this many at a time, so the lists have as many to spare.
const CHUNK: usize = 32;
const ENTITIES_A_SQUARE: u64 = 24;

pub(crate) struct ByPlace {
    corner: [u16; 2],
    /// A square's side is 2 to the power of this.
    shift: u32,
    /// The number of squares each way.
    size: [usize; 2],
    /// Where each square starts in the lists, row by row, and where the last ends.
    starts: Vec<u32>,
    xs: Vec<u16>,
    ys: Vec<u16>,
    slots: Vec<Slot>,
}

impl ByPlace {
    pub(super) fn new(all: &[(Slot, Pos)]) -> Self {
        let ends = |of: fn(&Pos) -> u16| {
            let values = all.iter().map(|(_, at)| of(at));
            (values.clone().min().unwrap_or(0), values.max().unwrap_or(0))
        };
        let ((west, east), (north, south)) = (ends(|at| at.x), ends(|at| at.y));
        let cells = u64::from(east - west + 1) * u64::from(south - north + 1);
        let shift =
            (ENTITIES_A_SQUARE * cells / all.len().max(1) as u64).max(1).ilog2().min(28) / 2;
        let size = [east - west, south - north].map(|span| usize::from(span >> shift) + 1);
        let square = |at: Pos| {
            usize::from((at.y - north) >> shift) * size[0] + usize::from((at.x - west) >> shift)
        };
        let mut starts = vec![0; size[0] * size[1] + 1];
        all.iter().for_each(|&(_, at)| starts[square(at)] += 1);
        (1..starts.len()).for_each(|number| starts[number] += starts[number - 1]);
        let [mut xs, mut ys] = [(); 2].map(|()| vec![0; all.len() + CHUNK]);
        let mut slots = vec![Slot::NONE; all.len() + CHUNK];
        for &(slot, at) in all {
            starts[square(at)] -= 1;
            let place = starts[square(at)] as usize;
            (xs[place], ys[place], slots[place]) = (at.x, at.y, slot);
        }
        Self { corner: [west, north], shift, size, starts, xs, ys, slots }
    }

    /// Lists at least those within `radius` of `from`, with their [distances](wide_distances).
    #[inline(always)]
    pub(crate) fn gather(
        &self,
        from: Pos,
        radius: u16,
        slots: &mut Vec<Slot>,
        distances: &mut Vec<u16>,
    ) {
        let squares = |axis: usize, at: u16| {
            let [first, last] = [at.saturating_sub(radius), at + radius].map(|at| {
                usize::from(at.saturating_sub(self.corner[axis]) >> self.shift)
                    .min(self.size[axis] - 1)
            });
            first..last + 1
        };
        let columns = squares(0, from.x);
        for row in squares(1, from.y) {
            let [start, end] = [columns.start, columns.end]
                .map(|it| self.starts[row * self.size[0] + it] as usize);
            let length = slots.len() + end - start;
            for first in (start..end).step_by(CHUNK) {
                let [xs, ys] =
                    [&self.xs, &self.ys].map(|all| &all[first..].as_chunks::<CHUNK>().0[0]);
                distances.extend_from_slice(&wide_distances(xs, ys, from));
                slots.extend_from_slice(&self.slots[first..][..CHUNK]);
            }
            slots.truncate(length);
            distances.truncate(length);
        }
    }
}

/// `dx² + dy²` to each of some columns, or `u16::MAX` if that is less.
#[inline(always)]
pub(crate) fn wide_distances<const N: usize>(xs: &[u16; N], ys: &[u16; N], from: Pos) -> [u16; N] {
    let mut distances = [0; N];
    for ((distance, x), y) in distances.iter_mut().zip(xs).zip(ys) {
        let (dx, dy) = (x.abs_diff(from.x), y.abs_diff(from.y));
        let sum = dx.wrapping_mul(dx).saturating_add(dy.wrapping_mul(dy));
        *distance = if dx | dy > 255 { u16::MAX } else { sum };
    }
    distances
}
