//! The positions of a run, recorded so that every contestant is given the same.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Cell, Edit, Map, Pos, Settings};

use super::workloads;

/// Entities are numbered from 0, and the number is the id that they are played with.
#[derive(Clone)]
pub struct Take {
    pub map: Map,
    pub entities: Vec<(Pos, Settings)>,
    /// Tick 0, which inserts the entities, has no changes.
    pub ticks: Vec<Changes>,
}

#[derive(Clone, Default)]
pub struct Changes {
    pub moves: Vec<(u32, Pos)>,
    pub edits: Vec<Edit>,
}

impl Take {
    pub fn of_workload(name: &str) -> Self {
        Self::record(&workloads::scenario(name))
    }

    pub fn of_wanderers(map: &str, group: &str) -> Self {
        Self::record(&workloads::wanderers(map, &[group]))
    }

    pub fn last_tick(&self) -> usize {
        self.ticks.len() - 1
    }

    /// Makes doors of the cells `at`, which all open and close by turns.
    pub fn with_swinging_doors(mut self, doors: &[Pos]) -> Self {
        for &at in doors {
            self.map.edit(Edit::Cell { at, cell: Cell::DOOR }).unwrap();
        }
        for (tick, changes) in self.ticks.iter_mut().enumerate().skip(1) {
            changes.edits.extend(doors.iter().map(|&at| Edit::Door { at, open: tick % 2 == 0 }));
        }
        self
    }

    pub fn with_settings(mut self, change: impl Fn(u32, Settings) -> Settings) -> Self {
        for ((_, settings), number) in self.entities.iter_mut().zip(0..) {
            *settings = change(number, *settings);
        }
        self
    }

    /// Where everyone stands after `tick`.
    pub fn positions_at(&self, tick: usize) -> Vec<Pos> {
        let mut positions = Vec::from_iter(self.entities.iter().map(|entity| entity.0));
        let moves = self.ticks[..=tick].iter().flat_map(|changes| &changes.moves);
        moves.for_each(|&(number, to)| positions[number as usize] = to);
        positions
    }

    /// The map's edits are left out. All entities spawn at tick 0, and stay.
    pub fn record(scenario: &Scenario) -> Self {
        let mut simulation = Simulation::builder(scenario).hashing(false).build().unwrap();
        simulation.step().unwrap();
        let interest = simulation.interest();
        let entity = |id| (interest.position(id).unwrap(), interest.settings(id).unwrap());
        let entities = (1..=interest.len() as u64).map(entity).collect();
        let mut ticks = vec![Changes::default()];
        while !simulation.is_finished() {
            simulation.step().unwrap();
            let interest = simulation.interest();
            let moved = |id: u64| (id as u32 - 1, interest.position(id).unwrap());
            ticks.push(Changes { moves: interest.moved().map(moved).collect(), edits: Vec::new() });
        }
        Self { map: scenario.map().clone(), entities, ticks }
    }
}
