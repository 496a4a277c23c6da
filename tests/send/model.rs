//! Random worlds, budgets, losses and late reports, played to clients that know only their packets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use layersim::send::{Costs, Delivery, Planner};
use layersim::{Cell, Interest, Map, Pos, Settings, Simd};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SIDE: u16 = 20;
const LARGEST: u16 = 30;

/// Which life of its id an entity is, and how often it has changed.
type State = (u64, u64);

struct Entity {
    state: State,
    costs: (u16, u16),
}

#[derive(Clone, Debug, PartialEq)]
struct Wire {
    number: u64,
    leaves: Vec<u64>,
    enters: Vec<(u64, State)>,
    updates: Vec<(u64, State)>,
}

struct Client {
    budget: u32,
    delivery: Delivery,
    copy: BTreeMap<u64, State>,
    newest: u64,
    /// Packets on their way, and then reports on theirs.
    packets: Vec<Wire>,
    reports: Vec<(u64, bool)>,
}

impl Client {
    fn take(&mut self, wire: &Wire) {
        self.newest = wire.number;
        for id in &wire.leaves {
            assert!(self.copy.remove(id).is_some(), "a leave without an enter: {id}");
        }
        for &(id, state) in &wire.enters {
            assert!(self.copy.insert(id, state).is_none(), "a second enter: {id}");
        }
        for &(id, state) in &wire.updates {
            let old = self.copy.insert(id, state).expect("an update before its enter");
            assert_eq!(old.0, state.0, "an update of another life of {id}");
            assert!(old.1 < state.1, "an update with no news of {id}");
        }
    }
}

struct Game {
    random: Xoshiro256PlusPlus,
    interest: Interest,
    planner: Planner,
    /// Enter, update, leave and packet.
    costs: [u16; 4],
    is_rated: bool,
    ids: u64,
    lives: u64,
    entities: BTreeMap<u64, Entity>,
    clients: BTreeMap<u64, Client>,
    log: Vec<(u64, Wire)>,
    losses: usize,
}

impl Game {
    fn new(seed: u64, ids: u64, tune: impl FnOnce(Interest) -> Interest) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut map = Map::open(SIDE, SIDE).unwrap();
        for _ in 0..20 {
            let at = Pos::new(random.random_range(0..SIDE), random.random_range(0..SIDE), 1);
            map.fill(at, 1, 1, Cell::WALL).unwrap();
        }
        let costs = [LARGEST, 12, 8, 20].map(|most| random.random_range(0..=most));
        let every = [1, 1, 3][random.random_range(0..3)];
        let planner = Planner::new(Costs::new(costs[0], costs[1], costs[2]).with_packet(costs[3]));
        let (entities, clients, log) = Default::default();
        Self {
            random,
            interest: tune(Interest::new(map)),
            planner: planner.with_far_rate(5, every),
            costs,
            is_rated: every > 1,
            ids,
            lives: 0,
            entities,
            clients,
            log,
            losses: 0,
        }
    }

    fn budget(&mut self) -> u32 {
        let spare = [0, 20, 100, 5000][self.random.random_range(0..4)];
        u32::from(self.costs[3] + LARGEST) + self.random.random_range(0..=spare)
    }

    fn change_entity(&mut self, id: u64) {
        let Self { random, interest, planner, entities, .. } = self;
        let at = Pos::new(random.random_range(0..SIDE), random.random_range(0..SIDE), 1);
        let settings = Settings::new([0, 6, 12, 30][random.random_range(0..4)])
            .with_priority(random.random_range(1..=255))
            .with_team(random.random_bool(0.1).then_some(1));
        let choice = random.random_range(0..12);
        if choice < 2 && entities.remove(&id).is_some() {
            interest.remove(id).unwrap();
        }
        let Some(entity) = entities.get_mut(&id) else {
            if choice > 0 {
                self.lives += 1;
                interest.insert(id, at, settings).unwrap();
                let costs = (self.costs[0], self.costs[1]);
                entities.insert(id, Entity { state: (self.lives, 0), costs });
            }
            return;
        };
        match choice {
            2 => interest.set(id, settings).unwrap(),
            3 => {
                entity.costs = (random.random_range(0..=LARGEST), random.random_range(0..=LARGEST));
                planner.set_costs(interest, id, entity.costs.0, entity.costs.1).unwrap();
            }
            4..7 => interest.move_to(id, at).unwrap(),
            _ => {
                entity.state.1 += 1;
                planner.mark(interest, id).unwrap();
            }
        }
    }

    fn change_client(&mut self, id: u64) {
        let budget = if self.random.random_bool(0.1) { 0 } else { self.budget() };
        match self.clients.get_mut(&id) {
            Some(_) if self.random.random_bool(0.2) => {
                self.clients.remove(&id);
                self.planner.remove_client(id).unwrap();
            }
            Some(client) => {
                client.budget = budget;
                self.planner.set_budget(id, budget).unwrap();
            }
            None => {
                let delivery =
                    [Delivery::Reported, Delivery::Reliable][usize::from(id.is_multiple_of(3))];
                self.planner.add_client(id, budget, delivery).unwrap();
                let (copy, newest, packets, reports) = Default::default();
                self.clients
                    .insert(id, Client { budget, delivery, copy, newest, packets, reports });
            }
        }
    }

    fn stir(&mut self) {
        for id in 0..self.ids {
            if self.lives < self.ids / 2 || self.random.random_bool(0.4) {
                self.change_entity(id);
            }
            if self.random.random_bool(if self.log.is_empty() { 0.8 } else { 0.05 }) {
                self.change_client(id);
            }
        }
        self.interest.update().unwrap();
        for id in self.interest.moved() {
            self.entities.get_mut(&id).unwrap().state.1 += 1;
        }
        self.planner.mark_moved(&self.interest);
    }

    fn set_of(&self, id: u64) -> BTreeMap<u64, State> {
        let sees = self.interest.view(id).into_iter().flat_map(|view| view.sees());
        sees.map(|id| (id, self.entities[&id].state)).collect()
    }

    fn plan(&mut self) {
        self.planner.plan(&self.interest);
        let before = self.log.len();
        for id in Vec::from_iter(self.clients.keys().copied()) {
            let (set, packet) = (self.set_of(id), self.planner.packet(id).unwrap());
            let client = self.clients.get_mut(&id).unwrap();
            let mut bytes = u32::from(self.costs[3]);
            if let Some(packet) = packet {
                let states = |ids: &[u64]| {
                    let state = |id| *set.get(id).expect("a message about someone outside the set");
                    ids.iter().map(|id| (*id, state(id))).collect()
                };
                let (enters, updates) = (packet.enters(), packet.updates());
                let costs = (enters.iter().map(|id| self.entities[id].costs.0))
                    .chain(updates.iter().map(|id| self.entities[id].costs.1))
                    .chain(packet.leaves().iter().map(|_| self.costs[2]));
                bytes += costs.map(u32::from).sum::<u32>();
                assert!(packet.bytes() == bytes && bytes <= client.budget, "{packet:?}");
                let named = BTreeSet::from_iter(enters.iter().chain(updates));
                assert_eq!(named.len(), enters.len() + updates.len(), "{packet:?}");
                let (number, leaves) = (packet.number(), packet.leaves().to_vec());
                let wire =
                    Wire { number, leaves, enters: states(enters), updates: states(updates) };
                match client.delivery {
                    Delivery::Reliable => client.take(&wire),
                    _ => client.packets.push(wire.clone()),
                }
                self.log.push((id, wire));
            }
            if client.delivery != Delivery::Reliable || client.budget == 0 {
                continue;
            }
            // Leaves go first, and nothing that is still owed would have fitted.
            let room = client.budget - bytes;
            if client.copy.iter().any(|(id, had)| set.get(id).is_none_or(|it| it.0 != had.0)) {
                assert!(room < self.costs[2].into());
                assert!(packet.is_some_and(|it| it.enters().len() + it.updates().len() == 0));
            } else if room >= self.costs[2].into() {
                for (id, state) in &set {
                    let (enter, update) = self.entities[id].costs;
                    match client.copy.get(id) {
                        None => assert!(room < enter.into()),
                        Some(had) => assert!(had == state || self.is_rated || room < update.into()),
                    }
                }
            }
        }
        assert_eq!(self.planner.packets().count(), self.log.len() - before);
    }

    /// Packets and reports overtake each other.
    fn carry(&mut self, loss: f64) {
        for (&id, client) in &mut self.clients {
            let random = &mut self.random;
            for wire in Vec::from_iter(client.packets.extract_if(.., |_| random.random_bool(0.7))) {
                let arrives = wire.number > client.newest && !random.random_bool(loss);
                if arrives {
                    client.take(&wire);
                }
                self.losses += usize::from(!arrives);
                client.reports.push((wire.number, arrives));
            }
            for (number, arrived) in client.reports.extract_if(.., |_| random.random_bool(0.5)) {
                let report = if arrived { Planner::delivered } else { Planner::lost };
                report(&mut self.planner, id, number).unwrap();
            }
        }
    }

    fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.stir();
            for _ in 0..[0, 1, 1, 1, 1, 1, 1, 2][self.random.random_range(0..8)] {
                self.plan();
            }
            self.carry(0.25);
        }
    }

    fn stand_still(&mut self) {
        for id in Vec::from_iter(self.clients.keys().copied()) {
            let budget = self.budget();
            self.clients.get_mut(&id).unwrap().budget = budget;
            self.planner.set_budget(id, budget).unwrap();
        }
        let mut quiet = 0;
        for _ in 0..1000 {
            let before = self.log.len();
            self.interest.update().unwrap();
            self.plan();
            let is_idle = |it: &Client| it.packets.is_empty() && it.reports.is_empty();
            let is_quiet = self.log.len() == before && self.clients.values().all(is_idle);
            quiet = if is_quiet { quiet + 1 } else { 0 };
            if quiet > 3 {
                break;
            }
            self.carry(0.1);
        }
        assert!(quiet > 3, "the packets never end");
        for (&id, client) in &self.clients {
            assert_eq!(client.copy, self.set_of(id), "client {id}");
        }
    }
}

#[test]
fn every_copy_becomes_its_set_whatever_is_lost() {
    let (mut packets, mut losses) = (0, 0);
    for seed in 0..30 {
        println!("seed {seed}");
        let mut game = Game::new(seed, 6 + seed % 20, |interest| interest);
        game.play(50);
        game.stand_still();
        (packets, losses) = (packets + game.log.len(), losses + game.losses);
    }
    assert!(packets > 5000 && losses > 1000, "{packets}, {losses}");
}

#[test]
fn indexes_may_be_reused_while_messages_are_owed_or_under_way() {
    for seed in 0..8 {
        println!("seed {seed}");
        let mut game = Game::new(seed, 16, |interest| interest);
        // An index rests until some thousands are free. These make the queue short again at once.
        for _ in 0..25 {
            game.play(2);
            for _ in 0..2030 + seed * 3 {
                game.interest.insert(u64::MAX, Pos::new(0, 0, 1), Settings::new(0)).unwrap();
                game.interest.remove(u64::MAX).unwrap();
            }
        }
        game.stand_still();
    }
}

#[test]
fn plans_are_the_same_on_any_thread_count_and_simd_level() {
    let log = |threads, simd| {
        let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let mut game = Game::new(77, 170, |interest| interest.with_pool(pool).with_simd(simd));
        game.play(10);
        assert!(game.clients.len() > 128, "there are several batches");
        game.log
    };
    let plain = log(1, Simd::Portable);
    assert!(Simd::available().zip(2..).all(|(simd, threads)| log(threads, simd) == plain));
}

#[test]
fn clients_keep_their_state_as_they_change_batches() {
    let mut game = Game::new(5, 110, |interest| interest);
    // Past the plan on which they are put in order again.
    game.play(75);
    assert!(game.clients.len() > 64);
    game.stand_still();
}
