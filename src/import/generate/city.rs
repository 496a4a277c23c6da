//! A city: avenues bound districts, streets cut those into blocks, and overpasses cross some
//! junctions. Nothing is built on a street and every enclosure has a way in, so all of the ground
//! is connected.

use super::dice::Dice;
use crate::import::loaded::LoadedMap;
use crate::input::InputError;
use crate::map::{Cell, Edit, Map, MapError, Pos, Rect};

const DISTRICT: u16 = 64;
const AVENUE: u16 = 8;
/// The street round the edge of the map.
const RING_ROAD: u16 = 2;
const SMALLEST_BLOCK: u16 = 11;
const LARGEST_BLOCK: u16 = 28;
const DECK_WIDTH: u16 = 4;
const DECK_LENGTH: u16 = 32;
/// With fewer blocks than this, clearing eight of them would leave little of a city.
const BLOCKS_FOR_PLAZAS: usize = 60;

/// Each plaza's name and place, in sixths of the width and the height.
const PLAZAS: [(&str, u32, u32); 8] = [
    ("north_west", 1, 1),
    ("north", 3, 1),
    ("north_east", 5, 1),
    ("west", 1, 3),
    ("east", 5, 3),
    ("south_west", 1, 5),
    ("south", 3, 5),
    ("south_east", 5, 5),
];

/// A city of any size, with streets, buildings and parks on layer 1 and overpasses on layer 2.
///
/// About three quarters of the ground is walkable, and all of that is connected. The places are
/// `square` in the centre; the plazas `north`, `north_east` and so on round the compass; and,
/// from 128x128 up, `overpass`, the deck nearest the centre.
pub fn city(width: u16, height: u16, seed: u64) -> Result<LoadedMap, InputError> {
    let mut city =
        City { loaded: LoadedMap::new(Map::open(width, height)?), dice: Dice::new(seed) };
    let (columns, rows) = (city.districts(width), city.districts(height));
    let mut blocks = Vec::new();
    for (row, &(y, height)) in rows.iter().enumerate() {
        for (column, &(x, width)) in columns.iter().enumerate() {
            let district = Rect::new(x, y, width, height);
            let is_central = (column, row) == (columns.len() / 2, rows.len() / 2);
            if is_central && columns.len().min(rows.len()) >= 5 {
                blocks.push(district);
            } else {
                city.cut(district, (SMALLEST_BLOCK, LARGEST_BLOCK), (3, 5), &mut blocks);
            }
        }
    }
    let plazas = city.name_plazas(&blocks);
    for block in blocks.into_iter().filter(|block| !plazas.contains(block)) {
        city.build_on(block)?;
    }
    city.add_overpasses(&columns, &rows)?;
    Ok(city.loaded)
}

struct City {
    loaded: LoadedMap,
    dice: Dice,
}

impl City {
    /// The start and length of each district along a side. An odd number leaves one in the middle.
    fn districts(&mut self, side: u16) -> Vec<(u16, u16)> {
        let count = (side / DISTRICT) | 1;
        let mut start = RING_ROAD;
        let mut districts = Vec::new();
        for next in 1..count {
            let even = (u32::from(side) * u32::from(next) / u32::from(count)) as u16;
            let end = even - AVENUE / 2 + self.dice.between(0, 12) - 6;
            districts.push((start, end - start));
            start = end + AVENUE;
        }
        districts.push((start, side.saturating_sub(start + RING_ROAD)));
        districts
    }

    /// Cuts `rect` into parts with sides in the range `sides`, with gaps in the range `gaps`.
    fn cut(&mut self, rect: Rect, sides: (u16, u16), gaps: (u16, u16), parts: &mut Vec<Rect>) {
        let turned = rect.height > rect.width;
        let long = rect.turned(turned);
        if long.height < 4 {
            return;
        }
        if long.width <= sides.1 {
            return parts.push(rect);
        }
        let gap = self.dice.between(gaps.0, gaps.1);
        let offset = self.dice.between(sides.0, long.width - gap - sides.0);
        for part in long.split(offset, gap) {
            self.cut(part.turned(turned), sides, gaps, parts);
        }
    }

    /// Names the places, and returns the blocks that must stay open for them.
    fn name_plazas(&mut self, blocks: &[Rect]) -> Vec<Rect> {
        let (width, height) = (self.loaded.map.width(), self.loaded.map.height());
        let mut open = Vec::new();
        for (name, across, down) in [("square", 3, 3)].into_iter().chain(PLAZAS) {
            let sixths = |side: u16, count: u32| (u32::from(side) * count / 6) as u16;
            let target = Pos::new(sixths(width, across), sixths(height, down), 1);
            let nearest = blocks.iter().min_by_key(|block| block.centre().distance_squared(target));
            let needed = if name == "square" { 6 } else { BLOCKS_FOR_PLAZAS };
            let plaza = match nearest {
                Some(&block) if blocks.len() >= needed => block,
                // A stretch of the street north of the block stands in for it.
                Some(&block) => Rect { y: block.y - RING_ROAD, height: RING_ROAD, ..block },
                None => Rect::new(target.x, target.y, 1, 1),
            };
            open.push(plaza);
            self.loaded.places.insert(name.into(), plaza.place(1));
        }
        open
    }

    fn fill(&mut self, rect: Rect, cell: Cell) -> Result<(), MapError> {
        rect.fill(&mut self.loaded.map, 1, cell)
    }

    fn build_on(&mut self, block: Rect) -> Result<(), MapError> {
        let is_roomy = block.width.min(block.height) >= SMALLEST_BLOCK;
        match self.dice.between(1, 20) {
            1..=4 if is_roomy => self.park(block),
            5..=8 if is_roomy => self.courtyard(block),
            9..=13 if is_roomy => self.hall(block),
            _ => self.houses(block),
        }
    }

    /// Solid houses with alleys between them.
    fn houses(&mut self, block: Rect) -> Result<(), MapError> {
        let mut lots = Vec::new();
        self.cut(block, (5, 13), (2, 3), &mut lots);
        for lot in lots {
            if !self.dice.one_in(5) {
                let width = lot.width - self.dice.between(0, 1);
                let height = lot.height - self.dice.between(0, 1);
                self.fill(Rect { width, height, ..lot }, Cell::WALL)?;
            }
        }
        Ok(())
    }

    /// A ring of houses round a yard, with a passage through it.
    fn courtyard(&mut self, block: Rect) -> Result<(), MapError> {
        block.frame(&mut self.loaded.map, 1, 3, Cell::WALL)?;
        let turned = self.dice.one_in(2);
        let long = block.turned(turned);
        let x = long.x + self.dice.between(4, long.width - 6);
        self.fill(Rect { x, width: 2, ..long }.turned(turned), Cell::FLOOR)
    }

    /// A building that can be entered, with a door and windows in each wall.
    fn hall(&mut self, block: Rect) -> Result<(), MapError> {
        block.frame(&mut self.loaded.map, 1, 1, Cell::WALL)?;
        for turned in [false, true] {
            let long = block.turned(turned);
            for y in [long.y, long.y + long.height - 1] {
                for x in (long.x + 3..long.x + long.width - 2).step_by(5) {
                    self.fill(Rect::new(x, y, 1, 1).turned(turned), Cell::WINDOW)?;
                }
                let x = long.x + self.dice.between(2, long.width - 3);
                self.fill(Rect::new(x, y, 1, 1).turned(turned), Cell::DOOR)?;
            }
        }
        Ok(())
    }

    fn park(&mut self, block: Rect) -> Result<(), MapError> {
        for _ in 0..block.width * block.height / 40 {
            let (width, height) = (self.dice.between(1, 2), self.dice.between(1, 2));
            let x = block.x + self.dice.between(0, block.width - width);
            let y = block.y + self.dice.between(0, block.height - height);
            self.fill(Rect::new(x, y, width, height), Cell::BUSH)?;
        }
        if self.dice.one_in(2) {
            // Two crossed rectangles make a pond with rounded corners.
            let pond = block.inset(block.width.min(block.height) / 3);
            self.fill(Rect { x: pond.x - 1, width: pond.width + 2, ..pond }, Cell::WATER)?;
            self.fill(Rect { y: pond.y - 1, height: pond.height + 2, ..pond }, Cell::WATER)?;
        }
        Ok(())
    }

    /// Lifts the middle of one avenue over the other at some junctions.
    fn add_overpasses(
        &mut self,
        columns: &[(u16, u16)],
        rows: &[(u16, u16)],
    ) -> Result<(), MapError> {
        for (row, &(y, _)) in rows.iter().enumerate().skip(1) {
            for (column, &(x, _)) in columns.iter().enumerate().skip(1) {
                let is_central = (column, row) == (columns.len() / 2, rows.len() / 2);
                // Using every other junction keeps decks from meeting end to end.
                let may_have_one =
                    (column + row + columns.len() / 2 + rows.len() / 2).is_multiple_of(2);
                if !(may_have_one && (self.dice.one_in(3) || is_central)) {
                    continue;
                }
                let deck = self.overpass(Rect::new(x - AVENUE, y - AVENUE, AVENUE, AVENUE))?;
                if is_central {
                    self.loaded.places.insert("overpass".into(), deck.place(2));
                }
            }
        }
        Ok(())
    }

    fn overpass(&mut self, junction: Rect) -> Result<Rect, MapError> {
        let turned = self.dice.one_in(2);
        let Rect { x, y, .. } = junction.turned(turned);
        let (x, y) = (x - (DECK_LENGTH - AVENUE) / 2, y + (AVENUE - DECK_WIDTH) / 2);
        let deck = Rect::new(x, y, DECK_LENGTH, DECK_WIDTH).turned(turned);
        deck.fill(&mut self.loaded.map, 2, Cell::FLOOR)?;
        for lane in y..y + DECK_WIDTH {
            let at = |x, layer| Rect::new(x, lane, 1, 1).turned(turned).place(layer).at;
            for (ground, end) in [(x - 1, x), (x + DECK_LENGTH, x + DECK_LENGTH - 1)] {
                let ramp = Edit::Ramp { from: at(ground, 1), to: at(end, 2), one_way: false };
                self.loaded.map.edit(ramp)?;
            }
        }
        Ok(deck)
    }
}
