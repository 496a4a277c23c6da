//! Quiet scenes, in which the pass skips most of its work: a few entities on a large map, and a
//! rare single change. They run as scenarios, so that a snapshot can be restored on the way.

use std::collections::BTreeMap;
use std::fmt::Write;

use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, sample};

use crate::reference::{Entity, Reference, ids};

const TICKS: u64 = 24;
/// In a wall that crosses a corner of four tiles. Beyond it is a deck.
const DOOR: &str = "[64, 64]";
const MAP: &str = r##"
[map]
size = [320, 320]
layers = [
  { layer = 1, at = [64, 60], rows = "#\n#\n#\n#\n+\n#\n#\n#" },
  { layer = 2, at = [66, 62], rows = "...\n.#.\n..." },
]
"##;

#[derive(Clone, Debug)]
enum Change {
    Set(&'static str),
    Teleport([u16; 3]),
    Door(bool),
    Despawn,
}

#[derive(Clone, Debug)]
struct Spawn {
    tick: u64,
    at: [u16; 3],
    keys: Vec<&'static str>,
}

#[derive(Clone, Debug)]
struct Script {
    rule: &'static str,
    spawns: Vec<Spawn>,
    /// Each at a tick, and of one of the spawns.
    changes: Vec<(u64, sample::Index, Change)>,
    restored_at: u64,
}

const SETTINGS: &[&str] = &[
    "range = 0",
    "range = 2",
    "range = 5",
    "range = 20",
    "range = 70",
    "keep_range = 12",
    "keep_range = 40",
    "keep_range = 90",
    "linger = 1",
    "linger = 3",
    "linger = 100",
    "team = 'red'",
    "team = 'blue'",
    "cap = 0",
    "cap = 1",
    "cap = 2",
    "lookahead = 1",
    "hidden = true",
    "always_visible = true",
    "xray = true",
];

const CLEARINGS: &[&str] = &[
    "keep_range = false",
    "linger = false",
    "team = false",
    "cap = false",
    "lookahead = false",
    "hidden = false",
    "always_visible = false",
    "xray = false",
];

fn place() -> impl Strategy<Value = [u16; 3]> {
    prop_oneof![
        6 => (0..10u16, 58..70u16).prop_map(|(x, y)| [55 + 2 * x, y, 1]),
        1 => (66..69u16).prop_map(|x| [x, 62, 2]),
        1 => (0..5u16).prop_map(|x| [90 + 15 * x, 64, 1]),
        2 => (0..3u16).prop_map(|x| [300 + 4 * x, 300, 1]),
    ]
}

fn script() -> impl Strategy<Value = Script> {
    // Most have keys that remember, which is where skipping goes wrong.
    let common = sample::subsequence(&["keep_range = 12", "linger = 3", "range = 5"], 0..=3);
    let keys = (collection::vec(sample::select(SETTINGS), 0..4), common);
    let spawn = (prop_oneof![5 => Just(0), 1 => 0..TICKS], place(), keys)
        .prop_map(|(tick, at, (own, common))| Spawn { tick, at, keys: [common, own].concat() });
    let change = prop_oneof![
        3 => sample::select(SETTINGS).prop_map(Change::Set),
        3 => sample::select(CLEARINGS).prop_map(Change::Set),
        4 => place().prop_map(Change::Teleport),
        2 => any::<bool>().prop_map(Change::Door),
        1 => Just(Change::Despawn),
    ];
    let rule = sample::select(&["top-down", "roofed", "isolated"]);
    let changes = collection::vec((0..TICKS, any::<sample::Index>(), change), 0..10);
    (rule, collection::vec(spawn, 2..7), changes, 0..TICKS).prop_map(
        |(rule, spawns, changes, restored_at)| Script { rule, spawns, changes, restored_at },
    )
}

impl Script {
    fn text(&self) -> String {
        let mut text = format!("ticks = {TICKS}\nsight.cross_layer = '{}'\n{MAP}", self.rule);
        for (name, Spawn { tick, at, keys }) in self.spawns.iter().enumerate() {
            let keys: BTreeMap<_, _> = keys.iter().map(|it| (it.split(' ').next(), *it)).collect();
            let keys = Vec::from_iter(keys.into_values()).join("\n");
            writeln!(text, "[[spawn]]\nname = '{name}'\ntick = {tick}\nat = {at:?}\n{keys}")
                .unwrap();
        }
        for (tick, who, change) in &self.changes {
            let who = who.index(self.spawns.len());
            let action = match change {
                Change::Set(key) => format!("set = {{ who = '{who}', {key} }}"),
                Change::Teleport(to) => format!("teleport = {{ who = '{who}', to = {to:?} }}"),
                Change::Door(open) => format!("{} = {DOOR}", if *open { "open" } else { "close" }),
                Change::Despawn => format!("despawn = '{who}'"),
            };
            writeln!(text, "[[event]]\ntick = {tick}\n{action}").unwrap();
        }
        text
    }

    /// Whether `linger` changes twice in one tick, which the reference would not be told of.
    fn relingers_twice(&self) -> bool {
        let relingers = self.changes.iter().filter_map(|(tick, who, change)| {
            matches!(change, Change::Set(key) if key.starts_with("linger"))
                .then_some((*tick, who.index(self.spawns.len())))
        });
        let all: Vec<_> = relingers.collect();
        all.iter().enumerate().any(|(number, one)| all[..number].contains(one))
    }

    fn play(&self) -> Result<(), TestCaseError> {
        prop_assume!(!self.relingers_twice());
        let scenario = Scenario::parse(&self.text(), "quiet.toml").unwrap();
        let mut simulation = Simulation::new(&scenario).unwrap();
        let mut reference = Reference::new(scenario.map().clone());
        for tick in 0..=TICKS {
            simulation.step().unwrap();
            let interest = simulation.interest();
            reference.map.clone_from(interest.map());
            for id in 1..=self.spawns.len() as u64 {
                let Some((pos, settings)) = interest.position(id).zip(interest.settings(id)) else {
                    reference.entities.remove(&(id, 0));
                    continue;
                };
                let entity =
                    reference.entities.entry((id, 0)).or_insert(Entity::new(pos, settings));
                entity.pos = pos;
                entity.set(settings);
            }
            reference.update();
            for (&(id, _), Entity { sees, saw, .. }) in &reference.entities {
                let view = interest.view(id).unwrap();
                let mut found = [view.sees(), view.entered(), view.left()].map(Vec::from_iter);
                found.iter_mut().for_each(|list| list.sort_unstable());
                let expected = [ids(sees), ids(sees.difference(saw)), ids(saw.difference(sees))];
                prop_assert_eq!(found, expected, "{} at tick {}:\n{}", id, tick, self.text());
                for other in reference.entities.keys() {
                    let reason = interest.why(id, other.0).unwrap();
                    prop_assert_eq!(reason.sees(), sees.contains(other), "{}", reason);
                }
            }
            if tick == self.restored_at {
                simulation =
                    Simulation::restore(&scenario, &simulation.snapshot().unwrap()).unwrap();
            }
        }
        Ok(())
    }
}

fn play_scripts(seed: u64, cases: u32) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_global_rejects: cases,
        ..Config::default()
    };
    if let Err(failure) = TestRunner::new(config).run(&script(), |script| script.play()) {
        panic!("{failure}");
    }
}

#[test]
fn quiet_scenes_give_the_sets_of_the_reference() {
    play_scripts(1, 100);
}

/// `QUIET_SCENES` sets how many.
#[test]
#[ignore = "slow without optimisation"]
fn thousands_of_quiet_scenes() {
    play_scripts(2, std::env::var("QUIET_SCENES").map_or(10_000, |count| count.parse().unwrap()));
}
