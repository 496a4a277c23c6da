//! One watcher of a group, and reading its results.

use super::Group;
use super::table::Table;
use crate::bits::bits_of;
use crate::interest::piece::Piece;
use crate::interest::{Handle, Settings};
use crate::simd::Picked;

#[derive(Clone, Copy)]
pub(super) struct Watcher {
    pub(super) handle: Handle,
    /// It has a slot like any candidate, which is where its position is read.
    pub(super) slot: u32,
    pub(super) linger: u32,
    /// `u32::MAX` for none.
    pub(super) cap: u32,
    pub(super) range: u8,
    /// The larger of `range` and `keep_range`.
    pub(super) reach: u8,
}

impl Watcher {
    #[inline]
    pub(super) fn new(handle: Handle, slot: u32, settings: &Settings) -> Self {
        let Settings { range, linger, cap, team, .. } = *settings;
        let (linger, cap) = if team.is_some() { (0, None) } else { (linger, cap) };
        let (cap, reach) = (cap.unwrap_or(u32::MAX), settings.reach());
        Self { handle, slot, linger, cap, range, reach }
    }
}

#[derive(Clone, Copy)]
pub(in crate::interest) struct Row<'a> {
    pub(super) group: &'a Group,
    pub(super) number: usize,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub(in crate::interest) fn handle(self) -> Handle {
        self.group.watchers[self.number].handle
    }

    #[inline(always)]
    pub(in crate::interest) fn now(self) -> &'a [u64] {
        self.group.now.row(self.number)
    }

    /// Only of a group that has changes.
    #[cfg(feature = "record")]
    #[inline(always)]
    pub(in crate::interest) fn before(self) -> &'a [u64] {
        self.group.before.row(self.number)
    }

    #[inline(always)]
    fn picked(self, plus: &'a [u64], minus: &'a [u64], outline: &'a [u8]) -> Piece<'a> {
        let items = self.group.targets();
        let own = outline.get(self.number * items.len()..).unwrap_or(&[]);
        Piece::Bits(Picked { items, plus, minus }, own)
    }

    #[inline(always)]
    fn changes(self, plus: &'a Table, minus: &'a Table, outline: &'a [u8]) -> Piece<'a> {
        if self.group.has_changes() {
            self.picked(plus.row(self.number), minus.row(self.number), outline)
        } else {
            Piece::EMPTY
        }
    }

    #[inline(always)]
    pub(in crate::interest) fn sees(self) -> Piece<'a> {
        self.picked(self.now(), &[], &self.group.outlines.sees)
    }

    #[inline(always)]
    pub(in crate::interest) fn entered(self) -> Piece<'a> {
        self.changes(&self.group.now, &self.group.before, &self.group.outlines.entered)
    }

    #[inline(always)]
    pub(in crate::interest) fn left(self) -> Piece<'a> {
        self.changes(&self.group.before, &self.group.now, &self.group.outlines.left)
    }

    /// A team member's direct sight, and who entered and left that.
    #[inline]
    pub(in crate::interest) fn direct(self) -> [Piece<'a>; 3] {
        match self.group.unpacked.row(self.number) {
            Some(lists) if self.group.has_changes() => lists.map(Piece::list),
            Some([sees, ..]) => [Piece::list(sees), Piece::EMPTY, Piece::EMPTY],
            None => [self.sees(), self.entered(), self.left()],
        }
    }

    #[inline(always)]
    pub(in crate::interest) fn prefetch_later_rows(&self) {
        self.group.now.prefetch_after(self.number);
        self.group.before.prefetch_after(self.number);
    }

    /// Asks for what [`Row::direct`] itself reads.
    #[inline]
    pub(in crate::interest) fn prefetch_direct(self) {
        self.group.unpacked.prefetch_row(self.number);
    }

    /// Those whom a team member sees directly if they were in its last set.
    #[inline(always)]
    pub(in crate::interest) fn fringe(self) -> Piece<'a> {
        match self.group.planes.row(self.number) {
            [] => Piece::EMPTY,
            plane => self.picked(plane, &[], &[]),
        }
    }

    #[inline]
    pub(in crate::interest) fn append_lingering(self, list: &mut Vec<(u32, u32)>) {
        let (planes, targets) = (self.group.planes.row(self.number), self.group.targets());
        if planes.is_empty() || self.group.key.teamed {
            return;
        }
        for (word, handles) in targets.iter().enumerate() {
            let digits = || planes.iter().skip(word).step_by(targets.len());
            for lane in bits_of(digits().fold(0, |any, digit| any | digit)) {
                let ticks = digits().rev().fold(0, |ticks, digit| ticks << 1 | (digit >> lane & 1));
                list.push((handles[lane], ticks as u32));
            }
        }
    }
}
