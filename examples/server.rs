//! A small game server on loopback, and bots to play on it. `docs/server.md` walks through it.
//!
//! ```text
//! cargo run --release --example server -- --bots 20 --ticks 200
//! ```

#[path = "server/bot.rs"]
pub mod bot;
#[path = "server/connection.rs"]
mod connection;
#[path = "server/game.rs"]
pub mod game;
#[path = "server/level.rs"]
mod level;
#[path = "server/protocol.rs"]
pub mod protocol;

use std::error::Error;
use std::process::ExitCode;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bot::Bot;
use game::Game;

/// Any error, also across threads.
pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const TICK: Duration = Duration::from_millis(50);
/// Few enough to fit in the queue of connections that the next tick accepts.
const BOTS_A_TICK: usize = 32;
const USAGE: &str =
    "usage: server [--port N] [--bots N] [--ticks N] [--budget BYTES] [--record FILE]
       server --join PORT [--bots N]";

#[derive(Default)]
struct Options {
    /// 0 takes any free port.
    port: u16,
    join: Option<u16>,
    bots: Option<usize>,
    ticks: Option<u64>,
    budget: Option<u32>,
    record: Option<String>,
}

fn main() -> ExitCode {
    if std::env::args().any(|arg| arg == "--help" || arg == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match run(std::env::args().skip(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Does what the arguments say.
pub fn run(args: impl Iterator<Item = String>) -> Result<()> {
    let options = parse(args)?;
    let bots = match options.join {
        Some(port) => start_bots(port, options.bots.unwrap_or(1))?,
        None => serve(&options)?,
    };
    let received = bots.into_iter().map(|bot| bot.join().map_err(|_| "a bot panicked")?);
    println!("the bots received {} bytes", received.sum::<Result<u64>>()?);
    if let Some(file) = options.record {
        let flags = game::bench_flags(options.budget.or(Some(game::BUDGET)));
        println!("to compare: layersim bench {file} {flags}");
    }
    Ok(())
}

fn parse(mut args: impl Iterator<Item = String>) -> Result<Options> {
    let mut options = Options::default();
    while let Some(flag) = args.next() {
        let value = args.next().ok_or_else(|| format!("{flag} needs a value\n{USAGE}"))?;
        let bad = |cause| format!("{flag} {value}: {cause}");
        match flag.as_str() {
            "--port" => options.port = value.parse().map_err(bad)?,
            "--join" => options.join = Some(value.parse().map_err(bad)?),
            "--bots" => options.bots = Some(value.parse().map_err(bad)?),
            "--ticks" => options.ticks = Some(value.parse().map_err(bad)?),
            "--budget" => options.budget = Some(value.parse().map_err(bad)?),
            "--record" => options.record = Some(value),
            _ => return Err(format!("unknown flag {flag}\n{USAGE}").into()),
        }
    }
    let serves = options.port != 0
        || options.budget.is_some()
        || options.ticks.is_some()
        || options.record.is_some();
    if options.join.is_some() && serves {
        return Err(format!("--join runs only bots\n{USAGE}").into());
    }
    Ok(options)
}

/// Runs the game until its last tick. The bots end when it closes their connections.
fn serve(options: &Options) -> Result<Vec<JoinHandle<Result<u64>>>> {
    let mut game = Game::listen(options.port, options.budget.unwrap_or(game::BUDGET))?;
    if let Some(file) = &options.record {
        game.record_to(file)?;
    }
    println!("listening on 127.0.0.1:{}", game.port()?);
    let (mut bots, mut due) = (Vec::new(), Instant::now());
    for tick in 0..=options.ticks.unwrap_or(u64::MAX) {
        let missing = options.bots.unwrap_or(0) - bots.len();
        bots.extend(start_bots(game.port()?, missing.min(BOTS_A_TICK))?);
        for (id, cause) in game.tick(tick)? {
            println!("tick {tick}: player {id} is gone: {cause}");
        }
        if tick % 100 == 0 {
            let (players, pairs) = (game.interest().len(), game.interest().totals().pairs);
            println!("tick {tick}: {players} players, {pairs} sightings");
        }
        due += TICK;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    game.finish()?;
    Ok(bots)
}

fn start_bots(port: u16, count: usize) -> Result<Vec<JoinHandle<Result<u64>>>> {
    let start = |bot: Bot| thread::spawn(move || bot.play());
    (0..count).map(|_| Bot::connect(port).map(start)).collect()
}
