//! Where the heading, the panels and the legend of a picture go.

use anyhow::ensure;

use super::canvas::{Canvas, LETTER, LINE, shortened, text_width};
use super::figures::{BADGE_RADIUS, figure_radius};
use super::film::{DrawnTick, Film, Role};
use super::ground::{Panel, SIGN_SCALE, Scale};
use super::legend::{self, Entry, SAMPLE};
use super::palette;
use super::passage::PassageKind;
use super::side_view::{SIDE_VIEW_HEIGHT, side_view};

const MARGIN: i32 = 12;
const CAPTION: i32 = LINE + 4;
/// The room, in pixels, that the panels fill unless a scale is given.
const USUAL_SIDE: i32 = 1280;
const USUAL_LARGEST_CELL: i32 = 48;
/// Past this side, cells share pixels unless a scale is given.
const LARGE_SIDE: i32 = 4096;
const LEAST_WIDTH: i32 = 440;
/// GIF's limit.
const MAX_SIDE: i64 = 65_535;
const MAX_PIXELS: i64 = 1 << 28;

pub(crate) struct Picture<'a> {
    pub(super) film: &'a Film,
    pub(crate) width: i32,
    pub(crate) height: i32,
    scale: Scale,
    /// The north-west corner of each panel.
    corners: Vec<[i32; 2]>,
    /// The top of the side view, if there is one.
    side_view: Option<i32>,
    is_bare: bool,
    legend: Vec<([i32; 2], Entry)>,
}

impl<'a> Picture<'a> {
    /// `cell` is the side of a cell in pixels. A bare picture has only its panels.
    pub(crate) fn new(film: &'a Film, cell: Option<u16>, is_bare: bool) -> anyhow::Result<Self> {
        let (area, count) = (film.ticks[0].area, film.panels.len() as i32);
        let rows = |columns: i32| (count + columns - 1) / columns;
        // In cells. Screens are wider than high, so height counts for more.
        let extent = |columns: i32| {
            (columns * i32::from(area.width)).max(rows(columns) * i32::from(area.height) * 5 / 4)
        };
        let columns = (1..=count).min_by_key(|&columns| extent(columns)).unwrap_or(1);
        let scale = match cell {
            Some(pixels) => Scale { pixels: pixels.into(), cells: 1 },
            None => Scale {
                pixels: (USUAL_SIDE / extent(columns)).clamp(1, USUAL_LARGEST_CELL),
                cells: (extent(columns) * 4 / 5 + LARGE_SIDE - 1).max(LARGE_SIDE) / LARGE_SIDE,
            },
        };

        let (margin, caption) = if is_bare { (0, 0) } else { (MARGIN, CAPTION) };
        let layer_caption = if count > 1 { caption } else { 0 };
        let across = scale.of(area.width).max(if layer_caption > 0 { 9 * LETTER } else { 0 });
        let pitch = [across + MARGIN, scale.of(area.height) + layer_caption + MARGIN];
        let grid = [columns * pitch[0] - MARGIN, rows(columns) * pitch[1] - MARGIN];
        let [wide, high] = grid.map(i64::from);
        ensure!(
            wide.max(high) + i64::from(LARGE_SIDE) <= MAX_SIDE && wide * high <= MAX_PIXELS,
            "a picture of {wide}x{high} pixels is too large: choose a smaller --scale, an --area \
             or a --layer"
        );
        let has_line = film.ticks.iter().any(|drawn| drawn.line.is_some());
        let width = (grid[0] + 2 * margin).max(if is_bare && !has_line { 0 } else { LEAST_WIDTH });
        let top = margin + caption + margin / 3;
        let corner = |index: i32| {
            let x = (width - grid[0]) / 2 + index % columns * pitch[0];
            [x, top + layer_caption + index / columns * pitch[1]]
        };
        let corners = (0..count).map(corner).collect();
        let side_view = has_line.then_some(top + grid[1] + MARGIN);
        let bottom = side_view.map_or(top + grid[1], |top| top + SIDE_VIEW_HEIGHT);
        let (height, legend) = (bottom + margin, Vec::new());
        let mut picture = Self { film, width, height, scale, corners, side_view, is_bare, legend };
        if !is_bare {
            picture.add_legend();
        }
        Ok(picture)
    }

    fn add_legend(&mut self) {
        let Scale { pixels, .. } = self.scale;
        let is_drawn = |entry: &Entry| match entry {
            Entry::Role(Role::Missed) => figure_radius(self.scale.ratio()) >= BADGE_RADIUS,
            Entry::Passage(PassageKind::Barrier) => pixels >= SIGN_SCALE,
            Entry::ViewBelow | Entry::EntityBelow => pixels >= 4,
            _ => true,
        };
        let (mut x, mut y) = (MARGIN, self.height);
        for entry in legend::entries(self.film).into_iter().filter(is_drawn) {
            let width = SAMPLE + 4 + text_width(&entry.meaning(self.film));
            if x + width > self.width - MARGIN {
                (x, y) = (MARGIN, y + SAMPLE + 2);
            }
            self.legend.push(([x, y], entry));
            (x, self.height) = (x + width + 14, y + SAMPLE + MARGIN);
        }
    }

    pub(super) fn draw(&self, drawn: &DrawnTick) -> Canvas {
        let mut canvas = Canvas::new(self.width, self.height);
        let (view, passages) = (drawn.view(), drawn.passages());
        for (layers, &[x, y]) in self.film.panels.iter().zip(&self.corners) {
            let mut panel = Panel::new(self.film, drawn, layers, self.scale);
            panel.draw_ground(&view, &passages);
            panel.draw_figures();
            let size = [panel.canvas.width + 2, panel.canvas.height + 2];
            canvas.fill([x - 1, y - 1], size, palette::EDGE, 1.0);
            canvas.paste([x, y], &panel.canvas);
            if self.corners.len() > 1 && !self.is_bare {
                canvas.write([x, y - CAPTION + 1], &format!("Layer {}", layers[0]), palette::QUIET);
            }
        }
        if let Some((top, ends)) = self.side_view.zip(drawn.line) {
            let left = if self.is_bare { 0 } else { MARGIN };
            let view = side_view(&drawn.map, ends, self.width - 2 * left, self.is_bare);
            canvas.paste([left, top], &view);
        }
        if !self.is_bare {
            let room = ((self.width - 2 * MARGIN) / LETTER) as usize;
            canvas.write([MARGIN; 2], &shortened(&self.film.heading(drawn), room), palette::TEXT);
        }
        for &([x, y], entry) in &self.legend {
            canvas.paste([x, y], &entry.sample(self.film));
            canvas.write([x + SAMPLE + 4, y + 2], &entry.meaning(self.film), palette::QUIET);
        }
        canvas
    }
}
