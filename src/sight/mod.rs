//! Lines, and the view masks that answer for every line from one cell at once.

mod cache;
mod cast;
mod clearance;
mod joint_view;
mod layer_masks;
mod library;
mod line;
mod lookahead;
mod paths;
mod ray;
mod relief;
mod relief_patch;
mod rule;
mod shadow;
mod spread_masks;
mod stride;
mod sweep;
mod tier;
mod uneven;
mod viewshed;
mod walk;
mod walls;

pub(crate) use cache::MaskCache;
pub(crate) use cast::Caster;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use cast::Quadrant;
pub(crate) use clearance::Clearances;
pub(crate) use layer_masks::{LayerMasks, MaskId, Viewpoints};
pub(crate) use library::MaskLibrary;
pub use line::Line;
pub(crate) use lookahead::{has_masks, margin_for};
pub use ray::SpanHit;
pub(crate) use relief::{Eye, Relief, Terrain};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use shadow::Shadows;
pub(crate) use stride::{ClearanceWindow, Stride};
pub(crate) use tier::{DISC_HEIGHTS, MaskLine, Tier};
pub(crate) use viewshed::Viewshed;
#[cfg(feature = "cli")]
pub(crate) use walk::part_within;
pub(crate) use walk::{Crossing, crossings};
pub(crate) use walls::Square;

/// The version of the line rule and of the interest policies, which recordings name. Version 1
/// could end a linger early where `keep_range` held an entity and nothing moved.
#[cfg(feature = "record")]
pub(crate) const RULES_VERSION: u32 = 2;
