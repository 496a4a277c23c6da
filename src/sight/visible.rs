//! The cells that a position can see.

use super::cast::Plain;
use super::window::Window;
use super::{MaskLine, Square, Tier};
use crate::map::{Channel, CrossLayer, Map, MapError, Pos};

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
        let (rule, tier) = (self.cross_layer(Channel::SIGHT), Tier::holding(range.into()));
        let square = Square { x: from.x.into(), y: from.y.into(), side: 1 };
        let mut mask = [MaskLine::CLEAR; Tier::R64.lines()];
        for layer in 1..=self.top_layer() {
            let high = layer.max(from.layer);
            let is_covered = |at| rule == CrossLayer::Roofed && self.cover(at, high).is_some();
            if is_covered(from) || rule == CrossLayer::Isolated && layer != from.layer {
                continue;
            }
            if let Some(tier) = tier {
                let window = Window::new(self, square, [from.layer, layer], tier, tier.radius());
                window.build(Plain, (square.x, square.y), &mut mask[..tier.lines()]);
            }
            let is_clear = |at: Pos| match tier {
                Some(tier) => {
                    let (dx, dy) = (i32::from(at.x) - square.x, i32::from(at.y) - square.y);
                    !tier.is_blocked(&mask, dx, dy) && !is_covered(at)
                }
                None => self.trace_line(from, at, Channel::SIGHT).is_clear(),
            };
            for y in around(from.y, range, self.height()) {
                let across = (range.pow(2) - y.abs_diff(from.y).pow(2)).isqrt();
                let row = around(from.x, across, self.width()).map(|x| Pos::new(x, y, layer));
                cells.extend(row.filter(|&at| !self.cell(at).is_void() && is_clear(at)));
            }
        }
        Ok(cells)
    }
}
