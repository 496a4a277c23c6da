//! The cells from which spawns, teleports and waypoints are drawn.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Map;
use crate::map::{CHUNK, MAX_BLOCKS};
use crate::scenario::{Plan, Region, RegionId, WalkableCells};

/// The blocks that all kept counts may span, at 24 bytes each. Further regions are counted anew.
const MOST_BLOCKS: usize = 1 << 24;

/// The cells of each of a plan's regions, counted when they are first needed.
pub(super) struct Grounds {
    regions: Vec<(Region, OnceLock<Option<WalkableCells>>)>,
    blocks: AtomicUsize,
}

impl Grounds {
    /// Make them anew when cells have gained or lost their footing.
    pub(super) fn new(plan: &Plan) -> Self {
        let regions = plan.regions.iter().map(|&region| (region, OnceLock::new())).collect();
        Self { regions, blocks: 0.into() }
    }

    pub(super) fn with<T>(
        &self,
        map: &Map,
        id: RegionId,
        work: impl FnOnce(&WalkableCells) -> T,
    ) -> T {
        let (region, kept) = &self.regions[id as usize];
        let count = || WalkableCells::new(map, *region);
        let kept = kept.get_or_init(|| {
            let span = |side: u16| usize::from(side) / CHUNK + 2;
            let layers = usize::from(region.layer.map_or(map.top_layer(), |_| 1));
            let blocks =
                MAX_BLOCKS.min(span(region.area.width) * span(region.area.height) * layers);
            (self.blocks.fetch_add(blocks, Relaxed) < MOST_BLOCKS).then(count)
        });
        match kept {
            Some(cells) => work(cells),
            None => work(&count()),
        }
    }
}
