//! View masks over uneven ground, where a shadow depends on more than its blocker's offset.
//!
//! The lines from 32 neighbouring cells to one offset pass their columns side by side. So they
//! are walked together, a lane each, with no gathering. The masks know only of ends that can be
//! stood on.

use super::paths::{Part, Path, Step};
use super::relief::{Eye, Terrain};
use super::{Caster, MaskLine, Square, Tier};
use crate::bits::bits_of;
use crate::map::{Map, Plane, Pos};

/// The side of a square of viewpoints.
pub(super) const LANES: usize = 32;
type Lanes = [i16; LANES];

/// As a lower bound, it leaves no room; as a span's bottom, it is never met.
const NONE: i16 = i16::MAX;

/// The ends on one layer, by column of the window.
#[derive(Clone)]
struct Ends {
    heights: Vec<i16>,
    /// [`NONE`] where there is no end, or it is inside a span.
    below: Vec<i16>,
    above: Vec<i16>,
}

/// The window round a square, with its heights in 16 bits: from just under the lowest eye.
pub(super) struct UnevenWindow<'a> {
    terrain: Terrain<'a>,
    square: Square,
    layers: [u8; 2],
    tier: Tier,
    side: usize,
    sources: Ends,
    targets: Ends,
    /// A plane with the bottom of each column's first span, one with its top, and so on.
    spans: Vec<i16>,
    /// By column: the most spans that it or any of the next 31 has.
    depths: Vec<u8>,
    /// Some lines may rise too far for 16 bits.
    is_steep: bool,
}

/// Which cells of a square's `row` can be stood on.
pub(super) fn footing(map: &Map, square: Square, row: usize, layer: u8) -> u32 {
    map.row_bits(Plane::Footing, square.x, square.y + row as i32, layer) as u32
}

/// About how many lines could be walked in the time that it takes to build a square's masks.
pub(super) fn cost_in_lines(map: &Map, square: Square, [from, to]: [u8; 2], tier: Tier) -> u64 {
    let (radius, side) = (tier.radius() as i32, LANES + 2 * tier.radius());
    let rows = (0..LANES).filter(|&row| footing(map, square, row, from) != 0).count();
    let has_targets = |y: &i32| {
        let bits = map.row_bits(Plane::Footing, square.x - radius, square.y + y, to);
        bits << 128usize.saturating_sub(side) != 0
    };
    let target_rows = (-radius..radius + LANES as i32).filter(has_targets).count();
    (rows * 5 * tier.radius().pow(2) * target_rows / side) as u64 + least_cost(tier)
}

/// The part of that which goes to reading the window.
pub(super) fn least_cost(tier: Tier) -> u64 {
    (LANES + 2 * tier.radius()).pow(2) as u64 / 4
}

impl<'a> UnevenWindow<'a> {
    /// `None` if the eyes are too far apart in height.
    #[inline(never)]
    pub(super) fn new(
        terrain: Terrain<'a>,
        square: Square,
        layers: [u8; 2],
        tier: Tier,
    ) -> Option<Self> {
        let (map, radius) = (terrain.map, tier.radius());
        let side = LANES + 2 * radius;
        let columns = |margin: usize| {
            let on_map = move |start: i32, size: u16| {
                let all =
                    (margin..side - margin).map(move |at| (at, start + at as i32 - radius as i32));
                all.filter(move |it| (0..size.into()).contains(&it.1))
            };
            on_map(square.y, map.height()).flat_map(move |(row, y)| {
                on_map(square.x, map.width())
                    .map(move |(column, x)| (row * side + column, x as u16, y as u16))
            })
        };
        let eyes = [(layers[0], radius), (layers[1], 0)].map(|(layer, margin)| {
            let cells = columns(margin).map(|(number, x, y)| (number, Pos::new(x, y, layer)));
            let standing = cells.filter(|&(_, at)| map.cell(at).has_footing());
            Vec::from_iter(standing.map(|(number, at)| (number, terrain.eye(at))))
        });
        let heights = || eyes.iter().flatten().map(|(_, eye)| eye.height);
        let (lowest, highest) = (heights().min()?, heights().max()?);
        let ceiling = i16::try_from(highest - lowest + 3).ok()? - 1;
        let narrow =
            |height: i32| (height.saturating_sub(lowest - 1)).clamp(0, ceiling.into()) as i16;
        let [sources, targets] = eyes.map(|eyes| {
            let [heights, below, above] = [0, NONE, 0].map(|value| vec![value; side * side]);
            let mut ends = Ends { heights, below, above };
            for (number, Eye { height, below, above, .. }) in eyes {
                ends.heights[number] = narrow(height);
                ends.below[number] = if below < height { narrow(below) } else { NONE };
                ends.above[number] = narrow(above);
            }
            ends
        });

        let (mut spans, mut depths) = (Vec::new(), vec![0; side * side]);
        columns(0).for_each(|(number, x, y)| {
            let all = terrain.spans(x.into(), y.into()).iter();
            for (depth, span) in
                all.filter(|it| it.top >= lowest && it.bottom <= highest).enumerate()
            {
                let first = 2 * depth * side * side;
                if first == spans.len() {
                    spans.resize(first + side * side, NONE);
                    spans.resize(first + 2 * side * side, 0);
                }
                spans[first + number] = narrow(span.bottom);
                spans[first + side * side + number] = narrow(span.top);
                depths[number] = depth + 1;
            }
        });
        let mut depths: Vec<u8> =
            depths.into_iter().map(u8::try_from).collect::<Result<_, _>>().ok()?;
        for reach in [1, 2, 4, 8, 16] {
            let later = depths[reach..].to_vec();
            depths.iter_mut().zip(later).for_each(|(depth, later)| *depth = later.max(*depth));
        }
        let is_steep = highest - lowest > Part::greatest_rise(tier);
        Some(Self {
            terrain,
            square,
            layers,
            tier,
            side,
            sources,
            targets,
            spans,
            depths,
            is_steep,
        })
    }

    /// Writes the masks of the cells in one row of the square, one after the other, and says which
    /// of them have any clear line.
    #[inline(always)]
    pub(super) fn build_row(&self, caster: impl Caster, row: usize, masks: &mut [MaskLine]) -> u32 {
        let (tier, mut any_clear) = (self.tier, [0; LANES]);
        let origin = (row + tier.radius()) * self.side + tier.radius();
        for (down, paths) in (0..).zip(Path::all(tier)) {
            for (sign_x, sign_y) in
                [(1, 1), (-1, 1), (1, -1), (-1, -1)].into_iter().take(if down == 0 { 2 } else { 4 })
            {
                let strides = [sign_x as isize, sign_y as isize * self.side as isize];
                for (first, paths) in (0..).step_by(8).zip(paths.chunks(8)) {
                    let mut bytes = [0; LANES];
                    for (across, path) in (first..).zip(paths).filter(|it| it.0 > 0 || sign_x > 0) {
                        let offset = (sign_x * across, sign_y * down);
                        let clear = self.clear_lines(caster, row, origin, offset, strides, path);
                        bytes = from_fn(|lane| bytes[lane] | clear[lane] & 1 << (across % 8));
                    }
                    let byte = tier.byte_of(sign_x * first.max(1), sign_y * down);
                    for (mask, clear) in masks.chunks_exact_mut(tier.lines()).zip(bytes) {
                        mask[byte / 64].0[byte % 64] = !clear as u8;
                    }
                    any_clear = from_fn(|lane| any_clear[lane] | bytes[lane]);
                }
            }
        }
        any_clear.iter().rev().fold(0, |bits, &clear| bits << 1 | u32::from(clear != 0))
    }

    /// All ones in each lane whose line to `offset` is clear.
    #[inline(always)]
    fn clear_lines(
        &self,
        caster: impl Caster,
        row: usize,
        origin: usize,
        offset: (i32, i32),
        strides: [isize; 2],
        path: &Path,
    ) -> Lanes {
        // Those on one cell see each other even with their eyes inside a span.
        if offset == (0, 0) {
            return self.walk_singly(row, offset);
        }
        let end =
            origin.wrapping_add_signed(offset.0 as isize + offset.1 as isize * self.side as isize);
        let ends = [(&self.sources, origin, path.exit), (&self.targets, end, path.exit.mirrored())];
        let (source, target) =
            (lanes(&self.sources.below, origin), lanes(&self.targets.below, end));
        let present: Lanes = from_fn(|lane| all_if(source[lane].max(target[lane]) < NONE));
        if is_none(&present) {
            return present;
        }
        let lines = Lines::between(
            caster,
            lanes(&self.sources.heights, origin),
            lanes(&self.targets.heights, end),
        );
        let greatest = Part::greatest_rise(self.tier) as u16;
        if self.is_steep && (0..LANES).any(|it| present[it] != 0 && lines.rise[it] > greatest) {
            return self.walk_singly(row, offset);
        }
        let mut clear = present;
        for (ends, at, part) in ends {
            let ([top, bottom], below, above) =
                (lines.heights(part), lanes(&ends.below, at), lanes(&ends.above, at));
            clear = from_fn(|lane| {
                clear[lane] & all_if(bottom[lane] > below[lane]) & all_if(top[lane] < above[lane])
            });
        }
        let column = |step: &Step| {
            origin.wrapping_add_signed(
                isize::from(step.across) * strides[0] + isize::from(step.down) * strides[1],
            )
        };
        for steps in path.columns.chunks(8) {
            if is_none(&clear) {
                return clear;
            }
            for step in steps {
                clear = self.missing(column(step), &lines, step.part, clear);
            }
        }
        for step in &path.corners {
            let one = self.missing(
                column(step).wrapping_add_signed(-strides[0]),
                &lines,
                step.part,
                clear,
            );
            let other = self.missing(
                column(step).wrapping_add_signed(-strides[1]),
                &lines,
                step.part,
                clear,
            );
            clear = from_fn(|lane| one[lane] | other[lane]);
        }
        clear
    }

    /// Those of `clear` whose `part` misses every span, in the columns from `at` on.
    #[inline(always)]
    fn missing(
        &self,
        at: usize,
        lines: &Lines<impl Caster>,
        part: Part,
        mut clear: Lanes,
    ) -> Lanes {
        let [top, bottom] = lines.heights(part);
        let plane = self.depths.len();
        for depth in 0..usize::from(self.depths[at]) {
            let first = at + 2 * depth * plane;
            let (bottoms, tops) = (lanes(&self.spans, first), lanes(&self.spans, first + plane));
            for lane in 0..LANES {
                clear[lane] &=
                    all_if(bottoms[lane] > top[lane]) | all_if(bottom[lane] > tops[lane]);
            }
        }
        clear
    }

    #[inline(never)]
    fn walk_singly(&self, row: usize, (dx, dy): (i32, i32)) -> Lanes {
        let Self { terrain, square, layers, .. } = *self;
        let moved = Square { x: square.x + dx, y: square.y + dy, ..square };
        let both = footing(terrain.map, square, row, layers[0])
            & footing(terrain.map, moved, row, layers[1]);
        let mut clear = [0; LANES];
        for lane in bits_of(both.into()) {
            let eye = |square: Square, layer| {
                terrain.eye(Pos::new(
                    (square.x + lane as i32) as u16,
                    (square.y + row as i32) as u16,
                    layer,
                ))
            };
            clear[lane] = all_if(terrain.is_clear(&eye(square, layers[0]), &eye(moved, layers[1])));
        }
        clear
    }
}

/// A line in each lane.
struct Lines<C> {
    caster: C,
    low: Lanes,
    high: Lanes,
    rise: [u16; LANES],
    /// All ones where the line goes up.
    is_rising: [u16; LANES],
}

impl<C: Caster> Lines<C> {
    #[inline(always)]
    fn between(caster: C, from: &Lanes, to: &Lanes) -> Self {
        let low: Lanes = from_fn(|lane| from[lane].min(to[lane]));
        let high: Lanes = from_fn(|lane| from[lane].max(to[lane]));
        let rise = from_fn(|lane| (high[lane] - low[lane]) as u16);
        Self {
            caster,
            low,
            high,
            rise,
            is_rising: from_fn(|lane| all_if(to[lane] > from[lane]) as u16),
        }
    }

    /// The greatest height in `part`, rounded down, and the least, rounded up. Against whole
    /// heights, those compare as the exact ones do.
    #[inline(always)]
    fn heights(&self, Part { to_end, from_start }: Part) -> [Lanes; 2] {
        let swap: [u16; LANES] = from_fn(|lane| self.is_rising[lane] & (to_end ^ from_start));
        let up = self.caster.high_products(self.rise, from_fn(|lane| from_start ^ swap[lane]));
        let down = self.caster.high_products(self.rise, from_fn(|lane| to_end ^ swap[lane]));
        [
            from_fn(|lane| self.low[lane] + up[lane] as i16),
            from_fn(|lane| self.high[lane] - down[lane] as i16),
        ]
    }
}

/// Unlike the standard one it is always inlined, and so gets the caller's vector instructions.
#[inline(always)]
fn from_fn<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; LANES] {
    let mut lanes = [T::default(); LANES];
    for (lane, it) in lanes.iter_mut().enumerate() {
        *it = value(lane);
    }
    lanes
}

#[inline(always)]
fn lanes(plane: &[i16], at: usize) -> &Lanes {
    plane.get(at..at + LANES).and_then(<[i16]>::first_chunk).expect("the window holds every line")
}

#[inline(always)]
fn all_if(holds: bool) -> i16 {
    -i16::from(holds)
}

#[inline(always)]
fn is_none(lanes: &Lanes) -> bool {
    lanes.iter().fold(0, |any, lane| any | lane) == 0
}
