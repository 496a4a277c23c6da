//! Ways to run a scenario and look at it.

use std::path::{Path, PathBuf};
use std::process::Command;

use layersim::Pos;
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use serde_json::Value;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The TOML files of a folder of the project, sorted.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let paths = project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    paths.sort();
    paths
}

pub fn scenario(text: &str) -> Scenario {
    Scenario::parse(text, "test.toml").unwrap_or_else(|error| panic!("{error}"))
}

/// A scenario on layers drawn from 1 up, with `|` between their rows. `rest` holds inline tables.
pub fn drawn(layers: &[&str], ticks: u64, rest: &str) -> String {
    let layer = |rows: &&str| format!("{{ rows = \"{}\" }}", rows.replace('|', "\\n"));
    let layers: Vec<String> = layers.iter().map(layer).collect();
    format!("ticks = {ticks}\nmap.layers = [{}]\n{rest}", layers.join(", "))
}

pub fn open(side: u16, ticks: u64, rest: &str) -> String {
    format!("ticks = {ticks}\nmap.size = [{side}, {side}]\n{rest}")
}

pub fn ground(x: u16, y: u16) -> Pos {
    Pos::new(x, y, 1)
}

/// What `look` finds after each of the remaining ticks.
pub fn watch<T>(mut simulation: Simulation, mut look: impl FnMut(&Simulation) -> T) -> Vec<T> {
    let mut found = Vec::new();
    while !simulation.is_finished() {
        simulation.step().unwrap_or_else(|error| panic!("{error}"));
        found.push(look(&simulation));
    }
    found
}

pub fn each_tick<T>(text: &str, look: impl FnMut(&Simulation) -> T) -> Vec<T> {
    watch(Simulation::new(&scenario(text)).unwrap(), look)
}

pub fn finished(text: &str) -> Simulation {
    let mut simulation = Simulation::new(&scenario(text)).unwrap();
    simulation.run().unwrap_or_else(|error| panic!("{error}"));
    simulation
}

pub fn positions(simulation: &Simulation, name: &str) -> Vec<Pos> {
    let position = |id: u64| simulation.interest().position(id).unwrap();
    simulation.members(name).into_iter().map(position).collect()
}

/// Where the entity with id 1 stands on each tick of its life.
pub fn track(text: &str) -> Vec<Pos> {
    each_tick(text, |now| now.interest().position(1)).into_iter().flatten().collect()
}

pub fn columns(text: &str) -> Vec<u16> {
    track(text).iter().map(|at| at.x).collect()
}

/// Every warning, with its tick.
pub fn warnings(text: &str) -> Vec<(u64, String)> {
    let ticks = each_tick(text, |now| now.warnings().to_vec()).into_iter().zip(0..);
    ticks.flat_map(|(texts, tick)| texts.into_iter().map(move |text| (tick, text))).collect()
}

/// All that a tick shows.
pub fn state(now: &Simulation) -> String {
    let told = (now.shots(), now.broadcasts(), now.failures(), now.warnings());
    format!("{:?} {:?} {:?} {told:?}", now.tick(), now.hash(), now.tally())
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}", self.err))
    }
}

pub fn layersim(folder: &Path, args: &[&str]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
    let output = command.current_dir(folder).args(args).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// A scratch folder with these files in it.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
