//! The positions of a run, recorded so that every contestant is given the same.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Edit, Map, Pos, Settings};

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

    /// All entities spawn at tick 0, and stay.
    fn record(scenario: &Scenario) -> Self {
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
