//! The contract: whatever the threads, SIMD level and cache budget, every result of the pass is
//! that of the plain reference, and comes in the same order.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use layersim::{Interest, InterestError, Leave, Members, Pin, Pos, Settings, SharedMap, Simd};
use rayon::prelude::*;

use crate::reference::{Entity, Reference, Who, ids};
use crate::worlds::Dice;

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub size: (u16, u16, u8),
    pub entities: usize,
    pub ticks: usize,
    pub ranges: &'a [u8],
    pub policies: u16,
    /// Every third update is first tried with a pair limit that is one too low.
    pub refusals: bool,
    pub has_heights: bool,
    pub is_instance: bool,
    /// Changes the settings that are drawn, so that many can have the same.
    pub shape: fn(Settings) -> Settings,
}

pub const SMALL: Plan = Plan {
    size: (70, 50, 3),
    entities: 40,
    ticks: 10,
    ranges: &[0, 3, 9, 16, 16, 20],
    policies: 0,
    refusals: false,
    has_heights: false,
    is_instance: false,
    shape: |settings| settings,
};

struct Game<'a> {
    plan: Plan<'a>,
    dice: Dice,
    reference: Reference,
    engines: Vec<Interest>,
    serial: u32,
}

impl Game<'_> {
    fn tell(&mut self, change: impl Fn(&mut Interest) -> Result<(), InterestError>) {
        self.engines.iter_mut().for_each(|engine| change(engine).unwrap());
    }

    fn insert(&mut self, id: u64) {
        let pos = self.dice.pos(&self.reference.map);
        let settings = (self.plan.shape)(self.dice.settings(self.plan.ranges, self.plan.policies));
        self.serial += 1;
        self.reference.entities.insert((id, self.serial), Entity::new(pos, settings));
        self.tell(|engine| engine.insert(id, pos, settings).map(drop));
    }

    fn fresh_id(&mut self) -> u64 {
        // Not in the order of insertion, which would hide a cap that breaks ties by handle.
        u64::from(self.serial).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn change(&mut self, who: Who, gathering: Option<Pos>) {
        let (dice, map) = (&mut self.dice, &self.reference.map);
        let Some(entity) = self.reference.entities.get_mut(&who) else { return };
        let (id, at) = (who.0, entity.pos);
        match dice.below(40) {
            0..=2 => {
                self.reference.entities.remove(&who);
                self.tell(|engine| engine.remove(id));
                let id = if self.dice.percent(50) { id } else { self.fresh_id() };
                self.insert(id);
                if self.dice.percent(20) {
                    self.change((id, self.serial), None);
                }
            }
            3..=6 => {
                let old = entity.settings;
                let settings = match dice.below(3) {
                    0 => old.with_range(dice.pick(self.plan.ranges)),
                    1 if self.plan.policies & 8 != 0 => old.with_hidden(!old.hidden()),
                    _ => (self.plan.shape)(dice.settings(self.plan.ranges, self.plan.policies)),
                };
                entity.set(settings);
                self.tell(|engine| engine.set(id, settings));
            }
            7 | 8 => {
                let spread = dice.pick(&[0, 2, 8]);
                let near = Pos { layer: dice.pos(map).layer, ..dice.near(map, at, spread) };
                let edit = dice.edit(map, near);
                let is_valid = self.reference.map.edit(edit).is_ok();
                self.engines.iter_mut().for_each(|it| assert_eq!(it.edit(edit).is_ok(), is_valid));
            }
            kind => {
                let to = match (gathering, kind) {
                    (Some(there), _) => dice.near(map, there, 6),
                    (_, 9..=11) => dice.pos(map),
                    (_, 12..=18) => dice.near(map, at, 7),
                    _ => dice.near(map, at, 1),
                };
                entity.pos = to;
                self.tell(|engine| engine.move_to(engine.handle(id).unwrap(), to));
            }
        }
    }

    fn pin(&mut self, watcher: Who, target: Who) {
        let pin = self.dice.pick(&[
            None,
            Some(Pin::Always),
            Some(Pin::Never),
            Some(Pin::Allow),
            Some(Pin::Allow),
        ]);
        if [watcher, target].iter().all(|who| self.reference.entities.contains_key(who)) {
            self.reference.pins.remove(&(watcher, target));
            self.reference.pins.extend(pin.map(|pin| ((watcher, target), pin)));
            self.tell(|engine| engine.pin(watcher.0, target.0, pin));
        }
    }

    /// Some ticks are still, some have a single change, and in some a crowd gathers.
    fn change_some(&mut self) {
        let everyone: Vec<Who> = self.reference.entities.keys().copied().collect();
        let gathering = self.dice.percent(10).then(|| self.dice.pos(&self.reference.map));
        for _ in 0..self.dice.pick(&[0, 1, 3, everyone.len(), 2 * everyone.len()]) {
            let who = self.dice.pick(&everyone);
            if self.plan.policies & 1 << 13 != 0 && self.dice.percent(30) {
                let target = self.dice.pick(&everyone[..4.min(everyone.len())]);
                self.pin(who, target);
            }
            self.change(who, gathering);
        }
    }

    fn refuse_once(&mut self, last: &Reference, before_last: &Reference) {
        let pairs: usize = self.reference.entities.values().map(|it| it.sees.len()).sum();
        let Some(limit) = (pairs as u64).checked_sub(1) else { return };
        for engine in std::mem::take(&mut self.engines) {
            let mut engine = engine.with_pair_limit(limit);
            assert_eq!(engine.update(), Err(InterestError::TooManyPairs { limit }));
            compare(&engine, last, before_last);
            self.engines.push(engine.with_pair_limit(limit + 1));
        }
    }
}

pub fn play(seed: u64, plan: Plan) {
    let mut dice = Dice::new(seed);
    let make = if plan.has_heights { Dice::uneven_map } else { Dice::map };
    let map = make(&mut dice, plan.size.0, plan.size.1, plan.size.2);
    let engines = Simd::available().zip(seed as usize..).map(|(simd, turn)| {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads([1, 2, 7][turn % 3]).build().unwrap();
        let budget = [usize::MAX, 0, usize::MAX, 20_000][turn % 4];
        let shared = SharedMap::new(map.clone()).with_cache_budget([usize::MAX, 300_000][turn % 2]);
        // Whole squares of masks are slow to build without optimisation, so few plans share them.
        (if plan.is_instance { shared.instance() } else { Interest::new(map.clone()) })
            .with_simd(simd)
            .with_pool(Arc::new(pool))
            .with_cache_budget(budget)
    });
    let engines = engines.collect();
    let reference = Reference::new(map);
    let (mut last, mut before_last) = (reference.clone(), reference.clone());
    let mut game = Game { plan, dice, reference, engines, serial: 0 };
    for _ in 0..plan.entities {
        let id = game.fresh_id();
        game.insert(id);
    }
    let mut clients = BTreeMap::new();
    for tick in 0..plan.ticks {
        println!("seed {seed}, policies {:015b}, tick {tick}", plan.policies);
        game.change_some();
        game.reference.update();
        if plan.refusals && tick % 3 == seed as usize % 3 {
            game.refuse_once(&last, &before_last);
        }
        game.tell(Interest::update);
        game.engines.iter().for_each(Interest::validate);
        let in_order = |engine: &Interest| -> Vec<_> {
            let lists = |view: layersim::View| {
                [view.sees(), view.entered(), view.left()].map(Vec::from_iter)
            };
            engine.views().map(|view| (view.id(), lists(view))).collect()
        };
        compare(&game.engines[0], &game.reference, &last);
        for engine in &game.engines[1..] {
            assert!(in_order(engine) == in_order(&game.engines[0]), "{} differs", engine.simd());
        }
        compare(game.engines.last().unwrap(), &game.reference, &last);
        follow(&mut clients, &game.engines[0]);
        before_last = std::mem::replace(&mut last, game.reference.clone());
        game.engines = game.engines.into_iter().map(|it| it.with_pair_limit(1 << 30)).collect();
    }
}

/// Clients that know only enters and leaves, which must strictly alternate.
fn follow(clients: &mut BTreeMap<u64, BTreeSet<u64>>, engine: &Interest) {
    engine.removed().for_each(|id| drop(clients.remove(&id)));
    for view in engine.views() {
        let known = clients.entry(view.id()).or_default();
        view.left().for_each(|id| assert!(known.remove(&id), "{id} left twice"));
        view.entered().for_each(|id| assert!(known.insert(id), "{id} entered twice"));
        assert_eq!(*known, view.sees().collect());
    }
}

/// Reads `members` by `next`, by `fold`, and by both.
fn sorted(members: Members) -> Vec<u64> {
    let (mut rest, mut mixed) = (members.clone(), Vec::new());
    mixed.extend([rest.next(), rest.next()].into_iter().flatten());
    assert_eq!(rest.len() + mixed.len(), members.len());
    rest.for_each(|id| mixed.push(id));
    let mut stepped = Vec::new();
    for id in members.clone() {
        stepped.push(id);
    }
    assert_eq!((&mixed, members.len()), (&stepped, stepped.len()));
    stepped.sort_unstable();
    stepped
}

fn compare(engine: &Interest, now: &Reference, last: &Reference) {
    let (mut totals, mut listed) = ([0; 3], Vec::new());
    let mut watchers = BTreeMap::<Who, Vec<u64>>::new();
    for (number, (me, entity)) in now.entities.iter().enumerate() {
        let view = engine.view(me.0).unwrap();
        let Entity { sees, saw, settings, pos, .. } = entity;
        let expected = [ids(sees), ids(sees.difference(saw)), ids(saw.difference(sees))];
        let found = [view.sees(), view.entered(), view.left()].map(sorted);
        assert_eq!(found, expected, "{me:?} at {pos}, {settings:?}");
        assert_eq!(view.position(), *pos);
        let cause =
            |who| if now.entities.contains_key(who) { Leave::OutOfSight } else { Leave::Removed };
        let mut leaves: Vec<_> = view.leaves().collect();
        leaves.sort_by_key(|leave| leave.0);
        assert_eq!(leaves, Vec::from_iter(saw.difference(sees).map(|who| (who.0, cause(who)))));

        let other = now.entities.keys().nth((number * 7 + now.tick as usize) % now.entities.len());
        for other in
            other.into_iter().chain(sees.first()).filter(|it| now.entities.contains_key(it))
        {
            let reason = engine.why(me.0, other.0).unwrap();
            assert_eq!(
                [reason.sees(), view.contains(other.0)],
                [sees.contains(other); 2],
                "{reason}"
            );
        }
        totals.iter_mut().zip(&expected).for_each(|(sum, list)| *sum += list.len() as u64);
        listed.extend((settings.range() > 0 || !leaves.is_empty()).then_some(me.0));
        sees.iter().for_each(|other| watchers.entry(*other).or_default().push(me.0));
    }
    for who in now.entities.keys() {
        assert_eq!(
            sorted(engine.watchers(who.0).unwrap()),
            watchers.remove(who).unwrap_or_default()
        );
    }
    let found = engine.totals();
    assert_eq!([found.pairs, found.enters, found.leaves], totals);
    let mut viewed: Vec<u64> = engine.views().map(|view| view.id()).collect();
    assert_eq!(viewed, engine.par_views().map(|view| view.id()).collect::<Vec<_>>());
    viewed.sort_unstable();
    assert_eq!(viewed, listed);

    let only_in = |one: &Reference, other: &Reference| {
        ids(one.entities.keys().filter(|who| !other.entities.contains_key(who)))
    };
    let has_moved =
        |who: &&Who| last.entities.get(who).is_some_and(|it| it.pos != now.entities[who].pos);
    assert_eq!(sorted(engine.inserted()), only_in(now, last));
    assert_eq!(sorted(engine.removed()), only_in(last, now));
    assert_eq!(sorted(engine.moved()), ids(now.entities.keys().filter(has_moved)));
}

/// Not by rayon: a task that waits for another pool takes up further tasks, until its stack is full.
fn on_two_threads(seeds: Range<u64>, test: impl Fn(u64) + Sync) {
    std::thread::scope(|scope| {
        scope.spawn(|| seeds.clone().step_by(2).for_each(&test));
        seeds.clone().skip(1).step_by(2).for_each(&test);
    });
}

#[test]
fn plain_sight_on_layered_maps() {
    (0..12).for_each(|seed| play(seed, SMALL));
}

#[test]
fn one_range_for_all() {
    for (seed, range) in (20..).zip([1, 16, 31, 32]) {
        play(seed, Plan { size: (150, 140, 2), entities: 150, ranges: &[range], ..SMALL });
    }
}

#[test]
fn every_size_of_mask_and_ranges_beyond_them() {
    let ranges = &[1, 15, 17, 32, 33, 47, 48, 49, 63, 64, 65, 128, 129, 255];
    for (seed, policies) in (30..).zip([0, 0, 0b0010_0001, 0b0100_0010, 0b1000_0000]) {
        play(seed, Plan { size: (300, 150, 2), ticks: 5, ranges, policies, ..SMALL });
    }
}

#[test]
fn mixes_of_the_first_eight_policies() {
    on_two_threads(0..32, |seed| play_mix(seed * 37 % 256));
}

fn play_mix(policies: u64) {
    play(100 + policies, Plan { entities: 20, ticks: 8, policies: policies as u16, ..SMALL });
}

#[test]
#[ignore = "slow without optimisation"]
fn every_mix_of_the_first_eight_policies() {
    on_two_threads(0..256, play_mix);
}

#[test]
fn mixes_of_phases_pins_and_the_other_policies() {
    on_two_threads(3000..3040, |seed| {
        // Steps round corners are slow in the reference, so they are in only a few.
        let policies =
            Dice::new(seed).below(1 << 15) as u16 & if seed % 8 == 0 { !0 } else { !0x280 };
        play(seed, Plan { entities: 16, ticks: 10, policies, ..SMALL });
    });
}

#[test]
fn each_policy_over_many_ticks() {
    on_two_threads(0..14, |policy| {
        let plan = Plan { size: (130, 40, 2), entities: 24, ticks: 20, ..SMALL };
        play(400 + policy, Plan { policies: 1 << policy, ..plan });
    });
}

#[test]
fn small_teams_spread_over_the_map() {
    for (seed, policies) in (450..).zip([0b0000_0100, 0b0000_0100, 0b0100_1110, 0b0010_0101]) {
        let ranges = &[0, 6, 9, 12];
        play(seed, Plan { size: (140, 90, 1), ticks: 30, ranges, policies, ..SMALL });
    }
}

/// Most members are in one of two teams, and have the same `linger`.
fn play_teams_that_linger_alike(seed: u64) {
    let shape = |it: Settings| {
        let linger = if it.linger() == 4 { 1 } else { 2 };
        it.with_team(it.team().map_or(Some(0), |team| (team < 7).then_some(team % 2)))
            .with_linger(linger)
    };
    let policies = 0b0110
        | Dice::new(seed).below(1 << 14) as u16 & Dice::new(!seed).below(1 << 14) as u16 & !0x280;
    play(
        seed,
        Plan {
            size: (90, 60, 1),
            entities: 14,
            ticks: 24,
            ranges: &[0, 6, 9, 12],
            policies,
            shape,
            ..SMALL
        },
    );
}

#[test]
fn teams_that_linger_alike() {
    on_two_threads(460..470, play_teams_that_linger_alike);
}

/// Rows so long that a cap looks only among the neighbours.
fn play_capped_army(seed: u64, entities: usize) {
    let shape = |it: Settings| it.with_team(Some(0)).with_cap(it.cap().map(|cap| cap % 40));
    let policies =
        0b0100_0000 | [0, 0b0010, 1 << 11, 1 << 13 | 1 << 11 | 0b1010][seed as usize % 4];
    let size = [(60, 40, 1), (700, 300, 1)][seed as usize / 4 % 2];
    play(seed, Plan { size, entities, ticks: 3, ranges: &[4, 9], policies, shape, ..SMALL });
}

#[test]
fn caps_in_an_army() {
    on_two_threads(480..484, |seed| play_capped_army(seed, 100));
}

#[test]
#[ignore = "slow without optimisation"]
fn many_more_armies() {
    on_two_threads(4000..4300, play_teams_that_linger_alike);
    on_two_threads(4300..4324, |seed| play_capped_army(seed, 250));
}

#[test]
#[ignore = "slow without optimisation"]
fn many_long_lines_and_views_round_corners() {
    on_two_threads(4400..4424, |seed| {
        let (size, ranges) = ((330, 280, 1 + seed as u8 % 2), &[65, 90, 128, 200, 255]);
        let (policies, has_heights) = (seed as u16 / 2 % 2, seed % 3 == 0);
        play(seed, Plan { size, entities: 200, ticks: 3, ranges, policies, has_heights, ..SMALL });
    });
    on_two_threads(4500..4530, |seed| {
        let (ranges, policies) = (&[[16], [30], [42]][seed as usize % 3], 0x280);
        play(seed, Plan { size: (70, 60, 2), entities: 30, ticks: 3, ranges, policies, ..SMALL });
    });
}

#[test]
#[ignore = "slow without optimisation"]
fn crowds_large_enough_to_be_split_among_threads() {
    for (seed, policies) in [(500, 0), (501, 0b0100_0011), (502, 0b0000_0101)] {
        play(
            seed,
            Plan { size: (30, 30, 1), entities: 1000, ticks: 3, ranges: &[3], policies, ..SMALL },
        );
    }
}

#[test]
fn rays_with_every_policy() {
    on_two_threads(700..712, |seed| {
        let (policies, ranges) = (
            (seed * 40_503) as u16 & 0x7d7f | [1 << 7, 1 << 9, 0, 0, 0, 0][seed as usize % 6],
            &[0, 9, 16, 20, 70],
        );
        play(seed, Plan { entities: 24, ticks: 6, ranges, policies, has_heights: true, ..SMALL });
    });
}

/// Only a crowd walks enough lines for masks to be built.
fn play_crowd_on_heights(seed: u64, range: u8) {
    let (size, entities, ticks) = ((20 + u16::from(range), 20, 2), 260, 4);
    play(
        seed,
        Plan { size, entities, ticks, ranges: &[range, range - 5], has_heights: true, ..SMALL },
    );
}

#[test]
fn masks_over_uneven_ground() {
    let plan = Plan { size: (12, 4, 2), entities: 60, ticks: 3, has_heights: true, ..SMALL };
    // An instance builds its masks at once.
    on_two_threads(800..804, |seed| play(seed, Plan { ranges: &[9], is_instance: true, ..plan }));
}

#[test]
#[ignore = "slow without optimisation"]
fn masks_of_every_size_over_uneven_ground() {
    on_two_threads(810..834, |seed| {
        play_crowd_on_heights(seed, [16, 32, 48, 64][seed as usize / 2 % 4])
    });
}

#[test]
fn an_instance_with_its_own_edits() {
    on_two_threads(900..904, |seed| {
        play(
            seed,
            Plan { size: (200, 20, 2), ranges: &[9, 16], ticks: 6, is_instance: true, ..SMALL },
        );
    });
}

#[test]
fn an_update_one_pair_past_the_limit_changes_nothing() {
    for (seed, policies) in (600..).zip([0, 0, 0b0000_0110, 0b0101_0111, 255]) {
        play(seed, Plan { policies, refusals: true, ..SMALL });
    }
}

fn play_any_world(seed: u64) {
    let mut dice = Dice::new(seed);
    let size = (dice.pick(&[1, 17, 64, 129, 260]), dice.pick(&[5, 33, 140]), dice.pick(&[1, 2, 4]));
    let ranges = dice.pick(&[SMALL.ranges, &[16], &[0, 32, 40], &[5, 50, 64, 70]]);
    let policies = (dice.below(1 << 15) & dice.below(1 << 15)) as u16;
    // Steps round corners are slow in the reference.
    let most = if policies & (1 << 7 | 1 << 9) == 0 { 120 } else { 14 };
    let (entities, refusals) = (dice.pick(&[2, 10, 40, 120]).min(most), dice.percent(10));
    play(
        seed,
        Plan {
            size,
            entities,
            ticks: 25,
            ranges,
            policies,
            refusals,
            has_heights: seed.is_multiple_of(3),
            is_instance: seed.is_multiple_of(10),
            ..SMALL
        },
    );
}

#[test]
#[ignore = "slow without optimisation"]
fn a_thousand_worlds() {
    on_two_threads(1000..2000, play_any_world);
}
