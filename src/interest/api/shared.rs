//! One map for many instances.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Interest;
use super::changes::DEFAULT_CACHE_BUDGET;
use crate::map::Map;
use crate::sight::MaskLibrary;

/// A map whose cells and view masks any number of [`Interest`]s share, such as the instances of a
/// dungeon. Each has its own entities, doors and edits, and can be updated on any thread.
///
/// An instance keeps masks of its own only near its edits. A clone is the same map.
#[derive(Clone)]
pub struct SharedMap(Arc<MaskLibrary>);

impl SharedMap {
    /// Every instance starts from `map` as it is now.
    pub fn new(mut map: Map) -> Self {
        map.forget_changes();
        Self(Arc::new(MaskLibrary::new(map, DEFAULT_CACHE_BUDGET)))
    }

    /// Stops adding shared masks at this many bytes: 256 MiB by default. Instances build the rest
    /// for themselves, within [their own budgets](Interest::with_cache_budget).
    #[must_use]
    pub fn with_cache_budget(self, bytes: usize) -> Self {
        self.0.budget.store(bytes, Relaxed);
        self
    }

    /// A world with no entities yet.
    pub fn instance(&self) -> Interest {
        let mut interest = Interest::new(self.0.map.clone());
        interest.world.settled.library = Some(Arc::clone(&self.0));
        interest
    }
}

impl fmt::Debug for SharedMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedMap").field(&self.0.map).finish()
    }
}
