//! The steps that do not follow from the cells.

use rustc_hash::FxHashMap;

use super::{Direction, Pos};

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Wiring {
    /// The layer on which a ramp's step lands.
    pub(super) ramps: FxHashMap<(Pos, Direction), u8>,
    /// Overwritten links, which win over ramps; 0 is blocked.
    pub(super) overwritten: FxHashMap<(Pos, Direction), u8>,
    /// Each portal's ends, in ascending order.
    pub(super) portals: FxHashMap<Pos, Vec<Pos>>,
}
