//! A sight line from the side, with the spans that it passes. `sideview.js` draws the same.

use super::canvas::{Canvas, LETTER, LINE, shortened};
use super::cell_kind::CellKind;
use super::figures::{draw_cross, line};
use super::palette;
use super::shape::{Point, Shape};
use crate::interest::Reason;
use crate::map::{Channel, Map, Pos, Span};
use crate::sight::{Line, crossings, part_within};

pub(super) const SIDE_VIEW_HEIGHT: i32 = 200;
/// Room beyond the ends of the line, in pixels.
const OVERHANG: f32 = 16.0;
/// The opacity of a body that sight passes, such as a window.
const FAINT: f32 = 0.35;

struct SideView<'a> {
    canvas: Canvas,
    map: &'a Map,
    ends: [Pos; 2],
    /// The heights at the lower and the upper edge.
    shown: [i32; 2],
}

/// `is_bare` leaves out the words.
pub(super) fn side_view(map: &Map, ends: [Pos; 2], width: i32, is_bare: bool) -> Canvas {
    let ([from, to], eye) = (ends, i32::from(map.eye()));
    let floors = ends.map(|at| map.profile(at).floor);
    let (low, high) = (floors[0].min(floors[1]), floors[0].max(floors[1]) + eye);
    let margin = eye.max((high - low) / 4);
    let canvas = Canvas::new(width, SIDE_VIEW_HEIGHT);
    let mut view = SideView { canvas, map, ends, shown: [low - margin / 2, high + margin * 2] };

    let traced = map.trace_line(from, to, Channel::SIGHT);
    let passed = crossings((from.x.into(), from.y.into()), (to.x.into(), to.y.into()));
    let passed = passed.map(|it| Pos::new(it.column.0 as u16, it.column.1 as u16, 1));
    // The blocker may be in a column that the line only touches.
    for column in passed.chain([from]).chain(traced.blocked_at()) {
        view.draw_column(column);
    }
    view.draw_line(traced);
    if !is_bare {
        let finding = Reason::hindrance(map, from, to)
            .map_or("the line is clear".into(), |reason| reason.to_string());
        view.write(&finding, floors);
    }
    view.canvas
}

impl SideView<'_> {
    fn point(&self, along: f32, height: i32) -> Point {
        let ([low, high], Canvas { width, height: rows, .. }) = (self.shown, &self.canvas);
        let down = (high - height.clamp(low, high)) as f32 / (high - low) as f32;
        [OVERHANG + along * (*width as f32 - 2.0 * OVERHANG), down * *rows as f32]
    }

    fn draw_column(&mut self, column: Pos) {
        let part = part_within(self.ends[0], self.ends[1], column);
        let [enters, leaves] = part.map(|along| self.point(along, 0)[0] as i32);
        let left = if part[0] == 0.0 { 0 } else { enters };
        let width = (if part[1] == 1.0 { self.canvas.width } else { leaves } - left).max(2);
        for (_, cell, profile) in self.map.column(column.x, column.y) {
            let (kind, blocks) = (CellKind::of(cell), cell.blocks(Channel::SIGHT));
            let is_solid = blocks || matches!(kind, CellKind::Window | CellKind::ClosedDoor);
            let floor = Span { bottom: profile.floor, top: profile.floor };
            let spans = [
                (profile.ground, palette::GROUND, 1.0),
                (
                    profile.body.filter(|_| is_solid),
                    kind.colour(1),
                    if blocks { 1.0 } else { FAINT },
                ),
                (cell.has_footing().then_some(floor), palette::QUIET, 1.0),
            ];
            for (span, colour, opacity) in spans {
                let is_shown = |it: &Span| it.top >= self.shown[0] && it.bottom <= self.shown[1];
                let Some(Span { bottom, top }) = span.filter(is_shown) else { continue };
                let [top, bottom] = [top, bottom].map(|height| self.point(0.0, height)[1] as i32);
                self.canvas.fill([left, top], [width, (bottom - top).max(1)], colour, opacity);
            }
        }
    }

    fn draw_line(&mut self, traced: Line) {
        let (map, [from, to]) = (self.map, self.ends);
        let eye_over = |at| map.profile(at).floor + i32::from(map.eye());
        let eyes = self.ends.map(eye_over);
        let colour = if traced.is_clear() { palette::LIGHT } else { palette::ALARM };
        let [start, end] = [self.point(0.0, eyes[0]), self.point(1.0, eyes[1])];
        line(&mut self.canvas, start, end, 2.0, colour, 1.0);
        for (at, head, colour) in [(from, start, palette::LIGHT), (to, end, palette::TEXT)] {
            let feet = [head[0], self.point(0.0, map.profile(at).floor)[1]];
            line(&mut self.canvas, head, feet, 3.0, colour, 1.0);
            self.canvas.shape(Shape::Ring(0.0, 5.0), head, 1.0, colour, 1.0);
        }
        let Some(blocker) = traced.blocked_at() else { return };
        let [enters, leaves] = part_within(from, to, blocker);
        let cross = match map.span_hit(from, to, Channel::SIGHT, blocker) {
            Some(hit) if eyes[0] == eyes[1] => self.point(enters, hit.height()),
            Some(hit) => {
                let along = (hit.height() - eyes[0]) as f32 / (eyes[1] - eyes[0]) as f32;
                self.point(along.max(enters).min(leaves), hit.height())
            }
            None if traced == Line::Covered(blocker) => {
                self.point((enters + leaves) / 2.0, map.profile(blocker).floor)
            }
            None => self.point((enters + leaves) / 2.0, eye_over(blocker)),
        };
        draw_cross(&mut self.canvas, cross);
    }

    fn write(&mut self, finding: &str, floors: [i32; 2]) {
        let Canvas { width, height, .. } = self.canvas;
        let letters = (width / LETTER - 1) as usize;
        for (row, text) in (0..).zip(textwrap::wrap(finding, letters)) {
            self.canvas.fill([0, row * LINE], [width, LINE], palette::BACKGROUND, 0.85);
            self.canvas.write([4, row * LINE], &text, palette::TEXT);
        }
        let [from, to] = floors.map(|it| format!("floor at height {it}"));
        let gap = " ".repeat(letters.saturating_sub(from.len() + to.len()));
        let floors = shortened(&[from, gap, to].concat(), letters);
        self.canvas.write([4, height - LINE], &floors, palette::TEXT);
    }
}
