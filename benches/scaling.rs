//! How the pass's time follows the work: ranges, doors, few movers, few watchers, large maps;
//! and how it follows the threads.
//!
//! `cargo bench --bench scaling [-- WORD...]`. A word is a part or a thread count.

mod support;

use std::hint::black_box;
use std::time::{Duration, Instant};

use layersim::Settings;
use rayon::prelude::*;

use support::{
    Choice, Player, Reading, TURN, Take, WARMUP, WORKLOADS, peak_memory_mib, race, report,
    scramble, thread_time,
};

fn main() {
    const PARTS: [&str; 5] = ["map", "load", "ranges", "threads", "serial"];
    let choice = Choice::from_arguments(&PARTS);
    // As on a large server, whatever this machine has. Only `serial` times this pool.
    rayon::ThreadPoolBuilder::new().num_threads(8).build_global().unwrap();
    let (parts, pools) = (choice.among(&PARTS), choice.pools());
    let on_each_pool = |part: &(dyn Fn() + Sync)| {
        for pool in &pools {
            println!("{} thread(s)", pool.current_num_threads());
            pool.install(part);
        }
    };
    // First, while the peak of the process is its own.
    if parts.contains(&"map") {
        on_each_pool(&large_map);
    }
    if parts.contains(&"load") || parts.contains(&"ranges") {
        let city = Take::of_workload("city");
        if parts.contains(&"load") {
            on_each_pool(&|| loads(&city));
        }
        if parts.contains(&"ranges") {
            on_each_pool(&|| ranges(&city));
        }
    }
    for name in WORKLOADS.into_iter().filter(|_| parts.contains(&"threads")) {
        threads(name, &pools);
    }
    if parts.contains(&"serial") {
        serial_share();
    }
}

/// Called from outside a pool, the engine does what is serial on the caller's thread, which sleeps
/// through the rest. So that thread's processor time is what no number of cores would shorten.
fn serial_share() {
    let Some(_) = thread_time() else { return println!("the serial share needs Linux") };
    let take = Take::of_workload("city");
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [mut alone, mut shared] =
        [(); 2].map(|()| Player::new(&take, Reading::Everything).with_move_many());
    let mut serial = Duration::ZERO;
    for end in (WARMUP..=take.last_tick()).step_by(TURN / 2) {
        one_thread.install(|| alone.play_to(end));
        let start = thread_time().unwrap();
        shared.play_to(end);
        serial += (thread_time().unwrap() - start) * u32::from(end > WARMUP);
    }
    let whole: Duration = alone.times[WARMUP + 1..].iter().sum();
    let what = format!(
        "city with {} threads: serial, of the one-thread tick",
        rayon::current_num_threads()
    );
    report(&what, serial.div_duration_f64(whole), 0.05);
}

/// Plain arithmetic takes its turns too, to show what the machine has to give.
fn threads(name: &str, pools: &[rayon::ThreadPool]) {
    let take = &Take::of_workload(name);
    let run = |_| (Player::new(take, Reading::Everything), Duration::ZERO);
    let mut runs: Vec<_> = pools.iter().map(run).collect();
    for end in (0..=take.last_tick()).step_by(TURN / 2) {
        for (pool, (player, arithmetic)) in pools.iter().zip(&mut runs) {
            pool.install(|| {
                player.play_to(end);
                let start = Instant::now();
                black_box((0..1 << 24).into_par_iter().map(scramble).reduce(|| 0, u64::max));
                *arithmetic += start.elapsed();
            });
        }
    }
    let least = if name == "city" { 90 } else { 80 };
    println!("{name}: each thread count should gain {least}% of what plain arithmetic gains");
    for (pool, (player, arithmetic)) in pools.iter().zip(&runs) {
        println!(
            "  {} thread(s): {:.2} ms, {:.2}x as fast, where plain arithmetic is {:.2}x",
            pool.current_num_threads(),
            player.mean_ms(),
            runs[0].0.mean_ms() / player.mean_ms(),
            runs[0].1.div_duration_f64(*arithmetic),
        );
    }
}

fn large_map() {
    let takes = [1024, 16384]
        .map(|side| Take::of_wanderers(&format!("size = [{side}, {side}]"), "count = 1000"));
    let [small, large] =
        race(takes.each_ref().map(|take| Player::new(take, Reading::Everything)), 200);
    let what = format!("1,000 on 16,384x16,384 against 1,024x1,024 ({:.3} ms)", small.mean_ms());
    report(&what, large.mean_ms() / small.mean_ms(), 2.0);
    if let Some(peak) = peak_memory_mib() {
        println!("  peak memory of the process: {peak:.0} MiB, at most 200");
    }
}

fn loads(city: &Take) {
    let (with_doors, calm) = (with_doors_and_teleports(city), with_few_moving(city));
    let everything = |take| Player::new(take, Reading::Everything);
    let few_watching = everything(city)
        .with_settings(|number, it| if number % 100 == 0 { it } else { it.with_range(0) });
    let unequal = |number, it: Settings| it.with_range(16 - (number % 2) as u8);
    let players = [
        everything(city),
        everything(&with_doors),
        Player::new(&calm, Reading::Changes),
        few_watching,
        Player::new(city, Reading::WithWatchers),
        Player::new(city, Reading::WithWatchers).with_settings(unequal),
    ];
    let [plain, others @ .., unequal] =
        race(players, city.last_tick()).map(|player| player.mean_ms());
    println!("  against city ({plain:.2} ms):");
    let targets = [
        ("100 doors moving and 1% teleporting", 2.0),
        ("5% moving, reading only enters and leaves", 0.5),
        ("1% watching", 0.2),
        ("also reading everyone's watchers", 2.0),
    ];
    for (ms, (what, most)) in others.into_iter().zip(targets) {
        report(what, ms / plain, most);
    }
    report("the same, with ranges that are not all equal", unequal / plain, 2.0);
}

/// Every door opens or closes on every tick. A teleported entity takes over the walk of another,
/// which takes over its own, so that both go on from where they land.
fn with_doors_and_teleports(city: &Take) -> Take {
    let (mut positions, count) = (city.positions_at(0), city.entities.len());
    let mut take = city.clone().with_swinging_doors(&positions[..100]);
    let mut walkers: Vec<u32> = (0..count as u32).collect();
    for (tick, changes) in take.ticks.iter_mut().enumerate().skip(1) {
        let mut moved = vec![None; count];
        changes.moves.iter().for_each(|&(walk, to)| positions[walk as usize] = to);
        let jumping: Vec<usize> = (0..count / 100)
            .map(|n| scramble((tick * count + n) as u64) as usize % count)
            .collect();
        jumping.chunks_exact(2).for_each(|pair| walkers.swap(pair[0], pair[1]));
        for walk in changes.moves.iter().map(|it| it.0 as usize).chain(jumping) {
            moved[walkers[walk] as usize] = Some(positions[walk]);
        }
        changes.moves = (0..).zip(moved).filter_map(|(number, to)| Some((number, to?))).collect();
    }
    take
}

fn with_few_moving(city: &Take) -> Take {
    let mut take = city.clone();
    take.ticks.iter_mut().for_each(|changes| changes.moves.retain(|(number, _)| number % 20 == 0));
    take
}

/// A candidate pair is one within range, whatever the walls; `xray` counts them.
fn ranges(city: &Take) {
    const TICKS: usize = 60;
    let spans: [(u8, u8); 5] = [(31, 31), (32, 32), (48, 48), (64, 64), (4, 64)];
    let player = |(low, high): (u8, u8), reading, xray| {
        let range =
            move |number: u32| low + (scramble(number.into()) % u64::from(high - low + 1)) as u8;
        Player::new(city, reading)
            .with_settings(|number, it| it.with_range(range(number)).with_xray(xray))
    };
    let candidates = spans.map(|span| race([player(span, Reading::Nothing, true)], TICKS)[0].pairs);
    let times = race(spans.map(|span| player(span, Reading::Everything, false)), TICKS)
        .map(|it| it.mean_ms());
    let each = |which: usize| times[which] / candidates[which] as f64;
    println!("  time per candidate pair on city, against range 31 ({:.2} ms):", times[0]);
    for (which, what) in (1..).zip(["range 32", "range 48", "range 64", "ranges from 4 to 64"]) {
        report(&format!("{what} ({:.2} ms)", times[which]), each(which) / each(0), 2.0);
    }
}
