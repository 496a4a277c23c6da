//! Where a map lies in a world of three dimensions.

/// Lengths are in the world's own units. The map's x and y follow the world's x and z, or x and
/// -y where z is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldFrame {
    /// The map's north-west corner at height 0. It is finite.
    pub(crate) origin: [f64; 3],
    /// The side of a cell. It is finite and above 0, as are the next two.
    pub(crate) cell: f64,
    /// One step of the map's heights.
    pub(crate) height_unit: f64,
    /// A metre.
    pub(crate) metre: f64,
    pub(crate) is_z_up: bool,
    /// How far over a point its floor may be, in the map's heights.
    pub(crate) climb: u16,
}
