//! Which routes a cell that has opened can change.
//!
//! Over open ground a door is on the way of very many travellers, but it helps few. Once it has
//! put enough of them in doubt, the true distances to it and from it answer for all the rest.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::distances::Distances;
use super::step::{DIAGONAL, STRAIGHT};
use super::terrain::{Sense, Terrain};
use crate::map::Pos;

/// The searches that a cell must cause first. Measuring takes about twice as long as these.
const DOUBTS: u32 = 16;
/// The most measurements in a round.
const MOST_MEASURED: u32 = 8;

/// What one round has found out.
#[derive(Default)]
pub(super) struct Openings(Mutex<Findings>);

#[derive(Default)]
struct Findings {
    cells: FxHashMap<Pos, Opening>,
    measured: u32,
}

#[derive(Default)]
struct Opening {
    /// The questions since the last measurement that were beyond it, and their highest cost.
    doubts: u32,
    longest: u64,
    measurement: Option<Arc<Measurement>>,
    questions: usize,
}

struct Measurement {
    radius: u64,
    /// To the cell, and from it.
    halves: [OnceLock<Distances>; 2],
}

impl Openings {
    /// Whether it is known that every route which needs the walkable cell `opened` costs more
    /// than `cost`. The cell is not special.
    pub(super) fn rules_out(
        &self,
        terrain: Terrain,
        opened: Pos,
        (from, goal): (Pos, Pos),
        cost: u64,
    ) -> bool {
        // A diagonal needs the cell at its corner too.
        let corner = if terrain.map.diagonal() { 2 * STRAIGHT - DIAGONAL } else { 0 };
        let longest = cost + u64::from(corner);
        if !terrain.map.cell(from).is_walkable() {
            return false;
        }
        let Some((measurement, turn)) = self.ask(opened, longest) else { return false };
        let at_least = |half: usize| {
            let (sense, end) = [(Sense::Backwards, from), (Sense::Forwards, goal)][half];
            let measure = || Distances::new(terrain, opened, sense, measurement.radius);
            measurement.halves[half].get_or_init(measure).at_least(terrain, end)
        };
        // Two threads that come one after the other measure a half each.
        at_least(turn % 2) + at_least(1 - turn % 2) > longest
    }

    /// The cell's measurement, if it has earned one, and the number of this question.
    fn ask(&self, opened: Pos, cost: u64) -> Option<(Arc<Measurement>, usize)> {
        let mut findings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Findings { cells, measured } = &mut *findings;
        let opening = cells.entry(opened).or_default();
        opening.questions += 1;
        let is_beyond = opening.measurement.as_ref().is_none_or(|known| cost > known.radius);
        if is_beyond && *measured < MOST_MEASURED {
            opening.doubts += 1;
            opening.longest = opening.longest.max(cost);
            if opening.doubts > DOUBTS {
                let (radius, halves) = (2 * opening.longest, Default::default());
                opening.measurement = Some(Arc::new(Measurement { radius, halves }));
                (opening.doubts, *measured) = (0, *measured + 1);
            }
        }
        Some((opening.measurement.clone()?, opening.questions))
    }
}
