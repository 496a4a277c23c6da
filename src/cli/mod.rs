//! The command line: arguments, progress, printing and exit codes. A file a command.

mod bench;
mod check;
mod common;
mod demo;
mod diff;
mod export;
pub mod hosted;
mod line;
mod new;
mod outcome;
mod outputs;
mod path;
mod reading;
mod recover;
mod render;
mod replay;
mod run;
mod save;
mod schema;
mod signals;
mod sweep;
mod test;
mod view;
mod why;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::outcome::Outcome;

/// Who sees whom on layered maps: run scenarios, replay recordings, load-test a map.
#[derive(Parser)]
#[command(name = "layersim", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Replay(replay::Args),
    Diff(diff::Args),
    Why(why::Args),
    Recover(recover::Args),
    Test(test::Args),
    Bench(bench::Args),
    Sweep(sweep::Args),
    View(view::Args),
    Render(render::Args),
    Check(check::Args),
    Save(save::Args),
    Path(path::Args),
    Line(line::Args),
    New(new::Args),
    Schema(schema::Args),
    Demo(demo::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  layersim completions bash > ~/.local/share/bash-completion/completions/layersim"
    )]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the program. It is public for the binary alone, and no part of the library's API.
pub fn main() -> ExitCode {
    ExitCode::from(conclude(std::env::args_os(), dispatch) as u8)
}

/// Parses the arguments, has `run` carry out the command, and prints its error.
fn conclude(
    arguments: impl Iterator<Item = OsString>,
    run: impl FnOnce(Command) -> anyhow::Result<Outcome>,
) -> Outcome {
    run(Cli::parse_from(arguments).command).unwrap_or_else(|error| {
        let outcome = Outcome::of_error(&error);
        if outcome != Outcome::Done {
            common::tell(format_args!("error: {error:#}"));
        }
        outcome
    })
}

fn dispatch(command: Command) -> anyhow::Result<Outcome> {
    signals::watch()?;
    match command {
        Command::Run(args) => run::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Why(args) => why::run(args),
        Command::Recover(args) => recover::run(args),
        Command::Test(args) => test::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::View(args) => view::run(args),
        Command::Render(args) => render::run(args),
        Command::Check(args) => check::run(args),
        Command::Save(args) => save::run(args),
        Command::Path(args) => path::run(args),
        Command::Line(args) => line::run(args),
        Command::New(args) => new::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "layersim", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}
