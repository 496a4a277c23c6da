//! The command line: arguments, progress, printing and exit codes. A file a command.

mod bench;
mod check;
mod common;
mod demo;
mod diff;
mod export;
mod line;
mod new;
mod output;
mod path;
mod recover;
mod render;
mod replay;
mod run;
mod schema;
mod sweep;
mod test;
mod view;
mod why;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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

/// How a command ended when its input was sound. An error is exit code 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done = 0,
    /// An expectation, a threshold, a verification or a comparison failed.
    CheckFailed = 1,
    /// The recording is cut short or damaged, and what was intact was delivered.
    Damaged = 3,
    /// A signal ended the run early, with its files finished. Shells give Ctrl-C this code.
    Interrupted = 130,
}

/// Runs the program. It is public for the binary alone, and no part of the library's API.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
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
        Command::Path(args) => path::run(args),
        Command::Line(args) => line::run(args),
        Command::New(args) => new::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) if error.chain().any(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed too, the exit code is all that is left to say it.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(if error.chain().any(replay::is_damage) {
                Outcome::Damaged as u8
            } else {
                2
            })
        }
    }
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    kind.or_else(|| error.downcast_ref::<serde_json::Error>()?.io_error_kind())
        == Some(io::ErrorKind::BrokenPipe)
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "layersim", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}
