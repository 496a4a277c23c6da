//! Settings that could make a tick many times slower: the known ones, and a hunt for others.
//!
//! `cargo bench --bench cliffs [-- WORD...]`. A word is a known load, `hunt`, or a thread count.
//! `HUNT=40..80` chooses the seeds of the hunt.

#![allow(dead_code, reason = "it uses a part of what `peers` has")]

#[path = "../peers/heights.rs"]
mod heights;
mod hunt;
#[path = "../peers/indexes.rs"]
mod indexes;
mod known;
#[path = "../peers/peer.rs"]
mod peer;
mod rival;
#[path = "../peers/sampling.rs"]
mod sampling;
#[path = "../peers/spans.rs"]
mod spans;
#[path = "../support/mod.rs"]
mod support;
#[path = "../peers/triangles.rs"]
mod triangles;
#[path = "../peers/walls.rs"]
mod walls;

use support::Choice;

fn main() {
    let parts = [&known::LOADS[..], &["hunt"]].concat();
    let choice = Choice::from_arguments(&parts);
    for pool in choice.pools() {
        println!("{} thread(s)", pool.current_num_threads());
        for name in choice.among(&parts) {
            pool.install(|| if name == "hunt" { hunt::run() } else { known::run(name) });
        }
    }
}
