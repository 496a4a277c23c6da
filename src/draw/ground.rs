//! One panel of a picture: its cells, with the watcher's view over them.

use std::collections::BTreeSet;

use super::area::blocks_in;
use super::canvas::Canvas;
use super::cell_kind::CellKind;
use super::film::{DrawnTick, Film};
use super::heights::FloorRange;
use super::palette::{self, Colour};
use super::passage::{Passage, PassageKind};
use super::shape::{self, Point};
use crate::map::Pos;

/// The pixels of a cell from which signs, and then textures and grid lines, can be made out.
pub(super) const SIGN_SCALE: i32 = 7;
const GRID_SCALE: i32 = 12;
pub(super) const VIEW_OPACITY: f32 = 0.3;

/// `pixels` to every `cells` cells. At least one of the two is 1.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) pixels: i32,
    pub(super) cells: i32,
}

impl Scale {
    pub(super) fn of(self, cells: u16) -> i32 {
        (i32::from(cells) + self.cells - 1) / self.cells * self.pixels
    }

    pub(super) fn ratio(self) -> f32 {
        self.pixels as f32 / self.cells as f32
    }
}

pub(super) struct Panel<'a> {
    pub(super) canvas: Canvas,
    pub(super) drawn: &'a DrawnTick,
    pub(super) layers: &'a [u8],
    pub(super) scale: Scale,
    shading: Option<FloorRange>,
}

impl<'a> Panel<'a> {
    pub(super) fn new(film: &Film, drawn: &'a DrawnTick, layers: &'a [u8], scale: Scale) -> Self {
        let canvas = Canvas::new(scale.of(drawn.area.width), scale.of(drawn.area.height));
        Self { canvas, drawn, layers, scale, shading: film.shading }
    }

    pub(super) fn draw_ground(&mut self, view: &BTreeSet<Pos>, passages: &[Passage]) {
        let Self { drawn, layers, scale: Scale { pixels, .. }, shading, .. } = *self;
        // A faint first layer shows where the cells of a sparse one lie.
        if layers[0] > 1 {
            self.each_cell(1, |panel, at, kind| panel.fill_cell(at, 0, kind.colour(1), 0.16));
        }
        for &layer in layers {
            if layer > layers[0] && shading.is_none() {
                let drop = (pixels / 4).clamp(1, 6);
                self.each_cell(layer, |panel, at, _| {
                    panel.fill_cell(at, drop, palette::SHADOW, 0.4);
                });
            }
            self.each_cell(layer, Self::draw_cell);
            let is_drawn = |at: Pos| at.layer == layer && !drawn.is_buried(at, layers);
            for &at in view.iter().filter(|&&at| is_drawn(at)) {
                self.fill_cell(at, 0, palette::LIGHT, VIEW_OPACITY * self.scale.ratio().min(1.0));
            }
            for &passage in passages.iter().filter(|it| is_drawn(it.from)) {
                self.draw_passage(passage);
            }
        }
        if pixels >= GRID_SCALE {
            let Canvas { width, height, .. } = self.canvas;
            for offset in (0..width.max(height)).step_by(pixels as usize) {
                self.canvas.fill([offset, 0], [1, height], palette::BACKGROUND, 0.25);
                self.canvas.fill([0, offset], [width, 1], palette::BACKGROUND, 0.25);
            }
        }
        let is_below = |at: &&Pos| layers.contains(&at.layer) && drawn.is_covered(**at, layers);
        for &at in view.iter().filter(|_| pixels >= 4).filter(is_below) {
            let centre = self.centre(at);
            draw_view_below(&mut self.canvas, centre, pixels as f32);
        }
    }

    pub(super) fn centre(&self, at: Pos) -> Point {
        let offset = |cell: u16, first: u16| f32::from(cell) - f32::from(first) + 0.5;
        let area = self.drawn.area;
        [offset(at.x, area.x), offset(at.y, area.y)].map(|it| it * self.scale.ratio())
    }

    /// Visits the present cells of a layer; where several share a pixel, the first of them.
    fn each_cell(&mut self, layer: u8, draw: impl Fn(&mut Self, Pos, CellKind)) {
        let (DrawnTick { map, area, .. }, step) = (self.drawn, self.scale.cells as u16);
        for (.., part) in blocks_in(map, *area).filter(|(corner, ..)| corner.layer == layer) {
            for y in part.rows().filter(|y| (y - area.y).is_multiple_of(step)) {
                for x in part.columns().filter(|x| (x - area.x).is_multiple_of(step)) {
                    let at = Pos::new(x, y, layer);
                    match self.drawn.kind(at) {
                        CellKind::Void => {}
                        _ if self.drawn.is_buried(at, self.layers) => {}
                        kind => draw(self, at, kind),
                    }
                }
            }
        }
    }

    /// `drop` moves it to the south-east by that many pixels.
    fn fill_cell(&mut self, at: Pos, drop: i32, colour: Colour, opacity: f32) {
        let (area, Scale { pixels, cells }) = (self.drawn.area, self.scale);
        let corner = [at.x - area.x, at.y - area.y].map(|it| i32::from(it) / cells * pixels + drop);
        self.canvas.fill(corner, [pixels; 2], colour, opacity);
    }

    fn draw_cell(&mut self, at: Pos, kind: CellKind) {
        let shading = self.shading.filter(|_| kind == CellKind::Floor);
        let shade = shading.map(|it| it.shade(self.drawn.map.profile(at).floor));
        self.fill_cell(at, 0, shade.unwrap_or(kind.colour(at.layer)), 1.0);
        let least =
            if matches!(kind, CellKind::Water | CellKind::Bush) { GRID_SCALE } else { SIGN_SCALE };
        if self.scale.pixels >= least {
            let centre = self.centre(at);
            draw_cell_sign(&mut self.canvas, kind, centre, self.scale.ratio());
        }
    }

    fn draw_passage(&mut self, passage: Passage) {
        if self.scale.pixels >= SIGN_SCALE {
            let centre = self.centre(passage.from);
            draw_passage_sign(&mut self.canvas, passage, centre, self.scale.ratio());
        } else if passage.kind != PassageKind::Barrier {
            self.fill_cell(passage.from, 0, palette::PASSAGE, 1.0);
        }
    }
}

pub(super) fn draw_cell_sign(canvas: &mut Canvas, kind: CellKind, centre: Point, side: f32) {
    let (shapes, colour, opacity) = shape::cell_sign(kind);
    shapes.iter().for_each(|&shape| canvas.shape(shape, centre, side, colour, opacity));
}

pub(super) fn draw_passage_sign(canvas: &mut Canvas, passage: Passage, centre: Point, side: f32) {
    let (shapes, colour) = shape::passage_sign(passage);
    shapes.iter().for_each(|&shape| canvas.shape(shape, centre, side, colour, 1.0));
}

/// A dot stands for a visible cell that a higher layer hides from the reader.
pub(super) fn draw_view_below(canvas: &mut Canvas, centre: Point, side: f32) {
    canvas.shape(shape::Shape::Ring(0.0, 0.1), centre, side, palette::LIGHT, 1.0);
}
