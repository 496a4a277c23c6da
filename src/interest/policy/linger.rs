//! `linger`. A watcher has some planes of bits besides its set, so that 64 counts go down at once.
//!
//! The first plane has those whom the last update gave it. The others hold, a binary digit each,
//! the updates that are left to those who are lingering. So a long linger touches little memory
//! until someone lingers.

use crate::bits::bits_of;
use crate::interest::slots::Slot;

#[inline]
pub(crate) fn planes_for(linger: u32) -> u8 {
    linger.checked_sub(1).map_or(0, |most| 1 + (u32::BITS - most.leading_zeros()) as u8)
}

/// Adds those who linger to `row`, and says whether there are any. `linger` is not 0.
#[inline(always)]
pub(super) fn add_lingering(
    linger: u32,
    shown: &[u64],
    row: &mut [u64],
    planes: &mut [u64],
) -> bool {
    let (words, mut any) = (row.len(), 0);
    let (last_given, digits) = planes.split_at_mut(words);
    for (word, ((row, shown), last_given)) in row.iter_mut().zip(shown).zip(last_given).enumerate()
    {
        let fresh = std::mem::replace(last_given, *row);
        let counting = digits.chunks_exact(words).fold(0, |any, plane| any | plane[word]);
        let staying = (fresh | counting) & shown & !*row;
        if staying | counting == 0 {
            continue;
        }
        let mut borrow = staying & !fresh;
        for (digit, plane) in digits.chunks_exact_mut(words).enumerate() {
            let (old, begun) = (plane[word], fresh * u64::from((linger - 1) >> digit & 1));
            plane[word] = (old ^ borrow | begun) & staying;
            borrow &= !old;
        }
        *row |= staying;
        any |= staying;
    }
    any != 0
}

/// Those who may stay for further updates, with the number of those.
#[inline]
pub(crate) fn stays(
    linger: u32,
    planes: &[u64],
    words: usize,
) -> impl Iterator<Item = (Slot, u32)> {
    (0..words.min(planes.len())).flat_map(move |word| {
        let all = move || planes.iter().skip(word).step_by(words);
        bits_of(all().fold(0, |any, plane| any | plane)).map(move |lane| {
            let left = all().skip(1).rev().fold(0, |left, digit| left << 1 | (digit >> lane & 1));
            (Slot::new(64 * word + lane), if left == 0 { linger } else { left as u32 })
        })
    })
}

/// The inverse of [`stays`], on planes that lack `slot`.
#[inline]
pub(crate) fn put_stay(linger: u32, planes: &mut [u64], words: usize, slot: Slot, left: u32) {
    let digits = if left == linger { 1 } else { u64::from(left) << 1 };
    bits_of(digits).for_each(|plane| slot.set_in(&mut planes[plane * words..]));
}
