//! Pictures as PNG and GIF files, still or moving.

use std::io::Write;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use super::picture::Picture;
use super::timing::{Format, Timing};

const TRANSPARENT: u8 = 0;
/// About how many pixels are drawn at once.
const BATCH_PIXELS: usize = 1 << 24;

pub(crate) fn write_picture(
    picture: &Picture<'_>,
    format: Format,
    timing: &Timing,
    out: impl Write,
    mut progress: impl FnMut(),
) -> anyhow::Result<()> {
    let Picture { width, height, film, .. } = *picture;
    let batches = timing.frames.chunks((BATCH_PIXELS / (width * height) as usize).max(1));
    let draw = |&(frame, delay): &(usize, u16)| (picture.draw(&film.ticks[frame]), delay);
    let canvases = batches
        .flat_map(|batch| batch.par_iter().map(draw).collect::<Vec<_>>())
        .inspect(|_| progress());
    match format {
        Format::Png => {
            let mut encoder = png::Encoder::new(out, width as u32, height as u32);
            encoder.set_color(png::ColorType::Rgb);
            if timing.len() > 1 {
                encoder.set_animated(timing.len() as u32, 0)?;
            }
            let mut writer = encoder.write_header()?;
            for (canvas, delay) in canvases {
                if timing.len() > 1 {
                    writer.set_frame_delay(delay, timing.units_per_second)?;
                }
                writer.write_image_data(canvas.pixels.as_flattened())?;
            }
            writer.finish()?;
        }
        Format::Gif => {
            let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            let mut before = None;
            for (canvas, delay) in canvases {
                encoder
                    .write_frame(&gif::Frame { delay, ..gif_frame(&canvas, before.as_ref()) })?;
                before = Some(canvas);
            }
            encoder.into_inner()?;
        }
    }
    Ok(())
}

/// Only what differs from the frame before, in its 255 commonest colours.
fn gif_frame(canvas: &Canvas, before: Option<&Canvas>) -> gif::Frame<'static> {
    let changes = || {
        let pixels = canvas.pixels.iter().enumerate();
        pixels.map(|(at, &new)| before.is_none_or(|old| old.pixels[at] != new).then_some(new))
    };
    let mut counts = FxHashMap::<[u8; 3], u32>::default();
    changes().flatten().for_each(|colour| *counts.entry(colour).or_default() += 1);
    let mut colours = Vec::from_iter(counts.keys().copied());
    colours.sort_unstable_by_key(|colour| (u32::MAX - counts[colour], *colour));
    let kept = &colours[..colours.len().min(255)];
    let nearest = |colour: &[u8; 3]| {
        let distance = |other: &[u8; 3]| {
            colour.iter().zip(other).map(|(a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
        };
        (1..=u8::MAX).zip(kept).min_by_key(|(_, it)| distance(it)).map_or(1, |(index, _)| index)
    };
    let indices: FxHashMap<_, _> = colours.iter().map(|it| (*it, nearest(it))).collect();
    gif::Frame {
        width: canvas.width as u16,
        height: canvas.height as u16,
        palette: Some([&[0; 3], kept.as_flattened()].concat()),
        transparent: Some(TRANSPARENT),
        dispose: gif::DisposalMethod::Keep,
        buffer: changes().map(|it| it.map_or(TRANSPARENT, |it| indices[&it])).collect(),
        ..gif::Frame::default()
    }
}
