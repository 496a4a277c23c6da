//! Tracks: logs of positions, played on a map.

mod exports;
mod playing;
mod scaling;
mod whole_runs;

use layersim::Pos;
use layersim::import::InputError;
use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use crate::support::watch;

/// The scenario `top`, and then a track named `p` of this log with these further keys.
fn load(top: &str, keys: &str, log: impl AsRef<[u8]>) -> Result<Scenario, InputError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("log.csv"), log).unwrap();
    let text = format!("{top}\n[[track]]\nname = 'p'\nfile = 'log.csv'\n{keys}");
    Scenario::parse(&text, folder.path().join("test.toml"))
}

/// Each tick's entities as `id@x,y`, with `^layer` above the ground.
fn shown(scenario: &Scenario) -> Vec<String> {
    watch(Simulation::new(scenario).unwrap(), |now| {
        let mut ids: Vec<u64> =
            scenario.groups().iter().flat_map(|it| now.members(it.name())).collect();
        ids.sort_unstable();
        let one = |id| match now.interest().position(id).unwrap() {
            Pos { x, y, layer: 1 } => format!("{id}@{x},{y}"),
            Pos { x, y, layer } => format!("{id}@{x},{y}^{layer}"),
        };
        ids.into_iter().map(one).collect::<Vec<_>>().join(" ")
    })
}

fn played(top: &str, keys: &str, log: impl AsRef<[u8]>) -> Vec<String> {
    shown(&load(top, keys, log).unwrap())
}

/// Open ground, at a tick a second.
fn field(ticks: u64) -> String {
    format!("ticks = {ticks}\ntick_rate = 1\nmap.size = 10\n")
}

/// As `drawn`, at a tick a second.
fn rooms(layers: &[&str], ticks: u64, rest: &str) -> String {
    crate::support::drawn(layers, ticks, &format!("tick_rate = 1\n{rest}"))
}
