//! What a cell is, and the channels that it can block.

use std::fmt;

/// Something that travels along lines and that cells can block.
///
/// Three are built in, and [`Map::add_channel`](super::Map::add_channel) names up to five more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Channel(pub(crate) u8);

impl Channel {
    /// What interest sets are made of.
    pub const SIGHT: Self = Self(0);
    /// Arrows and bullets.
    pub const PROJECTILE: Self = Self(1);
    /// Shouts and footsteps.
    pub const SOUND: Self = Self(2);

    const fn bit(self) -> u16 {
        1 << self.0
    }
}

/// What holds for a line between different layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CrossLayer {
    /// The highest present cell of each column decides. Floors hide nothing.
    #[default]
    TopDown,
    /// Any cell of a column blocks, and a floor hides what is under it.
    Roofed,
    /// Never clear.
    Isolated,
    /// Every line, within a layer too, is a segment in three dimensions, and is blocked where it
    /// meets the ground or the body of a cell. See [`Heights`](super::Heights).
    Ray,
}

impl CrossLayer {
    #[cfg(feature = "cli")]
    pub(crate) const ALL: [Self; 4] = [Self::TopDown, Self::Roofed, Self::Isolated, Self::Ray];
}

impl fmt::Display for CrossLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TopDown => "top-down",
            Self::Roofed => "roofed",
            Self::Isolated => "isolated",
            Self::Ray => "ray",
        })
    }
}

/// The contents of one position: void, or present, walkable or not, and blocking some channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u16);

const CHANNELS: u16 = 0xff;
const PRESENT: u16 = 1 << 8;
const FOOTING: u16 = 1 << 9;
const DOOR: u16 = 1 << 10;
const CLOSED: u16 = 1 << 11;
const UP: u16 = 1 << 12;
const DOWN: u16 = 1 << 13;

impl Cell {
    /// Nothing there, as in the air beside a bridge.
    pub const VOID: Self = Self(0);
    /// Walkable, and blocks nothing.
    pub const FLOOR: Self = Self(PRESENT | FOOTING);
    /// Not walkable, and blocks every channel.
    pub const WALL: Self = Self(PRESENT | CHANNELS);
    /// Not walkable, and blocks projectiles.
    pub const WINDOW: Self = Self::WATER.blocking(Channel::PROJECTILE);
    /// Not walkable, and blocks nothing.
    pub const WATER: Self = Self(PRESENT);
    /// Walkable, and blocks sight.
    pub const BUSH: Self = Self::FLOOR.blocking(Channel::SIGHT);
    /// An open door. While closed it is not walkable and blocks every channel.
    pub const DOOR: Self = Self(PRESENT | FOOTING | DOOR | CHANNELS);
    /// Makes a portal with [`Cell::STAIRS_DOWN`] directly above.
    pub const STAIRS_UP: Self = Self(PRESENT | FOOTING | UP);
    /// Makes a portal with [`Cell::STAIRS_UP`] directly below.
    pub const STAIRS_DOWN: Self = Self(PRESENT | FOOTING | DOWN);

    /// This cell, present and blocking `channel` too. A door does so while it is closed.
    #[must_use]
    pub const fn blocking(self, channel: Channel) -> Self {
        Self(self.0 | PRESENT | channel.bit())
    }

    /// This cell, letting `channel` through.
    #[must_use]
    pub const fn passing(self, channel: Channel) -> Self {
        Self(self.0 & !channel.bit())
    }

    /// Whether nothing is there.
    #[inline]
    pub const fn is_void(self) -> bool {
        self.0 & PRESENT == 0
    }

    /// Whether one can step into it now. A closed door is not walkable.
    #[inline]
    pub const fn is_walkable(self) -> bool {
        self.0 & (FOOTING | CLOSED) == FOOTING
    }

    /// Whether it is a door, open or closed.
    #[inline]
    pub const fn is_door(self) -> bool {
        self.0 & DOOR != 0
    }

    /// Whether it blocks `channel` now.
    #[inline]
    pub const fn blocks(self, channel: Channel) -> bool {
        self.0 & channel.bit() != 0 && self.0 & (DOOR | CLOSED) != DOOR
    }

    /// Whether it is ever walkable: closed doors count.
    #[inline]
    pub(crate) const fn has_footing(self) -> bool {
        self.0 & FOOTING != 0
    }

    pub(crate) const fn leads_up(self) -> bool {
        self.0 & UP != 0
    }

    pub(crate) const fn leads_down(self) -> bool {
        self.0 & DOWN != 0
    }

    /// Whether the two allow the same steps, as floor and smoke do.
    pub(super) const fn walks_like(self, other: Self) -> bool {
        (self.0 ^ other.0) & (FOOTING | CLOSED | UP | DOWN) == 0
    }

    /// This door, open or closed. Any other cell stays as it is.
    pub(crate) const fn with_door_open(self, open: bool) -> Self {
        if open || !self.is_door() { Self(self.0 & !CLOSED) } else { Self(self.0 | CLOSED) }
    }

    /// The cell as files store it; these values never change.
    #[cfg(feature = "saved")]
    pub(crate) const fn to_bits(self) -> u16 {
        self.0
    }

    /// The inverse of `to_bits`, for the values that make sense.
    #[cfg(feature = "saved")]
    pub(crate) const fn from_bits(bits: u16) -> Option<Self> {
        let sound = bits >> 14 == 0
            && (bits == 0 || bits & PRESENT != 0)
            && (bits & (DOOR | UP | DOWN) == 0 || bits & FOOTING != 0)
            && (bits & CLOSED == 0 || bits & DOOR != 0);
        if sound { Some(Self(bits)) } else { None }
    }

    /// A word for messages, such as "wall" or "closed door".
    pub(crate) fn noun(self) -> &'static str {
        match self {
            _ if self.is_void() => "void",
            _ if self.is_door() && self.is_walkable() => "open door",
            _ if self.is_door() => "closed door",
            _ if self.leads_up() || self.leads_down() => "stairs",
            _ if self.has_footing() && self.blocks(Channel::SIGHT) => "bush",
            _ if self.has_footing() => "floor",
            _ if self.blocks(Channel::SIGHT) => "wall",
            Self::WATER => "water",
            _ => "window",
        }
    }
}
