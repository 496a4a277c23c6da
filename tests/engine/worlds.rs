//! Seeded random maps, settings and edits.

use layersim::{Cell, Channel, CrossLayer, Direction, Edit, Heights, Map, Pos, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit as u32) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn pos(&mut self, map: &Map) -> Pos {
        let (x, y) = (self.below(map.width().into()), self.below(map.height().into()));
        Pos::new(x as u16, y as u16, 1 + self.below(map.top_layer().max(1).into()) as u8)
    }

    /// Up to `spread` cells from `from` each way, on its layer.
    pub fn near(&mut self, map: &Map, from: Pos, spread: usize) -> Pos {
        let mut shift = |at: u16, size: u16| {
            let moved = (usize::from(at) + self.below(2 * spread + 1)).saturating_sub(spread);
            (moved as u16).min(size - 1)
        };
        Pos::new(shift(from.x, map.width()), shift(from.y, map.height()), from.layer)
    }

    /// Ground with scattered obstacles and long walls, and decks over it with ramps.
    pub fn map(&mut self, width: u16, height: u16, layers: u8) -> Map {
        let rules =
            [CrossLayer::TopDown, CrossLayer::Roofed, CrossLayer::Roofed, CrossLayer::Isolated];
        let rule = self.pick(&rules);
        self.map_under(rule, width, height, layers)
    }

    /// As [`Dice::map`], under `ray`. A third keep the default heights, and the others get hills.
    pub fn uneven_map(&mut self, width: u16, height: u16, layers: u8) -> Map {
        let mut map = self.map_under(CrossLayer::Ray, width, height, layers);
        let unit = self.pick(&[0, 0, 1, 1, 1, 90]);
        if unit > 0 {
            map.set_storey(unit * self.pick(&[17, 30, 40]));
            map.set_eye(unit * self.pick(&[1, 16, 16])).unwrap();
        }
        for _ in 0..if unit > 0 { usize::from(width) * usize::from(height) / 150 } else { 0 } {
            let (top, peak) = (self.pos(&map), self.below(40) as u16);
            for _ in 0..self.pick(&[1, 20, 150]) {
                let at = self.near(&map, top, 5);
                let raise = unit * peak.saturating_sub(top.distance_squared(at) as u16);
                let heights = if self.percent(90) { Heights::default() } else { self.heights() };
                // Refused where it is void.
                let _ = map.edit(Edit::Heights { at, heights: heights.with_raise(raise) });
            }
        }
        map
    }

    fn heights(&mut self) -> Heights {
        let mut heights = Heights::default().with_raise(self.pick(&[0, 0, 4, 16]));
        for with in [Heights::with_floor, Heights::with_depth, Heights::with_height] {
            if self.percent(40) {
                heights = with(heights, self.pick(&[0, 1, 10, 16, 30, 46, 60, 65_535]));
            }
        }
        heights
    }

    fn map_under(&mut self, rule: CrossLayer, width: u16, height: u16, layers: u8) -> Map {
        let mut map = Map::open(width, height).unwrap();
        map.set_cross_layer(Channel::SIGHT, rule);
        let area = usize::from(width) * usize::from(height);
        for layer in 2..=layers {
            for _ in 0..4 {
                let corner = Pos { layer, ..self.pos(&map) };
                let across = 1 + self.below((width - corner.x).min(width / 2 + 1).into());
                let down = 1 + self.below((height - corner.y).min(height / 2 + 1).into());
                map.fill(corner, across as u16, down as u16, Cell::FLOOR).unwrap();
            }
        }
        for _ in 0..area / 600 {
            let from = self.pos(&map);
            let (across, down) = ((width - from.x).min(20), (height - from.y).min(20));
            let (across, down) = if self.percent(50) { (across, 1) } else { (1, down) };
            map.fill(from, across, down, Cell::WALL).unwrap();
        }
        for _ in 0..area * usize::from(layers) / self.pick(&[6, 25, 100, 1000]) {
            let at = self.pos(&map);
            let edit = self.flat_edit(&map, at);
            // Many are refused, such as a ramp into the air.
            let _ = map.edit(edit);
        }
        map
    }

    pub fn edit(&mut self, map: &Map, at: Pos) -> Edit {
        if map.cross_layer(Channel::SIGHT) == CrossLayer::Ray && self.percent(30) {
            return Edit::Heights { at, heights: self.heights() };
        }
        self.flat_edit(map, at)
    }

    fn flat_edit(&mut self, map: &Map, at: Pos) -> Edit {
        let layer = self.pos(map).layer;
        match self.below(10) {
            _ if map.cell(at).is_door() => Edit::Door { at, open: !map.cell(at).is_walkable() },
            0..=2 => {
                let to = Pos { layer, ..self.near(map, at, 1) };
                Edit::Ramp { from: at, to, one_way: self.percent(30) }
            }
            3 => {
                let layer = self.pick(&[0, layer]);
                Edit::Link { at, direction: self.pick(&Direction::ALL), layer }
            }
            _ => {
                let cells = [Cell::WALL, Cell::WALL, Cell::BUSH, Cell::DOOR, Cell::WINDOW];
                let cell = if self.percent(25) {
                    self.pick(&[Cell::VOID, Cell::FLOOR])
                } else {
                    self.pick(&cells)
                };
                Edit::Cell { at, cell }
            }
        }
    }

    /// Bit n of `policies` allows the nth policy. Bit 13 is for pins, and bit 14 makes prominence common.
    pub fn settings(&mut self, ranges: &[u8], policies: u16) -> Settings {
        let range = self.pick(ranges);
        let mut settings = Settings::new(range);
        for policy in (0..13).filter(|policy| policies >> policy & 1 == 1) {
            settings = match policy {
                0 if self.percent(60) => {
                    settings.with_keep_range(range.saturating_add(self.pick(&[0, 2, 5, 17])))
                }
                1 if self.percent(60) => settings.with_linger(self.pick(&[1, 2, 3, 4, u32::MAX])),
                2 if self.percent(60) => {
                    settings.with_team(Some(self.pick(&[0, 0, 0, 1, 2, 3, 4, 5, 6, 7, u32::MAX])))
                }
                3 if self.percent(20) => settings.with_hidden(true),
                4 if self.percent(4) => settings.with_always_visible(true),
                5 if self.percent(30) => settings.with_xray(true),
                6 if self.percent(60) => {
                    settings.with_cap(Some(self.pick(&[0, 1, 2, 5, 12, u32::MAX])))
                }
                7 if self.percent(25) => settings.with_lookahead(self.pick(&[1, 1, 2, 3])),
                8 if self.percent(if policies & 1 << 14 == 0 { 12 } else { 70 }) => {
                    settings.with_prominence(self.pick(&[1, 50, 99, 120, 150, 200, 700, 10_000]))
                }
                9 if self.percent(25) => settings.with_size(self.pick(&[1, 1, 2, 3])),
                10 if self.percent(50) => {
                    settings.with_phases(self.pick(&[0, 1, 2, 3, 1 << 63])).with_sees_phases(
                        self.pick(&[None, None, Some(0), Some(1), Some(2), Some(u64::MAX)]),
                    )
                }
                11 if self.percent(60) => settings.with_priority(self.pick(&[1, 5, 9, 20, 255])),
                12 if self.percent(40) => {
                    settings.with_party(Some(self.pick(&[0, 1, 2, u32::MAX])))
                }
                _ => settings,
            };
        }
        settings
    }
}
