//! The `ray` rule as a user would write it for speed: each column's spans merged in flat arrays,
//! and a walk that stops early.

use layersim::{Cell, Channel, Map, Pos};

/// Made once, outside the timing.
pub struct Spans {
    map: Map,
    width: usize,
    /// By column: where its spans start.
    starts: Vec<u32>,
    spans: Vec<[i32; 2]>,
    /// By layer, then by column. It is 0 in a bush, whose own body must be left out.
    eyes: Vec<Vec<i32>>,
}

fn spans_of(map: &Map, at: Pos) -> impl Iterator<Item = [i32; 2]> {
    let (cell, heights, floor) = (map.cell(at), map.heights(at), map.floor(at) as i32);
    let depth = heights.depth().map(i32::from).unwrap_or(match at.layer {
        _ if cell == Cell::STAIRS_DOWN => 0,
        1 => 1 << 20,
        _ => 2 + i32::from(heights.raise()),
    });
    let height =
        if cell.blocks(Channel::SIGHT) { heights.height().unwrap_or(map.storey()) } else { 0 };
    let both = [[floor - depth, floor], [floor, floor + i32::from(height)]];
    both.into_iter().filter(move |[bottom, top]| !cell.is_void() && bottom < top)
}

impl Spans {
    pub fn new(map: &Map) -> Self {
        let columns = || (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
        let (mut starts, mut spans) = (vec![0], Vec::new());
        for (x, y) in columns() {
            let cells = (1..=map.top_layer()).map(|layer| Pos::new(x, y, layer));
            let mut column = Vec::from_iter(cells.flat_map(|at| spans_of(map, at)));
            column.sort_unstable();
            column.dedup_by(|next, last| {
                (next[0] <= last[1]).then(|| last[1] = last[1].max(next[1])).is_some()
            });
            spans.append(&mut column);
            starts.push(spans.len() as u32);
        }
        let eye = |at| {
            (map.floor(at) as i32 + i32::from(map.eye()))
                * i32::from(!map.cell(at).blocks(Channel::SIGHT))
        };
        let eyes = |layer| columns().map(|(x, y)| eye(Pos::new(x, y, layer))).collect();
        Self {
            map: map.clone(),
            width: map.width().into(),
            starts,
            spans,
            eyes: (1..=map.top_layer()).map(eyes).collect(),
        }
    }

    #[inline]
    pub fn is_clear(&self, from: Pos, to: Pos) -> bool {
        let column = |at: Pos| usize::from(at.y) * self.width + usize::from(at.x);
        let eye = |at: Pos| i64::from(self.eyes[usize::from(at.layer) - 1][column(at)]);
        if eye(from) == 0 || eye(to) == 0 {
            return self.map.line(from, to, Channel::SIGHT).unwrap().is_clear();
        }
        let (dx, dy) = (to.x as isize - from.x as isize, to.y as isize - from.y as isize);
        let (step_x, step_y) = (dx.signum(), dy.signum() * self.width as isize);
        // The line's length is such that it crosses every grid line after a whole number of units.
        let (half_x, half_y) = (dy.abs().max(1) as i64, dx.abs().max(1) as i64);
        let (length, rise) = (2 * half_x * half_y, eye(to) - eye(from));
        let (mut next_x, mut next_y) =
            (if dx == 0 { length } else { half_x }, if dy == 0 { length } else { half_y });
        let blocks = |at: isize, low: i64, high: i64| {
            let spans = &self.spans
                [self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize];
            spans.iter().any(|&[bottom, top]| {
                low <= i64::from(top) * length && high >= i64::from(bottom) * length
            })
        };
        let (mut at, start) = (column(from) as isize, eye(from) * length);
        let mut entering = start;
        loop {
            let along = next_x.min(next_y).min(length);
            let leaving = start + rise * along;
            if blocks(at, entering.min(leaving), entering.max(leaving)) {
                return from == to;
            } else if along == length {
                return true;
            } else if next_x == next_y
                && blocks(at + step_x, leaving, leaving)
                && blocks(at + step_y, leaving, leaving)
            {
                return false;
            }
            let (across, down) = (next_x == along, next_y == along);
            at += isize::from(across) * step_x + isize::from(down) * step_y;
            next_x += i64::from(across) * 2 * half_x;
            next_y += i64::from(down) * 2 * half_y;
            entering = leaving;
        }
    }
}
