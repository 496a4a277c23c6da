//! What reading a log costs. It fails if a target is missed.
//!
//! The peak of memory is the whole process's so far, so the small log goes first; reading it needs
//! Linux.

mod support;

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use layersim::scenario::Scenario;

const PLAYERS: u64 = 5000;
const ROWS: [u64; 2] = [2_500_000, 10_000_000];
const MAX_SECONDS: f64 = 10.0;
/// Of a row of the large log, over a row of the small.
const MAX_GROWTH: f64 = 1.4;
const SCENARIO: &str = "ticks = 0\nmap.generate = { kind = 'city', size = 1024 }\n\
                        track = [{ file = 'day.csv', cell_size = 0.5, layer = 1 }]";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    println!("{:>10} {:>8} {:>8} {:>8}", "rows", "file MiB", "seconds", "peak MiB");
    let mut costs = Vec::new();
    for rows in ROWS {
        let log = folder.path().join("day.csv");
        write_log(&log, rows)?;
        let start = Instant::now();
        let scenario = Scenario::parse(SCENARIO, folder.path().join("day.toml"))?;
        let seconds = start.elapsed().as_secs_f64();
        assert_eq!(scenario.groups()[0].count(), PLAYERS);
        let peak = support::peak_memory_mib().ok_or("the peak of memory cannot be read")?;
        println!("{rows:>10} {:>8} {seconds:>8.2} {peak:>8.0}", log.metadata()?.len() >> 20);
        costs.push([seconds, peak]);
    }
    let growth = |cost: usize| costs[1][cost] / costs[0][cost] * ROWS[0] as f64 / ROWS[1] as f64;
    let targets = [
        ("the time of 10 million rows, over 10 s", costs[1][0] / MAX_SECONDS, 1.0),
        ("the time of a row, in the large log over the small", growth(0), MAX_GROWTH),
        ("the memory of a row, likewise", growth(1), MAX_GROWTH),
    ];
    targets.iter().for_each(|&(what, ratio, most)| support::report(what, ratio, most));
    let are_met = targets.iter().all(|(_, ratio, most)| ratio <= most);
    Ok(if are_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Ten rows a second for each player, in no order. Each keeps to a few metres, walls or not.
fn write_log(path: &Path, rows: u64) -> std::io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "time,id,x,y,health")?;
    // The factor is prime, so each row comes once.
    for row in (0..rows).map(|index| index * 2_654_435_761 % rows) {
        let (step, player) = (row / PLAYERS, row % PLAYERS);
        let [x, y] = [0, 32].map(|bit| {
            (support::scramble(player) >> bit) % 50_000 + (support::scramble(row) >> bit) % 800
        });
        let (second, tenth) = (1_772_389_800 + step / 10, step % 10);
        let (x, y) = ((x / 100, x % 100), (y / 100, y % 100));
        writeln!(
            file,
            "{second}.{tenth},player{player},{}.{:02},{}.{:02},100",
            x.0, x.1, y.0, y.1
        )?;
    }
    file.flush()
}
