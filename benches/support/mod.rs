//! What the benchmarks of the pass share: recorded workloads, and playing them to the engine.

#![allow(dead_code, unused_imports, reason = "each benchmark uses a part")]

mod player;
mod take;
mod workloads;

use std::time::Duration;

use layersim::Simd;

pub use player::{Player, Reading, race};
pub use take::Take;
pub use workloads::{WORKLOADS, clutter, wanderers};

/// Ticks up to this one are not timed.
pub const WARMUP: usize = 20;
/// Contestants take turns of this many ticks.
pub const TURN: usize = 20;

/// The words after `--` on the command line, which choose what to run.
pub struct Choice(Vec<String>);

impl Choice {
    pub fn from_arguments(known: &[&str]) -> Self {
        let words: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
        for word in &words {
            if !known.contains(&word.as_str()) && !word.parse().is_ok_and(|count: usize| count > 0)
            {
                eprintln!("`{word}` is neither a thread count nor one of: {}", known.join(", "));
                std::process::exit(2);
            }
        }
        Self(words)
    }

    /// Those of `names` that were given, or all if none was.
    pub fn among<'a>(&self, names: &[&'a str]) -> Vec<&'a str> {
        let given: Vec<&str> = names.iter().copied().filter(|name| self.has(name)).collect();
        if given.is_empty() { names.to_vec() } else { given }
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|given| given == word)
    }

    /// The best that the processor has, or with the word `avx2` nothing wider than that.
    pub fn simd(&self) -> Simd {
        if self.has("avx2") { Simd::best().min(Simd::Avx2) } else { Simd::best() }
    }

    /// A pool for each number given, or for one thread and for two.
    pub fn pools(&self) -> Vec<rayon::ThreadPool> {
        let given: Vec<usize> = self.0.iter().filter_map(|word| word.parse().ok()).collect();
        let counts = if given.is_empty() { vec![1, 2] } else { given };
        let pool = |count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        counts.into_iter().map(pool).collect()
    }
}

pub fn mean_ms(times: &[Duration]) -> f64 {
    times.iter().sum::<Duration>().as_secs_f64() * 1e3 / times.len() as f64
}

/// A ratio beside the most that it should be.
pub fn report(what: &str, ratio: f64, most: f64) {
    let verdict = if ratio <= most { "met" } else { "MISSED" };
    println!("  {what:<72} {ratio:>6.3}x   at most {most:.2}x: {verdict}");
}

/// A ratio beside the least that it should be.
pub fn report_lead(what: &str, ratio: f64, least: f64) {
    let verdict = if ratio >= least { "met" } else { "MISSED" };
    println!("  {what:<72} {ratio:>6.2}x  at least {least:.2}x: {verdict}");
}

/// Linux only.
pub fn peak_memory_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

/// The processor time of this thread so far. Linux only.
pub fn thread_time() -> Option<Duration> {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(figures.split_whitespace().next()?.parse().ok()?))
}

/// Scrambles a number, for checksums and for choices that look random.
pub fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 32 ^ 1).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits ^ bits >> 32
}
