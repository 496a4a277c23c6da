//! Seeded maps that need no file. Scenarios depend on every cell of them, so a seed's map must
//! never change; a test pins it.

mod city;
mod tower;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

pub use city::city;
pub use tower::tower;

use super::Place;
use crate::map::{Cell, Map, MapError, Pos};

/// A portable generator with its own range sampling, which `rand` is free to change.
struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// From `low` to `high`, both included.
    fn between(&mut self, low: u16, high: u16) -> u16 {
        let choices = u64::from(high - low) + 1;
        low + (((self.0.next_u64() >> 32) * choices) >> 32) as u16
    }

    fn one_in(&mut self, count: u16) -> bool {
        self.between(1, count) == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Rect {
    x: u16,
    y: u16,
    width: u16,
    height: u16,
}

impl Rect {
    const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, width, height }
    }

    /// Without a margin on every side. It may be empty.
    fn inset(self, margin: u16) -> Self {
        let shrunk = |side: u16| side.saturating_sub(2 * margin);
        Self::new(self.x + margin, self.y + margin, shrunk(self.width), shrunk(self.height))
    }

    /// Mirrored in the diagonal if `turned`, so that one piece of code serves both axes.
    fn turned(self, turned: bool) -> Self {
        if turned { Self::new(self.y, self.x, self.height, self.width) } else { self }
    }

    /// The two parts either side of `gap` columns that start `offset` columns in.
    fn split(self, offset: u16, gap: u16) -> [Self; 2] {
        let rest = Self { x: self.x + offset + gap, width: self.width - offset - gap, ..self };
        [Self { width: offset, ..self }, rest]
    }

    fn centre(self) -> Pos {
        Pos::new(self.x + self.width / 2, self.y + self.height / 2, 1)
    }

    fn place(self, layer: u8) -> Place {
        Place::new(Pos::new(self.x, self.y, layer), self.width, self.height)
    }

    fn fill(self, map: &mut Map, layer: u8, cell: Cell) -> Result<(), MapError> {
        if self.width == 0 || self.height == 0 {
            return Ok(());
        }
        map.fill(Pos::new(self.x, self.y, layer), self.width, self.height, cell)
    }

    /// Fills the outermost `thickness` cells.
    fn frame(self, map: &mut Map, layer: u8, thickness: u16, cell: Cell) -> Result<(), MapError> {
        for turned in [false, true] {
            let rect = self.turned(turned);
            for side in rect.split(thickness, rect.width - 2 * thickness) {
                side.turned(turned).fill(map, layer, cell)?;
            }
        }
        Ok(())
    }
}
