//! Timing one tick of a peer, and comparing its results with the engine's.

use std::hint::black_box;
use std::time::{Duration, Instant};

use layersim::Pos;

use crate::indexes::Index;
use crate::peer::Peer;
use crate::support::{Player, scramble};

/// A sum that differs if any watcher's set, enters or leaves do.
fn checksum(results: impl Iterator<Item = (u64, [impl Iterator<Item = u64>; 3])>) -> u64 {
    let entries = results.flat_map(|(watcher, lists)| {
        let tagged = move |(list, kind): (_, u64)| {
            Iterator::map(list, move |id: u64| kind << 62 | watcher << 31 | id)
        };
        lists.into_iter().zip(0..).flat_map(tagged)
    });
    entries.map(scramble).fold(0, u64::wrapping_add)
}

pub fn engine_checksum(player: &Player<'_>) -> u64 {
    checksum(
        player.interest.views().map(|view| (view.id(), [view.sees(), view.entered(), view.left()])),
    )
}

/// Times the tick to `now`, after an untimed one to `before`. Gives the checksum too.
pub fn sample<I: Index>(
    peer: &mut Peer<'_>,
    before: Option<&[Pos]>,
    now: &[Pos],
) -> (Duration, u64) {
    if let Some(before) = before {
        peer.place(before);
        peer.tick::<I>();
    }
    peer.place(now);
    let start = Instant::now();
    black_box(peer.tick::<I>());
    (start.elapsed(), checksum(peer.results()))
}
