//! The cells that a shape covers: those whose centres are inside it, and enough of the others
//! that no step and no line passes where it is thinner than a cell.

use std::ops::Range;

use super::canvas::{Extent, WorkBudget};
use super::shape::{Point, Shape};
use crate::input::InputError;
use crate::sight::crossings;

/// Neighbouring cells of one row.
pub(super) type RowRun = (i64, Range<i64>);

/// The cells within the shape's bounding box and `limits`. It may be empty.
pub(super) fn bounds(shape: &Shape, limits: &Extent) -> Extent {
    let (least, greatest) = shape.corners();
    let along = |low: f64, high: f64, limits| {
        let spare = (1.0 - (high - low)).max(0.0) / 2.0;
        centres_between(low - spare, high + spare, limits)
    };
    Extent {
        columns: along(least.0, greatest.0, &limits.columns),
        rows: along(least.1, greatest.1, &limits.rows),
    }
}

/// Runs may overlap.
pub(super) fn cells(
    shape: &Shape,
    limits: &Extent,
    work: &mut WorkBudget,
) -> Result<Vec<RowRun>, InputError> {
    let Extent { columns, rows } = bounds(shape, limits);
    if shape.points.is_empty() || columns.is_empty() || rows.is_empty() {
        return Ok(Vec::new());
    }
    let is_small = columns.end - columns.start == 1 && rows.end - rows.start == 1;
    let runs = if !shape.is_closed {
        along_line(&shape.points, limits, work)?
    } else if is_upright_rectangle(&shape.points) {
        work.strokes(rows.end.abs_diff(rows.start))?;
        rows.map(|y| (y, columns.clone())).collect()
    } else {
        let mut runs = inside(&shape.points, limits, work)?;
        if runs.is_empty() && is_small {
            runs.push((rows.start, columns));
        }
        runs
    };
    work.cells(runs.iter().map(|(_, columns)| columns.end.abs_diff(columns.start)).sum())?;
    Ok(runs)
}

fn is_upright_rectangle(points: &[Point]) -> bool {
    let &[a, b, c, d] = points else { return false };
    [b, d] == [(c.0, a.1), (a.0, c.1)] || [d, b] == [(c.0, a.1), (a.0, c.1)]
}

fn inside(
    points: &[Point],
    limits: &Extent,
    work: &mut WorkBudget,
) -> Result<Vec<RowRun>, InputError> {
    let mut runs = Vec::new();
    for chord in chords(points, &limits.rows, work)? {
        let columns = chord
            .thin_cell()
            .map_or_else(|| centres_between(chord.low, chord.high, &limits.columns), |x| x..x + 1);
        runs.extend(limits.clip(chord.line, columns).map(|columns| (chord.line, columns)));
    }
    let swapped: Vec<Point> = points.iter().map(|&(x, y)| (y, x)).collect();
    for chord in chords(&swapped, &limits.columns, work)? {
        let column = chord.line..chord.line + 1;
        runs.extend(chord.thin_cell().and_then(|y| Some((y, limits.clip(y, column)?))));
    }
    Ok(runs)
}

/// A stretch inside a polygon, of the line through the centres of one row.
struct Chord {
    line: i64,
    low: f64,
    high: f64,
    /// Whether it only cuts a corner off something thicker, which ends within the row.
    is_corner: bool,
}

impl Chord {
    /// The cell that must stand for it, if it lies across the step between two centres.
    fn thin_cell(&self) -> Option<i64> {
        // Rows and columns may disagree about a centre that is on the outline.
        const HAIR: f64 = 1e-6;
        let holds_centre = (self.low + 0.5 + HAIR).floor() < (self.high + 0.5 - HAIR).floor();
        let middle = ((self.low + self.high) / 2.0).clamp(-1e15, 1e15);
        (!holds_centre && !self.is_corner).then_some(middle.floor() as i64)
    }
}

/// Where an outline meets the line through the centres of a row.
struct Meeting {
    line: i64,
    x: f64,
    /// The least and the greatest y of the points since the meeting before.
    passed: (f64, f64),
}

/// In the outline's own order.
fn meetings(
    points: &[Point],
    rows: &Range<i64>,
    work: &mut WorkBudget,
) -> Result<Vec<Meeting>, InputError> {
    const NONE: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);
    let (mut met, mut passed) = (Vec::new(), NONE);
    for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
        let lines = centres_between(a.1.min(b.1), a.1.max(b.1), rows);
        work.cells(1)?;
        work.strokes(lines.end.abs_diff(lines.start).div_ceil(2))?;
        passed = (passed.0.min(a.1), passed.1.max(a.1));
        for step in 0..lines.end - lines.start {
            let line = if a.1 < b.1 { lines.start + step } else { lines.end - 1 - step };
            let x = a.0 + (line as f64 + 0.5 - a.1) / (b.1 - a.1) * (b.0 - a.0);
            met.push(Meeting { line, x, passed: std::mem::replace(&mut passed, NONE) });
        }
    }
    if let Some(first) = met.first_mut() {
        first.passed = (passed.0.min(first.passed.0), passed.1.max(first.passed.1));
    }
    Ok(met)
}

fn chords(
    points: &[Point],
    rows: &Range<i64>,
    work: &mut WorkBudget,
) -> Result<Vec<Chord>, InputError> {
    // One line more on each side tells corners at the rim.
    let met = meetings(points, &(rows.start - 1..rows.end + 1), work)?;
    let count = met.len();
    let is_corner = |first: usize, second: usize| {
        let (before, after) = (&met[(first + count - 1) % count], &met[(second + 1) % count]);
        let Meeting { line, passed, .. } = met[second];
        let ends_in_row = passed.0 > line as f64 + 0.05 && passed.1 < line as f64 + 0.95;
        let widens =
            before.line == after.line && before.line != line && (before.x - after.x).abs() >= 0.5;
        second == (first + 1) % count && ends_in_row && widens
    };
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| met[a].line.cmp(&met[b].line).then(met[a].x.total_cmp(&met[b].x)));
    let lines = order.chunk_by(|&a, &b| met[a].line == met[b].line);
    let chord = |&[a, b]: &[usize; 2]| Chord {
        line: met[a].line,
        low: met[a].x,
        high: met[b].x,
        is_corner: is_corner(a, b) || is_corner(b, a),
    };
    Ok(lines.flat_map(|line| line.as_chunks().0).map(chord).collect())
}

/// The cells of the straight lines between the cells of the points.
fn along_line(
    points: &[Point],
    limits: &Extent,
    work: &mut WorkBudget,
) -> Result<Vec<RowRun>, InputError> {
    // Measured from the map, every number that the work limit lets through fits an i32.
    let (left, top) = (limits.columns.start, limits.rows.start);
    let near = |value: f64, start: i64| (value.floor() - start as f64).clamp(-1e8, 1e8) as i32;
    let corners: Vec<_> = points.iter().map(|&(x, y)| (near(x, left), near(y, top))).collect();
    let mut cells = Vec::from_iter(corners.first().copied());
    for (&from, &to) in corners.iter().zip(corners.iter().skip(1)) {
        work.strokes((from.0.abs_diff(to.0) + from.1.abs_diff(to.1)).into())?;
        cells.extend(crossings(from, to).map(|crossing| crossing.column));
    }
    let cells = cells.into_iter().map(|(x, y)| (left + i64::from(x), top + i64::from(y)));
    Ok(cells.filter_map(|(x, y)| Some((y, limits.clip(y, x..x + 1)?))).collect())
}

/// The cells, within `limits`, whose centres are above `low` and not above `high`.
fn centres_between(low: f64, high: f64, limits: &Range<i64>) -> Range<i64> {
    let first_above = |value: f64| ((value + 0.5).floor() as i64).clamp(limits.start, limits.end);
    first_above(low)..first_above(high)
}
