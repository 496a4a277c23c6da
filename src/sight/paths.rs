//! For each offset in a quadrant, the columns that the line to it passes, and where along it.

use std::sync::OnceLock;

use super::walk::{Course, Crossing, crossings};
use super::{DISC_HEIGHTS, Tier};

/// A part of a line, by the shares of its length that lie before the part's end and after the
/// part's start. A share counts 65,536ths, rounded up.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub(super) to_end: u16,
    pub(super) from_start: u16,
}

impl Part {
    /// A share of a rise no greater than this, rounded down, is exact.
    pub(super) const fn greatest_rise(tier: Tier) -> i32 {
        (1 << 16) / (2 * tier.radius() as i32)
    }

    fn new(course: Course, [start, end]: [i64; 2]) -> Self {
        let share = |along: i64| ((along << 16) + course.length() - 1) / course.length();
        Self { to_end: share(end) as u16, from_start: share(course.length() - start) as u16 }
    }

    /// The same part, counted from the line's other end.
    #[inline(always)]
    pub(super) fn mirrored(self) -> Self {
        Self { to_end: self.from_start, from_start: self.to_end }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) across: u8,
    pub(super) down: u8,
    pub(super) part: Part,
}

#[derive(Default)]
pub(super) struct Path {
    /// The point at which it leaves its first column.
    pub(super) exit: Part,
    /// The columns between its ends.
    pub(super) columns: Vec<Step>,
    /// The corners that it goes through, each by the column that it enters there.
    pub(super) corners: Vec<Step>,
}

impl Path {
    /// By `down`, and then by `across`, for the offsets within the tier's disc.
    pub(super) fn all(tier: Tier) -> &'static [Vec<Self>] {
        static PATHS: [OnceLock<Vec<Vec<Path>>>; 4] = [const { OnceLock::new() }; 4];
        let row = |down: usize| {
            let width = DISC_HEIGHTS[tier.radius()][down].into();
            (0..width).map(|across| Self::new(across, down as i32)).collect()
        };
        PATHS[tier as usize].get_or_init(|| (0..=tier.radius()).map(row).collect())
    }

    fn new(across: i32, down: i32) -> Self {
        let course = Course { across: across.into(), down: down.into() };
        let exit = Part::new(course, [course.inside(0, 0)[1]; 2]);
        let mut path = Self { exit, ..Self::default() };
        for Crossing { column: (x, y), touched } in crossings((0, 0), (across, down)) {
            let inside = course.inside(x.into(), y.into());
            let step =
                |ends| Step { across: x as u8, down: y as u8, part: Part::new(course, ends) };
            path.corners.extend(touched.map(|_| step([inside[0]; 2])));
            path.columns.extend(((x, y) != (across, down)).then(|| step(inside)));
        }
        path
    }
}
