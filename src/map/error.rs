//! The limits of a map, and why it refuses a request.

use super::Pos;

pub(crate) const MAX_SIDE: u16 = 16_384;
pub(crate) const MAX_BLOCKS: usize = 65_536;
pub(crate) const MAX_CHANNELS: usize = 8;

/// A request that the map refused. The map is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MapError {
    #[error(
        "a map of {width}x{height} cells is not possible: each side is from 1 to the limit of {MAX_SIDE}"
    )]
    Size { width: u32, height: u32 },
    #[error("{at} is off the map, which is {width}x{height}")]
    OffMap { at: Pos, width: u16, height: u16 },
    #[error("{0} is on layer 0, but layers count from 1")]
    LayerZero(Pos),
    #[error("{at} is not walkable: it is {found}")]
    NotWalkable { at: Pos, found: &'static str },
    #[error("{at} is not a door: it is {found}")]
    NotADoor { at: Pos, found: &'static str },
    #[error("{0} is void, so it has no heights")]
    NoCell(Pos),
    #[error("the eye must be at least 1 over the floor")]
    EyeOnFloor,
    #[error("a ramp joins neighbours in x, y on different layers, which {from} and {to} are not")]
    NotARamp { from: Pos, to: Pos },
    #[error("a portal joins two cells, but both ends are {0}")]
    PortalToItself(Pos),
    #[error("a link from {0} leads off the map")]
    LinkOffMap(Pos),
    #[error(
        "the map would pass the limit of {MAX_BLOCKS} stored blocks (128x128 chunks times their layers)"
    )]
    TooManyBlocks,
    #[error("the channel `{0}` would pass the limit of {MAX_CHANNELS} channels")]
    TooManyChannels(String),
}
