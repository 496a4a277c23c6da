//! Building the masks of watchers with `lookahead`, and towards targets with a `size`.
//!
//! The views from the cells near the watcher are united, and then spread backwards along the links,
//! so that a cell is lit if a few steps from it reach a lit one. All that happens in a *frame*: the
//! square round the watcher that holds the ends of its lines, as a word a row.

use super::joint_view::{QuadrantRows, SOURCE_SIDE, joint_view};
use super::{DISC_HEIGHTS, MaskLine, Square, Tier};
use crate::map::{Channel, Direction, Map, Plane, Pos};

/// What is true of some columns.
#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Cells(Plane, u8),
    /// For lines between two layers.
    Opaque([u8; 2]),
    /// A cell on the first layer is hidden from the second by a floor.
    Covered([u8; 2]),
}

/// The facts about all the frames of one square, each read from the map once.
struct Facts<'a> {
    map: &'a Map,
    square: Square,
    /// The distance from a watcher to its frame's edge.
    half: usize,
    known: Vec<(Fact, Vec<[u128; 2]>)>,
}

impl Facts<'_> {
    #[inline(never)]
    fn read(&self, fact: Fact) -> Vec<[u128; 2]> {
        let (map, rule) = (self.map, self.map.rule(Channel::SIGHT));
        let bits = |x, y| match fact {
            Fact::Cells(plane, layer) => map.row_bits(plane, x, y, layer),
            Fact::Opaque(layers) => rule.opaque_row(x, y, layers),
            Fact::Covered([layer, high]) => rule.covered_row(x, y, layer, high),
        };
        let (half, side) = (self.half as i32, (self.square.side + 2 * self.half) as i32);
        let (left, top) = (self.square.x - half, self.square.y - half);
        let row = |y| [bits(left, y), if side > 128 { bits(left + 128, y) } else { 0 }];
        let rows = Vec::from_iter((top..top + side).map(row));
        if rows.iter().all(|row| *row == [0; 2]) { Vec::new() } else { rows }
    }

    /// The rows of the frame round `from`, or none if the fact holds nowhere near.
    #[inline(always)]
    fn frame(&mut self, fact: Fact, from: Pos) -> impl Iterator<Item = u128> {
        let number = self.known.iter().take_while(|known| known.0 != fact).count();
        if number == self.known.len() {
            self.known.push((fact, self.read(fact)));
        }
        let (x, y) = (i32::from(from.x) - self.square.x, i32::from(from.y) - self.square.y);
        let (side, x) = (2 * self.half + 1, x as u32 % 32);
        let rows = self.known[number].1.iter().skip(y as usize).take(side);
        let within = (1 << side) - 1;
        rows.map(move |&[first, second]| {
            (first >> x | u128::from((second as u64) << 1 << (63 - x)) << 64) & within
        })
    }

    /// The square of `steps` round `from`.
    #[inline(always)]
    fn near(&mut self, fact: Fact, from: Pos, steps: usize) -> [u8; SOURCE_SIDE] {
        let (mut rows, skipped) = ([0; SOURCE_SIDE], self.half - steps);
        for (row, bits) in rows[..=2 * steps].iter_mut().zip(self.frame(fact, from).skip(skipped)) {
            *row = (bits >> skipped) as u8 & u8::MAX >> (7 - 2 * steps);
        }
        rows
    }
}

/// A cell by its column, and by its row among those of all the frames.
type Place = (u32, usize);

pub(super) struct SpreadMasks<'a> {
    facts: Facts<'a>,
    tier: Tier,
    /// From the watcher.
    steps: usize,
    /// From the target.
    end_steps: usize,
    /// The layers that targets can step onto. Each of the next three has a frame for each.
    layers: Vec<u8>,
    /// The cells that can be stepped from in the usual way.
    footing: Vec<u128>,
    walkable: Vec<u128>,
    lit: Vec<u128>,
    /// The steps from the other cells.
    special_steps: Vec<[Place; 2]>,
    /// By layer: the cells near the watcher, in the square of `steps` round it.
    sources: Vec<(u8, [u8; SOURCE_SIDE])>,
    goals: Vec<u128>,
    blockers: Vec<u32>,
}

impl<'a> SpreadMasks<'a> {
    /// Only where it [has masks](super::has_masks).
    pub(super) fn new(map: &'a Map, square: Square, tier: Tier, steps: u8, size: u8) -> Self {
        let (steps, end_steps) = (usize::from(steps), usize::from(steps + size));
        let facts = Facts { map, square, half: tier.radius() + end_steps, known: Vec::new() };
        let (layers, [footing, walkable, lit, goals], special_steps, sources, blockers) =
            Default::default();
        Self {
            facts,
            tier,
            steps,
            end_steps,
            layers,
            footing,
            walkable,
            lit,
            special_steps,
            sources,
            goals,
            blockers,
        }
    }

    /// Writes the mask from `from` to `layer`, and says whether anything is blocked.
    #[inline(always)]
    pub(super) fn build(&mut self, from: Pos, layer: u8, mask: &mut [MaskLine]) -> bool {
        self.find_sources(from);
        self.find_steps(from, layer);
        self.lit.clear();
        self.lit.resize(self.footing.len(), 0);
        for number in 0..self.layers.len() {
            for source in 0..self.sources.len() {
                self.light(from, self.sources[source], number);
            }
        }
        for _ in 0..self.end_steps {
            self.spread();
        }
        self.fold(mask)
    }

    #[inline(always)]
    fn find_sources(&mut self, from: Pos) {
        let (facts, steps) = (&mut self.facts, self.steps);
        let mut near = |plane| facts.near(Fact::Cells(plane, from.layer), from, steps);
        self.sources.clear();
        if near(Plane::Special) == [0; SOURCE_SIDE] {
            let [footing, walkable] = [near(Plane::Footing), near(Plane::Walkable)]
                .map(|rows| rows.iter().rev().fold(0, |word, &row| word << 8 | u64::from(row)));
            let mut reached = 1 << (9 * steps);
            for _ in 0..steps {
                let starts = reached & footing;
                reached |= (starts << 1 | starts >> 1 | starts << 8 | starts >> 8) & walkable;
            }
            let [rows @ .., _] = reached.to_le_bytes();
            return self.sources.push((from.layer, rows));
        }
        for at in facts.map.cells_near(from, steps as u8) {
            let number = self.sources.iter().take_while(|known| known.0 != at.layer).count();
            if number == self.sources.len() {
                self.sources.push((at.layer, [0; SOURCE_SIDE]));
            }
            let [x, y] = [(at.x, from.x), (at.y, from.y)]
                .map(|(at, from)| usize::from(at) + steps - usize::from(from));
            self.sources[number].1[y] |= 1 << x;
        }
    }

    /// Starts from the targets' `layer`. Ramps bring in further ones.
    #[inline(always)]
    fn find_steps(&mut self, from: Pos, layer: u8) {
        let Self { facts, layers, footing, walkable, special_steps, .. } = self;
        let (map, half, side) = (facts.map, facts.half as i32, 2 * facts.half + 1);
        let (left, top) = (i32::from(from.x) - half, i32::from(from.y) - half);
        *layers = vec![layer];
        footing.clear();
        walkable.clear();
        special_steps.clear();
        while let Some(&current) = layers.get(footing.len() / side) {
            let first = footing.len();
            for (rows, plane) in
                [(&mut *footing, Plane::Footing), (&mut *walkable, Plane::Walkable)]
            {
                rows.extend(facts.frame(Fact::Cells(plane, current), from));
                rows.resize(first + side, 0);
            }
            for (y, special) in facts.frame(Fact::Cells(Plane::Special, current), from).enumerate()
            {
                let mut cells = special & footing[first + y];
                footing[first + y] &= !special;
                while cells != 0 {
                    let x = cells.trailing_zeros();
                    let at = Pos::new((left + x as i32) as u16, (top + y as i32) as u16, current);
                    for to in Direction::ALL.into_iter().filter_map(|way| map.step(at, way)) {
                        let (end_x, end_y) = (i32::from(to.x) - left, i32::from(to.y) - top);
                        if [end_x, end_y].iter().all(|end| (0..=2 * half).contains(end)) {
                            let number =
                                layers.iter().take_while(|&&known| known != to.layer).count();
                            layers.extend((number == layers.len()).then_some(to.layer));
                            special_steps.push([
                                (x, first + y),
                                (end_x as u32, number * side + end_y as usize),
                            ]);
                        }
                    }
                    cells &= cells - 1;
                }
            }
        }
    }

    /// Adds what the `sources` on one layer see to the frame with this `number`.
    #[inline(always)]
    fn light(
        &mut self,
        from: Pos,
        (own_layer, mut sources): (u8, [u8; SOURCE_SIDE]),
        number: usize,
    ) {
        let (facts, steps, layer) = (&mut self.facts, self.steps, self.layers[number]);
        if !facts.map.rule(Channel::SIGHT).joins(layer, own_layer) {
            return;
        }
        if own_layer < layer {
            let covered = facts.near(Fact::Covered([own_layer, layer]), from, steps);
            sources.iter_mut().zip(covered).for_each(|(sources, covered)| *sources &= !covered);
        }
        // A quadrant's rows and bits count outwards from `steps` behind the watcher.
        let (half, radius) = (facts.half, facts.half + steps);
        let mut opaque: [QuadrantRows; 4] = [[0; _]; 4];
        for (y, row) in facts.frame(Fact::Opaque([own_layer, layer]), from).enumerate() {
            // No line that matters comes to the frame's corners.
            let width = usize::from(DISC_HEIGHTS[half + 1][y.abs_diff(half)]).min(half + 1);
            let sides =
                [(row >> (half - steps)) as u64, ((row << (63 - radius)) as u64).reverse_bits()];
            for (west, bits) in sides.into_iter().enumerate() {
                let bits = bits & ((1 << (steps + width)) - 1);
                for (quadrant, outwards) in
                    [(west, (y + steps).checked_sub(half)), (2 + west, radius.checked_sub(y))]
                {
                    if let Some(outwards) = outwards {
                        opaque[quadrant][outwards] = bits;
                    }
                }
            }
        }
        let mut seen = [0; 128];
        for (quadrant, opaque) in opaque.iter().enumerate() {
            let (is_west, is_north, mut sources) = (quadrant % 2 == 1, quadrant >= 2, sources);
            if is_west {
                sources = sources.map(|row| row.reverse_bits() >> (7 - 2 * steps));
            }
            if is_north {
                sources[..=2 * steps].reverse();
            }
            let lit = joint_view(opaque, sources, radius, &mut self.blockers);
            for (outwards, &lit) in lit[..=radius].iter().enumerate().filter(|(_, lit)| **lit != 0)
            {
                seen[if is_north { radius - outwards } else { half - steps + outwards }] |=
                    match is_west {
                        true => u128::from(lit.reverse_bits() >> (63 - radius)),
                        false => u128::from(lit) << (half - steps),
                    };
            }
        }
        if layer < own_layer {
            let covered = facts.frame(Fact::Covered([layer, own_layer]), from);
            seen.iter_mut().zip(covered).for_each(|(seen, covered)| *seen &= !covered);
        }
        let lit = &mut self.lit[number * (2 * half + 1)..][..=2 * half];
        lit.iter_mut().zip(seen).for_each(|(lit, seen)| *lit |= seen);
    }

    /// Lights the cells that are one step from a lit one.
    #[inline(always)]
    fn spread(&mut self) {
        let Self { facts, footing, walkable, lit, goals, special_steps, .. } = self;
        let reaches = |&[start, (x, y)]: &[Place; 2]| (lit[y] >> x & 1 != 0).then_some(start);
        let (special, side) =
            (Vec::from_iter(special_steps.iter().filter_map(reaches)), 2 * facts.half + 1);
        for ((lit, footing), walkable) in
            lit.chunks_mut(side).zip(footing.chunks(side)).zip(walkable.chunks(side))
        {
            goals.clear();
            goals.push(0);
            goals.extend(lit.iter().zip(walkable).map(|(lit, walkable)| lit & walkable));
            goals.push(0);
            for ((lit, footing), goals) in lit.iter_mut().zip(footing).zip(goals.windows(3)) {
                *lit |= footing & (goals[0] | goals[1] << 1 | goals[1] >> 1 | goals[2]);
            }
        }
        special.into_iter().for_each(|(x, y)| lit[y] |= 1 << x);
    }

    #[inline(always)]
    fn fold(&self, mask: &mut [MaskLine]) -> bool {
        let (half, radius) = (self.facts.half as i32, self.tier.radius() as i32);
        let mut any = 0;
        mask.fill(MaskLine::CLEAR);
        for dy in -radius..=radius {
            let dark = !self.lit[(half + dy) as usize];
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
