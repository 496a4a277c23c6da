//! Seeing round corners: a line counts if it is clear between any cells near its two ends.

use super::joint_view::LONGEST_LINE;
use super::{Terrain, Tier};
use crate::map::{Channel, Direction, Map, Pos};

impl Map {
    /// The cells within `steps` link steps of `from`, nearest first.
    pub(crate) fn cells_near(&self, from: Pos, steps: u8) -> Vec<Pos> {
        let (mut cells, mut done) = (vec![from], 0);
        for _ in 0..steps {
            for index in std::mem::replace(&mut done, cells.len())..cells.len() {
                for direction in Direction::ALL {
                    let next = self.step(cells[index], direction);
                    cells.extend(next.filter(|next| !cells.contains(next)));
                }
            }
        }
        cells
    }

    /// The ends of a clear sight line within `steps` link steps of `from`, and of `to`.
    pub(crate) fn line_ahead(&self, from: Pos, to: Pos, steps: [u8; 2]) -> Option<(Pos, Pos)> {
        self.first_line(from, to, steps, |from, to| {
            self.trace_line(from, to, Channel::SIGHT).is_clear()
        })
    }

    fn first_line(
        &self,
        from: Pos,
        to: Pos,
        steps: [u8; 2],
        is_clear: impl Fn(Pos, Pos) -> bool,
    ) -> Option<(Pos, Pos)> {
        let is_clear = |&(from, to): &(Pos, Pos)| is_clear(from, to);
        Some((from, to)).filter(is_clear).or_else(|| {
            if steps == [0; 2] {
                return None;
            }
            let ends = self.cells_near(to, steps[1]);
            let starts = self.cells_near(from, steps[0]).into_iter();
            starts.flat_map(|start| ends.iter().map(move |&end| (start, end))).find(is_clear)
        })
    }
}

impl Terrain<'_> {
    /// Whether [`Map::line_ahead`] finds a line.
    pub(crate) fn has_line_ahead(self, from: Pos, to: Pos, steps: [u8; 2]) -> bool {
        let is_clear = |from, to| self.is_clear(&self.eye(from), &self.eye(to));
        match self.map.rule(Channel::SIGHT).uses_heights() {
            true => self.map.first_line(from, to, steps, is_clear).is_some(),
            false => self.map.line_ahead(from, to, steps).is_some(),
        }
    }
}

/// Whether masks can serve a watcher with `lookahead` and a target of `size`. Lines grow by the
/// steps at both ends.
pub(crate) fn has_masks(map: &Map, tier: Tier, lookahead: u8, size: u8) -> bool {
    let fits = tier.radius() + usize::from(2 * lookahead + size) <= LONGEST_LINE;
    lookahead + size == 0 || fits && !map.rule(Channel::SIGHT).uses_heights()
}

/// How far beyond the range a cell or a link can matter.
pub(crate) fn margin_for(lookahead: u8, size: u8) -> u16 {
    u16::from(3 * lookahead + 2 * size)
}
