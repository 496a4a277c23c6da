//! Stepping along a line, from column to column.

use crate::map::Pos;

/// One move of a segment from a column into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crossing {
    /// The column that it enters.
    pub(crate) column: (i32, i32),
    /// If it does so exactly through a grid corner, the two columns that it only touches, the
    /// one with the lower y first.
    pub(crate) touched: Option<[(i32, i32); 2]>,
}

/// The columns of the segment between two centres, in order: not the first, but the last.
#[inline(always)]
pub(crate) fn crossings(from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = Crossing> {
    let (across, down) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
    let (step_x, step_y) = ((to.0 - from.0).signum(), (to.1 - from.1).signum());
    let (mut x, mut y) = from;
    // Positive while the next vertical grid line comes before the next horizontal one.
    let mut lead = across - down;
    std::iter::from_fn(move || {
        if (x, y) == to {
            return None;
        }
        let touched = (lead == 0).then(|| {
            let (beside, ahead) = ((x + step_x, y), (x, y + step_y));
            if step_y > 0 { [beside, ahead] } else { [ahead, beside] }
        });
        // Without branches, which the processor could not foresee.
        let (in_x, in_y) = (-i32::from(lead >= 0), -i32::from(lead <= 0));
        (x, y) = (x + (step_x & in_x), y + (step_y & in_y));
        lead += ((2 * across) & in_y) - ((2 * down) & in_x);
        Some(Crossing { column: (x, y), touched })
    })
}

/// Where a line enters and leaves a column on its way, from 0 at its start to 1 at its end.
#[cfg(feature = "cli")]
pub(crate) fn part_within(from: Pos, to: Pos, column: Pos) -> [f32; 2] {
    let (course, Course { across, down }) =
        (Course::between(from, to), Course::between(from, column));
    course.inside(across, down).map(|along| along as f32 / course.length() as f32)
}

/// A line by how far it goes across and down, for asking where along it a column lies.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub(super) across: i64,
    pub(super) down: i64,
}

impl Course {
    #[inline]
    pub(super) fn between(from: Pos, to: Pos) -> Self {
        Self { across: from.x.abs_diff(to.x).into(), down: from.y.abs_diff(to.y).into() }
    }

    /// The length of the line, in units that make every crossing a whole number of them.
    #[inline]
    pub(super) fn length(self) -> i64 {
        2 * self.across.max(1) * self.down.max(1)
    }

    /// Where the line leaves a column other than its last. See [`Course::inside`].
    #[inline(always)]
    pub(super) fn exit(self, across: i64, down: i64) -> i64 {
        // An edge that it never reaches comes out as far as its end, or farther.
        let edge = |number: i64, count: i64, other: i64| {
            (2 * number + 1 + i64::from(count == 0)) * other.max(1)
        };
        edge(across, self.across, self.down).min(edge(down, self.down, self.across))
    }

    /// Where the line enters and leaves the column this far across and down from its start. For
    /// one that it only touches, both are the corner.
    #[inline]
    pub(super) fn inside(self, across: i64, down: i64) -> [i64; 2] {
        let entry = ((2 * across - 1) * self.down.max(1)).max((2 * down - 1) * self.across.max(1));
        [entry.max(0), self.exit(across, down).min(self.length())]
    }
}
