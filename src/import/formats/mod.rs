//! The kinds of file, and the one table that tells them apart for every command.

mod ldtk;
mod mesh;
mod movingai;
mod occupancy;
mod pgm;
mod png;
pub(super) mod rows;
mod saved;
mod tiled;

use std::path::{Path, PathBuf};

use super::context::{Context, WholeContext};
use super::drawing::Drawing;
use super::loaded::LoadedMap;
use crate::input::{FileReader, InputError, MAX_MAP_BYTES, MAX_SCENARIO_BYTES, Source};

/// A signature decides. Else the first row that takes the text does, of the rows with the file's
/// extension or, if there are none, of all. Failing that it is the last of those rows.
const FORMATS: &[(&[&str], Reader)] = &[
    (&["lsr"], Reader::Recording(b"\x89LSR")),
    (&["lsm"], Reader::Whole(Some(crate::saved::SIGNATURE), saved::read)),
    (&["png"], Reader::Binary(b"\x89PNG", png::read)),
    (&["pgm"], Reader::Binary(b"P5\n", pgm::read)),
    (&["obj"], Reader::Whole(None, mesh::read_obj)),
    (&["gltf", "glb"], Reader::Whole(Some(mesh::GLB_SIGNATURE), mesh::read_gltf)),
    (&["map", "txt"], Reader::Text(movingai::takes, movingai::read)),
    (&["ldtk", "ldtkl", "json"], Reader::Text(ldtk::takes, ldtk::read)),
    (&["tmx", "tmj", "json", "xml"], Reader::Text(tiled::takes, tiled::read)),
    (&["world"], Reader::Text(|_| false, tiled::world::read)),
    (&["csv"], Reader::Text(tiled::csv::takes, tiled::csv::read)),
    (&["toml"], Reader::Toml),
    (&["txt"], Reader::Text(|_| true, rows::read)),
];

type Read<T> = fn(&T, &Context<'_>) -> Result<Drawing, InputError>;
type ReadWhole = fn(&Path, &[u8], &WholeContext<'_>) -> Result<LoadedMap, InputError>;

#[derive(Clone, Copy)]
enum Reader {
    /// With the bytes that its files start with.
    Binary(&'static [u8], Read<[u8]>),
    /// With a test of whether a text looks like one of its own.
    Text(fn(&str) -> bool, Read<Source>),
    /// It gives a finished map. With the bytes that its files start with, if they all do.
    Whole(Option<&'static [u8]>, ReadWhole),
    Toml,
    /// `record` reads these; here they are refused by name.
    Recording(&'static [u8]),
}

pub(super) enum Contents {
    /// A scenario, or only its map.
    Toml(Source),
    Cells(CellFile),
    Whole(WholeFile),
}

/// A file that is a map by itself, and so cannot be a layer.
pub(super) struct WholeFile {
    path: PathBuf,
    bytes: Vec<u8>,
    read: ReadWhole,
}

impl WholeFile {
    pub(super) fn read(self, context: &WholeContext<'_>) -> Result<LoadedMap, InputError> {
        let loaded = (self.read)(&self.path, &self.bytes, context);
        loaded.map_err(|error| error.in_file(self.path.display()))
    }
}

/// A file of cells to draw, with the reader that was picked for it.
pub(super) struct CellFile {
    pub path: PathBuf,
    data: Data,
}

enum Data {
    Binary(Vec<u8>, Read<[u8]>),
    Text(Source, Read<Source>),
}

impl CellFile {
    pub(super) fn read(self, context: &Context<'_>) -> Result<Drawing, InputError> {
        let drawing = match self.data {
            Data::Binary(bytes, read) => read(&bytes, context),
            Data::Text(source, read) => read(&source, context),
        };
        drawing.map_err(|error| error.in_file(self.path.display()))
    }
}

/// The readers that a file's name allows, of which there is at least one.
fn readers(path: &Path) -> Vec<Reader> {
    let extension = path.extension().unwrap_or_default();
    let has_it = |names: &[&str]| names.iter().any(|name| extension.eq_ignore_ascii_case(name));
    let is_known = FORMATS.iter().any(|(names, _)| has_it(names));
    FORMATS.iter().filter(|(names, _)| !is_known || has_it(names)).map(|row| row.1).collect()
}

/// Whether the name leaves it open that this is a scenario or a TOML map.
pub(crate) fn is_toml(path: &Path) -> bool {
    readers(path).iter().any(|reader| matches!(reader, Reader::Toml))
}

/// Opens a file and finds its kind. `toml_limit` is for one that is named as TOML.
pub(super) fn read(
    files: &FileReader,
    path: &Path,
    toml_limit: u64,
) -> Result<Contents, InputError> {
    let limit =
        if matches!(readers(path)[..], [Reader::Toml]) { toml_limit } else { MAX_MAP_BYTES };
    recognise(path, files.bytes(path, limit)?)
}

fn recognise(path: &Path, bytes: Vec<u8>) -> Result<Contents, InputError> {
    let readers = readers(path);
    let cells = |data| Ok(Contents::Cells(CellFile { path: path.into(), data }));
    let signed = FORMATS.iter().map(|row| row.1).find(|reader| match reader {
        Reader::Binary(start, _) | Reader::Recording(start) => bytes.starts_with(start),
        Reader::Whole(start, _) => start.is_some_and(|start| bytes.starts_with(start)),
        Reader::Text(..) | Reader::Toml => false,
    });
    let last = readers[readers.len() - 1];
    match signed.unwrap_or(last) {
        Reader::Binary(_, read) => return cells(Data::Binary(bytes, read)),
        Reader::Whole(_, read) => {
            return Ok(Contents::Whole(WholeFile { path: path.into(), bytes, read }));
        }
        Reader::Recording(_) => {
            let cause = format!("{} is a recording, not a map or a scenario", path.display());
            return Err(InputError::new(cause));
        }
        Reader::Text(..) | Reader::Toml => {}
    }
    let source = Source::decode(path, &bytes)?;
    let takes = |reader: &Reader| match reader {
        Reader::Binary(..) | Reader::Whole(..) | Reader::Recording(_) => false,
        Reader::Text(takes, _) => takes(source.text()),
        Reader::Toml => looks_like_toml(source.text()),
    };
    match readers.into_iter().find(takes).unwrap_or(last) {
        Reader::Text(_, read) => cells(Data::Text(source, read)),
        _ => Ok(Contents::Toml(source)),
    }
}

/// The text of a file that is to be a scenario.
pub(crate) fn read_scenario(files: &FileReader, path: &Path) -> Result<Source, InputError> {
    // A map that is named as one is not read, as it may be large.
    let is_named_as_map =
        readers(path).iter().all(|reader| !matches!(reader, Reader::Toml | Reader::Recording(_)));
    if !(is_named_as_map && path.is_file())
        && let Contents::Toml(source) = recognise(path, files.bytes(path, MAX_SCENARIO_BYTES)?)?
    {
        return Ok(source);
    }
    let path = path.display();
    Err(InputError::new(format!("{path} is not a scenario, which is a TOML file"))
        .with_help(format!("if it is a map, `layersim new --map {path}` writes one")))
}

/// Whether it sets `map` or `ticks`. Parsing would not tell, since `#=#` is sound TOML, and a
/// scenario with a mistake is not.
fn looks_like_toml(text: &str) -> bool {
    let sets_one = |line: &str| {
        let key = line.trim_start_matches([' ', '\t', '[', '"', '\'']);
        (key.starts_with("map") || key.starts_with("ticks")) && key.contains(['=', ']'])
    };
    text.contains("[map") || text.lines().any(sets_one)
}
