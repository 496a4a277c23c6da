//! What recording costs in time and bytes, and how quick a seek is.
//!
//! `cargo bench --bench recording [-- cost | seek]`

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use layersim::record::{Counts, Reader, Recorder};
use layersim::scenario::Scenario;
use layersim::sim::Simulation;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 3;

const GENERATED_CITY: &str = r#"
ticks = 200
map.generate = { kind = "city", size = 1024, seed = 1 }
spawn = [{ name = "walker", count = 100000, range = 16, behavior = "wander" }]
"#;

const LONG_RUN: &str = r#"
ticks = 100000
map.generate = { kind = "city", size = 128, seed = 1 }
spawn = [{ name = "walker", count = 100, range = 16, behavior = "wander" }]
"#;

fn main() -> Outcome<()> {
    // As in the program, the calling thread is one of the pool.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    let parts: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_chosen = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("bench.lsr");
    println!("{} threads", rayon::current_num_threads());
    if is_chosen("cost") {
        cost(&file)?;
    }
    if is_chosen("seek") {
        seek(&file)?;
    }
    Ok(())
}

struct Run {
    seconds: f64,
    bytes: u64,
    entity_ticks: u64,
    totals: Counts,
    hash: u64,
}

/// Times a whole run, from before its first tick until the file is finished.
fn run(scenario: &Scenario, file: &Path, compact: Option<bool>) -> Outcome<Run> {
    // Freeing the last round's file is no part of this round.
    let _ = std::fs::remove_file(file);
    let start = Instant::now();
    let builder = |compact| Recorder::builder().lossless(true).compact(compact).create(file);
    let mut recorder = compact.map(builder).transpose()?;
    let (mut simulation, mut entity_ticks) = (Simulation::new(scenario)?, 0);
    while !simulation.is_finished() {
        simulation.step()?;
        entity_ticks += simulation.interest().len() as u64;
        if let Some(recorder) = &mut recorder {
            recorder.record_simulation(&simulation)?;
        }
    }
    let bytes = recorder.map_or(Ok(0), Recorder::finish)?;
    let seconds = start.elapsed().as_secs_f64();
    let frame = simulation.frame().ok_or("the run has no ticks")?;
    Ok(Run { seconds, bytes, entity_ticks, totals: frame.totals(), hash: frame.hash() })
}

fn cost(file: &Path) -> Outcome<()> {
    let berlin = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/workloads/city.toml");
    let (name, scenario) = if berlin.exists() {
        ("city", Scenario::load(berlin)?)
    } else {
        ("a generated city", Scenario::parse(GENERATED_CITY, "city.toml")?)
    };
    // Taking turns spreads the machine's noise over all three.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let [plain, compact, full] =
            [None, Some(true), Some(false)].map(|it| run(&scenario, file, it));
        rounds.push([plain?, compact?, full?]);
    }
    let [plain, compact, full] = &rounds[0];
    let reading = read_all(file, plain.hash)?;
    let slowdown = |kind: usize| median(rounds.iter().map(|it| it[kind].seconds / it[0].seconds));
    let changes = plain.totals.enters() + plain.totals.leaves();
    println!(
        "{name}: {} entity ticks, {changes} enters and leaves, {:.2} s unrecorded",
        plain.entity_ticks,
        median(rounds.iter().map(|it| it[0].seconds)),
    );
    report(
        "compact, bytes an entity a tick",
        compact.bytes as f64 / plain.entity_ticks as f64,
        1.0,
    );
    report("compact, time over unrecorded", slowdown(1), 1.15);
    let added = (full.bytes - compact.bytes) as f64;
    report("full, more bytes an enter or leave", added / changes as f64, 3.0);
    report("full, time over unrecorded", slowdown(2), 2.0);
    let [compact, full] = [compact.bytes, full.bytes].map(|bytes| bytes as f64 / 1e6);
    println!("  compact {compact:.1} MB; full {full:.1} MB, read back in {reading:.2} s");
    Ok(())
}

fn seek(file: &Path) -> Outcome<()> {
    let scenario = Scenario::parse(LONG_RUN, "long.toml")?;
    for (kind, compact) in [("full", false), ("compact", true)] {
        let reading = read_all(file, run(&scenario, file, Some(compact))?.hash)?;
        println!("100,000 ticks of 100 entities, {kind}: read whole in {reading:.2} s");
        // Each is the last tick before a keyframe, which is the dearest to reach.
        for tick in [499, 49_999, 99_999] {
            let times = (0..ROUNDS).map(|_| {
                let start = Instant::now();
                let mut reader = Reader::open(file)?;
                reader.seek(tick)?;
                assert_eq!(reader.next_frame()?.map(|frame| frame.tick()), Some(tick));
                Ok(start.elapsed().as_secs_f64())
            });
            let time = median(times.collect::<Outcome<Vec<_>>>()?);
            report(&format!("open and seek to {tick}, % of that"), 100.0 * time / reading, 1.0);
        }
    }
    Ok(())
}

/// The seconds that it takes to read every tick, of which the last must have this hash.
fn read_all(file: &Path, hash: u64) -> Outcome<f64> {
    let start = Instant::now();
    let (mut reader, mut last) = (Reader::open(file)?, None);
    while let Some(frame) = reader.next_frame()? {
        last = Some(frame.hash());
    }
    assert_eq!(last, Some(hash));
    Ok(start.elapsed().as_secs_f64())
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn report(what: &str, figure: f64, target: f64) {
    let verdict = if figure <= target { "met" } else { "MISSED" };
    println!("  {what:<38} {figure:>6.2}   target {target:>4.2} or less: {verdict}");
}
