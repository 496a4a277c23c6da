//! Seeing round corners: a line counts if it is clear between any cells near its two ends.

use super::cast::Plain;
use super::walls::Walls;
use super::{DISC_HEIGHTS, MaskLine, Square, Tier};
use crate::map::{Channel, Direction, Map, Plane, Pos};

impl Map {
    /// The cells within `steps` link steps of `from`, nearest first.
    pub(crate) fn cells_near(&self, from: Pos, steps: u8) -> Vec<Pos> {
        let (mut cells, mut done) = (vec![from], 0);
        for _ in 0..steps {
            for index in std::mem::replace(&mut done, cells.len())..cells.len() {
                for direction in Direction::ALL {
                    let next = self.step(cells[index], direction);
                    cells.extend(next.filter(|next| !cells.contains(next)));
                }
            }
        }
        cells
    }

    /// The ends of a clear sight line within `steps` link steps of `from`, and of `to`.
    pub(crate) fn line_ahead(&self, from: Pos, to: Pos, steps: [u8; 2]) -> Option<(Pos, Pos)> {
        let is_clear =
            |&(from, to): &(Pos, Pos)| self.trace_line(from, to, Channel::SIGHT).is_clear();
        Some((from, to)).filter(is_clear).or_else(|| {
            if steps == [0; 2] {
                return None;
            }
            let ends = self.cells_near(to, steps[1]);
            let starts = self.cells_near(from, steps[0]).into_iter();
            starts.flat_map(|start| ends.iter().map(move |&end| (start, end))).find(is_clear)
        })
    }
}

/// Whether masks can serve a watcher with `lookahead` and a target of `size`. Lines grow by the
/// steps at both ends.
pub(crate) fn has_masks(map: &Map, tier: Tier, lookahead: u8, size: u8) -> bool {
    let fits = tier.radius() + usize::from(2 * lookahead + size) <= LONGEST_LINE;
    lookahead + size == 0 || fits && !map.rule(Channel::SIGHT).uses_heights()
}

/// How far beyond the range a cell or a link can matter.
pub(crate) fn margin_for(lookahead: u8, size: u8) -> u16 {
    u16::from(3 * lookahead + 2 * size)
}

const LONGEST_LINE: usize = 54;
/// The side of the largest frame.
const FRAME: usize = 2 * LONGEST_LINE + 1;

/// A bit for each column of a square round the watcher, a word a row.
type Frame = [u128; FRAME];

/// Builds the masks of one square, for watchers with `lookahead` or targets with a `size`.
///
/// It unites the views from the cells near the watcher, then spreads the result backwards along
/// the links, so that a cell is lit if a few steps from it reach a lit one.
pub(super) struct Lookahead<'a> {
    map: &'a Map,
    /// The watchers' square, widened by the steps.
    sources: Square,
    tier: Tier,
    /// From the watcher.
    steps: u8,
    /// From the target.
    end_steps: u8,
    walls: Vec<([u8; 2], Walls)>,
}

impl<'a> Lookahead<'a> {
    /// Only where it [has masks](has_masks).
    pub(super) fn new(map: &'a Map, square: Square, tier: Tier, steps: u8, size: u8) -> Self {
        let (x, y) = (square.x - i32::from(steps), square.y - i32::from(steps));
        let sources = Square { x, y, side: square.side + 2 * usize::from(steps) };
        Self { map, sources, tier, steps, end_steps: steps + size, walls: Vec::new() }
    }

    /// The distance from the watcher to the frame's edge.
    fn half(&self) -> i32 {
        self.tier.radius() as i32 + i32::from(self.end_steps)
    }

    /// Writes the mask from `from` to `layer`, and says whether anything is blocked.
    #[inline(always)]
    pub(super) fn build(&mut self, from: Pos, layer: u8, mask: &mut [MaskLine]) -> bool {
        let half = self.half();
        let (left, top, side) = (i32::from(from.x) - half, i32::from(from.y) - half, 2 * half + 1);
        let plane = |map: &Map, plane, layer| -> Frame {
            let mut rows = [0; FRAME];
            for (y, row) in (top..top + side).zip(&mut rows) {
                *row = map.row_bits(plane, left, y, layer) & ((1 << side) - 1);
            }
            rows
        };
        let in_frame = |at: Pos| {
            let (x, y) = (i32::from(at.x) - left, i32::from(at.y) - top);
            ((0..side).contains(&x) && (0..side).contains(&y)).then_some((x as u32, y as usize))
        };

        // Ramps bring in further layers. Each has its plain cells, and the steps of the others.
        let (mut layers, mut plain, mut special_steps) = (vec![layer], Vec::new(), Vec::new());
        while let Some(&current) = layers.get(plain.len()) {
            let mut footing = plane(self.map, Plane::Footing, current);
            for (y, special) in plane(self.map, Plane::Special, current).into_iter().enumerate() {
                let mut cells = special & footing[y];
                footing[y] &= !special;
                while cells != 0 {
                    let x = cells.trailing_zeros();
                    let at = Pos::new((left + x as i32) as u16, (top + y as i32) as u16, current);
                    for to in Direction::ALL.into_iter().filter_map(|way| self.map.step(at, way)) {
                        let Some(end) = in_frame(to) else { continue };
                        if !layers.contains(&to.layer) {
                            layers.push(to.layer);
                        }
                        let number = layers.iter().take_while(|&&known| known != to.layer).count();
                        special_steps.push((plain.len(), (x, y), number, end));
                    }
                    cells &= cells - 1;
                }
            }
            plain.push((footing, plane(self.map, Plane::Walkable, current)));
        }

        let mut sources = self.map.cells_near(from, self.steps);
        sources.sort_unstable_by_key(|source| source.layer);
        let mut lit = vec![[0; FRAME]; layers.len()];
        for (&layer, lit) in layers.iter().zip(&mut lit) {
            for sources in sources.chunk_by(|one, other| one.layer == other.layer) {
                self.light(from, sources, layer, lit);
            }
        }
        for _ in 0..self.end_steps {
            let before = lit.clone();
            for ((lit, before), (footing, walkable)) in lit.iter_mut().zip(&before).zip(&plain) {
                let goal = |y: usize| before.get(y).map_or(0, |row| row & walkable[y]);
                for y in 0..side as usize {
                    let next_to =
                        goal(y) << 1 | goal(y) >> 1 | goal(y + 1) | goal(y.wrapping_sub(1));
                    lit[y] |= footing[y] & next_to;
                }
            }
            for &(number, (x, y), end_number, (end_x, end_y)) in &special_steps {
                lit[number][y] |= (before[end_number][end_y] >> end_x & 1) << x;
            }
        }
        self.fold(&lit[0], mask)
    }

    /// Adds what `sources`, which share a layer, see on `layer` to the frame round `from`.
    #[inline(always)]
    fn light(&mut self, from: Pos, sources: &[Pos], layer: u8, lit: &mut Frame) {
        let (map, own_layer, steps) = (self.map, sources[0].layer, i32::from(self.steps));
        let rule = map.rule(Channel::SIGHT);
        if !rule.joins(layer, own_layer) {
            return;
        }
        let radius = self.tier.radius() + usize::from(self.steps + self.end_steps);
        let tier = Tier::holding(radius).unwrap_or(Tier::R64);
        let layers = [own_layer, layer];
        let known = self.walls.iter().take_while(|(known, _)| *known != layers).count();
        if known == self.walls.len() {
            self.walls.push((layers, Walls::new(map, self.sources, layers, tier, radius)));
        }

        // The views are united quadrant by quadrant, so that the west is mirrored only once. A
        // quadrant's rows and bits count outwards from `steps` behind the watcher.
        let mut quadrants = [[0u64; 64]; 4];
        let mut mask = [MaskLine::CLEAR; Tier::R64.lines()];
        for &source in sources.iter().filter(|&&it| rule.cover(it, layer).is_none()) {
            self.walls[known].1.build(
                Plain,
                (source.x.into(), source.y.into()),
                &mut mask[..tier.lines()],
            );
            let (dx, dy) =
                (i32::from(source.x) - i32::from(from.x), i32::from(source.y) - i32::from(from.y));
            for (quadrant, united) in quadrants.iter_mut().enumerate() {
                let across = steps + if quadrant % 2 == 0 { dx } else { -dx };
                let down = steps + if quadrant < 2 { dy } else { -dy };
                let dark = dark_rows(&mask, tier, quadrant, radius);
                for (united, dark) in united[down as usize..].iter_mut().zip(&dark[..=radius]) {
                    *united |= !dark << across;
                }
            }
        }

        let (half, mut seen) = (self.half(), [0; FRAME]);
        for outwards in 0..=half + steps {
            for (pair, row) in
                quadrants.chunks(2).zip([half - steps + outwards, half + steps - outwards])
            {
                let (east, west) = (pair[0][outwards as usize], pair[1][outwards as usize]);
                seen[row as usize] |= u128::from(east) << (half - steps)
                    | u128::from(west.reverse_bits()) << (half + steps) >> 63;
            }
        }
        let (left, top) = (i32::from(from.x) - half, i32::from(from.y) - half);
        for ((lit, seen), y) in lit.iter_mut().zip(seen).zip(top..=top + 2 * half) {
            *lit |= seen & !rule.covered_row(left, y, layer, own_layer);
        }
    }

    #[inline(always)]
    fn fold(&self, lit: &Frame, mask: &mut [MaskLine]) -> bool {
        let (half, radius) = (self.half(), self.tier.radius() as i32);
        let mut any = 0;
        mask.fill(MaskLine::CLEAR);
        for dy in -radius..=radius {
            let dark = !lit[(half + dy) as usize];
            let width = DISC_HEIGHTS[radius as usize][dy.unsigned_abs() as usize];
            let sides = [(dark >> half) as u64, ((dark << (63 - half)) as u64).reverse_bits()];
            for (side, bits) in sides.map(|bits| bits & ((1 << width) - 1)).into_iter().enumerate()
            {
                any |= bits;
                for strip in 0..=i32::from(width - 1) / 8 {
                    let byte = self.tier.byte_of(strip * 8, dy) + side * self.tier.quadrant_bytes();
                    mask[byte / 64].0[byte % 64] = (bits >> (strip * 8)) as u8;
                }
            }
        }
        any != 0
    }
}

/// A quadrant of a mask as a word a row. Bits past `radius` are wrong, but no target within
/// range is a few steps from them.
#[inline(always)]
fn dark_rows(mask: &[MaskLine], tier: Tier, quadrant: usize, radius: usize) -> [u64; 56] {
    // The spare line lets the last strip be read as high as the first.
    let mut lines = [[0; 64]; 9];
    let count = tier.quadrant_bytes() / 64;
    lines.iter_mut().zip(&mask[quadrant * count..][..count]).for_each(|(to, from)| *to = from.0);
    let mut rows = [0; 56];
    for (strip, &start) in tier.strips()[..=radius / 8].iter().enumerate() {
        let bytes = &lines.as_flattened()[start.into()..][..rows.len()];
        rows.iter_mut().zip(bytes).for_each(|(row, &byte)| *row |= u64::from(byte) << (8 * strip));
    }
    rows
}
