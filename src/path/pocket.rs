//! Small closed regions: a short proof that a goal is out of reach, which holds until something
//! opens at their edge.

use rustc_hash::FxHashSet;

use super::step::for_each_step;
use super::terrain::Terrain;
use crate::map::{Pos, Rect};

const MOST_CELLS: usize = 2048;

/// The columns in or beside a closed region, on whatever layers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pocket(Rect);

impl Pocket {
    /// All that `from` can reach, if that is little and leaves out `goal`.
    pub(super) fn around_start(terrain: Terrain, from: Pos, goal: Pos) -> Option<Self> {
        Self::flood(from, goal, |at, found| {
            if at == from {
                for_each_step(terrain.map, at, |step| found(step.to));
            } else {
                terrain.steps_from(at, |step| found(step.to));
            }
        })
    }

    /// All that can reach `goal`, if that is little and leaves out `from`.
    pub(super) fn around_goal(terrain: Terrain, from: Pos, goal: Pos) -> Option<Self> {
        // The flood would miss a start in a closed door.
        terrain.map.cell(from).is_walkable().then_some(())?;
        Self::flood(goal, from, |at, found| terrain.steps_into(at, |source, _| found(source)))
    }

    fn flood(seed: Pos, outsider: Pos, spread: impl Fn(Pos, &mut dyn FnMut(Pos))) -> Option<Self> {
        let (mut least, mut most) = ((seed.x, seed.y), (seed.x, seed.y));
        let mut seen = FxHashSet::from_iter([seed]);
        let mut waiting = vec![seed];
        while let Some(at) = waiting.pop() {
            if at == outsider || seen.len() > MOST_CELLS {
                return None;
            }
            least = (least.0.min(at.x), least.1.min(at.y));
            most = (most.0.max(at.x), most.1.max(at.y));
            spread(at, &mut |next| waiting.extend(seen.insert(next).then_some(next)));
        }
        let (x, y) = (least.0.saturating_sub(1), least.1.saturating_sub(1));
        Some(Self(Rect::new(x, y, most.0 + 2 - x, most.1 + 2 - y)))
    }

    /// Whether `at` is in it or beside it.
    pub(super) fn touches(self, at: Pos) -> bool {
        self.0.columns().contains(&at.x) && self.0.rows().contains(&at.y)
    }
}
