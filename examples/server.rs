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

use game::Game;

/// Any error, also across threads.
pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const TICK: Duration = Duration::from_millis(50);
const USAGE: &str = "usage: server [--port N] [--bots N] [--ticks N] [--record FILE]
       server --join PORT [--bots N]";

#[derive(Default)]
struct Options {
    /// 0 takes any free port.
    port: u16,
    join: Option<u16>,
    bots: Option<usize>,
    ticks: Option<u64>,
    record: Option<String>,
}

fn main() -> ExitCode {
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
        Some(port) => start_bots(port, options.bots.unwrap_or(1)),
        None => serve(&options)?,
    };
    bots.into_iter().try_for_each(|bot| bot.join().map_err(|_| "a bot panicked")?)
}

fn parse(mut args: impl Iterator<Item = String>) -> Result<Options> {
    let mut options = Options::default();
    while let Some(flag) = args.next() {
        let value = args.next().ok_or(USAGE)?;
        let bad = |cause| format!("{flag} {value}: {cause}");
        match flag.as_str() {
            "--port" => options.port = value.parse().map_err(bad)?,
            "--join" => options.join = Some(value.parse().map_err(bad)?),
            "--bots" => options.bots = Some(value.parse().map_err(bad)?),
            "--ticks" => options.ticks = Some(value.parse().map_err(bad)?),
            "--record" => options.record = Some(value),
            _ => return Err(format!("unknown flag {flag}\n{USAGE}").into()),
        }
    }
    Ok(options)
}

/// Runs the game until its last tick. The bots end when it closes their connections.
fn serve(options: &Options) -> Result<Vec<JoinHandle<Result<()>>>> {
    let mut game = Game::listen(options.port)?;
    if let Some(file) = &options.record {
        game.record_to(file)?;
    }
    println!("listening on 127.0.0.1:{}", game.port()?);
    let bots = start_bots(game.port()?, options.bots.unwrap_or(0));
    let mut due = Instant::now();
    for tick in 0..=options.ticks.unwrap_or(u64::MAX) {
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

fn start_bots(port: u16, count: usize) -> Vec<JoinHandle<Result<()>>> {
    (0..count).map(|_| thread::spawn(move || bot::Bot::connect(port)?.play())).collect()
}
