//! The cells that a position can see.

use crate::map::{Channel, Map, MapError, Pos};

impl Map {
    /// The present cells, on every layer, that lie within `range` of `from` and have a clear
    /// sight line to it, by layer, row and column. Walls that face `from` are among them. Range
    /// 0 sees nothing.
    pub fn visible_cells(&self, from: Pos, range: u8) -> Result<Vec<Pos>, MapError> {
        self.check_bounds(from)?;
        let mut cells = Vec::new();
        if range == 0 {
            return Ok(cells);
        }
        let range = u16::from(range);
        let around = |at: u16, by: u16, size: u16| at.saturating_sub(by)..(at + by + 1).min(size);
        for layer in 1..=self.top_layer() {
            for y in around(from.y, range, self.height()) {
                let across = (range.pow(2) - y.abs_diff(from.y).pow(2)).isqrt();
                let row = around(from.x, across, self.width()).map(|x| Pos::new(x, y, layer));
                cells.extend(row.filter(|&at| {
                    !self.cell(at).is_void() && self.trace_line(from, at, Channel::SIGHT).is_clear()
                }));
            }
        }
        Ok(cells)
    }
}
