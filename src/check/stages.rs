//! The ways that a scenario's entities can take, without running it: at the start, and once its
//! events have opened all that they open. What events take away is left out, so that a goal which
//! can be reached for a while is not reported.

use std::collections::BTreeSet;

use crate::import::cells_where;
use crate::map::{Cell, Edit, Map, MapError, Plane, Pos};
use crate::scenario::{Action, Paint, Scenario, Shape};

/// In both maps, a closed door that no event opens is a wall.
pub(super) struct Stages {
    /// `None` if it is the scenario's own map.
    pub(super) first: Option<Map>,
    /// `None` if no event adds a way.
    pub(super) opened: Option<Map>,
}

impl Stages {
    pub(super) fn of(scenario: &Scenario) -> Result<Self, MapError> {
        let map = scenario.map();
        let closed = cells_where(map, |block, y| {
            block.rows(Plane::Footing)[y] & !block.rows(Plane::Walkable)[y]
        });
        let mut locked: BTreeSet<Pos> = closed.collect();
        let mut additions = Vec::new();
        for event in &scenario.plan().events {
            match &event.action {
                Action::Edit(edits) => {
                    for &edit in edits {
                        match edit {
                            Edit::Door { at, open: true } => drop(locked.remove(&at)),
                            Edit::Door { .. } | Edit::Link { layer: 0, .. } => {}
                            _ => additions.push(Addition::Way(edit)),
                        }
                    }
                }
                Action::Paint(paint) if paint.cell.has_footing() => {
                    additions.push(Addition::Ground(*paint));
                }
                _ => {}
            }
        }
        let mut first = map.clone();
        locked.iter().try_for_each(|&at| first.set_cell(at, Cell::WALL))?;
        let mut opened = first.clone();
        additions.iter().try_for_each(|addition| addition.apply(&mut opened))?;
        Ok(Self {
            first: (!locked.is_empty()).then_some(first),
            opened: (!additions.is_empty()).then_some(opened),
        })
    }
}

enum Addition {
    Way(Edit),
    Ground(Paint),
}

impl Addition {
    fn apply(&self, map: &mut Map) -> Result<(), MapError> {
        match *self {
            Self::Way(edit) => map.edit_anywhere(edit),
            Self::Ground(Paint { shape: Shape::Rectangle { at, width, height }, cell, .. }) => {
                map.fill(at, width, height, cell)
            }
            // A spread rewrites only what is walkable already.
            Self::Ground(_) => Ok(()),
        }
    }
}
