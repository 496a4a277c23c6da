//! `layersim line`.

use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use super::Outcome;
use super::common::{parse_pos, print, tell};
use crate::import::{self, LoadedMap, find_channel};
use crate::{Line, Pos};

/// Say whether the line between two cells is clear, and why not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim line scenarios/bridge.toml --from 0,1 --to 2,1,2")]
pub(super) struct Args {
    /// A map or a scenario
    map: PathBuf,
    /// Where the line starts: X,Y or X,Y,LAYER, or the name of a place
    #[arg(long, value_name = "X,Y,L", allow_hyphen_values = true)]
    from: String,
    /// Where it ends
    #[arg(long, value_name = "X,Y,L", allow_hyphen_values = true)]
    to: String,
    /// What travels along it: sight, projectile, sound, or a channel that the map names
    #[arg(long, value_name = "C", default_value = "sight")]
    channel: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let loaded = import::load(&args.map)?;
    loaded.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    let from = position(&args.from, &loaded).context("--from")?;
    let to = position(&args.to, &loaded).context("--to")?;
    let map = &loaded.map;
    let channel = find_channel(map, &args.channel)?;
    let line = map.line(from, to, channel)?;
    for end in [from, to].into_iter().filter(|&end| map.cell(end).is_void()) {
        tell(format_args!("warning: {end} is void, so nobody can be there"));
    }
    let (name, rule) = (&args.channel, map.cross_layer(channel));
    let reason = match line {
        Line::Clear => format!("nothing blocks {name} from {from} to {to}"),
        Line::Blocked(at) => format!("{} at {at} blocks {name}", map.cell(at).noun()),
        Line::Covered(at) => {
            format!("{} at {at} covers the lower end, and {name} is {rule}", map.cell(at).noun())
        }
        Line::Isolated => format!("the ends are on different layers, and {name} is {rule}"),
    };
    if args.json {
        let blocked_at = line.blocked_at().map(|at| (at.x, at.y, at.layer));
        print(json!({ "clear": line.is_clear(), "blocked_at": blocked_at, "reason": reason }))?;
    } else {
        print(format_args!("{}: {reason}", if line.is_clear() { "clear" } else { "blocked" }))?;
    }
    Ok(Outcome::Done)
}

/// Reads `X,Y`, `X,Y,LAYER` or the name of a place.
pub(super) fn position(text: &str, loaded: &LoadedMap) -> anyhow::Result<Pos> {
    let is_numeric = text.contains(',') || text.parse::<f64>().is_ok();
    let at = if is_numeric && loaded.places.get(text).is_none() {
        parse_pos(text).map_err(anyhow::Error::msg)?
    } else {
        loaded.places.find(text)?.position(&loaded.map)
    };
    loaded.map.check_bounds(at)?;
    Ok(at)
}
