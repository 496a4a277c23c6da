//! Cutting up rectangles, and filling them.

use crate::import::places::Place;
use crate::map::{Cell, Map, MapError, Pos, Rect};

impl Rect {
    /// Without a margin on every side. It may be empty.
    pub(super) fn inset(self, margin: u16) -> Self {
        let shrunk = |side: u16| side.saturating_sub(2 * margin);
        Self::new(self.x + margin, self.y + margin, shrunk(self.width), shrunk(self.height))
    }

    /// Mirrored in the diagonal if `turned`, so that one piece of code serves both axes.
    pub(super) fn turned(self, turned: bool) -> Self {
        if turned { Self::new(self.y, self.x, self.height, self.width) } else { self }
    }

    /// The two parts either side of `gap` columns that start `offset` columns in.
    pub(super) fn split(self, offset: u16, gap: u16) -> [Self; 2] {
        let rest = Self { x: self.x + offset + gap, width: self.width - offset - gap, ..self };
        [Self { width: offset, ..self }, rest]
    }

    pub(super) fn centre(self) -> Pos {
        Pos::new(self.x + self.width / 2, self.y + self.height / 2, 1)
    }

    pub(super) fn place(self, layer: u8) -> Place {
        Place::new(Pos::new(self.x, self.y, layer), self.width, self.height)
    }

    pub(super) fn fill(self, map: &mut Map, layer: u8, cell: Cell) -> Result<(), MapError> {
        if self.width == 0 || self.height == 0 {
            return Ok(());
        }
        map.fill(Pos::new(self.x, self.y, layer), self.width, self.height, cell)
    }

    /// Fills the outermost `thickness` cells.
    pub(super) fn frame(
        self,
        map: &mut Map,
        layer: u8,
        thickness: u16,
        cell: Cell,
    ) -> Result<(), MapError> {
        for turned in [false, true] {
            let rect = self.turned(turned);
            for side in rect.split(thickness, rect.width - 2 * thickness) {
                side.turned(turned).fill(map, layer, cell)?;
            }
        }
        Ok(())
    }
}
