//! Runs that go past the file's last tick, from the start or from a recording.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use crate::support::{folder_with, layersim, open, scenario, state, watch};

const SHAPES: [&str; 7] = [
    "rate = 2, lifetime = [3, 6]",
    "rate = 0.3, tick = 2",
    "rate = [0, 3]",
    "rate = [3, 0]",
    "rate = [4, 1], count = 12",
    "rate = 1, until = 5",
    "count = 6, until = 7",
];

fn text(ticks: u64, keys: &str) -> String {
    let rest = format!(
        "spawn = [{{ name = 'crier' }}, {{ name = 'ant', range = 2, behavior = 'wander', {keys} }}]\n\
         event = [{{ tick = 0, every = 4, broadcast = {{ who = 'crier' }} }}]\n\
         expect = [{{ tick = 1, until = 8, count = {{ who = 'crier', is = 1 }} }}]"
    );
    open(12, ticks, &rest)
}

fn run(scenario: &Scenario) -> (Vec<String>, u64) {
    (watch(Simulation::new(scenario).unwrap(), state), scenario.groups()[1].count())
}

#[test]
fn a_later_end_gives_the_run_of_a_file_that_has_it() {
    for keys in SHAPES {
        let [short, long] = [8, 25].map(|ticks| scenario(&text(ticks, keys)));
        assert_eq!(run(&short.clone().with_ticks(25)), run(&long), "{keys}");
        let scaled = |scenario: Scenario| scenario.with_entities(40, &[]).unwrap();
        assert_eq!(
            run(&scaled(short.clone().with_ticks(25))),
            run(&scaled(long.clone())),
            "{keys}"
        );
        assert_eq!(run(&scaled(short).with_ticks(25)), run(&scaled(long)), "{keys}");
    }
}

#[test]
fn an_earlier_end_only_cuts_the_run_off() {
    for keys in SHAPES {
        let whole = scenario(&text(12, keys));
        for cut in [whole.clone().with_ticks(9), whole.clone().with_ticks(30).with_ticks(9)] {
            assert_eq!(run(&cut).0, run(&whole).0[..10], "{keys}");
        }
    }
}

#[test]
fn the_latest_end_there_is_can_be_asked_for() {
    let endless = scenario(&text(8, "rate = 2")).with_ticks(u64::MAX);
    let mut simulation = Simulation::new(&endless).unwrap();
    (0..20).for_each(|_| simulation.step().unwrap());
    assert_eq!(simulation.members("ant").len(), 40);
}

#[test]
fn a_resumed_run_keeps_its_past_and_goes_on_at_the_last_rate() {
    let folder = folder_with(&[
        ("steady.toml", &text(8, "rate = 0.3")),
        ("ramp.toml", &text(8, "rate = [0, 4]")),
        ("later.toml", "ticks = 20"),
    ]);
    let run = |args: &str| {
        let ran = layersim(folder.path(), &args.split(' ').chain(["--json"]).collect::<Vec<_>>());
        assert_eq!(ran.code, 0, "{args}: {}", ran.err);
        ran.json()
    };
    run("run steady.toml --record steady.lsr");
    assert_eq!(
        run("run --resume steady.lsr --ticks 20")["hash"],
        run("run steady.toml --ticks 20")["hash"]
    );

    // The crier, 18 on the ramp, and 4 on each later tick.
    assert_eq!(run("run ramp.toml --record ramp.lsr")["entities"], 19);
    let longer = run("run --resume ramp.lsr --ticks 20 --record longer.lsr");
    assert_eq!(longer["entities"], 19 + 12 * 4);
    run("run ramp.toml --ticks 5 --record cut.lsr");
    for same in [
        "run --resume ramp.lsr --from 3 --ticks 20",
        "run --resume ramp.lsr --events later.toml",
        "run --resume cut.lsr --ticks 20",
        "run --resume longer.lsr --from 12",
        "replay longer.lsr --verify",
    ] {
        assert_eq!(run(same)["hash"], longer["hash"], "{same}");
    }
    assert_eq!(run("run --resume longer.lsr --ticks 22")["entities"], 19 + 14 * 4);

    let stretched = run("run ramp.toml --ticks 20 --record stretched.lsr");
    assert_eq!(stretched["entities"], 1 + 42);
    assert_eq!(run("replay stretched.lsr --verify")["hash"], stretched["hash"]);
    assert_eq!(run("run --resume stretched.lsr --from 2 --ticks 22")["entities"], 43 + 2 * 4);
}
