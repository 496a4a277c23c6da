//! Quiet scenes, in which the pass skips most of its work: a few entities on a large map, and a
//! rare single change. They run as scenarios, so that a snapshot can be restored on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use layersim::Pin;
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, option, sample};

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
    /// Turns off one of the policies that it spawned with.
    Clear(sample::Index),
    Teleport([u16; 3]),
    /// On one of the spawns.
    Pin(sample::Index, Option<Pin>),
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
    "prominence = 0.01",
    "prominence = 0.5",
    "prominence = 3",
    "prominence = 60",
    "size = 1",
    "size = 3",
    "phases = []",
    "phases = ['cave']",
    "phases = ['main', 'cave']",
    "sees_phases = ['cave']",
    "sees_phases = ['main', 'cave']",
    "priority = 1",
    "priority = 200",
    "party = 'us'",
    "party = 'them'",
];

fn place() -> impl Strategy<Value = [u16; 3]> {
    prop_oneof![
        6 => (0..10u16, 58..70u16).prop_map(|(x, y)| [55 + 2 * x, y, 1]),
        1 => (66..69u16).prop_map(|x| [x, 62, 2]),
        1 => (0..5u16).prop_map(|x| [90 + 15 * x, 64, 1]),
        3 => (0..3u16).prop_map(|x| [300 + 4 * x, 300, 1]),
    ]
}

fn script() -> impl Strategy<Value = Script> {
    // Skipping goes wrong where policies remember, and where a set gains someone without sight.
    let often = |chance, key| option::weighted(chance, Just(key));
    let common = [
        often(0.7, "range = 5"),
        often(0.6, "keep_range = 12"),
        often(0.6, "linger = 3"),
        often(0.3, "always_visible = true"),
        often(0.2, "party = 'us'"),
        often(0.2, "team = 'red'"),
    ];
    let keys = (common, collection::vec(sample::select(SETTINGS), 0..4))
        .prop_map(|(common, own)| common.into_iter().flatten().chain(own).collect());
    let spawn = (prop_oneof![7 => Just(0), 1 => 0..TICKS], place(), keys)
        .prop_map(|(tick, at, keys)| Spawn { tick, at, keys });
    let pin = option::weighted(0.8, sample::select(&[Pin::Always, Pin::Never, Pin::Allow]));
    let change = prop_oneof![
        4 => (any::<sample::Index>(), pin).prop_map(|(target, pin)| Change::Pin(target, pin)),
        4 => sample::select(SETTINGS).prop_map(Change::Set),
        5 => any::<sample::Index>().prop_map(Change::Clear),
        5 => place().prop_map(Change::Teleport),
        2 => any::<bool>().prop_map(Change::Door),
        1 => Just(Change::Despawn),
    ];
    // A change often follows another of the same entity at once, or a tick or two later.
    let burst = (0..TICKS - 2, any::<sample::Index>(), collection::vec((0..3u64, change), 1..5))
        .prop_map(|(tick, who, changes)| {
            Vec::from_iter(changes.into_iter().map(|(delay, change)| (tick + delay, who, change)))
        });
    let rule = sample::select(&["top-down", "roofed", "isolated", "ray"]);
    (rule, collection::vec(spawn, 2..7), collection::vec(burst, 1..4), 0..TICKS).prop_map(
        |(rule, spawns, bursts, restored_at)| Script {
            rule,
            spawns,
            changes: bursts.concat(),
            restored_at,
        },
    )
}

fn name_of(key: &str) -> &str {
    key.split(' ').next().unwrap()
}

impl Script {
    fn text(&self) -> String {
        let mut text = format!("ticks = {TICKS}\nsight.cross_layer = '{}'\n{MAP}", self.rule);
        for (name, Spawn { tick, at, keys }) in self.spawns.iter().enumerate() {
            let keys: BTreeMap<_, _> = keys.iter().map(|it| (name_of(it), *it)).collect();
            let keys = Vec::from_iter(keys.into_values()).join("\n");
            writeln!(text, "[[spawn]]\nname = '{name}'\ntick = {tick}\nat = {at:?}\n{keys}")
                .unwrap();
        }
        // The reference is told only the outcome of a tick, so it would miss a linger that came back.
        let mut changed_keys = BTreeSet::new();
        for (tick, who, change) in &self.changes {
            let who = who.index(self.spawns.len());
            let keys = &self.spawns[who].keys;
            let mut set = |key: String| {
                let is_first = changed_keys.insert((tick, who, name_of(&key).to_owned()));
                is_first.then(|| format!("set = {{ who = '{who}', {key} }}"))
            };
            let action = match change {
                Change::Set(key) => set(key.to_string()),
                Change::Clear(_) if keys.is_empty() => None,
                Change::Clear(which) => match name_of(keys[which.index(keys.len())]) {
                    "range" => set("range = 0".into()),
                    name => set(format!("{name} = false")),
                },
                Change::Teleport(to) => {
                    Some(format!("teleport = {{ who = '{who}', to = {to:?} }}"))
                }
                Change::Pin(target, pin) => {
                    let target = target.index(self.spawns.len());
                    let kind = pin.map_or("false".into(), |pin| format!("'{pin:?}'"));
                    Some(format!("pin = {{ watcher = '{who}', target = '{target}', as = {kind} }}"))
                }
                Change::Door(open) => {
                    Some(format!("{} = {DOOR}", if *open { "open" } else { "close" }))
                }
                Change::Despawn => Some(format!("despawn = '{who}'")),
            };
            text.extend(action.map(|action| format!("[[event]]\ntick = {tick}\n{action}\n")));
        }
        text
    }

    /// Sets the pins of a tick. One with an end that is dead by now would have gone with it.
    fn pin(&self, tick: u64, simulation: &Simulation, reference: &mut Reference) {
        let living = |spawn: &sample::Index| {
            let name = spawn.index(self.spawns.len()).to_string();
            simulation.members(&name).first().map(|&id| (id, 0))
        };
        for (_, who, change) in self.changes.iter().filter(|change| change.0 == tick) {
            if let Change::Pin(target, pin) = change
                && let Some(pair) = living(who).zip(living(target))
            {
                reference.pins.remove(&pair);
                reference.pins.extend(pin.filter(|_| pair.0 != pair.1).map(|pin| (pair, pin)));
            }
        }
    }

    fn play(&self) -> Result<(), TestCaseError> {
        let scenario = Scenario::parse(&self.text(), "quiet.toml").unwrap();
        let mut simulation = Simulation::new(&scenario).unwrap();
        let mut reference = Reference::new(scenario.map().clone());
        for tick in 0..=TICKS {
            simulation.step().unwrap();
            let interest = simulation.interest();
            interest.validate();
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
            self.pin(tick, &simulation, &mut reference);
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
