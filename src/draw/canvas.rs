//! Pixels, and smooth shapes and text on them.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::palette::{self, Colour};
use super::shape::{Point, Shape};

pub(super) const LINE: i32 = 16;
pub(super) const LETTER: i32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as i32;

pub(super) struct Canvas {
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) pixels: Vec<[u8; 3]>,
}

impl Canvas {
    pub(super) fn new(width: i32, height: i32) -> Self {
        let pixels = vec![palette::BACKGROUND.channels(); (width * height) as usize];
        Self { width, height, pixels }
    }

    pub(super) fn fill(&mut self, [x, y]: [i32; 2], size: [i32; 2], colour: Colour, opacity: f32) {
        for y in within(y..y + size[1], self.height) {
            within(x..x + size[0], self.width).for_each(|x| self.blend(x, y, colour, opacity));
        }
    }

    /// Fills a shape that is given round `origin`, in units of `unit` pixels.
    pub(super) fn shape(
        &mut self,
        shape: Shape,
        origin: Point,
        unit: f32,
        colour: Colour,
        opacity: f32,
    ) {
        let [low, high] = shape.bounds();
        let span = |axis: usize| {
            let pixel = |corner: Point| (origin[axis] + corner[axis] * unit) as i32;
            pixel(low) - 1..pixel(high) + 2
        };
        for y in within(span(1), self.height) {
            let Range { start: mut x, end } = within(span(0), self.width);
            while x < end {
                let point = [x as f32 + 0.5 - origin[0], y as f32 + 0.5 - origin[1]];
                let outside = shape.distance(point.map(|it| it / unit)) * unit;
                self.blend(x, y, colour, opacity * (0.5 - outside).clamp(0.0, 1.0));
                // Nothing is nearer than that, which saves most of a long line's box.
                x += (outside as i32 - 1).max(1);
            }
        }
    }

    /// Writes one line from its north-west corner. A letter that the font lacks shows as `?`.
    pub(super) fn write(&mut self, [x, y]: [i32; 2], text: &str, colour: Colour) {
        let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        for (letter, x) in text.chars().zip((x..self.width).step_by(LETTER as usize)) {
            let Some(raster) = raster(letter).or_else(|| raster('?')) else { continue };
            for (row, y) in raster.rows().zip(y..) {
                for (&ink, x) in row.iter().zip(x..) {
                    self.fill([x, y], [1, 1], colour, (f32::from(ink) / 200.0).min(1.0));
                }
            }
        }
    }

    /// Copies a canvas that fits.
    pub(super) fn paste(&mut self, [x, y]: [i32; 2], other: &Self) {
        for (row, y) in other.pixels.chunks(other.width as usize).zip(y..) {
            self.pixels[(y * self.width + x) as usize..][..row.len()].copy_from_slice(row);
        }
    }

    fn blend(&mut self, x: i32, y: i32, colour: Colour, opacity: f32) {
        let pixel = &mut self.pixels[(y * self.width + x) as usize];
        if opacity == 1.0 {
            *pixel = colour.channels();
        } else if opacity > 0.0 {
            for (old, new) in pixel.iter_mut().zip(colour.channels()) {
                *old = (f32::from(*old) * (1.0 - opacity) + f32::from(new) * opacity + 0.5) as u8;
            }
        }
    }
}

fn within(span: Range<i32>, size: i32) -> Range<i32> {
    span.start.max(0)..span.end.min(size)
}

pub(super) fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * LETTER
}

/// The text, cut to `most` letters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.into();
    }
    text.chars().take(most.saturating_sub(3)).chain("...".chars()).collect()
}
