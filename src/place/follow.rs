//! Which walkable cell stands for a point: by the links from the last one, or the nearest.

use super::transform::{PlaceError, Transform};
use crate::map::{Direction, Map, Pos};

/// Where [`Transform::follow`] put an entity, and how. The position is always walkable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// The links lead to the point's column, on this layer.
    Walked(Pos),
    /// They do not, but the point is on walkable ground beyond whatever stopped them: the entity
    /// went round it or over it.
    Jumped(Pos),
    /// The point is in a cell that cannot be entered, and the entity is held here, on one side.
    Blocked(Pos),
    /// The point is over void, and the entity is held here at the edge, on its layer. If it falls
    /// in your game, [`Transform::locate`] it on the layer below.
    OverVoid(Pos),
}

impl Placement {
    /// The position to give to the engine, and to the next [`Transform::follow`].
    pub const fn position(self) -> Pos {
        let (Self::Walked(at) | Self::Jumped(at) | Self::Blocked(at) | Self::OverVoid(at)) = self;
        at
    }
}

impl Transform {
    /// The cell for a point whose layer is known, as after a spawn, a teleport or a fall.
    ///
    /// If the point's own cell is not walkable, it is the walkable one of the eight around whose
    /// centre is nearest, and of equally near ones that with the lower y, then x.
    pub fn locate(&self, map: &Map, point: [f64; 2], layer: u8) -> Result<Pos, PlaceError> {
        let point = self.in_cells(map, point)?;
        map.check_bounds(cell_of(point, layer))?;
        nearest_walkable(map, point, layer).ok_or(PlaceError::NotWalkable(cell_of(point, layer)))
    }

    /// Finds the cell and the layer of an entity that has moved from `last` to `point`.
    ///
    /// It follows the links along the straight line, and slides along what is in the way. Ramps
    /// change the layer; stairs and portals are never taken.
    pub fn follow(&self, map: &Map, last: Pos, point: [f64; 2]) -> Result<Placement, PlaceError> {
        map.check_bounds(last)?;
        let point = self.in_cells(map, point)?;
        let stop = walk(map, last, point);
        let target = cell_of(point, stop.layer);
        // A door may have closed on the entity, or its floor have gone.
        let standing = Some(stop).filter(|&stop| map.cell(stop).is_walkable());
        if standing == Some(target) {
            return Ok(Placement::Walked(stop));
        }
        let keeps_its_side = match stop.distance_squared(target) {
            1 => true,
            2 => !map.cell(target).is_walkable(),
            _ => false,
        };
        let at = (standing.filter(|_| keeps_its_side))
            .or_else(|| nearest_walkable(map, point, stop.layer))
            .or(standing)
            .ok_or(PlaceError::NotWalkable(target))?;
        Ok(if at == target {
            Placement::Jumped(at)
        } else if map.cell(target).is_void() {
            Placement::OverVoid(at)
        } else {
            Placement::Blocked(at)
        })
    }
}

fn cell_of([x, y]: [f64; 2], layer: u8) -> Pos {
    Pos::new(x as u16, y as u16, layer)
}

/// The point as seen from the centre of a cell.
fn offset(from: Pos, [x, y]: [f64; 2]) -> (f64, f64) {
    (x - (f64::from(from.x) + 0.5), y - (f64::from(from.y) + 0.5))
}

/// As far as the links lead from `start` towards the point's column.
fn walk(map: &Map, start: Pos, point: [f64; 2]) -> Pos {
    let (target, (dx, dy)) = (cell_of(point, start.layer), offset(start, point));
    let across = if dx > 0.0 { Direction::East } else { Direction::West };
    let down = if dy > 0.0 { Direction::South } else { Direction::North };
    let mut at = start;
    loop {
        let mut ways = [(at.x != target.x).then_some(across), (at.y != target.y).then_some(down)];
        let to_border = |now: u16, start: u16| f64::from(now.abs_diff(start)) + 0.5;
        // The line's next border decides, which matters at the foot of a ramp.
        if to_border(at.y, start.y) * dx.abs() < to_border(at.x, start.x) * dy.abs() {
            ways.reverse();
        }
        match ways.into_iter().flatten().find_map(|way| map.step(at, way)) {
            Some(next) => at = next,
            None => return at,
        }
    }
}

fn nearest_walkable(map: &Map, point: [f64; 2], layer: u8) -> Option<Pos> {
    let own = cell_of(point, layer);
    if map.cell(own).is_walkable() {
        return Some(own);
    }
    let around = |along: u16| along.saturating_sub(1)..=along + 1;
    let distance = |at: Pos| {
        let (dx, dy) = offset(at, point);
        dx * dx + dy * dy
    };
    around(own.y)
        .flat_map(|y| around(own.x).map(move |x| Pos::new(x, y, layer)))
        .filter(|&at| map.cell(at).is_walkable())
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}
