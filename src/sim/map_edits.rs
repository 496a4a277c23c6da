//! What events do to the map. It depends on the plan and the tick alone, never on the seed or on
//! entities, so a snapshot need not hold the map.

use super::agenda::Agenda;
use super::flood::Flood;
use crate::scenario::{Action, Event, MAX_PAINTED, MAX_SPREAD, Paint, Plan, Shape};
use crate::{Direction, Edit, Map, Pos};

/// The edits that `event` makes on `tick`.
pub(super) fn edits(map: &Map, event: &Event, tick: u64) -> Vec<Edit> {
    let paint = match &event.action {
        Action::Edit(edits) => return edits.clone(),
        Action::Paint(paint) => paint,
        _ => return Vec::new(),
    };
    let cells = match paint.shape {
        Shape::Rectangle { at, width, height } => (at.y..at.y + height)
            .flat_map(|y| (at.x..at.x + width).map(move |x| Pos::new(x, y, at.layer)))
            .collect(),
        Shape::Spread { from, radius, growth } => {
            let grown = event.timing.rounds_before(tick).min(MAX_SPREAD) * u64::from(growth);
            spread(map, paint, from, (u64::from(radius) + grown).min(MAX_SPREAD) as u32)
        }
    };
    let changes = |at: Pos| {
        let (cell, heights) = (paint.cell, paint.heights_at(map, at));
        let moves = !cell.is_void() && map.heights(at) != heights;
        let replaced = (map.cell(at) != cell).then_some(Edit::Cell { at, cell });
        replaced.into_iter().chain(moves.then_some(Edit::Heights { at, heights }))
    };
    cells.into_iter().filter(|&at| paint.applies_at(map, at)).flat_map(changes).collect()
}

/// The cells within `radius` steps. It passes open doors and stairs, and leaves them as they are.
fn spread(map: &Map, paint: &Paint, from: Pos, radius: u32) -> Vec<Pos> {
    // Water has no links, so what cannot be walked on spreads to its neighbours on the layer.
    let is_flooded = |at| map.cell(at) == paint.cell && !paint.cell.has_footing();
    let neighbours = |at: Pos, list: &mut Vec<Pos>| {
        for direction in Direction::ALL {
            let beside = at.towards(direction);
            let seeps = is_flooded(beside) || is_flooded(at) && map.cell(beside).is_walkable();
            list.extend(map.step(at, direction).or(seeps.then_some(beside)));
        }
        list.extend(map.portals(at));
    };
    let mut flood = Flood::new(from);
    let reached = std::iter::from_fn(|| flood.next_by(neighbours));
    let near = reached.take_while(|cell| cell.steps <= radius).take(MAX_PAINTED);
    let is_plain = |&at: &Pos| {
        let cell = map.cell(at);
        cell.has_footing() && !(cell.is_door() || cell.leads_up() || cell.leads_down())
    };
    near.map(|cell| cell.at).filter(is_plain).collect()
}

/// Makes every change up to the end of `tick`.
pub(super) fn catch_up(map: &mut Map, plan: &Plan, tick: u64) {
    let changes_map = |event: &&Event| matches!(event.action, Action::Edit(_) | Action::Paint(_));
    let events: Vec<&Event> = plan.events.iter().filter(changes_map).collect();
    let mut agenda = Agenda::new(events.iter().map(|event| event.timing), 0);
    while let Some((due, index)) = agenda.pop(tick) {
        for edit in edits(map, events[index], due) {
            // The run skipped the same ones, and said so then.
            let _ = map.edit(edit);
        }
    }
}
