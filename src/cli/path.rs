//! `layersim path`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;

use super::Outcome;
use super::common::{print, progress, tell};
use super::line::position;
use crate::path::{Route, Router, scen};
use crate::{Map, Pos, import};

/// Find the shortest route between two cells, or for every row of a Moving AI scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim path scenarios/maps/bridge.tmx --from 6,5,2 --to 6,5,1
  layersim path arena.map --scen arena.map.scen --json")]
pub(super) struct Args {
    /// A map or a scenario
    map: PathBuf,
    /// Where the route starts: X,Y or X,Y,LAYER, or the name of a place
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
    loaded.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    if args.diagonal || args.scen.is_some() {
        loaded.map.set_diagonal(true);
    }
    if let Some(file) = &args.scen {
        every_row(&loaded.map, file, args.json)?;
    } else {
        let from = position(&args.from.unwrap_or_default(), &loaded).context("--from")?;
        let to = position(&args.to.unwrap_or_default(), &loaded).context("--to")?;
        one_route(&loaded.map, from, to, args.json)?;
    }
    Ok(Outcome::Done)
}

fn one_route(map: &Map, from: Pos, to: Pos, as_json: bool) -> anyhow::Result<()> {
    let mut route = Router::new().on(map).route(from, to)?;
    for (flag, end) in [("--from", from), ("--to", to)] {
        if let Err(cause) = map.check_footing(end) {
            tell(format_args!("warning: {flag}: {cause}"));
            route = None;
        }
    }
    let length = route.as_ref().map(Route::length);
    let cells: Vec<Pos> = route.iter().flat_map(Route::cells).collect();
    if as_json {
        let cells: Vec<_> = cells.iter().map(|at| (at.x, at.y, at.layer)).collect();
        print(json!({ "length": length, "cells": cells }))?;
    } else if let Some(length) = length {
        let steps = cells.len() - 1;
        let plural = if steps == 1 { "" } else { "s" };
        let lines: String = cells.iter().map(|at| format!("\n{at}")).collect();
        print(format_args!("length {} in {steps} step{plural}{lines}", rounded(length)))?;
    } else {
        print(format_args!("no route from {from} to {to}"))?;
    }
    Ok(())
}

fn every_row(map: &Map, file: &Path, as_json: bool) -> anyhow::Result<()> {
    let rows = scen::read(file, map)?;
    let bar = progress(rows.len() as u64, "rows");
    let lengths = scen::solve(map, &rows, || bar.inc(1));
    drop(bar);
    let warnings = scen::warnings(map, &rows, &lengths);
    if as_json {
        print(json!({ "lengths": lengths }))?;
    } else {
        let mut table = format!("{:<18}{:<18}{:>10}{:>11}", "from", "to", "length", "published");
        for (row, length) in rows.iter().zip(lengths) {
            let length = length.map_or("none".into(), |length| format!("{length:.3}"));
            let [from, to] = [row.from, row.to].map(|end| end.to_string());
            write!(table, "\n{from:<18}{to:<18}{length:>10}{:>11.3}", row.published)?;
        }
        print(table)?;
    }
    warnings
        .iter()
        .for_each(|warning| tell(format_args!("warning: {}: {warning}", file.display())));
    Ok(())
}

fn rounded(length: f64) -> f64 {
    (length * 1000.0).round() / 1000.0
}
