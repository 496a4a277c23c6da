//! `layersim render`.

use std::env;
use std::io::{self, BufWriter, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::ColorChoice;

use super::common::{SimFlags, progress, show, tell, use_threads};
use super::outcome::Outcome;
use super::outputs::{Output, claim};
use super::reading::{conclude, files_read, map_alone, progress_through, title, without_ticks};
use crate::commands::{TextPicture, WrittenPicture, position};
use crate::draw::{self, Film, Format, Framing, Layout, Picture, Timing, parse_area};
use crate::map::Rect;
use crate::replay::FrameSource;

const LOOKOUT_RANGE: u8 = 64;

/// Draw a map, a tick or an entity's view: as PNG, as an animation, or as text
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim render scenarios/bridge.toml --tick 2 --watch over
  layersim render scenarios/tower.toml --map-only --output tower.png
  layersim render scenarios/maps/bridge.tmx --watch roof --range 12
  layersim render scenarios/castle.toml --watch sentry --target porter --output line.png
  layersim render scenarios/archers.toml --from 100 --to 160 --output archers.gif")]
pub(super) struct Args {
    /// A map, a recording, or a scenario to simulate
    file: PathBuf,
    /// The picture to write: .png, or .gif or .apng for an animation [default: print text]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw this tick [default: the first, or all in an animation]
    #[arg(long, value_name = "T", conflicts_with_all = ["from", "to", "every"])]
    tick: Option<u64>,
    /// Draw each tick from this one on
    #[arg(long, value_name = "T")]
    from: Option<u64>,
    /// Draw each tick up to this one
    #[arg(long, value_name = "T")]
    to: Option<u64>,
    /// Draw every Nth tick
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Shade the view of this name or id and mark whom it sees; without --area, follow it.
    /// On a map by itself, give a cell: X,Y or X,Y,LAYER, @X,Y,Z in the world, or the name of a place
    #[arg(long, value_name = "WHO")]
    watch: Option<String>,
    /// How far to look from a cell of a map by itself [default: 64]
    #[arg(long, value_name = "CELLS", requires = "watch")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    range: Option<u8>,
    /// Draw the watcher's line to this name or id, and a side view along it
    #[arg(long, value_name = "WHO", requires_all = ["watch", "output"])]
    target: Option<String>,
    /// Draw a scenario's or a recording's map without its entities
    #[arg(long, conflicts_with = "watch")]
    map_only: bool,
    /// Draw only these columns
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_area)]
    area: Option<Rect>,
    /// Draw only this layer; may be repeated
    #[arg(long, value_name = "L", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    layer: Vec<u8>,
    /// Take away all that is over this height; for a mesh or a heightmap, in the world's units
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true, value_parser = parse_height)]
    cut: Option<f64>,
    /// [default: side for text and for buildings, otherwise or with --cut stacked]
    #[arg(long)]
    layout: Option<Layout>,
    /// The side of a cell in pixels [default: what suits a screen]
    #[arg(long, value_name = "PIXELS", requires = "output")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    scale: Option<u16>,
    /// Play an animation this many times as fast as the tick rate
    #[arg(long, value_name = "X", default_value = "1", requires = "output")]
    #[arg(value_parser = parse_speed)]
    speed: f64,
    /// Leave out the heading, the captions and the legend
    #[arg(long)]
    bare: bool,
    /// Whether text has colours; `auto` obeys NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SimFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    use_threads(args.flags.threads)?;
    let format = args.output.as_deref().map(format_of).transpose()?;
    let framing = Framing {
        area: args.area,
        layers: args.layer.clone(),
        layout: args.layout.or((format.is_none() && args.cut.is_none()).then_some(Layout::Side)),
        cut: args.cut,
        watch: args.watch.clone(),
        target: args.target.clone(),
        has_entities: !args.map_only,
        every: args.every.unwrap_or(1),
    };
    let claim_picture = |files_read: &[PathBuf]| {
        let [output] = claim([("--output", args.output.as_deref())], files_read)?;
        anyhow::Ok(output.zip(format.map(|(format, _)| format)))
    };
    let SimFlags { seed, ticks, .. } = args.flags;
    let numbers = [args.tick, args.from, args.to, args.every, seed, ticks];
    let chooses = args.target.is_some() || numbers.iter().any(Option::is_some);
    if let Some(loaded) = map_alone(&args.file, chooses)? {
        let picture = claim_picture(loaded.files_read())?;
        let cell = args.watch.as_ref().map(|cell| position(cell, &loaded).context("--watch"));
        let lookout = cell.transpose()?.map(|at| (at, args.range.unwrap_or(LOOKOUT_RANGE)));
        let film = Film::of_map(&title(None, &args.file), loaded.map, lookout, &framing)?;
        deliver(&args, &film, picture, 1.0)?;
        return Ok(Outcome::Done);
    }

    ensure!(
        args.range.is_none(),
        "--range is for a map by itself: an entity has a range of its own"
    );
    let (from, to) = (args.tick.or(args.from), args.tick.or(args.to));
    let mut source = FrameSource::open(&args.file, seed, ticks)?.window(from, to)?;
    let picture = claim_picture(&files_read(&args.file, &source))?;
    let is_moving = args.tick.is_none()
        && (from.or(to).or(args.every).is_some() || format.is_some_and(|(_, moves)| moves));
    let (title, bar) = (title(source.info().name(), &args.file), progress_through(&source));
    let film = Film::shoot(&mut source, &title, &framing, is_moving, || bar.inc(1))?;
    drop(bar);
    let Some(film) = film else { return without_ticks(&source, from) };
    film.notes.iter().for_each(tell);
    deliver(&args, &film, picture, framing.every as f64 / source.info().tick_rate() / args.speed)?;
    Ok(conclude(&source))
}

/// The format, and whether the name asks for an animation.
fn format_of(path: &Path) -> anyhow::Result<(Format, bool)> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok((Format::Png, false)),
        Some("apng") => Ok((Format::Png, true)),
        Some("gif") => Ok((Format::Gif, true)),
        _ => bail!(
            "--output {}: the name must end in .png, .apng or .gif; for text, leave --output out",
            path.display()
        ),
    }
}

/// `seconds` is how long an animation shows each frame.
fn deliver(
    args: &Args,
    film: &Film,
    picture: Option<(Output, Format)>,
    seconds: f64,
) -> anyhow::Result<()> {
    let frames = film.len();
    let Some((output, format)) = picture else {
        if !args.json {
            let mut out = BufWriter::new(io::stdout().lock());
            return Ok(draw::text(film, args.bare, wants_colour(args.color), &mut out)?);
        }
        let mut text = Vec::new();
        draw::text(film, args.bare, false, &mut text)?;
        return Ok(show(&TextPicture { text: String::from_utf8(text)?, frames }, true)?);
    };
    let picture = Picture::new(film, args.scale, args.bare)?;
    let timing = Timing::new(format, frames, seconds);
    if timing.is_hurried {
        tell("warning: a frame can last only 655 s, so this plays faster than was asked");
    }
    let frames = timing.len();
    let bar = progress(frames as u64, "frames");
    output.write(|out| draw::write_picture(&picture, format, &timing, out, || bar.inc(1)))?;
    drop(bar);
    let Picture { width, height, .. } = picture;
    Ok(show(&WrittenPicture { output: output.to_string(), width, height, frames }, args.json)?)
}

fn wants_colour(choice: ColorChoice) -> bool {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|term| term == "dumb");
    choice == ColorChoice::Always
        || choice == ColorChoice::Auto && io::stdout().is_terminal() && !is_refused
}

fn parse_height(text: &str) -> Result<f64, &'static str> {
    text.parse::<f64>().ok().filter(|height| height.is_finite()).ok_or("give a number")
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse::<f64>().ok().filter(|speed| speed.is_finite() && *speed > 0.0);
    speed.ok_or("give a number above 0")
}
