//! The events that change the map.

use super::resolver::{Resolver, Result, span};
use crate::import::{PosValue, on_floor};
use crate::input::{Span, Spanned};
use crate::map::Rect;
use crate::scenario::file::{EventTable, LinkEventTable, TerrainTable};
use crate::scenario::plan::{Action, MAX_PAINTED, Occupants, Paint, Shape};
use crate::{Direction, Edit, MapError, Pos};

impl Resolver<'_> {
    /// Adds to `future_map` the footing that events will make, so that a bridge built on tick 50
    /// can be a goal or have a ramp.
    pub(super) fn foresee_terrain(&mut self, events: &[Spanned<EventTable>]) -> Result<()> {
        let mut paints = Vec::new();
        for event in &self.plan.events {
            if let Action::Paint(paint) = event.action {
                paints.push((paint, event.origin.clone()));
            }
        }
        for table in events.iter().filter_map(|event| event.terrain.as_ref()) {
            paints.push((self.paint(table)?, self.origin(&table.span)));
        }
        // Doors go last, so that no floor painted on another tick hides one.
        paints.sort_by_key(|(paint, _)| paint.cell.is_door());
        for (paint, origin) in paints {
            if let Shape::Rectangle { at, width, height } = paint.shape
                && paint.cell.has_footing()
            {
                self.future_map
                    .fill(at, width, height, paint.cell)
                    .map_err(|cause| origin.error(cause))?;
            }
        }
        Ok(())
    }

    pub(super) fn paint(&self, table: &Spanned<TerrainTable>) -> Result<Paint> {
        let (shape, painted) = (self.shape(table)?, (self.legend)(&table.cell)?);
        Ok(Paint {
            shape,
            cell: painted.cell,
            heights: on_floor(painted.heights, table.floor.map(|floor| floor.0)),
            only: table.only.as_ref().map(self.legend).transpose()?,
            occupants: table.occupants.map_or(Occupants::Fall, |fate| fate.0),
        })
    }

    fn shape(&self, table: &Spanned<TerrainTable>) -> Result<Shape> {
        let places = [("at", span(&table.at)), ("area", span(&table.area))];
        self.exactly_one(&table.span, "a change of terrain has one place", &places)?;
        if let Some(at) = &table.at {
            self.forbid(&table.layer, "with `at`, the layer is written as [x, y, layer]")?;
            let at = self.position(at)?;
            let [radius, growth] = [&table.radius, &table.spread]
                .map(|steps| steps.as_ref().map_or(0, |steps| steps.value.0));
            return Ok(match (radius, growth) {
                (0, 0) => Shape::Rectangle { at, width: 1, height: 1 },
                _ => Shape::Spread { from: at, radius, growth },
            });
        }
        self.forbid(&table.radius, "`radius` goes with `at`, not with `area`")?;
        self.forbid(&table.spread, "`spread` goes with `at`, not with `area`")?;
        let region = self.region(&table.area, &table.layer)?;
        let Rect { x, y, width, height } = region.area;
        if usize::from(width) * usize::from(height) > MAX_PAINTED {
            let cause = format!("this would pass the limit of {MAX_PAINTED} cells for one event");
            self.forbid(&table.area, cause)?;
        }
        let at = Pos::new(x, y, region.layer.unwrap_or(1));
        Ok(Shape::Rectangle { at, width, height })
    }

    /// The edits of an event that moves a door or adds a link, a ramp or a portal.
    pub(super) fn edits(&mut self, table: &EventTable) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for (door, open) in [(&table.open, true), (&table.close, false)] {
            if let Some(door) = door {
                edits.push(Edit::Door { at: self.door(door)?, open });
            }
        }
        if let Some(ramp) = &table.ramp {
            let (from, to) = (self.footing(&ramp.from)?, self.footing(&ramp.to)?);
            edits.push(self.possible(Edit::Ramp { from, to, one_way: ramp.one_way }, &ramp.span)?);
        }
        if let Some(portal) = &table.portal {
            let (from, to) = (self.footing(&portal.from)?, self.footing(&portal.to)?);
            let edit = Edit::Portal { from, to, one_way: portal.one_way };
            edits.push(self.possible(edit, &portal.span)?);
        }
        table.link.as_ref().map_or(Ok(edits), |link| self.links(link))
    }

    fn door(&self, written: &Spanned<PosValue>) -> Result<Pos> {
        let at = self.position(written)?;
        if self.map.cell(at).is_door() || self.future_map.cell(at).is_door() {
            return Ok(at);
        }
        Err(self.error(&written.span, MapError::NotADoor { at, found: self.map.cell(at).noun() }))
    }

    fn links(&mut self, table: &Spanned<LinkEventTable>) -> Result<Vec<Edit>> {
        let at = self.footing(&table.at)?;
        let layers = [&table.north, &table.east, &table.south, &table.west];
        let mut edits = Vec::new();
        for (direction, layer) in Direction::ALL.into_iter().zip(layers) {
            if let Some(layer) = layer {
                let edit = Edit::Link { at, direction, layer: layer.value.0 };
                edits.push(self.possible(edit, &layer.span)?);
            }
        }
        if edits.is_empty() {
            return Err(self.error(&table.span, "a link needs `north`, `east`, `south` or `west`"));
        }
        Ok(edits)
    }

    fn possible(&mut self, edit: Edit, place: &Span) -> Result<Edit> {
        self.future_map.edit(edit).map(|()| edit).map_err(|cause| self.error(place, cause))
    }
}
