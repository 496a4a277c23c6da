//! All that the pass needs to know of a target, in one word.

use crate::interest::Settings;
use crate::map::{Channel, Map, Pos};

/// From the low end: x, y, layer, `open_to`, flags and `size`. All zero for nobody.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PackedEntity(u64);

impl PackedEntity {
    pub(crate) const LIVING: u8 = 1;
    /// Living and not hidden.
    pub(crate) const SHOWN: u8 = 2;
    /// Shown and always visible.
    pub(crate) const ALWAYS: u8 = 4;
    /// Its range is not 0.
    pub(crate) const WATCHES: u8 = 8;
    /// Sight has heights, and its cell cannot be stood on. Masks of uneven ground leave those out.
    pub(crate) const OFF_GROUND: u8 = 16;

    /// Its [`Peculiarities`] are not the usual ones.
    pub(crate) const PECULIAR: u8 = 32;
    /// It is so prominent that watchers see it from beyond their group's window.
    pub(crate) const BEACON: u8 = 64;
    /// It is seen from beyond a watcher's range.
    pub(crate) const PROMINENT: u8 = 128;

    /// Windows are wide enough for `window_prominence`.
    pub(crate) fn flags_of(settings: &Settings, window_prominence: u16) -> u16 {
        let flag = |flag, holds| if holds { flag } else { 0 };
        let flags = Self::LIVING
            | flag(Self::SHOWN, !settings.hidden)
            | flag(Self::ALWAYS, settings.always_visible && !settings.hidden)
            | flag(Self::WATCHES, settings.range > 0)
            | flag(Self::PECULIAR, Peculiarities::of(settings) != Peculiarities::USUAL)
            | flag(Self::PROMINENT, settings.prominence > Settings::OFF.prominence)
            | flag(Self::BEACON, settings.prominence > window_prominence && !settings.hidden);
        u16::from_le_bytes([flags, settings.size])
    }

    #[inline(always)]
    pub(crate) fn new(map: &Map, at: Pos, flags: u16) -> Self {
        let [flags, size] = flags.to_le_bytes();
        let rule = map.rule(Channel::SIGHT);
        let is_off_ground = rule.uses_heights() && !map.cell(at).has_footing();
        let flags = flags & !Self::OFF_GROUND | (Self::OFF_GROUND * u8::from(is_off_ground));
        let rest = u32::from_le_bytes([at.layer, rule.open_to(at), flags, size]);
        Self(u64::from(at.x) | u64::from(at.y) << 16 | u64::from(rest) << 32)
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(crate) fn pos(self) -> Pos {
        Pos::new(self.0 as u16, (self.0 >> 16) as u16, (self.0 >> 32) as u8)
    }

    /// The highest layer that a line from here can reach, as far as this column decides it.
    #[inline(always)]
    pub(crate) fn open_to(self) -> u8 {
        (self.0 >> 40) as u8
    }

    #[inline(always)]
    pub(crate) fn flags(self) -> u16 {
        (self.0 >> 48) as u16
    }

    #[inline(always)]
    pub(crate) fn size(self) -> u8 {
        (self.0 >> 56) as u8
    }

    #[inline(always)]
    pub(crate) fn is(self, flag: u8) -> bool {
        self.flags() as u8 & flag != 0
    }

    /// Whether the two stand on one cell.
    #[inline(always)]
    pub(crate) fn is_with(self, other: Self) -> bool {
        (self.0 ^ other.0) << 24 == 0
    }

    /// Whether the two differ at most in where they are within one aligned square of `side`.
    #[inline(always)]
    pub(crate) fn is_like(self, other: Self, side: usize) -> bool {
        (self.0 ^ other.0) & !((side as u64 - 1) * 0x1_0001) == 0
    }
}

/// What else the pass needs of some entities, apart from their other settings so that more of
/// them fit in the processor's cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Peculiarities {
    pub(crate) phases: u64,
    pub(crate) sees_into: u64,
    pub(crate) prominence: u16,
    pub(crate) priority: u8,
}

impl Peculiarities {
    pub(crate) const USUAL: Self = Self::of(&Settings::OFF);

    pub(crate) const fn of(settings: &Settings) -> Self {
        let Settings { phases, prominence, priority, .. } = *settings;
        Self { phases, sees_into: settings.sees_into(), prominence, priority }
    }
}
