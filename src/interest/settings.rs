//! How far an entity sees, and its policies.

use super::InterestError;

pub(crate) const MAX_LOOKAHEAD: u8 = 3;

/// An entity's range and policies. Every policy starts out off.
///
/// They combine in this order: direct sight (`hidden`, `keep_range`, `xray`, `lookahead`),
/// `team`, `linger`, `cap`, `always_visible`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Settings {
    pub(crate) range: u8,
    pub(crate) keep_range: u8,
    pub(crate) lookahead: u8,
    pub(crate) hidden: bool,
    pub(crate) always_visible: bool,
    pub(crate) xray: bool,
    pub(crate) linger: u32,
    pub(crate) team: Option<u32>,
    pub(crate) cap: Option<u32>,
}

impl Settings {
    /// Sees `range` cells far. Range 0 watches nothing, but can be seen.
    pub const fn new(range: u8) -> Self {
        Self {
            range,
            keep_range: 0,
            lookahead: 0,
            hidden: false,
            always_visible: false,
            xray: false,
            linger: 0,
            team: None,
            cap: None,
        }
    }

    /// Changes the range and keeps the policies.
    pub const fn with_range(self, range: u8) -> Self {
        Self { range, ..self }
    }

    /// Whoever was in the set at the last update is measured against this, if it is larger than
    /// the range. 0 turns it off.
    pub const fn with_keep_range(self, keep_range: u8) -> Self {
        Self { keep_range, ..self }
    }

    /// A line counts as clear if it is so between any cells within this many link steps of its
    /// ends. At most 3; 0 turns it off.
    pub const fn with_lookahead(self, lookahead: u8) -> Self {
        Self { lookahead, ..self }
    }

    /// Only team mates know of a hidden entity.
    pub const fn with_hidden(self, hidden: bool) -> Self {
        Self { hidden, ..self }
    }

    /// The entity is in every watcher's set, unless it is hidden.
    pub const fn with_always_visible(self, always_visible: bool) -> Self {
        Self { always_visible, ..self }
    }

    /// Lines are not tested: only the range counts.
    pub const fn with_xray(self, xray: bool) -> Self {
        Self { xray, ..self }
    }

    /// An entity stays in the set for this many updates after it was last seen. 0 turns it off.
    pub const fn with_linger(self, linger: u32) -> Self {
        Self { linger, ..self }
    }

    /// The members of a team, which is any number that you choose, see each other and share
    /// their direct sight.
    pub const fn with_team(self, team: Option<u32>) -> Self {
        Self { team, ..self }
    }

    /// Only this many of the nearest stay in the set; ties go to the lower id.
    pub const fn with_cap(self, cap: Option<u32>) -> Self {
        Self { cap, ..self }
    }

    /// See [`Settings::new`].
    pub const fn range(&self) -> u8 {
        self.range
    }

    /// See [`Settings::with_keep_range`].
    pub const fn keep_range(&self) -> u8 {
        self.keep_range
    }

    /// See [`Settings::with_lookahead`].
    pub const fn lookahead(&self) -> u8 {
        self.lookahead
    }

    /// See [`Settings::with_hidden`].
    pub const fn hidden(&self) -> bool {
        self.hidden
    }

    /// See [`Settings::with_always_visible`].
    pub const fn always_visible(&self) -> bool {
        self.always_visible
    }

    /// See [`Settings::with_xray`].
    pub const fn xray(&self) -> bool {
        self.xray
    }

    /// See [`Settings::with_linger`].
    pub const fn linger(&self) -> u32 {
        self.linger
    }

    /// See [`Settings::with_team`].
    pub const fn team(&self) -> Option<u32> {
        self.team
    }

    /// See [`Settings::with_cap`].
    pub const fn cap(&self) -> Option<u32> {
        self.cap
    }

    pub(super) fn check(&self) -> Result<(), InterestError> {
        if self.lookahead > MAX_LOOKAHEAD {
            return Err(InterestError::Lookahead(self.lookahead));
        }
        Ok(())
    }

    /// The farthest that direct sight can go.
    pub(crate) fn reach(&self) -> u8 {
        if self.range == 0 { 0 } else { self.range.max(self.keep_range) }
    }
}
