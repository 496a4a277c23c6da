//! A scenario and a seed give one run, whatever the threads, the vector instructions and the caches.

use std::sync::Arc;

use layersim::Simd;
use layersim::sim::{Builder, Simulation};

use crate::random;
use crate::support::{each_tick, scenario, state, watch};

/// Enough entities for every phase to be split between threads.
const GOLDEN: &str = include_str!("golden.toml");

fn on_threads(text: &str, threads: usize) -> Builder {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    Simulation::builder(&scenario(text)).pool(Arc::new(pool))
}

#[test]
#[ignore = "slow without optimisation"]
fn one_hash_holds_on_every_thread_count_and_simd_level() {
    for simd in Simd::available() {
        for threads in [1, 2, 7] {
            let mut simulation = on_threads(GOLDEN, threads).simd(simd).build().unwrap();
            simulation.run().unwrap();
            assert_eq!(simulation.interest().simd(), simd);
            let tally = simulation.tally();
            // The sums are those that a pass over all pairs gives.
            let sums =
                [tally.pairs(), tally.enters(), tally.leaves(), tally.hits(), tally.deliveries()];
            assert_eq!(sums, [733_030, 182_317, 118_770, 97, 6464], "{threads} threads, {simd}");
            assert_eq!(simulation.hash(), Some(0xfee0_9215_0677_ff93), "{threads} threads, {simd}");
        }
    }
}

#[test]
fn threads_and_caches_change_nothing_in_random_scenarios() {
    for seed in 100..104 {
        let text = random::scenario(seed);
        let alone = watch(on_threads(&text, 1).build().unwrap(), state);
        let uncached = format!("limits.cache_mib = 0\n{}", text.trim_start());
        assert_eq!(watch(on_threads(&uncached, 3).build().unwrap(), state), alone, "seed {seed}");
    }
}

/// Plain `"wander"` has a loop of its own; within a list it is decided like any other behavior.
#[test]
fn the_quick_wander_is_the_plain_one() {
    for seed in (200..210).step_by(2) {
        let [quick, plain] =
            ["'wander'", "['wander']"].map(|wander| random::scenario_with(seed, wander));
        assert_eq!(each_tick(&quick, state), each_tick(&plain, state), "seed {seed}");
    }
}

#[test]
fn another_seed_gives_another_run() {
    let scenario = scenario(&random::scenario(0));
    let [first, second] = [1, 2].map(|seed| {
        watch(Simulation::new(&scenario.clone().with_seed(seed)).unwrap(), Simulation::hash).pop()
    });
    assert_ne!(first, second);
}
