//! The limit on floors, which holds only where the `ray` rule reads them.

use super::checked::Scenario;
use super::plan::{Action, MAX_SPREAD, Paint, Shape};
use crate::import::{MAX_FLOOR, floor_error, floor_past_limit, uses_heights};
use crate::input::InputError;
use crate::map::{Map, Pos, Rect};

impl Scenario {
    /// Refuses a floor that a change of the rule has put past the limit.
    pub(crate) fn with_floors_checked(self) -> Result<Self, InputError> {
        match floor_past_limit(&self.map) {
            Some(at) => {
                Err(floor_error(at, self.map.floor(at)).in_file(self.written.source.name()))
            }
            None => self.check_painted_floors().map(|()| self),
        }
    }

    pub(super) fn check_painted_floors(&self) -> Result<(), InputError> {
        for event in self.plan.events.iter().filter(|_| uses_heights(&self.map)) {
            if let Action::Paint(paint) = &event.action
                && let Some((at, floor)) = painted_past_limit(&self.map, paint)
            {
                let place = &event.origin;
                return Err(floor_error(at, floor).at(&place.source, place.span.clone()));
            }
        }
        Ok(())
    }
}

/// A cell that `paint` may put too high. What spreads is taken to reach all the ground near it.
fn painted_past_limit(map: &Map, paint: &Paint) -> Option<(Pos, u32)> {
    let (area, layers, spreads) = match paint.shape {
        _ if paint.cell.is_void() => return None,
        Shape::Rectangle { at, width, height } => {
            (Rect::new(at.x, at.y, width, height), at.layer..=at.layer, false)
        }
        Shape::Spread { .. } if paint.heights.raise() == 0 => return None,
        Shape::Spread { from, radius, growth } => {
            let reach = if growth == 0 { radius.into() } else { MAX_SPREAD as u16 };
            (map.around(Rect::new(from.x, from.y, 1, 1), reach), 1..=map.top_layer(), true)
        }
    };
    let columns =
        |layer| area.rows().flat_map(move |y| area.columns().map(move |x| Pos::new(x, y, layer)));
    let floor = |at: Pos| {
        let heights = paint.heights_at(map, at);
        let storeys = u32::from(at.layer - 1) * u32::from(map.storey());
        (at, heights.floor().map_or(storeys, u32::from) + u32::from(heights.raise()))
    };
    (layers.flat_map(columns))
        .filter(|&at| (!spreads || map.cell(at).has_footing()) && paint.applies_at(map, at))
        .map(floor)
        .find(|&(_, floor)| floor > MAX_FLOOR)
}
