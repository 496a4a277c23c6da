//! Walking the lines between candidates one by one, over uneven ground.

use crate::interest::slots::{Candidates, Slot};
use crate::sight::{Eye, Terrain};

pub(super) struct Walker<'a> {
    terrain: Terrain<'a>,
    candidates: &'a Candidates,
    /// By slot, as far as they have been needed.
    eyes: Vec<Option<Eye>>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(terrain: Terrain<'a>, candidates: &'a Candidates) -> Self {
        Self { terrain, candidates, eyes: Vec::new() }
    }

    /// Adds to `row` those of the `targets` who have a clear line to the one in slot `own`.
    pub(super) fn add_clear(&mut self, own: Slot, targets: &[u64], row: &mut [u64]) {
        let Self { terrain, candidates, eyes } = self;
        eyes.resize(64 * targets.len(), None);
        let mut eye = |slot: Slot| {
            *eyes[slot.index()].get_or_insert_with(|| terrain.eye(candidates.position(slot)))
        };
        let from = eye(own);
        Slot::all_in(targets)
            .filter(|&slot| slot != own && terrain.is_clear(&from, &eye(slot)))
            .for_each(|slot| slot.set_in(row));
    }
}
