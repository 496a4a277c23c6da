//! What stands on a panel and what passes over it: entities, sight, shots and broadcasts.

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, LETTER, LINE};
use super::film::{Figure, Role};
use super::ground::Panel;
use super::palette::{self, Colour};
use super::shape::{self, Point, Shape};
use crate::map::{Channel, Pos};
use crate::record::{Shot, ShotOutcome};

/// More sight lines than these would hide the map.
const MOST_LINES: usize = 40;
/// The radius, in pixels, from which a `?` fits beside an entity.
pub(super) const BADGE_RADIUS: f32 = 3.5;

pub(super) fn figure_radius(cell: f32) -> f32 {
    (cell * 0.32).clamp(1.0, 13.0)
}

impl Panel<'_> {
    pub(super) fn draw_figures(&mut self) {
        let Self { drawn, layers, scale, .. } = *self;
        let radius = figure_radius(scale.ratio());
        let shown = || drawn.figures.iter().filter(|it| layers.contains(&it.at.layer));
        if let Some(watcher) = &drawn.watcher {
            let (eye, reach) = (self.centre(watcher.at), f32::from(watcher.range) * scale.ratio());
            ring(&mut self.canvas, eye, reach, 1.0, palette::LIGHT, 0.45);
            for figure in
                shown().filter(|it| it.role == Role::Seen && watcher.set_size <= MOST_LINES)
            {
                let end = self.centre(figure.at);
                line(&mut self.canvas, eye, end, 1.25, palette::TEXT, 0.55);
            }
        }
        self.draw_line_to_target();
        let mut highest = FxHashMap::<(u16, u16), u8>::default();
        for &Figure { at, .. } in shown() {
            let layer = highest.entry((at.x, at.y)).or_default();
            *layer = at.layer.max(*layer);
        }
        // One who is right under someone else stands a little aside, so that both show.
        let place = |[x, y]: Point, at: Pos| {
            let is_aside = radius >= 2.5 && highest[&(at.x, at.y)] > at.layer;
            if is_aside { [x - radius * 1.6, y + radius * 1.2] } else { [x, y] }
        };
        for &Figure { at, name, role } in shown() {
            let opacity = if drawn.watcher.is_some() && role == Role::Other { 0.55 } else { 1.0 };
            let (centre, is_covered) = (place(self.centre(at), at), drawn.is_covered(at, layers));
            draw_figure(&mut self.canvas, name, centre, radius, is_covered, opacity);
        }
        for figure in shown() {
            let centre = place(self.centre(figure.at), figure.at);
            let beside = [centre[0] + radius + 3.0, centre[1] - radius - 3.0];
            match figure.role {
                Role::Missed if radius < BADGE_RADIUS => {}
                Role::Missed => draw_role(&mut self.canvas, Role::Missed, beside, radius),
                role => draw_role(&mut self.canvas, role, centre, radius),
            }
        }
        let is_here =
            |shot: &&Shot| [shot.from, shot.at].iter().any(|it| layers.contains(&it.layer));
        for shot in drawn.shots.iter().filter(is_here) {
            let (from, at) = (self.centre(shot.from), self.centre(shot.at));
            draw_shot(&mut self.canvas, from, at, shot.outcome, radius.max(4.0));
        }
        for &at in drawn.broadcasts.iter().filter(|at| layers.contains(&at.layer)) {
            let centre = self.centre(at);
            draw_broadcast(&mut self.canvas, centre, radius);
        }
    }

    fn draw_line_to_target(&mut self) {
        let Some([from, to]) = self.drawn.line else { return };
        let traced = self.drawn.map.trace_line(from, to, Channel::SIGHT);
        let colour = if traced.is_clear() { palette::LIGHT } else { palette::ALARM };
        let [start, end] = [from, to].map(|at| self.centre(at));
        line(&mut self.canvas, start, end, 2.5, colour, 1.0);
        if let Some(blocker) = traced.blocked_at().filter(|at| self.layers.contains(&at.layer)) {
            let centre = self.centre(blocker);
            draw_cross(&mut self.canvas, centre);
        }
    }
}

/// One who is under a higher layer is hollow.
pub(super) fn draw_figure(
    canvas: &mut Canvas,
    name: u32,
    centre: Point,
    radius: f32,
    is_covered: bool,
    opacity: f32,
) {
    let outline = shape::figure(name);
    if radius >= 4.0 {
        canvas.shape(outline, centre, radius + 1.0, palette::BACKGROUND, opacity);
    }
    canvas.shape(outline, centre, radius, palette::group(name), opacity);
    if is_covered {
        canvas.shape(outline, centre, radius * 0.62, palette::BACKGROUND, 1.0);
    }
}

pub(super) fn draw_role(canvas: &mut Canvas, role: Role, centre: Point, radius: f32) {
    let round = radius * 1.3 + 1.5;
    match role {
        Role::Other => {}
        Role::Missed => {
            canvas.shape(Shape::Ring(0.0, 7.5), centre, 1.0, palette::BACKGROUND, 1.0);
            ring(canvas, centre, 7.0, 1.0, palette::QUIET, 1.0);
            let corner = [centre[0] as i32 - LETTER / 2, centre[1] as i32 - LINE / 2];
            canvas.write(corner, "?", palette::TEXT);
        }
        Role::Seen => {
            ring(canvas, centre, round, (radius / 3.0).clamp(1.0, 1.5), palette::TEXT, 1.0)
        }
        Role::Watcher => {
            ring(canvas, centre, round + 2.0, 5.0, palette::BACKGROUND, 1.0);
            ring(canvas, centre, round + 2.0, 3.0, palette::LIGHT, 1.0);
        }
    }
}

/// A star ends a hit, a cross a shot that a cell stopped, and a ring a miss.
pub(super) fn draw_shot(canvas: &mut Canvas, from: Point, at: Point, end: ShotOutcome, size: f32) {
    const SLANTED: [Point; 4] = [[0.7, 0.7], [-0.7, 0.7], [-0.7, -0.7], [0.7, -0.7]];
    const UPRIGHT: [Point; 4] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
    line(canvas, from, at, 2.0, palette::ALARM, 1.0);
    let mut rays = |ways: [Point; 4], inner: f32, outer: f32| {
        for [x, y] in ways {
            let out = |by: f32| [at[0] + x * by * size, at[1] + y * by * size];
            line(canvas, out(inner), out(outer), 2.0, palette::ALARM, 1.0);
        }
    };
    match end {
        ShotOutcome::Hit(_) => [SLANTED, UPRIGHT].into_iter().for_each(|it| rays(it, 1.0, 1.8)),
        ShotOutcome::Blocked => rays(SLANTED, 0.0, 1.0),
        ShotOutcome::Miss => ring(canvas, at, size * 0.7, 2.0, palette::ALARM, 1.0),
        ShotOutcome::Flying => canvas.shape(Shape::Ring(0.0, 3.5), at, 1.0, palette::ALARM, 1.0),
    }
}

/// Marks what blocks a sight line.
pub(super) fn draw_cross(canvas: &mut Canvas, [x, y]: Point) {
    for (width, colour) in [(6.0, palette::BACKGROUND), (2.5, palette::ALARM)] {
        for slant in [-6.0, 6.0] {
            line(canvas, [x - 6.0, y - slant], [x + 6.0, y + slant], width, colour, 1.0);
        }
    }
}

pub(super) fn draw_broadcast(canvas: &mut Canvas, centre: Point, radius: f32) {
    for step in [1.0, 2.0, 3.0] {
        let reach = radius + step * (3.0 + radius / 3.0);
        ring(canvas, centre, reach, 2.5 - step * 0.6, palette::PASSAGE, 1.0);
    }
}

fn ring(canvas: &mut Canvas, centre: Point, radius: f32, width: f32, colour: Colour, opacity: f32) {
    let shape = Shape::Ring(radius - width / 2.0, radius + width / 2.0);
    canvas.shape(shape, centre, 1.0, colour, opacity);
}

pub(super) fn line(
    canvas: &mut Canvas,
    from: Point,
    to: Point,
    width: f32,
    colour: Colour,
    opacity: f32,
) {
    canvas.shape(Shape::Stroke(from, to, width / 2.0), [0.0; 2], 1.0, colour, opacity);
}
