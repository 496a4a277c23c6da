//! Small levels made of boxes, and questions about them in world coordinates.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use layersim::import::{self, InputError, LoadedMap};
use layersim::path::Router;
use layersim::place::WorldTransform;
use layersim::{Channel, Map, Pos};

pub type Point = [f64; 3];
pub type Loaded = Result<LoadedMap, InputError>;

/// The text of an OBJ file, with y up.
#[derive(Clone, Default)]
pub struct Level(pub String);

impl Level {
    /// Flat ground from the origin to `side`, `side`.
    pub fn ground(side: f64) -> Self {
        Self::default().sheet([0.0, side], 0.0, [0.0, side])
    }

    pub fn line(mut self, line: &str) -> Self {
        writeln!(self.0, "{line}").unwrap();
        self
    }

    pub fn face(mut self, corners: &[Point]) -> Self {
        corners.iter().for_each(|[x, y, z]| writeln!(self.0, "v {x} {y} {z}").unwrap());
        let indices: String = (1..=corners.len()).rev().map(|back| format!(" -{back}")).collect();
        self.line(&format!("f{indices}"))
    }

    pub fn sheet(self, [west, east]: [f64; 2], y: f64, [north, south]: [f64; 2]) -> Self {
        self.face(&[[west, y, north], [west, y, south], [east, y, south], [east, y, north]])
    }

    pub fn block(self, x: [f64; 2], y: [f64; 2], z: [f64; 2]) -> Self {
        let corner = |bits: usize| [x[bits >> 2], y[bits >> 1 & 1], z[bits & 1]];
        let sides =
            [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        sides.into_iter().fold(self, |level, side| level.face(&side.map(corner)))
    }

    /// `settings` are the lines of `[map.mesh]`.
    pub fn load(&self, settings: &str) -> Loaded {
        load(&[("level.obj", self.0.as_bytes())], settings)
    }

    #[track_caller]
    pub fn map(&self, settings: &str) -> Map {
        self.load(settings).unwrap().map
    }
}

/// Writes the files, and loads the first.
pub fn load(files: &[(&str, &[u8])], settings: &str) -> Loaded {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    load_path(&folder.path().join(files[0].0), settings)
}

pub fn load_path(path: &Path, settings: &str) -> Loaded {
    import::from_toml(&format!("[map]\nfile = '{}'\n[map.mesh]\n{settings}", path.display()))
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn assert_refused(result: Loaded, words: &str) -> InputError {
    let Err(error) = result else { panic!("accepted, but expected: {words}") };
    assert!(error.to_string().contains(words), "expected: {words}\nfound: {error}");
    error
}

pub fn warning(loaded: &LoadedMap, kind: &str) -> Option<String> {
    loaded.warnings.iter().find(|warning| warning.kind() == kind).map(ToString::to_string)
}

pub fn locate(map: &Map, point: Point) -> Option<Pos> {
    WorldTransform::of(map).unwrap().locate(map, point).ok()
}

/// The height of the floor that a point has, to the centimetre.
pub fn floor_at(map: &Map, point: Point) -> Option<f64> {
    let [_, height, _] = WorldTransform::of(map).unwrap().point(map, locate(map, point)?);
    Some((height * 100.0).round() / 100.0)
}

#[track_caller]
pub fn is_clear(map: &Map, channel: Channel, ends: [Point; 2]) -> bool {
    let [from, to] = ends.map(|end| locate(map, end).unwrap());
    map.line(from, to, channel).unwrap().is_clear()
}

#[track_caller]
pub fn has_route(map: &Map, ends: [Point; 2]) -> bool {
    let [from, to] = ends.map(|end| locate(map, end).unwrap());
    Router::new().on(map).route(from, to).unwrap().is_some()
}

pub fn positions(map: &Map) -> impl Iterator<Item = Pos> {
    (1..=map.top_layer()).flat_map(move |layer| {
        (0..map.height()).flat_map(move |y| (0..map.width()).map(move |x| Pos::new(x, y, layer)))
    })
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
