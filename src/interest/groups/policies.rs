//! `linger` and `cap` on a row of bits.

use super::key::Method;
use super::look::Look;
use super::row::Watcher;
use super::table::{clear_bit, set_bit};
use crate::bits::{bits_in, bits_of, count_bits};
use crate::simd::Lanes;

/// Adds those who linger to `row`, and says whether there are any.
///
/// `planes` holds a count for each slot, a binary digit in each plane, so that 64 count down at
/// once.
#[inline(always)]
pub(super) fn linger(ticks: u32, shown: &[u64], row: &mut [u64], planes: &mut [u64]) -> bool {
    let (words, mut any) = (row.len(), 0);
    for (word, (row, shown)) in row.iter_mut().zip(shown).enumerate() {
        let given = *row;
        let counting = planes.chunks_exact(words).fold(0, |any, plane| any | plane[word]);
        let staying = counting & shown & !given;
        let mut borrow = staying;
        for (digit, plane) in planes.chunks_exact_mut(words).enumerate() {
            let old = plane[word];
            plane[word] = (old ^ borrow) & staying | (given * u64::from(ticks >> digit & 1));
            borrow &= !old;
        }
        *row |= staying;
        any |= staying;
    }
    any != 0
}

/// Cuts rows down to their caps.
#[derive(Default)]
pub(super) struct Capper {
    distances: Vec<[u16; 64]>,
    /// Slots, each after what it is ranked by.
    ranked: Vec<((u64, u64), usize)>,
}

impl Capper {
    #[inline(always)]
    pub(super) fn cut(
        &mut self,
        lanes: impl Lanes,
        look: &Look<'_>,
        watcher: &Watcher,
        row: &mut [u64],
    ) {
        let cap = u64::from(watcher.cap);
        if count_bits(row) <= cap {
            return;
        }
        let survey = look.survey;
        let has_offsets = !matches!(look.key.method(), Method::Lines)
            && row.iter().zip(&survey.visible).all(|(row, visible)| row & !visible == 0);
        if !has_offsets {
            return self.cut_by_positions(look, watcher, row);
        }
        let (x, y) = survey.offset(watcher.slot as usize);
        self.distances.resize(row.len(), [0; 64]);
        for (distances, columns) in self.distances.iter_mut().zip(&survey.columns) {
            *distances = lanes.distances(columns, x, y);
        }
        // Finds, bit by bit, the greatest distance with no more than the cap nearer than it.
        let farthest =
            if watcher.linger > 0 { u16::MAX / 2 } else { u16::from(watcher.reach).pow(2) };
        let (mut edge, mut nearer) = (0u16, 0);
        for bit in (0..u16::BITS - farthest.leading_zeros()).rev() {
            let (tried, mut count) = (edge | 1 << bit, 0);
            for (distances, row) in self.distances.iter().zip(&*row) {
                count += u64::from((lanes.at_most(distances, tried - 1) & row).count_ones());
            }
            (edge, nearer) =
                std::hint::select_unpredictable(count <= cap, (tried, count), (edge, nearer));
        }
        self.ranked.clear();
        for (word, (distances, row)) in self.distances.iter().zip(&mut *row).enumerate() {
            let inside = if edge == 0 { 0 } else { lanes.at_most(distances, edge - 1) };
            if nearer < cap {
                for lane in bits_of(lanes.at_most(distances, edge) & !inside & *row) {
                    let slot = word * 64 + lane;
                    self.ranked.push(((0, look.pass.ids[look.slots.handle(slot).index()]), slot));
                }
            }
            *row &= inside;
        }
        let room = (cap - nearer) as usize;
        if room > 0 {
            self.ranked.select_nth_unstable(room - 1);
            self.ranked[..room].iter().for_each(|&(_, slot)| set_bit(row, slot));
        }
    }

    #[inline(never)]
    fn cut_by_positions(&mut self, look: &Look<'_>, watcher: &Watcher, row: &mut [u64]) {
        let (scene, cap) = (look.pass.scene, watcher.cap as usize);
        let from = scene.spot(watcher.handle).pos();
        let rank = |slot| (scene.nearness(from, look.slots.handle(slot), look.pass.ids), slot);
        self.ranked.clear();
        self.ranked.extend(bits_in(row).map(rank));
        self.ranked.select_nth_unstable(cap);
        self.ranked[cap..].iter().for_each(|&(_, slot)| clear_bit(row, slot));
    }
}
