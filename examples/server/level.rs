//! The level: a square with four houses, and a bridge across its middle.

use layersim::{Cell, Edit, Map, MapError, Pos};

pub const SIDE: u16 = 32;

pub fn build() -> Result<Map, MapError> {
    let mut map = Map::open(SIDE, SIDE)?;
    for (x, y) in [(5, 5), (21, 5), (5, 21), (21, 21)] {
        map.fill(Pos::new(x, y, 1), 6, 6, Cell::WALL)?;
        map.fill(Pos::new(x + 1, y + 1, 1), 4, 4, Cell::FLOOR)?;
        map.edit(Edit::Cell { at: Pos::new(x + 2, y + 5, 1), cell: Cell::DOOR })?;
        map.edit(Edit::Cell { at: Pos::new(x + 5, y + 2, 1), cell: Cell::WINDOW })?;
    }
    map.fill(Pos::new(14, 10, 2), 4, 12, Cell::FLOOR)?;
    for x in 14..18 {
        for (foot, deck) in [(9, 10), (22, 21)] {
            let (from, to) = (Pos::new(x, foot, 1), Pos::new(x, deck, 2));
            map.edit(Edit::Ramp { from, to, one_way: false })?;
        }
    }
    Ok(map)
}
