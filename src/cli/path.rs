//! `layersim path`.

use std::path::PathBuf;

use super::common::{progress, show, warn};
use super::outcome::Outcome;
use crate::path::scen;
use crate::{commands, import};

/// Find the shortest route between two cells, or for every row of a Moving AI scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim path scenarios/maps/bridge.tmx --from 6,5,2 --to 6,5,1
  layersim path arena.map --scen arena.map.scen --json")]
pub(super) struct Args {
    /// A map or a scenario
    map: PathBuf,
    /// Where the route starts: X,Y or X,Y,LAYER, @X,Y,Z in the world, or the name of a place
    #[arg(
        long,
        value_name = "X,Y,L",
        allow_hyphen_values = true,
        required_unless_present = "scen"
    )]
    from: Option<String>,
    /// Where it ends
    #[arg(
        long,
        value_name = "X,Y,L",
        allow_hyphen_values = true,
        required_unless_present = "scen"
    )]
    to: Option<String>,
    /// Allow diagonal steps, even if the map does not
    #[arg(long)]
    diagonal: bool,
    /// Solve every row of this Moving AI .scen file, with diagonal steps
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    scen: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut loaded = import::load(&args.map)?;
    loaded.warnings.iter().for_each(warn);
    if args.diagonal || args.scen.is_some() {
        loaded.map.set_diagonal(true);
    }
    if let Some(file) = &args.scen {
        let rows = scen::read(file, &loaded.map)?;
        let bar = progress(rows.len() as u64, "rows");
        let solved = commands::solve_rows(&loaded.map, rows, || bar.inc(1));
        drop(bar);
        show(&solved, args.json)?;
        solved.warnings.iter().for_each(|it| warn(format_args!("{}: {it}", file.display())));
    } else {
        let ends = [&args.from, &args.to].map(|end| end.as_deref().unwrap_or_default());
        let answer = commands::route(&loaded, ends)?;
        answer.warnings.iter().for_each(warn);
        show(&answer, args.json)?;
    }
    Ok(Outcome::Done)
}
