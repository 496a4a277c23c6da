//! `layersim view`.

use std::path::PathBuf;

use super::common::{SimFlags, progress, show, tell, use_threads};
use super::outcome::Outcome;
use super::outputs::{Output, claim, takes_stdout};
use super::reading::{conclude, files_read, map_alone, title, without_ticks};
use crate::commands::WrittenPage;
use crate::draw::parse_area;
use crate::map::Rect;
use crate::record::{Loss, Reader};
use crate::replay::FrameSource;
use crate::view::{Page, Request};

/// Write a replay or a map as one HTML page that needs no network or server
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim view scenarios/bridge.toml --output bridge.html
  layersim view scenarios/maps/castle.obj --output castle.html
  layersim view city.lsr --output plaza.html --from 200 --to 400 --area 96,96,64,64 --watch 17")]
pub(super) struct Args {
    /// A recording, a scenario to simulate, or a map
    file: PathBuf,
    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "PAGE")]
    output: PathBuf,
    /// Start at this tick
    #[arg(long, value_name = "T")]
    from: Option<u64>,
    /// Stop after this tick
    #[arg(long, value_name = "T")]
    to: Option<u64>,
    /// Show only these columns
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_area)]
    area: Option<Rect>,
    /// Keep the view and the reasons of this name or id when not everyone's fit; may be repeated
    #[arg(long, value_name = "WHO")]
    watch: Vec<String>,
    /// The most that the page may take, in megabytes
    #[arg(long, value_name = "MB", default_value = "25", value_parser = parse_megabytes)]
    max_size: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SimFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let SimFlags { threads, seed, ticks } = args.flags;
    use_threads(threads)?;
    let chooses = !args.watch.is_empty() || args.from.or(args.to).or(seed).or(ticks).is_some();
    if let Some(loaded) = map_alone(&args.file, chooses)? {
        let outputs = claim([("--output", Some(&args.output))], loaded.files_read())?;
        deliver(&args, &outputs, Page::of_map(&loaded.map, &request(&args, None))?, &[])?;
        return Ok(Outcome::Done);
    }

    let mut source = FrameSource::open(&args.file, seed, ticks)?.window(args.from, args.to)?;
    let outputs = claim([("--output", Some(&args.output))], files_read(&args.file, &source))?;
    let request = request(&args, source.info().name());
    let reopen = || FrameSource::open_with(&args.file, seed, ticks, Reader::deriving);
    let bar = progress(0, "ticks");
    let page = Page::build(&mut source, reopen, &request, |unit, done, total| {
        bar.set_message(unit);
        bar.set_length(total);
        bar.set_position(done);
    })?;
    drop(bar);
    let Some(page) = page else { return without_ticks(&source, args.from) };
    deliver(&args, &outputs, page, source.losses())?;
    Ok(conclude(&source))
}

fn request(args: &Args, name: Option<&str>) -> Request {
    let flags = [("seed", args.flags.seed), ("ticks", args.flags.ticks)].into_iter();
    let flags: String = flags.filter_map(|(flag, it)| Some(format!(" --{flag} {}", it?))).collect();
    Request {
        title: title(name, &args.file),
        why: format!("layersim why {}{flags}", shell_word(&args.file.to_string_lossy())),
        area: args.area,
        watch: args.watch.clone(),
        max_bytes: args.max_size,
    }
}

fn deliver(
    args: &Args,
    outputs: &[Option<Output>; 1],
    page: Page,
    losses: &[Loss],
) -> anyhow::Result<()> {
    outputs.iter().flatten().try_for_each(|output| output.write_bytes(&page.html))?;
    let written = WrittenPage { output: args.output.clone(), page, losses: losses.into() };
    if !takes_stdout(outputs) {
        show(&written, args.json)?;
    }
    written.page.unshaded.into_iter().chain(written.page.unexplained).for_each(tell);
    Ok(())
}

/// A browser's strings end at about 500 MB.
fn parse_megabytes(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<f64>().ok().filter(|size| (0.1..=500.0).contains(size));
    size.map(|size| (size * 1e6).round() as u64).ok_or("give a number from 0.1 to 500")
}

/// The text as one word of a shell's command.
fn shell_word(text: &str) -> String {
    if text.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it)) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
