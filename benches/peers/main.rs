//! The pass against what a user could assemble from `kiddo`, `rstar` or `flat_spatial`.
//!
//! `cargo bench --bench peers [-- WORD...]`. A word is a workload, a thread count, `engine` to time
//! the engine alone, `avx2` to use nothing wider, or `ray` for what that rule costs.
//! `docs/performance.md` has the method.

mod heights;
mod indexes;
mod peer;
mod sampling;
mod spans;
#[path = "../support/mod.rs"]
mod support;
mod triangles;
mod walls;

use std::hint::black_box;
use std::time::{Duration, Instant};

use layersim::{Channel, CrossLayer, Pos, Simd};
use rayon::prelude::*;

use indexes::{FlatSpatial, Kiddo, Rstar};
use peer::{Lines, Peer};
use sampling::{engine_checksum, sample};
use spans::Spans;
use support::{Choice, Player, Reading, Take, WARMUP, WORKLOADS, mean_ms};
use triangles::Triangles;
use walls::Walls;

/// The peers are timed, and all results compared, on one tick in this many.
const SAMPLE: usize = 30;

/// The engine, its portable path, three peers, `kiddo` without walls, and a copy.
const ROWS: [&str; 7] =
    ["layersim", "portable", "kiddo", "rstar", "flat_spatial", "kiddo, no walls", "memcpy"];

struct Figures {
    /// The mean tick of each of [`ROWS`], in milliseconds.
    ticks: [f64; 7],
    /// The first tick of the engine, and of the peer that is fastest at it.
    first: [f64; 2],
    pairs: u64,
    /// One tick of `flat_spatial` with rays cast at the triangles.
    ray_casts: Option<f64>,
}

impl Figures {
    fn lead(&self) -> f64 {
        self.ticks[2..5].iter().copied().fold(f64::MAX, f64::min) / self.ticks[0]
    }
}

fn main() {
    let parts = [&WORKLOADS[..], &heights::WORKLOADS, &["ray"]].concat();
    let choice = Choice::from_arguments(&[&parts[..], &["engine", "avx2"]].concat());
    let pools = choice.pools();
    let mut leads = vec![Vec::new(); pools.len()];
    let simd = choice.simd();
    println!("SIMD level: {simd}");
    for name in choice.among(&parts) {
        let (take, triangles) = match name {
            "ray" => {
                cost_of_ray(&pools);
                continue;
            }
            _ if WORKLOADS.contains(&name) => (Take::of_workload(name), None),
            _ => heights::take(name),
        };
        for (pool, leads) in pools.iter().zip(&mut leads) {
            print!("{name}, {} thread(s): ", pool.current_num_threads());
            if choice.has("engine") {
                let player = Player::new(&take, Reading::Everything).with_simd(simd);
                let [player] = pool.install(|| support::race([player], take.last_tick()));
                println!("{:.3} ms a tick, {:.1?} the first", player.mean_ms(), player.times[0]);
                continue;
            }
            let figures = pool.install(|| measure(&take, triangles.as_ref(), simd));
            print(&figures);
            leads.extend(WORKLOADS.contains(&name).then_some(figures.lead()));
        }
    }
    for (pool, leads) in pools.iter().zip(leads).filter(|(_, leads)| !leads.is_empty()) {
        println!(
            "{} thread(s), against the fastest peer: geometric mean {:.1}x (target 30x, or 24x with AVX2), lowest {:.1}x (target 10x)",
            pool.current_num_threads(),
            leads.iter().product::<f64>().powf(1.0 / leads.len() as f64),
            leads.iter().copied().fold(f64::MAX, f64::min),
        );
    }
}

fn cost_of_ray(pools: &[rayon::ThreadPool]) {
    for name in ["city", "mall", "siege"] {
        let take = Take::of_workload(name);
        let with_ray = heights::under_ray(take.clone());
        for pool in pools {
            let players = [&take, &with_ray].map(|take| Player::new(take, Reading::Everything));
            let [plain, ray] = pool.install(|| support::race(players, take.last_tick()));
            let what = format!("{name} under `ray`, {} thread(s)", pool.current_num_threads());
            support::report(&what, ray.mean_ms() / plain.mean_ms(), 2.0);
        }
    }
}

fn print(figures: &Figures) {
    println!("{} pairs a tick, {:.1}x the fastest peer", figures.pairs, figures.lead());
    for (name, ms) in ROWS.iter().zip(figures.ticks) {
        println!("  {name:<16} {ms:>9.3} ms {:>7.2}x", ms / figures.ticks[0]);
    }
    if let Some(ms) = figures.ray_casts {
        println!("  {:<16} {ms:>9.3} ms {:>7.2}x", "parry3d", ms / figures.ticks[0]);
    }
    let [engine, peer] = figures.first;
    println!(
        "  first tick: {engine:.1} ms, the fastest peer's {peer:.1} ms: {:.1}x",
        peer / engine
    );
}

fn time_copy(entries: u64) -> Duration {
    let (from, mut to) = (vec![1u32; entries as usize], vec![2u32; entries as usize]);
    let start = Instant::now();
    let parts = to.par_chunks_mut(1 << 18).zip(black_box(&from).par_chunks(1 << 18));
    parts.for_each(|(to, from)| to.copy_from_slice(from));
    black_box(&to);
    start.elapsed()
}

/// The contestants take turns, so that a slow spell of the machine falls on all.
fn measure(take: &Take, triangles: Option<&Triangles>, simd: Simd) -> Figures {
    let spans =
        (take.map.cross_layer(Channel::SIGHT) == CrossLayer::Ray).then(|| Spans::new(&take.map));
    let lines = spans.as_ref().map_or(Lines::Walls, Lines::Spans);
    let walls = Walls::new(&take.map);
    let mut players =
        [simd, Simd::Portable].map(|simd| Player::new(take, Reading::Everything).with_simd(simd));
    let mut peers =
        [lines, lines, lines, Lines::Untested].map(|lines| Peer::new(take, &walls, lines));
    let mut positions: Vec<Pos> = take.entities.iter().map(|entity| entity.0).collect();
    let (mut samples, mut played) = ([const { Vec::new() }; 5], 0);
    let sampled = (WARMUP + SAMPLE..take.ticks.len()).step_by(SAMPLE);
    for tick in [0].into_iter().chain(sampled) {
        let mut before = None;
        for changes in &take.ticks[played + 1..=tick] {
            before = Some(positions.clone());
            changes.moves.iter().for_each(|&(number, to)| positions[number as usize] = to);
        }
        played = tick;
        players.iter_mut().for_each(|player| player.play_to(tick));
        let expected = engine_checksum(&players[0]);
        assert_eq!(
            engine_checksum(&players[1]),
            expected,
            "the portable path disagrees at tick {tick}"
        );
        let ways = [sample::<Kiddo>, sample::<Rstar>, sample::<FlatSpatial>, sample::<Kiddo>];
        for (row, (peer, sample)) in peers.iter_mut().zip(ways).enumerate() {
            let (time, found) = sample(peer, before.as_deref(), &positions);
            assert!(row == 3 || found == expected, "{} disagrees at tick {tick}", ROWS[2 + row]);
            samples[row].push(time);
        }
        let totals = players[0].interest.totals();
        samples[4].push(time_copy(totals.pairs + totals.enters + totals.leaves));
    }
    let first_peer = samples[..3].iter().map(|times| mean_ms(&times[..1])).fold(f64::MAX, f64::min);
    let cast = |triangles| {
        let mut peer = Peer::new(take, &walls, Lines::Triangles(triangles));
        mean_ms(&[sample::<FlatSpatial>(&mut peer, Some(&positions), &positions).0])
    };
    Figures {
        ray_casts: triangles.map(cast),
        ticks: std::array::from_fn(|row| {
            if row < 2 { players[row].mean_ms() } else { mean_ms(&samples[row - 2][1..]) }
        }),
        first: [mean_ms(&players[0].times[..1]), first_peer],
        pairs: players[0].pairs / (played - WARMUP) as u64,
    }
}
