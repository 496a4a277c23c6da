//! The heights of a map, as small steps from cell to cell.
//!
//! A square is stored whole, however few of its cells have heights, so that the memory which it
//! takes in a map is in proportion to its bytes.

use super::error::{SavedMapError, require};
use super::v1::{self, SQUARE_SIDE as SIDE, Steps};
use crate::map::{CHUNK, Edit, Heights, Map, Pos};

const MALFORMED: &str = "its heights are malformed";

/// A cell's floor, raise, depth and height: 0 for the default, and else 1 more than the value.
type Codes = [i32; 4];

fn codes(heights: Heights) -> Codes {
    let raise = Some(heights.raise()).filter(|&raise| raise > 0);
    [heights.floor(), raise, heights.depth(), heights.height()]
        .map(|value| value.map_or(0, |value| i32::from(value) + 1))
}

fn heights(codes: Codes) -> Option<Heights> {
    let setters =
        [Heights::with_floor, Heights::with_raise, Heights::with_depth, Heights::with_height];
    let mut given = codes.into_iter().zip(setters).filter(|&(code, _)| code != 0);
    given.try_fold(Heights::default(), |heights, (code, with)| {
        Some(with(heights, u16::try_from(code.checked_sub(1)?).ok()?))
    })
}

/// The cells of a square row by row, each with its column and row within it.
fn cells(corner: Pos) -> impl Iterator<Item = (Pos, usize, usize)> {
    (0..SIDE * SIDE)
        .map(|index| (index % SIDE, index / SIDE))
        .map(move |(x, y)| (Pos::new(corner.x + x as u16, corner.y + y as u16, corner.layer), x, y))
}

/// What a cell's steps start from: the cell to its west or, first in a row, to its north.
#[derive(Default)]
struct Neighbours {
    west: Codes,
    row_start: Codes,
}

impl Neighbours {
    fn of(&self, x: usize) -> Codes {
        if x == 0 { self.row_start } else { self.west }
    }

    fn pass(&mut self, x: usize, codes: Codes) {
        self.west = codes;
        if x == 0 {
            self.row_start = codes;
        }
    }
}

pub(super) fn store(map: &Map) -> v1::Heights {
    let mut stored = v1::Heights::default();
    for (Pos { x, y, layer }, block) in map.blocks().filter(|(_, block)| block.has_heights()) {
        let starts = |first: u16| (first..first + CHUNK as u16).step_by(SIDE);
        for corner in starts(y).flat_map(|y| starts(x).map(move |x| Pos::new(x, y, layer))) {
            if cells(corner).all(|(at, ..)| block.heights(at.x, at.y) == Heights::default()) {
                continue;
            }
            let (mut steps, mut neighbours) = ([Steps::default(); 4], Neighbours::default());
            for (at, x, y) in cells(corner) {
                let before = neighbours.of(x);
                let is_void = map.cell(at).is_void();
                let codes = if is_void { before } else { codes(block.heights(at.x, at.y)) };
                (0..4).for_each(|column| steps[column][y][x] = codes[column] - before[column]);
                neighbours.pass(x, codes);
            }
            stored.squares.push((corner.x, corner.y, layer));
            steps.iter().zip(&mut stored.columns).for_each(|(steps, bytes)| v1::put(steps, bytes));
        }
    }
    stored
}

/// Gives the heights to a map that has its cells.
pub(super) fn load(stored: &v1::Heights, map: &mut Map) -> Result<(), SavedMapError> {
    let malformed = || SavedMapError::Damaged(MALFORMED);
    let mut columns = stored.columns.each_ref().map(Vec::as_slice);
    for &(x, y, layer) in &stored.squares {
        let corner = Pos::new(x, y, layer);
        map.check_bounds(corner)?;
        require((x | y).is_multiple_of(SIDE as u16), "a square of heights is off the grid")?;
        let (mut steps, mut neighbours) = ([Steps::default(); 4], Neighbours::default());
        for (steps, bytes) in steps.iter_mut().zip(&mut columns) {
            *steps = v1::take(bytes).ok_or_else(malformed)?;
        }
        for (at, x, y) in cells(corner) {
            let before = neighbours.of(x);
            let codes = std::array::from_fn(|it| before[it].wrapping_add(steps[it][y][x]));
            neighbours.pass(x, codes);
            if !map.cell(at).is_void() {
                map.edit(Edit::Heights { at, heights: heights(codes).ok_or_else(malformed)? })?;
            }
        }
    }
    require(columns.iter().all(|rest| rest.is_empty()), MALFORMED)
}
