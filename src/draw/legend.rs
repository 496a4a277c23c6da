//! The key to a picture: what it has to explain, and a small sample of each.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::area::blocks_in;
use super::canvas::{Canvas, shortened};
use super::cell_kind::CellKind;
use super::figures::{draw_broadcast, draw_figure, draw_role, draw_shot};
use super::film::{DrawnTick, Film, Role};
use super::ground::{VIEW_OPACITY, draw_cell_sign, draw_passage_sign, draw_view_below};
use super::heights::Altitude;
use super::palette;
use super::passage::{Passage, PassageKind};
use crate::map::Pos;
use crate::record::ShotOutcome;

pub(super) const SAMPLE: i32 = 20;
const MOST_NAMES: usize = 28;
const LONGEST_NAME: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Entry {
    Name(u32),
    EntityBelow,
    Role(Role),
    View,
    ViewBelow,
    Shot,
    Broadcast,
    Cell(CellKind),
    Floor(u8),
    /// The shade of the lowest or the highest floor.
    Height(i32),
    Passage(PassageKind),
}

/// What any of the ticks shows.
pub(super) fn entries(film: &Film) -> Vec<Entry> {
    let mut found = BTreeSet::new();
    let panel_of = |at: Pos| film.panels.iter().find(|layers| layers.contains(&at.layer));
    let is_stacked = film.panels[0].len() > 1;
    for (index, drawn) in film.ticks.iter().enumerate() {
        for figure in &drawn.figures {
            let Some(layers) = panel_of(figure.at) else { continue };
            // On a map by itself, the only figure is the watcher.
            found.extend(drawn.tick.map(|_| Entry::Name(figure.name)));
            found.extend((figure.role != Role::Other).then_some(Entry::Role(figure.role)));
            found.extend(drawn.is_covered(figure.at, layers).then_some(Entry::EntityBelow));
        }
        if drawn.watcher.is_some() {
            found.insert(Entry::View);
            let is_below = |at| drawn.is_covered(at, &film.panels[0]);
            if is_stacked && !found.contains(&Entry::ViewBelow) {
                found.extend(drawn.view().into_iter().any(is_below).then_some(Entry::ViewBelow));
            }
        }
        found.extend(drawn.shots.first().map(|_| Entry::Shot));
        found.extend(drawn.broadcasts.first().map(|_| Entry::Broadcast));

        let is_same = |it: &DrawnTick| Arc::ptr_eq(&it.map, &drawn.map) && it.area == drawn.area;
        if film.ticks[..index].last().is_some_and(is_same) {
            continue;
        }
        for (corner, _, part) in
            blocks_in(&drawn.map, drawn.area).filter(|it| panel_of(it.0).is_some())
        {
            let mut has = [false; CellKind::ALL.len()];
            for y in part.rows() {
                let kinds = part.columns().map(|x| drawn.kind(Pos::new(x, y, corner.layer)));
                kinds.for_each(|kind| has[kind as usize] = true);
            }
            has[CellKind::Floor as usize] &= film.shading.is_none();
            let kinds =
                CellKind::ALL.into_iter().filter(|&it| it != CellKind::Void && has[it as usize]);
            found.extend(kinds.map(|kind| match kind {
                CellKind::Floor if is_stacked => Entry::Floor(corner.layer),
                kind => Entry::Cell(kind),
            }));
        }
        let passages = drawn.passages().into_iter();
        let is_shown = |at| panel_of(at).is_some_and(|layers| !drawn.is_covered(at, layers));
        let shown = passages.filter(|it| is_shown(it.from));
        found.extend(shown.map(|passage| Entry::Passage(passage.kind)));
    }
    found.extend(film.shading.iter().flat_map(|it| [it.low, it.high]).map(Entry::Height));
    let names = found.iter().take_while(|it| matches!(it, Entry::Name(_))).count();
    let mut entries = Vec::from_iter(found);
    entries.drain(names.min(MOST_NAMES)..names);
    entries
}

impl Entry {
    pub(super) fn meaning(self, film: &Film) -> String {
        match self {
            Self::Name(name) => return shortened(film.name(name), LONGEST_NAME),
            Self::Floor(layer) => return format!("layer {layer}"),
            Self::Height(floor) => {
                return format!("floor at {}", Altitude::of(&film.ticks[0].map).text(floor));
            }
            Self::EntityBelow => "under a higher layer",
            Self::Role(Role::Watcher) => "watcher",
            Self::Role(Role::Seen) => "seen",
            Self::Role(Role::Missed | Role::Other) => "in range, not seen",
            Self::View => "in view",
            Self::ViewBelow => "in view, below",
            Self::Shot => "shot",
            Self::Broadcast => "broadcast",
            Self::Cell(kind) => kind.name(),
            Self::Passage(PassageKind::Barrier) => "no step here",
            Self::Passage(PassageKind::Ramp) => "ramp",
            Self::Passage(PassageKind::Lift) => "portal up, down",
            Self::Passage(PassageKind::Portal) => "portal",
        }
        .into()
    }

    pub(super) fn sample(self, film: &Film) -> Canvas {
        let mut sample = Canvas::new(SAMPLE, SAMPLE);
        let (canvas, centre, side) = (&mut sample, [SAMPLE as f32 / 2.0; 2], SAMPLE as f32 - 4.0);
        let mut cell = |colour, opacity| canvas.fill([2, 2], [SAMPLE - 4; 2], colour, opacity);
        match self {
            Self::Name(name) => draw_figure(canvas, name, centre, 6.0, false, 1.0),
            Self::EntityBelow => {
                cell(palette::floor(2), 1.0);
                canvas.shape(super::shape::figure(0), centre, 6.0, palette::QUIET, 1.0);
                canvas.shape(super::shape::figure(0), centre, 3.7, palette::BACKGROUND, 1.0);
            }
            Self::Role(role) => draw_role(canvas, role, centre, 3.0),
            Self::View => {
                cell(palette::floor(1), 1.0);
                cell(palette::LIGHT, VIEW_OPACITY);
            }
            Self::ViewBelow => {
                cell(palette::floor(2), 1.0);
                draw_view_below(canvas, centre, side * 1.3);
            }
            Self::Shot => draw_shot(canvas, [2.0, 16.0], [14.0, 6.0], ShotOutcome::Flying, 4.0),
            Self::Broadcast => draw_broadcast(canvas, centre, 0.0),
            Self::Floor(layer) => cell(palette::floor(layer), 1.0),
            Self::Height(floor) => film.shading.iter().for_each(|it| cell(it.shade(floor), 1.0)),
            Self::Cell(kind) => {
                cell(kind.colour(1), 1.0);
                draw_cell_sign(canvas, kind, centre, side);
            }
            Self::Passage(kind) => {
                cell(palette::floor(1), 1.0);
                let (from, to) = (Pos::new(0, 0, 1), Pos::new(1, 0, 2));
                draw_passage_sign(canvas, Passage { kind, from, to }, centre, side);
            }
        }
        sample
    }
}
