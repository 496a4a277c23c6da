//! What can be said of one watcher and one entity.

/// An exception for one pair, set by [`Interest::pin`](crate::Interest::pin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pin {
    /// The entity is in the watcher's set wherever it is, even if it is hidden.
    Always,
    /// The entity is never in the watcher's set, whatever else holds.
    Never,
    /// The watcher sees it as it would anyone, even if it is hidden or in another phase. What it
    /// sees only so, its team does not get.
    Allow,
}
