//! Terrain from a grey picture: a pixel a cell, and the brighter the higher.

use schemars::JsonSchema;
use serde::Deserialize;

use super::loaded::LoadedMap;
use super::mesh_table::UpValue;
use super::picture::read_greys;
use crate::input::{FileReader, InputError, MAX_MAP_BYTES, OptionalKey, Source, Spanned, Warning};
use crate::map::{Cell, CrossLayer, Direction, Edit, Heights, Map, Pos};
use crate::place::WorldTransform;

/// Heights are in decimetres, which the defaults of whatever is drawn on the terrain suit.
const UNITS_PER_METRE: f64 = 10.0;
const MAX_METRES: f64 = u16::MAX as f64 / UNITS_PER_METRE;
/// The largest terrain that engines export. Its map takes about 850 MiB.
const MAX_PIXELS: u64 = 8193 * 8193;
/// Each is stored as two overwritten links.
const MAX_HIGH_STEPS: usize = 1 << 21;

/// Terrain from a grey PNG of 16 bits. Lengths are in metres.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { file = \"hills.png\", height = 120 }")]
pub(super) struct HeightmapTable {
    /// The picture. A pixel is a cell.
    file: Spanned<String>,
    /// How far white is above black.
    height: Spanned<f64>,
    /// The side of a cell. Default: 1.
    cell: OptionalKey<f64>,
    /// How far above the ground a line ends. Default: 1.6.
    eye: OptionalKey<f64>,
    /// The highest step between neighbouring cells. Default: 0.6, or what `slope` rises in a cell.
    climb: OptionalKey<f64>,
    /// The steepest ground that is walkable, in degrees. Default: 46.
    slope: OptionalKey<f64>,
    /// The point of the world where the north-west corner is, if black. Default: `[0, 0, 0]`.
    origin: OptionalKey<[f64; 3]>,
    /// The world's axis that points up. Default: y.
    up: Option<UpValue>,
}

/// The samples of the picture, with the rules in the same measure.
struct Terrain {
    width: u16,
    height: u16,
    samples: Vec<u16>,
    metres_per_sample: f64,
    /// The most that walkable ground rises from one cell to the next.
    steepest: f64,
    climb: f64,
}

impl HeightmapTable {
    pub(super) fn load(
        &self,
        source: &Source,
        files: &FileReader,
    ) -> Result<LoadedMap, InputError> {
        let number = |name, key: Option<&Spanned<f64>>, default, least: f64, most: f64| match key {
            Some(key) if !(least..=most).contains(&key.value) => {
                Err(source.error(key.span.clone(), format!("`{name}` is from {least} to {most}")))
            }
            _ => Ok(key.map_or(default, |key| key.value)),
        };
        let white = number("height", Some(&self.height), 0.0, 0.1, 1e6)?;
        let cell = number("cell", self.cell.as_ref(), 1.0, 0.01, 1000.0)?;
        let eye = number("eye", self.eye.as_ref(), 1.6, 0.1, MAX_METRES)?;
        let slope = number("slope", self.slope.as_ref(), 46.0, 0.0, 90.0)?;
        // Rounded, since the last digits of a tangent differ between machines.
        let steepest = cell * (slope.to_radians().tan().min(1e6) * 1e6).round() / 1e6;
        let climb = number("climb", self.climb.as_ref(), steepest.max(0.6), 0.0, MAX_METRES)?;
        let Spanned { value: origin, span } = self.origin.clone().unwrap_or_default();
        let world = WorldTransform::new(origin, cell, 1.0 / UNITS_PER_METRE)
            .map_err(|cause| source.error(span, cause))?
            .with_climb(units(climb));
        let world = if self.up.is_some_and(|up| up.0) { world.with_z_up() } else { world };

        let path = source.resolve(&self.file);
        let bytes = files.bytes(&path, MAX_MAP_BYTES);
        let bytes = bytes.map_err(|error| error.at(source, self.file.span.clone()))?;
        let greys =
            read_greys(&bytes, MAX_PIXELS).map_err(|error| error.in_file(path.display()))?;
        let metres_per_sample = white / f64::from(u16::MAX);
        let peak = f64::from(greys.samples.iter().copied().max().unwrap_or(0)) * metres_per_sample;
        if peak > MAX_METRES {
            let cause = format!("the terrain rises to {peak:.1} m, past the limit of {MAX_METRES}");
            return Err(source.error(self.height.span.clone(), cause));
        }
        let terrain = Terrain {
            width: greys.width,
            height: greys.height,
            samples: greys.samples,
            metres_per_sample,
            steepest: steepest / metres_per_sample,
            climb: climb / metres_per_sample,
        };
        let mut map = terrain.map().map_err(|error| error.at(source, self.file.span.clone()))?;
        map.set_eye(units(eye))?;
        let channels: Vec<_> = map.channels().map(|(channel, _)| channel).collect();
        channels.into_iter().for_each(|channel| map.set_cross_layer(channel, CrossLayer::Ray));
        world.attach_to(&mut map);

        let mut loaded = LoadedMap::new(map);
        let level = white / f64::from((1_u32 << greys.bits) - 1);
        if greys.bits < 16 && level > 1.0 / UNITS_PER_METRE {
            let (name, bits) = (path.display(), greys.bits);
            let message = format!(
                "{name} has {bits} bits a pixel, so the ground rises in steps of {level:.2} m; \
                 export it with 16"
            );
            loaded.warnings.push(Warning::new("coarse-heightmap", None, message));
        }
        Ok(loaded)
    }
}

fn units(metres: f64) -> u16 {
    (metres * UNITS_PER_METRE).round() as u16
}

impl Terrain {
    fn map(&self) -> Result<Map, InputError> {
        let is_walkable: Vec<bool> = self.cells().map(|at| self.is_walkable(at)).collect();
        let is_open = |at: Pos| self.index(at).is_some_and(|index| is_walkable[index]);
        let high_steps = self
            .cells()
            .filter(|&at| is_open(at))
            .flat_map(|at| [Direction::East, Direction::South].map(|direction| (at, direction)));
        let high_steps = high_steps.filter(|&(at, direction)| {
            is_open(at.towards(direction))
                && self.rise(at, direction).is_some_and(|rise| rise.abs() > self.climb)
        });
        let high_steps: Vec<_> = high_steps.take(MAX_HIGH_STEPS + 1).collect();
        if high_steps.len() > MAX_HIGH_STEPS {
            let cause =
                format!("the terrain passes the limit of {MAX_HIGH_STEPS} steps over `climb`");
            return Err(InputError::new(cause).with_help("check `height`, `cell` and `climb`"));
        }
        let mut map = Map::open(self.width, self.height)?;
        for ((at, &sample), &is_walkable) in self.cells().zip(&self.samples).zip(&is_walkable) {
            if !is_walkable {
                map.set_cell(at, Cell::WATER)?;
            }
            let floor = units(f64::from(sample) * self.metres_per_sample);
            map.edit(Edit::Heights { at, heights: Heights::default().with_floor(floor) })?;
        }
        for (at, way) in high_steps {
            map.edit(Edit::Link { at, direction: way, layer: 0 })?;
            map.edit(Edit::Link { at: at.towards(way), direction: way.opposite(), layer: 0 })?;
        }
        Ok(map)
    }

    fn cells(&self) -> impl Iterator<Item = Pos> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| Pos::new(x, y, 1)))
    }

    fn index(&self, at: Pos) -> Option<usize> {
        (at.x < self.width && at.y < self.height)
            .then(|| usize::from(at.y) * usize::from(self.width) + usize::from(at.x))
    }

    fn rise(&self, from: Pos, direction: Direction) -> Option<f64> {
        let sample = |at| Some(f64::from(self.samples[self.index(at)?]));
        Some(sample(from.towards(direction))? - sample(from)?)
    }

    /// Along each axis the gentler side counts, so that the ground beside a step is no slope.
    fn is_walkable(&self, at: Pos) -> bool {
        let [east, south] = [Direction::East, Direction::South].map(|direction| {
            let sides = [direction, direction.opposite()].map(|side| self.rise(at, side));
            sides.into_iter().flatten().map(f64::abs).reduce(f64::min).unwrap_or(0.0)
        });
        east * east + south * south <= self.steepest * self.steepest
    }
}
