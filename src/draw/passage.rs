//! The steps that a reader could not guess from the cells: ramps, portals and cut links.

use serde::Serialize;

use super::area::blocks_in;
use crate::import::set_bits;
use crate::map::{Direction, Map, Plane, Pos, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Passage {
    pub(crate) kind: PassageKind,
    pub(crate) from: Pos,
    pub(crate) to: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PassageKind {
    /// No step between walkable neighbours.
    Barrier,
    Ramp,
    /// A portal within one column, other than stairs.
    Lift,
    Portal,
}

/// Those that start in the area, with every door open.
pub(crate) fn passages(map: &Map, area: Rect) -> Vec<Passage> {
    let mut found = Vec::new();
    for (corner, block, part) in blocks_in(map, area) {
        for y in part.rows() {
            let row = |plane| block.rows(plane)[usize::from(y - corner.y)];
            let special = set_bits(row(Plane::Special) & row(Plane::Footing));
            let cells = special.map(|x| Pos::new(corner.x + x, y, corner.layer));
            found.extend(cells.filter(|&at| part.contains(at)).flat_map(|at| leaving(map, at)));
        }
    }
    found
}

fn leaving(map: &Map, from: Pos) -> impl Iterator<Item = Passage> {
    let links = Direction::ALL.into_iter().filter_map(move |direction| {
        let beside = from.towards(direction);
        match map.wired_step(from, direction) {
            Some(to) => (to != beside).then_some((PassageKind::Ramp, to)),
            None => map.cell(beside).has_footing().then_some((PassageKind::Barrier, beside)),
        }
    });
    let portals = map.wired_portals(from).into_iter().filter_map(move |to| {
        let (lower, upper) = (from.min(to), from.max(to));
        if from.on_layer(to.layer) != to {
            return Some((PassageKind::Portal, to));
        }
        let is_stairs = upper.layer - lower.layer == 1
            && map.cell(lower).leads_up()
            && map.cell(upper).leads_down();
        (!is_stairs).then_some((PassageKind::Lift, to))
    });
    links.chain(portals).map(move |(kind, to)| Passage { kind, from, to })
}
