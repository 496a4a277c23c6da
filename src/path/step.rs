//! Single steps: their order, their cost, and which are legal.

use crate::map::{Direction, Map, Pos};

/// 3363 / 2378 is a convergent of √2: whole costs in these units rank two routes as their true
/// lengths do, unless their counts of diagonals differ by 2,378 or more.
pub(super) const STRAIGHT: u32 = 2378;
pub(super) const DIAGONAL: u32 = 3363;

/// The kind of a step. Between equally short routes the lower one wins.
///
/// Diagonals come first, and north and south before east and west, because the jumps of the
/// search only find routes that take those steps as early as they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading(pub(super) u8);

impl Heading {
    pub(super) const NORTH: Self = Self(4);
    pub(super) const SOUTH: Self = Self(5);
    pub(super) const EAST: Self = Self(6);
    pub(super) const WEST: Self = Self(7);
    pub(super) const PORTAL: Self = Self(8);

    /// The diagonals in order, each as its two links.
    pub(super) const DIAGONALS: [(Direction, Direction); 4] = [
        (Direction::North, Direction::East),
        (Direction::South, Direction::East),
        (Direction::South, Direction::West),
        (Direction::North, Direction::West),
    ];
    /// The straight headings in order.
    pub(super) const LINKS: [Direction; 4] =
        [Direction::North, Direction::South, Direction::East, Direction::West];

    const OFFSETS: [(i16, i16); 8] =
        [(1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1), (0, 1), (1, 0), (-1, 0)];

    /// The heading that moves in the sense of `dx` and `dy`, which are not both 0.
    #[inline]
    pub(super) fn towards(dx: i32, dy: i32) -> Self {
        Self([3, 4, 0, 7, 8, 6, 2, 5, 1][(dy.signum() * 3 + dx.signum() + 4) as usize])
    }

    /// The headings whose bits are set, in order.
    #[inline]
    pub(super) fn each(mut bits: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = (bits != 0).then(|| Self(bits.trailing_zeros() as u8));
            bits &= bits.wrapping_sub(1);
            first
        })
    }

    #[inline]
    pub(super) const fn bit(self) -> u8 {
        1 << self.0
    }

    #[inline]
    pub(super) const fn offset(self) -> (i16, i16) {
        Self::OFFSETS[self.0 as usize % 8]
    }

    #[inline]
    pub(super) const fn is_diagonal(self) -> bool {
        self.0 < 4
    }

    #[inline]
    pub(super) const fn cost(self) -> u32 {
        if self.is_diagonal() { DIAGONAL } else { STRAIGHT }
    }

    /// Where `count` steps from `at` end, on the same layer.
    #[inline]
    pub(super) const fn advance(self, at: Pos, count: u16) -> Pos {
        let (dx, dy) = self.offset();
        Pos::new(
            at.x.wrapping_add((dx as u16).wrapping_mul(count)),
            at.y.wrapping_add((dy as u16).wrapping_mul(count)),
            at.layer,
        )
    }
}

/// One step of a route: along a link, diagonally, or through a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub(super) to: Pos,
    pub(super) heading: Heading,
}

impl Step {
    /// A step that stays on its layer.
    #[inline]
    pub(super) const fn level(from: Pos, heading: Heading) -> Self {
        Self { to: heading.advance(from, 1), heading }
    }

    /// Where it lands.
    #[inline]
    pub const fn to(self) -> Pos {
        self.to
    }

    /// Whether its length is √2. Every other step, a portal too, has length 1.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.heading.is_diagonal()
    }
}

/// What to do next on the way to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The position is the goal, layer included.
    Arrived,
    /// Take this step.
    Step(Step),
    /// No route leads there now.
    Unreachable,
}

/// Visits every step that is legal now, in the order that settles ties.
pub(crate) fn for_each_step(map: &Map, from: Pos, mut visit: impl FnMut(Step)) {
    if map.diagonal() {
        for (heading, (first, second)) in (0..).map(Heading).zip(Heading::DIAGONALS) {
            if let Some(to) = map.diagonal_step(from, first, second) {
                visit(Step { to, heading });
            }
        }
    }
    for (heading, direction) in (Heading::NORTH.0..).map(Heading).zip(Heading::LINKS) {
        if let Some(to) = map.step(from, direction) {
            visit(Step { to, heading });
        }
    }
    map.portals(from).for_each(|to| visit(Step { to, heading: Heading::PORTAL }));
}

/// The cost between two columns over open ground.
#[inline]
pub(super) fn open_cost(from: Pos, to: Pos, diagonal: bool) -> u64 {
    let (dx, dy) = (u64::from(from.x.abs_diff(to.x)), u64::from(from.y.abs_diff(to.y)));
    let saved = if diagonal { dx.min(dy) * u64::from(2 * STRAIGHT - DIAGONAL) } else { 0 };
    (dx + dy) * u64::from(STRAIGHT) - saved
}

/// The steps between two columns over open ground, without diagonals.
#[inline]
pub(super) fn steps_apart(from: Pos, to: Pos) -> u32 {
    u32::from(from.x.abs_diff(to.x)) + u32::from(from.y.abs_diff(to.y))
}
