//! Where the rows have bits, so that a reader of a few entities need not scan for them.

use crate::interest::pass::Sums;
use crate::simd::{Lanes, prefetch};

/// With more bits than this to a word, unpacking every word is quicker.
const FEW_BITS: u64 = 2;

/// Each has a byte for every word of the rows, with a bit for each of its bytes that is not
/// zero, and at least seven more bytes. It is empty where the bits are many.
#[derive(Clone, Default)]
pub(crate) struct Outlines {
    pub(crate) sees: Vec<u8>,
    pub(crate) entered: Vec<u8>,
    pub(crate) left: Vec<u8>,
}

impl Outlines {
    #[inline(always)]
    pub(crate) fn draw(&mut self, lanes: impl Lanes, before: &[u64], now: &[u64], sums: Sums) {
        draw(lanes, &mut self.sees, sums.pairs, [now, now], 0);
        draw(lanes, &mut self.entered, sums.enters, [now, before], u64::MAX);
        draw(lanes, &mut self.left, sums.leaves, [before, now], u64::MAX);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.sees);
        prefetch(&self.entered);
        prefetch(&self.left);
    }
}

/// Outlines the `count` bits that are in `plus` and not in `minus & heeded`.
#[inline(always)]
fn draw(lanes: impl Lanes, outline: &mut Vec<u8>, count: u64, rows: [&[u64]; 2], heeded: u64) {
    let [(plus, last_plus), (minus, last_minus)] = rows.map(<[u64]>::as_chunks::<8>);
    if count > FEW_BITS * rows[0].len() as u64 {
        return outline.clear();
    }
    outline.resize(8 * (plus.len() + 2), 0);
    let eights = outline.as_chunks_mut::<8>().0;
    for ((eight, plus), minus) in eights.iter_mut().zip(plus).zip(minus) {
        *eight = of_words(lanes, plus, minus, heeded);
    }
    eights[plus.len()] = of_words(lanes, last_plus, last_minus, heeded);
}

#[inline(always)]
fn of_words(lanes: impl Lanes, plus: &[u64], minus: &[u64], heeded: u64) -> [u8; 8] {
    let mut bytes = [0; 64];
    for ((bytes, plus), minus) in bytes.as_chunks_mut().0.iter_mut().zip(plus).zip(minus) {
        *bytes = (plus & !(minus & heeded)).to_le_bytes();
    }
    lanes.having(&bytes, u8::MAX).to_le_bytes()
}
