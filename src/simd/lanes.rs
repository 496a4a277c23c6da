//! The vector operations, defined in plain code. They work on 64 candidates at a time, and a set
//! of those is a word with a bit each.

use std::iter::once;

use super::Plain;
use crate::bits::bits_of;
use crate::sight::{Caster, MaskLine, Tier};

/// Where 64 candidates stand, measured from the corner of their window.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Columns {
    pub(crate) x: [u8; 64],
    pub(crate) y: [u8; 64],
}

/// One watcher, as it looks at one layer. Its candidates are less than 128 cells away in x and in y.
#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    pub(crate) x: u8,
    pub(crate) y: u8,
    /// At most the tier's radius.
    pub(crate) range: u8,
    pub(crate) tier: Tier,
    /// Empty if nothing is blocked.
    pub(crate) mask: &'a [MaskLine],
}

impl Viewer<'_> {
    /// Those of `near`, all within range, that the mask does not block.
    #[inline(always)]
    fn unblocked(&self, columns: &Columns, near: u64) -> u64 {
        let (mut rest, mut blocked) = (if self.mask.is_empty() { 0 } else { near }, 0);
        while rest != 0 {
            let lane = rest.trailing_zeros() as usize % 64;
            let dx = i32::from(columns.x[lane]) - i32::from(self.x);
            let dy = i32::from(columns.y[lane]) - i32::from(self.y);
            blocked |= u64::from(self.tier.is_blocked(self.mask, dx, dy)) << lane;
            rest &= rest - 1;
        }
        near & !blocked
    }
}

/// The items whose bits are in `plus` and not in `minus`, which may be empty. An item has 32 bits.
#[derive(Clone, Copy)]
pub(crate) struct Picked<'a, T> {
    pub(crate) items: &'a [[T; 64]],
    pub(crate) plus: &'a [u64],
    pub(crate) minus: &'a [u64],
}

impl<T> Picked<'_, T> {
    #[inline(always)]
    pub(crate) fn word(&self, number: usize) -> u64 {
        self.plus[number] & !self.minus.get(number).unwrap_or(&0)
    }
}

/// A value of a type with this trait proves that the processor has its instructions.
pub(crate) trait Lanes: Caster + Send + Sync {
    /// Runs `work` compiled for these instructions, as far as it is inlined.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// As [`Lanes::enter`], but in a function of its own, for large steps that are not worth the
    /// compile time of inlining.
    #[inline(never)]
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        self.enter(work)
    }

    /// Puts the low bits of `bits` where `places` has its set bits.
    #[inline(always)]
    fn deposit(self, mut bits: u64, mut places: u64) -> u64 {
        let mut word = 0;
        while places != 0 {
            word |= (places & places.wrapping_neg()) * (bits & 1);
            (bits, places) = (bits >> 1, places & (places - 1));
        }
        word
    }

    /// The lowest byte of every word, then the second of every word, and so on.
    #[inline(always)]
    fn split(self, words: &[u64; 64]) -> [[u8; 64]; 8] {
        let mut planes = [[0; 64]; 8];
        for (number, plane) in planes.iter_mut().enumerate() {
            for (byte, word) in plane.iter_mut().zip(words) {
                *byte = (word >> (8 * number)) as u8;
            }
        }
        planes
    }

    /// The bytes that equal `value`.
    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], value: u8) -> u64 {
        pack(|lane| bytes[lane] == value)
    }

    /// The bytes that have a bit of `bits`.
    #[inline(always)]
    fn having(self, bytes: &[u8; 64], bits: u8) -> u64 {
        pack(|lane| bytes[lane] & bits != 0)
    }

    /// The values that are at most `limit`.
    #[inline(always)]
    fn at_most(self, values: &[u16; 64], limit: u16) -> u64 {
        pack(|lane| values[lane] <= limit)
    }

    /// Given keys and values: the sum of the values whose keys are above `limit`.
    #[inline(always)]
    fn sum_above<'a>(self, words: impl Iterator<Item = [&'a [u8; 64]; 2]>, limit: u8) -> u64 {
        let mut sum = 0;
        for [keys, values] in words {
            let counted =
                keys.iter().zip(values).map(|(&key, value)| value * u8::from(key > limit));
            sum += u64::from(counted.map(u16::from).sum::<u16>());
        }
        sum
    }

    /// `dx² + dy²` from `(x, y)` to each candidate.
    #[inline(always)]
    fn distances(self, columns: &Columns, x: u8, y: u8) -> [u16; 64] {
        let mut distances = [0; 64];
        for (lane, distance) in distances.iter_mut().enumerate() {
            let dx = u16::from(columns.x[lane].abs_diff(x));
            let dy = u16::from(columns.y[lane].abs_diff(y));
            *distance = (dx * dx).wrapping_add(dy * dy);
        }
        distances
    }

    /// Adds to `seen` those of `among` that are within range and not blocked.
    #[inline(always)]
    fn see(self, viewer: Viewer<'_>, columns: &[Columns], among: &[u64], seen: &mut [u64]) {
        for ((columns, &among), seen) in columns.iter().zip(among).zip(seen) {
            let distances = self.distances(columns, viewer.x, viewer.y);
            let near = self.at_most(&distances, u16::from(viewer.range).pow(2));
            *seen |= viewer.unblocked(columns, near & among);
        }
    }

    /// The wrapping sum of the items whose bits differ between two rows.
    #[inline(always)]
    #[cfg(feature = "record")]
    fn sum_differing(self, items: &[[u32; 64]], one: &[u64], other: &[u64]) -> u32 {
        let both = [(one, other), (other, one)].map(|(plus, minus)| Picked { items, plus, minus });
        self.fold_picked(both, 0, u32::wrapping_add)
    }

    #[inline(always)]
    fn append_picked<T: Plain>(self, picked: Picked<'_, T>, list: &mut Vec<T>) {
        self.fold_picked(once(picked), (), |(), item| list.push(item));
    }

    #[inline(always)]
    fn fold_picked<'a, T: Plain + 'a, B>(
        self,
        sets: impl IntoIterator<Item = Picked<'a, T>>,
        init: B,
        mut f: impl FnMut(B, T) -> B,
    ) -> B {
        let mut folded = init;
        for picked in sets {
            for (number, items) in picked.items.iter().enumerate() {
                for lane in bits_of(picked.word(number)) {
                    folded = f(folded, items[lane]);
                }
            }
        }
        folded
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Caster for Portable {}

impl Lanes for Portable {}

/// A word of the lanes that pass `test`, in a form that compilers vectorise.
#[inline(always)]
fn pack(test: impl Fn(usize) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(lane));
    }
    // The product gathers the low bit of each byte in the top byte.
    let eight =
        |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |word, flags| word << 8 | eight(flags))
}
