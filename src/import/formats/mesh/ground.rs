//! Which floors are joined, and which of them the `start` points reach.

use std::collections::VecDeque;

use super::columns::{Columns, Site};
use super::grid::Grid;
use super::settings::Settings;
use super::triangles::{Point, check_coordinate};
use crate::input::{InputError, Source, Spanned};
use crate::map::Direction;

const NO_PART: u32 = u32::MAX;

/// The floors, in parts within which everyone can walk to everywhere.
pub(super) struct Parts {
    /// By piece.
    numbers: Vec<u32>,
    /// How many floors each part has.
    sizes: Vec<u32>,
    /// The size of the part where the game is probably played: the largest that is not a roof.
    pub(super) main_size: u64,
    /// A floor of that part, as a place in the grid's measure.
    pub(super) in_main: Point,
    /// How many floors `start` has taken away.
    pub(super) unreached: u64,
}

pub(super) fn none_error(settings: &Settings) -> InputError {
    let Settings { slope, headroom, .. } = settings;
    InputError::new(format!(
        "the mesh has no walkable ground: nothing faces up, no steeper than {slope} degrees, with \
         {headroom} m free over it"
    ))
    .with_help("check `up`, `scale`, `slope` and `headroom` in `[map.mesh]`")
}

impl Parts {
    /// `None` if there is no floor.
    pub(super) fn of(columns: &Columns) -> Option<Self> {
        let (mut numbers, mut sizes) = (vec![NO_PART; columns.pieces.len()], Vec::new());
        let mut main = None::<Survey>;
        for seed in columns.iter().flat_map(|(x, y, _)| columns.floors(x, y)) {
            if numbers[seed.piece] == NO_PART {
                let part = Survey::flood(columns, seed, sizes.len() as u32, &mut numbers);
                sizes.push(part.size);
                if main.as_ref().is_none_or(|main| main.rank() < part.rank()) {
                    main = Some(part);
                }
            }
        }
        let Survey { size, example: site, .. } = main?;
        let in_main =
            [f64::from(site.x) + 0.5, f64::from(site.y) + 0.5, columns.floor(site).into()];
        Some(Self { numbers, sizes, main_size: size.into(), in_main, unreached: 0 })
    }

    /// How many floors there are.
    pub(super) fn total(&self) -> u64 {
        self.sizes.iter().copied().map(u64::from).sum()
    }

    /// Takes the footing from every floor that no point of `starts` leads to.
    pub(super) fn keep_reached(
        &mut self,
        columns: &mut Columns,
        grid: &Grid,
        source: &Source,
        starts: &Spanned<Vec<Spanned<Vec<f64>>>>,
    ) -> Result<(), InputError> {
        if starts.is_empty() {
            let cause = "`start` has no point, so no ground would be walkable";
            return Err(source.error(starts.span.clone(), cause));
        }
        let mut reached = vec![0; self.sizes.len()];
        for start in starts.iter() {
            let refused = |cause: &str| source.error(start.span.clone(), cause);
            let point = Point::try_from(&start[..]).map_err(|_| refused("a point is [x, y, z]"))?;
            point
                .iter()
                .try_for_each(|&it| check_coordinate(it).map(drop))
                .map_err(|it| refused(&it))?;
            let site = floor_under(columns, grid, grid.place(point)).ok_or_else(|| {
                let example = grid.written(self.in_main);
                refused("there is no walkable ground at or under this point")
                    .with_help(format!("points are in the mesh's units and axes, as {example} is"))
            })?;
            let part = self.numbers[site.piece] as usize;
            reached[part] = self.sizes[part];
        }
        for (piece, &number) in columns.pieces.iter_mut().zip(&self.numbers) {
            if number != NO_PART && reached[number as usize] == 0 {
                *piece = piece.without_footing();
                self.unreached += 1;
            }
        }
        self.sizes = reached;
        Ok(())
    }
}

/// What flooding one part finds.
struct Survey {
    size: u32,
    /// How many of its floors have anything over them, and how many a floor under them.
    covered: u32,
    over_floors: u32,
    /// One amid level ground, if there is any.
    example: Site,
}

impl Survey {
    fn flood(columns: &Columns, seed: Site, number: u32, numbers: &mut [u32]) -> Self {
        let (mut size, mut covered, mut over_floors, mut inner) = (0, 0, 0, None);
        let mut waiting = VecDeque::from([seed]);
        numbers[seed.piece] = number;
        while let Some(from) = waiting.pop_front() {
            let mut is_level = true;
            for direction in Direction::ALL {
                let to = columns.step(from, direction);
                is_level &= to.is_some_and(|to| columns.floor(to) == columns.floor(from));
                if let Some(to) = to.filter(|to| numbers[to.piece] == NO_PART) {
                    numbers[to.piece] = number;
                    waiting.push_back(to);
                }
            }
            inner = inner.or(is_level.then_some(from));
            size += 1;
            covered += u32::from(from.piece + 1 < columns.at(from.x, from.y).end);
            over_floors += u32::from(columns.floors(from.x, from.y).next() != Some(from));
        }
        Self { size, covered, over_floors, example: inner.unwrap_or(seed) }
    }

    /// A roof is open to the sky and lies over floors. It counts for a quarter.
    fn rank(&self) -> u32 {
        let is_roof = self.covered < self.size / 10 && self.over_floors > self.size / 4;
        if is_roof { self.size / 4 } else { self.size }
    }
}

/// The rule of world positions, which here is needed before there is a map to ask.
fn floor_under(columns: &Columns, grid: &Grid, [x, y, height]: Point) -> Option<Site> {
    let reach = height.round() + f64::from(grid.units(grid.settings.climb));
    let middle = |site: Site| f64::from(columns.pieces[site.piece].middle());
    let highest = |(dx, dy): (i32, i32)| {
        let [x, y] = [(x, dx), (y, dy)]
            .map(|(at, by)| u16::try_from((at.floor() as i64).saturating_add(by.into())).ok());
        columns.floors(x?, y?).filter(|&site| middle(site) <= reach).last()
    };
    let distance = |site: &Site| {
        let up = (middle(*site) - height) * grid.height_unit / grid.settings.cell;
        let [east, south] = [f64::from(site.x) + 0.5 - x, f64::from(site.y) + 0.5 - y];
        east * east + south * south + up * up
    };
    let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy))).filter_map(highest);
    highest((0, 0)).or_else(|| around.min_by(|a, b| distance(a).total_cmp(&distance(b))))
}
