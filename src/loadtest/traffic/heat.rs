//! Where on the map the traffic goes: each client's bytes count where it stands.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

use super::seconds::Seconds;
use crate::import::{Place, Places};
use crate::{Map, Pos};

const MOST_TILES_ACROSS: usize = 128;
/// A hot spot is a square whose side is the map's longer one over this.
const SPOTS_ACROSS: usize = 16;
const HOT_SPOTS: usize = 8;

/// Bytes by square tile.
#[derive(Clone, Debug)]
pub(crate) struct Heat {
    pub map: Map,
    /// The side of a tile, in cells.
    pub tile: usize,
    across: usize,
    down: usize,
    /// Row after row, for each layer that has had a client.
    layers: BTreeMap<u8, Vec<u64>>,
    seconds: Seconds,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct HotSpot {
    /// x, y, width and height, as in a scenario.
    pub area: [usize; 4],
    pub layer: u8,
    /// The named place that matches it best.
    pub place: Option<String>,
    pub bytes_per_s: f64,
    /// Of all traffic.
    pub share: f64,
}

impl Heat {
    pub(super) fn new(map: &Map, seconds: Seconds) -> Self {
        let (width, height) = (usize::from(map.width()), usize::from(map.height()));
        let tile = width.max(height).div_ceil(MOST_TILES_ACROSS);
        let (across, down) = (width.div_ceil(tile), height.div_ceil(tile));
        Self { map: map.clone(), tile, across, down, layers: BTreeMap::new(), seconds }
    }

    fn index(&self, at: Pos) -> usize {
        usize::from(at.y) / self.tile * self.across + usize::from(at.x) / self.tile
    }

    pub(super) fn add(&mut self, at: Pos, bytes: u64) {
        let index = self.index(at);
        let tiles = self.layers.entry(at.layer).or_insert_with(|| vec![0; self.across * self.down]);
        tiles[index] = tiles[index].saturating_add(bytes);
    }

    fn rate(&self, bytes: u64) -> f64 {
        self.seconds.mean_rate(bytes as f64, self.seconds.ticks())
    }

    /// Bytes a second to the tile that holds `at`.
    pub(crate) fn rate_at(&self, at: Pos) -> f64 {
        self.layers.get(&at.layer).map_or(0.0, |tiles| self.rate(tiles[self.index(at)]))
    }

    /// Bytes a second to each tile of a layer.
    pub(crate) fn rates(&self, layer: u8) -> impl Iterator<Item = f64> {
        self.layers.get(&layer).into_iter().flatten().map(|&bytes| self.rate(bytes))
    }

    /// The busiest square, then the busiest that does not overlap it, and so on. The squares
    /// slide tile by tile, so that no grid line cuts a crowd in four.
    pub(super) fn hot_spots(&self, places: &Places) -> Vec<HotSpot> {
        let side = (self.across.max(self.down) / SPOTS_ACROSS).max(1);
        let (wide, high) = (side.min(self.across), side.min(self.down));
        let mut squares = Vec::new();
        for (&layer, tiles) in &self.layers {
            for y in 0..=self.down - high {
                for x in 0..=self.across - wide {
                    let rows = (y..y + high).map(|y| &tiles[y * self.across + x..][..wide]);
                    let bytes = rows.flatten().fold(0u64, |sum, &it| sum.saturating_add(it));
                    squares.extend((bytes > 0).then_some((Reverse(bytes), layer, y, x)));
                }
            }
        }
        squares.sort_unstable();
        let total: f64 = self.layers.values().flatten().map(|&bytes| bytes as f64).sum();
        let mut spots = Vec::new();
        while let Some(&(Reverse(bytes), layer, y, x)) =
            squares.first().filter(|_| spots.len() < HOT_SPOTS)
        {
            squares
                .retain(|it| it.1 != layer || it.2.abs_diff(y) >= high || it.3.abs_diff(x) >= wide);
            let area = self.busy_part(layer, x..x + wide, y..y + high);
            let (bytes_per_s, share) = (self.rate(bytes), bytes as f64 / total);
            spots.push(HotSpot {
                area,
                layer,
                place: name(area, layer, places),
                bytes_per_s,
                share,
            });
        }
        spots
    }

    /// The cells of these tiles, less the margins that have no traffic.
    fn busy_part(&self, layer: u8, columns: Range<usize>, rows: Range<usize>) -> [usize; 4] {
        let tiles = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
        let busy: Vec<_> =
            tiles.filter(|[x, y]| self.layers[&layer][y * self.across + x] > 0).collect();
        let span = |axis: usize, side: u16| {
            let along = || busy.iter().map(|tile| tile[axis] * self.tile);
            let start = along().min().unwrap_or(0);
            (start, (along().max().unwrap_or(0) + self.tile).min(side.into()) - start)
        };
        let ((x, width), (y, height)) = (span(0, self.map.width()), span(1, self.map.height()));
        [x, y, width, height]
    }
}

/// The place with the largest ratio of shared to joint cells, of those that share at least a
/// quarter of the smaller one.
fn name([x, y, width, height]: [usize; 4], layer: u8, places: &Places) -> Option<String> {
    let shared = |start: usize, length: usize, other: u16, other_length: u16| {
        let other = usize::from(other);
        (start + length).min(other + usize::from(other_length)).saturating_sub(start.max(other))
    };
    let likeness = |place: Place| {
        let both =
            shared(x, width, place.at.x, place.width) * shared(y, height, place.at.y, place.height);
        let (ours, its) = (width * height, usize::from(place.width) * usize::from(place.height));
        let is_there = place.at.layer == layer && 4 * both >= ours.min(its);
        is_there.then(|| both as f64 / (ours + its - both) as f64)
    };
    let likenesses = places.iter().filter_map(|(name, place)| Some((name, likeness(place)?)));
    likenesses.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name.into())
}
