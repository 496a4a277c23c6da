//! What behaviors cost beside the visibility pass.
//!
//! `cargo bench --bench travel [-- PART...]` runs the parts `wander`, `million`, `hotspots`, `hunt` and
//! `exclusive`, most on the map of Berlin in `../shared/data/movingai`, or on a generated city where that is absent.
//! The parts `door`, `smoke` and `first` play loads of `../shared/workloads/cliffs`. `first` compares
//! with the `layersim` program that `EARLIER_LAYERSIM` names.
//! `RAYON_NUM_THREADS` sets the threads.

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use layersim::Pos;
use layersim::path::Router;
use layersim::scenario::Scenario;
use layersim::sim::{Simulation, Timings};

use support::{TURN, peak_memory_mib};

const BERLIN: &str = "../shared/data/movingai/Berlin_0_1024.map";
const ENTITIES: u32 = 100_000;
const WARMUP: u64 = 20;
/// The ratio of the part `exclusive` in the first release.
const FIRST_RELEASE_EXCLUSIVE: f64 = 7.0;

fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let berlin = Path::new(env!("CARGO_MANIFEST_DIR")).join(BERLIN);
    let map = if berlin.is_file() {
        format!("file = {berlin:?}")
    } else {
        println!("{BERLIN} is absent, so a generated city stands in");
        generated(1024)
    };
    println!("{} threads", rayon::current_num_threads());
    let parts: [(&str, &dyn Fn()); 8] = [
        ("wander", &|| wander(&map)),
        ("million", &million),
        ("hotspots", &|| hotspots(&map)),
        ("hunt", &|| hunt(&map)),
        ("exclusive", &exclusive),
        ("door", &door),
        ("smoke", &smoke),
        ("first", &first_routes),
    ];
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|one| one == name) {
            // Where this fails, a peak covers the earlier parts too.
            let _ = std::fs::write("/proc/self/clear_refs", "5");
            part();
        }
    }
}

fn generated(side: u16) -> String {
    format!("generate = {{ kind = 'city', size = {side}, seed = 1 }}")
}

fn crowd(map: &str, count: u32, behavior: &str, ticks: u64) -> Scenario {
    let text = format!(
        "seed = 1\nticks = {ticks}\nspawn = [{{ count = {count}, behavior = {behavior} }}]\n[map]\n{map}"
    );
    Scenario::parse(&text, "travel.toml").unwrap()
}

/// Means over the ticks that were measured.
#[derive(Default)]
struct Cost {
    pass_ms: f64,
    rest_ms: f64,
    /// A sum, not a mean.
    all_pairs: u64,
}

/// Runs scenarios of one length by turns, so that a slow spell of the machine falls on all.
fn measure<const N: usize>(scenarios: [&Scenario; N], first_tick: u64) -> [Cost; N] {
    let last_tick = scenarios[0].ticks();
    let ticks = last_tick + 1 - first_tick;
    let share = |time: Duration| time.as_secs_f64() * 1e3 / ticks as f64;
    let mut runs = scenarios.map(|scenario| {
        (Simulation::builder(scenario).hashing(false).build().unwrap(), Cost::default())
    });
    for start in (0..=last_tick).step_by(TURN) {
        for (simulation, cost) in &mut runs {
            for tick in (start..=last_tick).take(TURN) {
                simulation.step().unwrap();
                if tick >= first_tick {
                    let timings = simulation.timings();
                    cost.pass_ms += share(timings.visibility());
                    cost.rest_ms += share(timings.total() - timings.visibility());
                    cost.all_pairs += simulation.interest().totals().pairs;
                }
            }
        }
    }
    runs.map(|(simulation, cost)| {
        println!(
            "  {} entities, {} pairs: the pass {:.2} ms a tick, the rest {:.2} ms",
            simulation.interest().len(),
            cost.all_pairs / ticks,
            cost.pass_ms,
            cost.rest_ms
        );
        cost
    })
}

fn report(what: &str, found: f64, most: f64) {
    let verdict = if found <= most { "met" } else { "MISSED" };
    println!("  {what}: {found:.2}, target at most {most}: {verdict}");
}

fn report_memory(most_mib: f64) {
    match peak_memory_mib() {
        Some(peak) => report("peak memory in MiB", peak, most_mib),
        None => println!("  peak memory is not known on this system"),
    }
}

fn wander(map: &str) {
    println!("wander");
    let [Cost { pass_ms, rest_ms, .. }] = measure([&crowd(map, ENTITIES, "'wander'", 200)], WARMUP);
    report("share of the tick outside the pass", rest_ms / (pass_ms + rest_ms), 0.2);
}

fn million() {
    println!("million: ten times the entities on ten times the area");
    let [small, large] = [(1024, ENTITIES), (3238, 10 * ENTITIES)]
        .map(|(side, count)| crowd(&generated(side), count, "'wander'", 200));
    let [small, large] = measure([&small, &large], WARMUP).map(|it| it.pass_ms + it.rest_ms);
    report("ratio of the whole ticks", large / small, 11.0);
    report_memory(1536.0);
}

fn hotspots(map: &str) {
    println!("hotspots: 16 of them, over 1,000 ticks with cold caches");
    let spots: Vec<String> =
        spots(&crowd(map, 1, "'idle'", 0)).iter().map(|at| format!("{{ at = {at} }}")).collect();
    let behavior = format!("{{ hotspots = [{}] }}", spots.join(", "));
    let [cost] = measure([&crowd(map, ENTITIES, &behavior, 1000)], 1);
    report("routes and movement over visibility", cost.rest_ms / cost.pass_ms, 1.0);
    report_memory(1024.0);
}

fn hunt(map: &str) {
    for eyes in ["range = 16", "range = 0, sense_range = 16"] {
        println!("hunt: 1,000 players, and monsters with {eyes} that follow them");
        let text = format!(
            "ticks = 100\nspawn = [{{ name = 'player', count = 1000, behavior = 'wander' }}, \
             {{ count = {ENTITIES}, {eyes}, speed = 0.5, behavior = {{ follow = 'player', within = 8, otherwise = 'wander' }} }}]\n[map]\n{map}"
        );
        measure([&Scenario::parse(&text, "hunt.toml").unwrap()], WARMUP);
    }
}

fn exclusive() {
    println!("exclusive: 10,000 travellers on exclusive cells, and on shared ones");
    let text = include_str!("travellers.toml");
    let [held, shared] = [text, &text.replace("exclusive = true", "")]
        .map(|text| Scenario::parse(text, "travellers.toml").unwrap());
    let [held, shared] = measure([&held, &shared], 1).map(|it| it.pass_ms + it.rest_ms);
    report("ratio of the whole ticks", held / shared, 3.0 * FIRST_RELEASE_EXCLUSIVE);
}

/// The path and the text of a shared load.
fn cliff(name: &str) -> Option<(PathBuf, String)> {
    let file = format!("../shared/workloads/cliffs/{name}.toml");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&file);
    let text = std::fs::read_to_string(&path);
    Some((path, text.inspect_err(|error| println!("  {file} is left out: {error}")).ok()?))
}

/// The milliseconds of a part of each tick, each the least of three runs.
fn each_tick(text: &str, part: fn(&Timings) -> Duration) -> Vec<f64> {
    let scenario = Scenario::parse(text, "travel.toml").unwrap();
    let mut least = vec![f64::MAX; scenario.ticks() as usize + 1];
    for _ in 0..3 {
        let mut simulation = Simulation::builder(&scenario).hashing(false).build().unwrap();
        for least in &mut least {
            simulation.step().unwrap();
            *least = least.min(part(&simulation.timings()).as_secs_f64() * 1e3);
        }
    }
    least
}

fn door() {
    const OPENS: usize = 6;
    println!("door: the tick on which it opens, over the median tick");
    let Some((_, text)) = cliff("waypoints-door") else { return };
    let ratio = |text: &str| {
        let mut ticks = each_tick(text, Timings::total);
        let opening = ticks[OPENS];
        ticks.sort_by(f64::total_cmp);
        let median = ticks[ticks.len() / 2];
        println!("  {opening:.2} ms and {median:.3} ms");
        opening / median
    };
    report("waypoints-door", ratio(&text), 30.0);
    println!("  a door that leads through: {:.2}", ratio(&text.replace("#.+", "..+")));
    let diagonal = text.replace("map.generate", "map.diagonal = true\nmap.generate");
    println!("  with diagonals: {:.2}", ratio(&diagonal));
}

fn smoke() {
    println!("smoke: the behaviors after the first routes, over those without smoke");
    for name in ["waypoints-smoke", "hotspots-smoke"] {
        let Some((_, text)) = cliff(name) else { return };
        let (clear, _) = text.split_once("[[event]]").unwrap();
        let [smoky, clear] =
            [&text, clear].map(|text| each_tick(text, Timings::behaviors)[2..].iter().sum::<f64>());
        println!("  {name}: {smoky:.2} ms and {clear:.2} ms, {:.2}", smoky / clear);
    }
}

fn first_routes() {
    println!("first: the whole of waypoints-50k");
    let Some((path, _)) = cliff("waypoints-50k") else { return };
    let start = Instant::now();
    let mut simulation = Simulation::new(&Scenario::load(&path).unwrap()).unwrap();
    simulation.run().unwrap();
    let ours = start.elapsed().as_secs_f64();
    println!("  {ours:.2} s");
    let Some(program) = std::env::var_os("EARLIER_LAYERSIM") else {
        return println!("  set EARLIER_LAYERSIM to compare with the first release");
    };
    let start = Instant::now();
    let output = Command::new(program).args(["run", "--json"]).arg(path).output().unwrap();
    let earlier = start.elapsed().as_secs_f64();
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["hash"], format!("{:016x}", simulation.hash().unwrap()));
    report(&format!("share of the earlier {earlier:.1} s"), ours / earlier, 0.2);
}

/// In each sixteenth of the map, the first cell from its middle on that the map's middle reaches.
fn spots(scenario: &Scenario) -> Vec<Pos> {
    let (map, mut router) = (scenario.map(), Router::new());
    let routes = router.on(map);
    let walkable_from = |x: u16, y: u16| {
        let cells =
            (y..map.height()).flat_map(move |y| (x..x + 64).map(move |x| Pos::new(x, y, 1)));
        cells.filter(|&at| map.cell(at).is_walkable())
    };
    let middle = walkable_from(map.width() / 2, map.height() / 2).next().unwrap();
    let spot = |index: u16| {
        let (x, y) =
            (map.width() / 8 * (index % 4 * 2 + 1), map.height() / 8 * (index / 4 * 2 + 1));
        walkable_from(x, y).find(|&at| routes.route(middle, at).unwrap().is_some()).unwrap()
    };
    (0..16).map(spot).collect()
}
