//! The program inside another executable: the Python package's command, and the processes that
//! its calls start. Each has its process to itself, with its signals, threads and peak memory.

use std::ffi::OsString;
use std::io::{self, Write};
use std::thread;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use signal_hook::consts::SIGTERM;

use super::common::print;
use super::outcome::Outcome;
use super::{Command, dispatch, signals, sweep};
use crate::loadtest::sweep::Sweep;
use crate::saved;
use crate::scenario::Scenario;

/// Runs the program with these arguments, and gives its exit code. It is public for the Python
/// package alone, and no part of the library's API.
///
/// | `role` | The process |
/// |---|---|
/// | `program` | is the usual program. |
/// | `child` | is that too, but takes the end of its standard input for SIGTERM. |
/// | `gatherer` | runs `sweep`, but no point. It prints a JSON list of the points that it lacks, and a line that holds the scenario. Then it reads a line for each point, and once that is saved prints how many it has. |
/// | `worker` | is a `child` that reads a point's number and the scenario's line, and prints that point's line. It opens no file. |
pub fn main(role: &str, arguments: Vec<OsString>) -> u8 {
    let arguments = ["layersim".into()].into_iter().chain(arguments);
    let outcome = super::conclude(arguments, |command| match (role, command) {
        ("program", command) => dispatch(command),
        ("child", command) => end_with_input().and_then(|()| dispatch(command)),
        ("gatherer", Command::Sweep(args)) => {
            signals::watch()?;
            sweep::run_with(args, gather)
        }
        ("worker", Command::Sweep(args)) => run_point(&args),
        _ => bail!("this command has no role `{role}`"),
    });
    // Only a Rust executable does this by itself.
    let _ = io::stdout().flush();
    outcome as u8
}

/// The pipe closes however the parent ends, so no load test outlives its caller.
fn end_with_input() -> anyhow::Result<()> {
    let wait = || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        signal_hook::low_level::raise(SIGTERM)
    };
    Ok(thread::Builder::new().name("layersim-parent".into()).spawn(wait).map(drop)?)
}

fn gather(sweep: &mut Sweep) -> anyhow::Result<()> {
    let subject = sweep.test().subject();
    ensure!(subject.first_recorded_tick().is_none(), "a recording cannot be sent to workers");
    let missing = sweep.missing();
    print(serde_json::json!(missing))?;
    print(pack(&subject.scenario))?;
    for _ in missing {
        sweep.accept(next_line()?).context("a worker's result is refused")?;
        print(sweep.done())?;
    }
    Ok(())
}

fn run_point(args: &sweep::Args) -> anyhow::Result<Outcome> {
    let (point, scenario) = (next_line()?.parse()?, unpack(&next_line()?)?);
    end_with_input()?;
    let sweep = args.sweep_of(scenario)?;
    print(sweep.measure(point, &mut |_, _| {})?)?;
    Ok(Outcome::Done)
}

fn next_line() -> anyhow::Result<String> {
    Ok(io::stdin().lines().next().context("the sweep was stopped")??)
}

/// As in a recording, the scenario and its map need none of the files that they came from.
fn pack(scenario: &Scenario) -> String {
    let parts = [scenario.to_bytes(), saved::write(scenario.map())];
    parts.map(|bytes| BASE64_STANDARD.encode(bytes)).join(" ")
}

fn unpack(line: &str) -> anyhow::Result<Scenario> {
    let (scenario, map) = line.split_once(' ').context("the scenario came without its map")?;
    let map = saved::read(&BASE64_STANDARD.decode(map)?)?;
    Ok(Scenario::from_bytes(&BASE64_STANDARD.decode(scenario)?, map)?)
}
