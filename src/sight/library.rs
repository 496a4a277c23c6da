//! The masks of a map that many worlds share. They are built a whole square at a time, so that
//! they never change and need no lock to read.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::cast::Plain;
use super::layer_masks::LayerMasks;
use super::{Relief, Terrain, Viewpoints};
use crate::map::Map;

/// The viewpoints, and the targets' layer and size.
type Title = (Viewpoints, u8, u8);

pub(crate) struct MaskLibrary {
    pub(crate) map: Map,
    relief: Relief,
    shelves: Mutex<FxHashMap<Title, Arc<OnceLock<Arc<LayerMasks>>>>>,
    /// It builds no more once it has this many bytes.
    pub(crate) budget: AtomicUsize,
    used: AtomicUsize,
}

impl MaskLibrary {
    pub(crate) fn new(map: Map, budget: usize) -> Self {
        let (relief, (shelves, used)) = (Relief::new(&map, map.area()), Default::default());
        Self { map, relief, shelves, budget: budget.into(), used }
    }

    /// `None` if it lacks them, and is full.
    #[inline(never)]
    pub(super) fn lend(&self, from: Viewpoints, layer: u8, size: u8) -> Option<Arc<LayerMasks>> {
        let mut shelves = self.shelves.lock().unwrap_or_else(PoisonError::into_inner);
        let title = (from, layer, size);
        if self.used.load(Relaxed) >= self.budget.load(Relaxed) && !shelves.contains_key(&title) {
            return None;
        }
        let shelf = Arc::clone(shelves.entry(title).or_default());
        drop(shelves);
        Some(Arc::clone(shelf.get_or_init(|| Arc::new(self.build(from, layer, size)))))
    }

    fn build(&self, from: Viewpoints, layer: u8, size: u8) -> LayerMasks {
        let (mut masks, mut found) = (LayerMasks::new(from.tier, layer, size), Vec::new());
        masks.survey(&self.map, from);
        let cells = Vec::from_iter(0..from.square.side.pow(2) as u16);
        if masks.is_uneven() {
            masks.build_uneven(Plain, Terrain { map: &self.map, relief: &self.relief }, from);
        } else if !masks.find(&cells, &mut found) {
            masks.build(Plain, &self.map, from, &cells, &mut found);
        }
        self.used.fetch_add(size_of::<LayerMasks>() + masks.bytes(), Relaxed);
        masks
    }
}
