//! What a few neighbouring cells see between them. They have nearly the same walls in view, so
//! those are found once, and walls that are hidden from all cast no shadow.

use std::sync::OnceLock;

use super::{Crossing, crossings};
use crate::bits::bits_of;

/// No line between the cells round two entities may be longer, if masks are to serve.
pub(super) const LONGEST_LINE: usize = 54;
/// The sources lie in a square of this side.
pub(super) const SOURCE_SIDE: usize = 7;
const SPARE: usize = SOURCE_SIDE - 1;

/// A quadrant, a word a row. It starts at the corner of the sources' square that is behind them.
pub(super) type QuadrantRows = [u64; LONGEST_LINE + 2 + SPARE];

/// The columns up to `radius` in each direction that any of the `sources` has a clear line to.
#[inline(always)]
pub(super) fn joint_view(
    opaque: &QuadrantRows,
    sources: [u8; SOURCE_SIDE],
    radius: usize,
    blockers: &mut Vec<u32>,
) -> QuadrantRows {
    static SMALL: OnceLock<Shadows<12, 2>> = OnceLock::new();
    static MEDIUM: OnceLock<Shadows<40, 1>> = OnceLock::new();
    static LARGE: OnceLock<Shadows<56, 1>> = OnceLock::new();
    let opaque = &opaque[..radius + RUN];
    match radius {
        0..24 => SMALL.get_or_init(Shadows::new).light(opaque, sources, blockers),
        24..40 => MEDIUM.get_or_init(Shadows::new).light(opaque, sources, blockers),
        _ => LARGE.get_or_init(Shadows::new).light(opaque, sources, blockers),
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Shadow<const WORDS: usize>([u64; WORDS]);

/// A straight wall casts its shadow this many cells at a time.
const RUN: usize = 4;

/// Four tables by the offset from a source: of a cell, of a cell's near corner, of a run across, and
/// of a run down. What is behind the source has an empty entry, so that there is no need to ask.
struct Shadows<const WORDS: usize, const ROWS_A_WORD: usize>(Vec<Shadow<WORDS>>);

impl<const WORDS: usize, const ROWS_A_WORD: usize> Shadows<WORDS, ROWS_A_WORD> {
    const ROWS: usize = WORDS * ROWS_A_WORD;
    const STRIDE: usize = Self::ROWS + SPARE;
    const CORNERS: usize = Self::STRIDE * Self::STRIDE;
    const RUNS_ACROSS: usize = 2 * Self::CORNERS;
    const RUNS_DOWN: usize = 3 * Self::CORNERS;
    const LANE: usize = 64 / ROWS_A_WORD;

    #[inline(always)]
    const fn number(across: usize, down: usize) -> usize {
        (down + SPARE) * Self::STRIDE + across + SPARE
    }

    #[inline(never)]
    fn new() -> Self {
        let mut shadows = vec![Shadow([0; WORDS]); 4 * Self::CORNERS];
        for (across, down) in (0..Self::ROWS).flat_map(|y| (0..Self::ROWS).map(move |x| (x, y))) {
            let (end, bit) =
                ((across as i32, down as i32), down % ROWS_A_WORD * Self::LANE + across);
            for Crossing { column, touched } in crossings((0, 0), end) {
                let number = Self::number(column.0 as usize, column.1 as usize);
                for (number, cuts) in
                    [(number, column != end), (Self::CORNERS + number, touched.is_some())]
                {
                    shadows[number].0[down / ROWS_A_WORD] |= u64::from(cuts) << bit;
                }
            }
        }
        for (table, step) in [(Self::RUNS_ACROSS, 1), (Self::RUNS_DOWN, Self::STRIDE)] {
            for first in 0..Self::CORNERS - (RUN - 1) * step {
                let cells = || shadows[first..].iter().step_by(step).take(RUN);
                shadows[table + first].0 =
                    std::array::from_fn(|word| cells().fold(0, |all, cell| all | cell.0[word]));
            }
        }
        Self(shadows)
    }

    /// Lists what can be the first to stop a line: the opaque columns, and the corners between two
    /// of those, that can be reached from a source by going only outwards.
    #[inline(always)]
    fn find_blockers(opaque: &[u64], sources: [u8; SOURCE_SIDE], blockers: &mut Vec<u32>) {
        let (mut reached_before, mut opaque_before) = (0, 0);
        // The runs down that began in each of the last rows.
        let mut begun = [0; RUN - 1];
        blockers.clear();
        for (down, rows) in opaque.windows(RUN).enumerate() {
            let opaque = rows[0];
            let own = sources.get(down).map_or(0, |&bits| u64::from(bits));
            let (seeds, open) = (reached_before & !opaque | own, !opaque | own);
            // A carry runs from each seed to the end of its open stretch.
            let reached = (open.wrapping_add(seeds) ^ open | seeds) & open;
            let mut faces =
                opaque & (reached << 1 | reached_before) & !(begun[0] | begun[1] | begun[2]);
            let runs_down = faces & rows[1] & rows[2] & rows[3] & !(faces >> 1);
            (faces, begun) = (faces & !runs_down, [runs_down, begun[0], begun[1]]);
            while faces != 0 {
                let across = faces.trailing_zeros() as usize;
                let run = ((1 << RUN) - 1) << across;
                let is_run = opaque & run == run;
                blockers.push(
                    (Self::RUNS_ACROSS * usize::from(is_run) + Self::number(across, down)) as u32,
                );
                faces &= if is_run { !run } else { faces - 1 };
            }
            let corners = (opaque & opaque_before >> 1 & reached_before) << 1;
            for (bits, table) in [(runs_down, Self::RUNS_DOWN), (corners, Self::CORNERS)] {
                for across in bits_of(bits) {
                    blockers.push((table + Self::number(across, down)) as u32);
                }
            }
            if reached == 0 && down >= SOURCE_SIDE {
                break;
            }
            (reached_before, opaque_before) = (reached, opaque);
        }
    }

    #[inline(always)]
    fn light(
        &self,
        opaque: &[u64],
        sources: [u8; SOURCE_SIDE],
        blockers: &mut Vec<u32>,
    ) -> QuadrantRows {
        Self::find_blockers(opaque, sources, blockers);
        let row = u64::MAX >> (64 - Self::ROWS);
        let (columns, mut lit) = (row | row << (64 - Self::LANE), [0; _]);
        for (down, &sources) in sources.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            let mut seen = [0; WORDS];
            for across in bits_of(sources.into()) {
                let (mut dark, behind) = ([0; WORDS], down * Self::STRIDE + across);
                for &blocker in &*blockers {
                    let Shadow(shadow) = &self.0[blocker as usize - behind];
                    for word in 0..WORDS {
                        dark[word] |= shadow[word];
                    }
                }
                for word in 0..WORDS {
                    seen[word] |= (columns & !dark[word]) << across;
                }
            }
            for (number, lit) in lit[down..][..Self::ROWS].iter_mut().enumerate() {
                *lit |= seen[number / ROWS_A_WORD] >> (number % ROWS_A_WORD * Self::LANE) & row;
            }
        }
        lit
    }
}
