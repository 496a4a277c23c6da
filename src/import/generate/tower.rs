//! A tower: on every floor two corridors cross between four suites of rooms, and the stairs
//! alternate between the west end and the east end.
//!
//! Inner walls stand on even coordinates and doors on odd ones, so no wall ever blocks a door.

use super::dice::Dice;
use crate::import::loaded::LoadedMap;
use crate::input::InputError;
use crate::map::{CHUNK, Cell, MAX_BLOCKS, Map, MapError, Rect};

const SMALLEST_SIDE: u16 = 16;
/// The rows of open ground south of the building.
const FORECOURT: u16 = 3;
const CORRIDOR: u16 = 3;
const LARGEST_ROOM: u16 = 11;

/// A tower with a floor on each layer, joined by stairs. Each side is at least 16.
///
/// The places are `door`, the strip of ground `outside` it, the corridors `floor_1` to `floor_N`,
/// and `lobby` and `top` for the first and last of those. Floors hide what is under them only
/// with [`CrossLayer::Roofed`](crate::CrossLayer::Roofed), which is the caller's to set.
pub fn tower(width: u16, height: u16, floors: u8, seed: u64) -> Result<LoadedMap, InputError> {
    let map = Map::new(width, height)?;
    if width.min(height) < SMALLEST_SIDE || floors == 0 {
        return Err(InputError::new(format!(
            "a tower is at least {SMALLEST_SIDE}x{SMALLEST_SIDE} and has at least one floor, \
             but this is {width}x{height} with {floors}"
        )));
    }
    let building = Rect::new(0, 0, width, height - FORECOURT);
    let chunks = |side: u16| usize::from(side).div_ceil(CHUNK);
    let rows_of_blocks = chunks(height) + chunks(building.height) * usize::from(floors - 1);
    if chunks(width) * rows_of_blocks > MAX_BLOCKS {
        return Err(MapError::TooManyBlocks.into());
    }
    let mut loaded = LoadedMap::new(map);
    let mut dice = Dice::new(seed);
    let (middle_x, middle_y) = ((width / 2) & !1, (building.height / 2) & !1);
    let corridor = Rect::new(1, middle_y - 1, width - 2, CORRIDOR);
    let stairs =
        |below: u8| Rect { x: if below % 2 == 1 { 1 } else { width - 2 }, width: 1, ..corridor };
    for layer in 1..=floors {
        let mut floor = Floor { map: &mut loaded.map, dice: &mut dice, layer };
        floor.shell(building)?;
        floor.suites(building, middle_x, middle_y)?;
        if layer < floors {
            floor.fill(stairs(layer), Cell::STAIRS_UP)?;
        }
        if layer > 1 {
            floor.fill(stairs(layer - 1), Cell::STAIRS_DOWN)?;
        }
        loaded.places.insert(format!("floor_{layer}"), corridor.place(layer));
    }
    let door = Rect::new(middle_x, building.height - 1, 1, 1);
    let outside = Rect::new(0, building.height, width, FORECOURT);
    Rect { x: door.x - 1, width: CORRIDOR, ..door }.fill(&mut loaded.map, 1, Cell::DOOR)?;
    outside.fill(&mut loaded.map, 1, Cell::FLOOR)?;
    for (name, rect, layer) in [
        ("door", door, 1),
        ("outside", outside, 1),
        ("lobby", corridor, 1),
        ("top", corridor, floors),
    ] {
        loaded.places.insert(name.into(), rect.place(layer));
    }
    Ok(loaded)
}

struct Floor<'a> {
    map: &'a mut Map,
    dice: &'a mut Dice,
    layer: u8,
}

impl Floor<'_> {
    fn fill(&mut self, rect: Rect, cell: Cell) -> Result<(), MapError> {
        rect.fill(self.map, self.layer, cell)
    }

    fn shell(&mut self, building: Rect) -> Result<(), MapError> {
        self.fill(building, Cell::FLOOR)?;
        building.frame(self.map, self.layer, 1, Cell::WALL)?;
        for turned in [false, true] {
            let long = building.turned(turned);
            for x in (3..long.width - 2).step_by(4) {
                for y in [0, long.height - 1] {
                    self.fill(Rect::new(x, y, 1, 1).turned(turned), Cell::WINDOW)?;
                }
            }
        }
        Ok(())
    }

    /// Walls off the four corners, each with a door to both corridors.
    fn suites(&mut self, building: Rect, middle_x: u16, middle_y: u16) -> Result<(), MapError> {
        let gap = CORRIDOR + 2;
        for half in building.inset(1).split(middle_x - 3, gap) {
            for suite in half.turned(true).split(middle_y - 3, gap).map(|rect| rect.turned(true)) {
                let x = if suite.x == 1 { middle_x - 2 } else { middle_x + 2 };
                let y = if suite.y == 1 { middle_y - 2 } else { middle_y + 2 };
                self.wall_with_door(x, suite, false)?;
                self.wall_with_door(y, suite.turned(true), true)?;
                self.fill(Rect::new(x, y, 1, 1), Cell::WALL)?;
                self.rooms(suite)?;
            }
        }
        Ok(())
    }

    /// A wall in column `x` along the rows of `beside`, whose first row is odd.
    fn wall_with_door(&mut self, x: u16, beside: Rect, turned: bool) -> Result<(), MapError> {
        self.fill(Rect { x, width: 1, ..beside }.turned(turned), Cell::WALL)?;
        let y = beside.y + 2 * self.dice.between(0, (beside.height - 1) / 2);
        self.fill(Rect::new(x, y, 1, 1).turned(turned), Cell::DOOR)
    }

    fn rooms(&mut self, space: Rect) -> Result<(), MapError> {
        let turned = space.height > space.width;
        let long = space.turned(turned);
        if long.width <= LARGEST_ROOM {
            return Ok(());
        }
        let offset = self.dice.between((long.width / 3).max(4), long.width * 2 / 3 - 2) | 1;
        self.wall_with_door(long.x + offset, long, turned)?;
        long.split(offset, 1).into_iter().try_for_each(|part| self.rooms(part.turned(turned)))
    }
}
