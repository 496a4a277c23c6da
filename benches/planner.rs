//! The send planner against the usual priority accumulator, with a budget that holds a quarter of
//! the changes.
//!
//! `cargo bench --bench planner [-- WORD...]`. A word is `city`, `crowd`, `speed`, `memory` or a
//! thread count. With the word `reports`, packets are lost and reported. With `avx2`, nothing
//! wider is used.

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use layersim::send::{Costs, Delivery, Planner};
use layersim::{Handle, Interest, Pos, Simd, View};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use support::{Choice, Player, Reading, Take, WARMUP, mean_ms};

const ENTER: u32 = 32;
const UPDATE: u32 = 12;
const LEAVE: u32 = 4;
const PACKET: u32 = 40;
/// The planner puts its clients in order once in 64 plans, and that must be timed too.
const LAST_TICK: usize = WARMUP + 64;
/// With reports, each comes this many ticks late, and one packet in twenty is lost.
const ROUND_TRIP: usize = 3;

fn main() {
    let choice = Choice::from_arguments(&["city", "crowd", "speed", "memory", "reports", "avx2"]);
    let parts = choice.among(&["speed", "memory"]);
    let delivery = if choice.has("reports") { Delivery::Reported } else { Delivery::Reliable };
    for name in choice.among(&["city", "crowd"]) {
        let take = Take::of_workload(name);
        let budget = quarter_of_the_changes(&take);
        println!("{name}: {} clients, with {budget} bytes a tick each", take.entities.len());
        for pool in choice.pools().iter().filter(|_| parts.contains(&"speed")) {
            println!("  {} thread(s)", pool.current_num_threads());
            pool.install(|| race(&take, budget, delivery, choice.simd()));
        }
        if parts.contains(&"memory") {
            let bytes = bytes_a_pair(&take, budget, delivery);
            let verdict = if bytes <= 8.0 { "met" } else { "MISSED" };
            println!("  {bytes:.2} bytes a pair, its packets included   at most 8: {verdict}");
        }
    }
}

/// The budget whose messages are a quarter of those that a client is due on a mean tick.
fn quarter_of_the_changes(take: &Take) -> u32 {
    let mut player = Player::new(take, Reading::Nothing);
    let mut unlimited = Planned::new(take, u32::MAX, Delivery::Reliable);
    player.play_to(WARMUP - 1);
    unlimited.tick(&player.interest);
    player.play_to(WARMUP);
    let last = unlimited.tick(&player.interest);
    PACKET + (last.bytes / 4 / take.entities.len() as u64) as u32
}

/// Both are given each update in turn, so that a slow spell of the machine falls on all.
fn race(take: &Take, budget: u32, delivery: Delivery, simd: Simd) {
    let mut player = Player::new(take, Reading::Nothing).with_simd(simd);
    let mut contestants: [(&str, Box<dyn Contestant>); 2] = [
        ("priority accumulator", Box::new(Accumulator::new(take, budget))),
        ("planner", Box::new(Planned::new(take, budget, delivery))),
    ];
    let mut results: [(Vec<Duration>, u64); 2] = Default::default();
    for tick in 0..=LAST_TICK {
        player.play_to(tick);
        for ((_, contestant), (times, bytes)) in contestants.iter_mut().zip(&mut results) {
            let start = Instant::now();
            let sent = black_box(contestant.tick(&player.interest));
            if tick > WARMUP {
                times.push(start.elapsed());
                *bytes += sent.bytes;
            }
        }
    }
    let room = u64::from(budget - PACKET) * (take.entities.len() * (LAST_TICK - WARMUP)) as u64;
    for ((name, _), (times, bytes)) in contestants.iter().zip(&results) {
        let (ms, used) = (mean_ms(times), 100.0 * *bytes as f64 / room as f64);
        let speed = mean_ms(&results[0].0) / ms;
        let verdict = match *name {
            "planner" if speed >= 5.0 => "   at least 5x: met",
            "planner" => "   at least 5x: MISSED",
            _ => "",
        };
        println!(
            "    {name:<22} {ms:>7.2} ms, {used:.1}% of the budget used {speed:>6.2}x{verdict}"
        );
    }
}

/// The most that the planner holds after any tick past the warm-up.
fn bytes_a_pair(take: &Take, budget: u32, delivery: Delivery) -> f64 {
    let mut player = Player::new(take, Reading::Nothing);
    HELD.store(0, Relaxed);
    let mut planned = counting(|| Planned::new(take, budget, delivery));
    let each_tick = (0..=LAST_TICK).map(|tick| {
        player.play_to(tick);
        counting(|| planned.tick(&player.interest));
        HELD.load(Relaxed) as f64 / player.interest.totals().pairs as f64
    });
    each_tick.collect::<Vec<_>>()[WARMUP + 1..].iter().copied().fold(0.0, f64::max)
}

/// Of the messages, without their packets. Summing the ids stands for writing them.
#[derive(Clone, Copy, Default)]
struct Sent {
    bytes: u64,
    ids: u64,
}

impl Sent {
    fn of(bytes: u32, lists: [&[u64]; 3]) -> Self {
        Self { bytes: bytes.into(), ids: lists.iter().map(|ids| ids.iter().sum::<u64>()).sum() }
    }

    fn plus(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, ids: self.ids + other.ids }
    }
}

trait Contestant {
    /// Marks the moves of the last update, decides on all packets, and reads them.
    fn tick(&mut self, interest: &Interest) -> Sent;
}

struct Planned {
    planner: Planner,
    /// The clients and numbers of each tick's packets, if they are to be reported.
    in_flight: Option<VecDeque<Vec<(u64, u64)>>>,
}

impl Planned {
    fn new(take: &Take, budget: u32, delivery: Delivery) -> Self {
        let costs = Costs::new(ENTER as u16, UPDATE as u16, LEAVE as u16);
        let mut planner = Planner::new(costs.with_packet(PACKET as u16));
        for id in 0..take.entities.len() as u64 {
            planner.add_client(id, budget, delivery).unwrap();
        }
        Self { planner, in_flight: (delivery == Delivery::Reported).then(VecDeque::new) }
    }
}

impl Contestant for Planned {
    fn tick(&mut self, interest: &Interest) -> Sent {
        let planner = &mut self.planner;
        planner.mark_moved(interest);
        planner.plan(interest);
        if let Some(ticks) = &mut self.in_flight {
            ticks.push_back(planner.packets().map(|it| (it.client(), it.number())).collect());
            for (client, number) in ticks.drain(..ticks.len() / ROUND_TRIP).flatten() {
                match support::scramble(client << 16 | number) % 20 {
                    0 => planner.lost(client, number).unwrap(),
                    _ => planner.delivered(client, number).unwrap(),
                }
            }
        }
        (planner.par_packets())
            .map(|it| Sent::of(it.bytes() - PACKET, [it.leaves(), it.enters(), it.updates()]))
            .reduce(Sent::default, Sent::plus)
    }
}

/// As in Glenn Fiedler's "State Synchronization": each tick, add to the priority of all that is
/// owed, sort, send from the top, and reset what was sent. It is given a fast hasher, handles for
/// keys, reused buffers and flat arrays of facts.
struct Accumulator {
    budget: u32,
    clients: Vec<(u64, FxHashMap<Handle, Owed>)>,
    /// By the index of a handle: id, position, and whether it has changed.
    entities: Vec<(u64, Pos, bool)>,
}

struct Owed {
    priority: f32,
    is_known: bool,
}

#[derive(Default)]
struct Buffers {
    candidates: Vec<(f32, Handle, bool)>,
    lists: [Vec<u64>; 3],
}

impl Accumulator {
    fn new(take: &Take, budget: u32) -> Self {
        let mut clients: Vec<_> =
            (0..take.entities.len() as u64).map(|id| (id, FxHashMap::default())).collect();
        // Neighbours together, as in the planner.
        clients.sort_by_key(|&(id, _)| {
            let at = take.entities[id as usize].0;
            (at.y / 32, at.x / 16)
        });
        let entities = vec![(0, Pos::new(0, 0, 0), false); take.entities.len() + 1];
        Self { budget, clients, entities }
    }
}

impl Contestant for Accumulator {
    fn tick(&mut self, interest: &Interest) -> Sent {
        self.entities.iter_mut().for_each(|entity| entity.2 = false);
        for handle in interest.inserted().handles().chain(interest.moved().handles()) {
            let (id, at) = (interest.id(handle).unwrap(), interest.position(handle).unwrap());
            self.entities[handle.index()] = (id, at, true);
        }
        let (entities, room) = (&self.entities, self.budget - PACKET);
        (self.clients.par_iter_mut())
            .map_init(Buffers::default, |buffers, (id, owed)| {
                accumulate(interest.view(*id).unwrap(), entities, owed, room, buffers)
            })
            .reduce(Sent::default, Sent::plus)
    }
}

fn accumulate(
    view: View<'_>,
    entities: &[(u64, Pos, bool)],
    owed: &mut FxHashMap<Handle, Owed>,
    room: u32,
    Buffers { candidates, lists }: &mut Buffers,
) -> Sent {
    lists.iter_mut().for_each(Vec::clear);
    let [leaves, enters, updates] = lists;
    view.left().handles().for_each(|handle| {
        if owed.remove(&handle).is_some_and(|it| it.is_known) {
            leaves.push(entities[handle.index()].0);
        }
    });
    view.entered().handles().for_each(|handle| {
        owed.insert(handle, Owed { priority: 0.0, is_known: false });
    });
    candidates.clear();
    let here = view.position();
    for (&handle, owed) in owed.iter_mut() {
        let (_, at, has_changed) = entities[handle.index()];
        if has_changed || owed.priority > 0.0 || !owed.is_known {
            owed.priority += 10.0 / (here.distance_squared(at) as f32 + 1.0).sqrt();
            candidates.push((owed.priority, handle, owed.is_known));
        }
    }
    // The bits of positive floats are in their order, and quicker to compare.
    candidates.sort_unstable_by_key(|it| std::cmp::Reverse(it.0.to_bits()));
    let mut bytes = LEAVE * leaves.len() as u32;
    for &(_, handle, is_known) in candidates.iter() {
        let (cost, list) = if is_known { (UPDATE, &mut *updates) } else { (ENTER, &mut *enters) };
        if bytes + cost <= room {
            bytes += cost;
            list.push(entities[handle.index()].0);
            owed.insert(handle, Owed { priority: 0.0, is_known: true });
        } else if bytes + UPDATE > room {
            break;
        }
    }
    Sent::of(bytes, [leaves, enters, updates])
}

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);

/// Adds to `HELD` what `work` allocates and does not free.
fn counting<T>(work: impl FnOnce() -> T) -> T {
    IS_COUNTING.store(true, Relaxed);
    let result = work();
    IS_COUNTING.store(false, Relaxed);
    result
}

struct Counter;

#[global_allocator]
static COUNTER: Counter = Counter;

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        HELD.fetch_add(bytes, Relaxed);
    }
}

// SAFETY: every call is passed on to the system's allocator.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(address, layout) }
    }
}
