//! Scratch folders, the program, and maps as text to compare.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use layersim::import::{self, InputError, LoadedMap};
use layersim::path::Router;
use layersim::{Cell, Map, Pos};
use serde_json::Value;
use tempfile::TempDir;

pub use crate::dice::Dice;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn load(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<LoadedMap, InputError> {
        import::load(self.write(name, contents))
    }

    /// Runs the program in this folder. `args` are split at spaces.
    pub fn run(&self, args: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
        let output = command.current_dir(&self.0).args(args.split(' ')).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Run { code: output.status.code(), out, err }
    }
}

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

/// Loads a file that needs no other.
pub fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<LoadedMap, InputError> {
    Folder::new().load(name, contents)
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Checks that the whole message has `words`, and returns the error.
#[track_caller]
pub fn assert_refused(result: Result<LoadedMap, InputError>, words: &str) -> InputError {
    let Err(error) = result else { panic!("accepted, but expected: {words}") };
    assert!(error.to_string().contains(words), "expected: {words}\nfound: {error}");
    error
}

pub fn warning_kinds(loaded: &LoadedMap) -> Vec<&str> {
    loaded.warnings.iter().map(|warning| warning.kind()).collect()
}

/// A layer in the default legend, with `/` between rows, `_` for void, `x` for a closed door and
/// `?` for any other cell.
pub fn picture(map: &Map, layer: u8) -> String {
    let symbol = |cell| match cell {
        Cell::VOID => '_',
        Cell::FLOOR => '.',
        Cell::WALL => '#',
        Cell::WINDOW => '=',
        Cell::WATER => '~',
        Cell::BUSH => '*',
        Cell::DOOR => '+',
        Cell::STAIRS_UP => '<',
        Cell::STAIRS_DOWN => '>',
        _ if cell.is_door() && !cell.is_walkable() => 'x',
        _ => '?',
    };
    let row = |y| (0..map.width()).map(|x| symbol(map.cell(Pos::new(x, y, layer)))).collect();
    (0..map.height()).map(row).collect::<Vec<String>>().join("/")
}

pub fn positions(map: &Map) -> impl Iterator<Item = Pos> {
    (1..=map.top_layer()).flat_map(move |layer| {
        (0..map.height()).flat_map(move |y| (0..map.width()).map(move |x| Pos::new(x, y, layer)))
    })
}

/// The cells of a shortest route, both ends included.
pub fn route(map: &Map, from: Pos, to: Pos) -> Option<Vec<Pos>> {
    Router::new().on(map).route(from, to).unwrap().map(|route| route.cells().collect())
}
