//! The fastest peer's time for a take.

use std::time::Duration;

use layersim::{Channel, CrossLayer};

use crate::indexes::{FlatSpatial, Kiddo};
use crate::peer::{Lines, Peer};
use crate::sampling::sample;
use crate::spans::Spans;
use crate::support::Take;
use crate::walls::Walls;

/// Milliseconds for `tick`, and the checksum of its results. A peer knows ranges and walls, and no
/// policy or edit. `rstar` is left out, since it is never the fastest.
pub fn fastest_peer(take: &Take, tick: usize) -> (f64, u64) {
    let has_heights = take.map.cross_layer(Channel::SIGHT) == CrossLayer::Ray;
    let (spans, walls) = (has_heights.then(|| Spans::new(&take.map)), Walls::new(&take.map));
    let lines = spans.as_ref().map_or(Lines::Walls, Lines::Spans);
    let (before, now) = (take.positions_at(tick - 1), take.positions_at(tick));
    let [one, other]: [(Duration, u64); 2] = [sample::<Kiddo>, sample::<FlatSpatial>]
        .map(|sample| sample(&mut Peer::new(take, &walls, lines), Some(&before), &now));
    (one.0.min(other.0).as_secs_f64() * 1e3, one.1)
}
