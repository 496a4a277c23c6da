//! Testing candidates against a watcher's range and mask, with NEON. A table lookup reads up to 64
//! bytes, and gives zero past them.

use std::arch::aarch64::*;
use std::hint::black_box;
use std::mem::transmute;

use super::level::{Neon, quarters};
use crate::sight::{DISC_HEIGHTS, MaskLine, Tier};
use crate::simd::vector::{BIT, STRIPS, load};
use crate::simd::{Columns, Viewer};

/// The offsets from a watcher to 16 candidates.
#[derive(Clone, Copy)]
struct Offsets {
    across: uint8x16_t,
    down: uint8x16_t,
    is_west: uint8x16_t,
    is_north: uint8x16_t,
}

impl Neon {
    #[inline(always)]
    fn offsets(self, viewer: Viewer<'_>, columns: &Columns, quarter: usize) -> Offsets {
        let (x, y) = (load(&columns.x, quarter), load(&columns.y, quarter));
        let (own_x, own_y) = (self.all(viewer.x), self.all(viewer.y));
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (across, down) = (vabdq_u8(x, own_x), vabdq_u8(y, own_y));
            Offsets { across, down, is_west: vcltq_u8(x, own_x), is_north: vcltq_u8(y, own_y) }
        }
    }

    /// The offsets within a disc of radius up to `16 * SIXTEENS`. A disc is symmetric, so it is
    /// enough to look up its height at the smaller coordinate, which takes a shorter table.
    #[inline(always)]
    fn within<const SIXTEENS: usize>(self, heights: uint8x16x3_t, to: Offsets) -> uint8x16_t {
        let first_two = uint8x16x2_t(heights.0, heights.1);
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (smaller, larger) = (vminq_u8(to.across, to.down), vmaxq_u8(to.across, to.down));
            match SIXTEENS {
                1 => vcltq_u8(to.down, vqtbl2q_u8(first_two, to.across)),
                2 => vcltq_u8(larger, vqtbl2q_u8(first_two, smaller)),
                _ => vcltq_u8(larger, vqtbl3q_u8(heights, smaller)),
            }
        }
    }

    /// Looks up each offset's strip in a row of [`STRIPS`].
    #[inline(always)]
    fn by_strip(self, table: &[u8; 16], to: Offsets) -> uint8x16_t {
        // SAFETY: `self` proves the instructions.
        unsafe { vqtbl1q_u8(load(table, 0), vshrq_n_u8::<3>(to.across)) }
    }

    /// The place of each offset within its page, or for the smallest tier within its quadrant.
    #[inline(always)]
    fn place<const SIXTEENS: usize>(self, to: Offsets) -> uint8x16_t {
        // SAFETY: `self` proves the instructions.
        unsafe { vaddq_u8(self.by_strip(&STRIPS[SIXTEENS - 1][0], to), to.down) }
    }

    /// `step` times the number of each offset's quadrant.
    #[inline(always)]
    fn quadrant(self, to: Offsets, step: u8) -> uint8x16_t {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let west = vandq_u8(to.is_west, self.all(step));
            vorrq_u8(west, vandq_u8(to.is_north, self.all(2 * step)))
        }
    }

    /// Byte `at` of 128. The lookup that keeps other lanes is the slower one on most processors.
    #[inline(always)]
    fn in_page(self, [low, high]: [uint8x16x4_t; 2], at: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the instructions.
        unsafe { vorrq_u8(vqtbl4q_u8(low, at), vqtbl4q_u8(high, veorq_u8(at, self.all(64)))) }
    }

    /// The byte of each offset in a mask with a page for each quadrant. The registers hold one
    /// page at a time.
    #[inline(always)]
    fn bytes_of_four_pages(self, mask: &[MaskLine], to: [Offsets; 4]) -> [uint8x16_t; 4] {
        let places = quarters(
            #[inline(always)]
            |quarter| self.place::<2>(to[quarter]),
        );
        let mut rows = [places; 2];
        for (row, bytes) in rows.iter_mut().enumerate() {
            let east = page(mask, 2 * row);
            let east = quarters(
                #[inline(always)]
                |quarter| self.in_page(east, places[quarter]),
            );
            let west = page(mask, 2 * row + 1);
            *bytes = quarters(
                #[inline(always)]
                // SAFETY: `self` proves the instructions.
                |quarter| unsafe {
                    let west = self.in_page(west, places[quarter]);
                    vbslq_u8(to[quarter].is_west, west, east[quarter])
                },
            );
        }
        quarters(
            #[inline(always)]
            // SAFETY: `self` proves the instructions.
            |quarter| unsafe { vbslq_u8(to[quarter].is_north, rows[1][quarter], rows[0][quarter]) },
        )
    }

    /// The byte of each offset in a larger mask, which has `PAGES` pages. It would take too many
    /// lookups, so each is loaded alone.
    #[inline(always)]
    fn loaded_bytes<const PAGES: usize, const SIXTEENS: usize>(
        self,
        mask: &[MaskLine],
        to: Offsets,
    ) -> uint8x16_t {
        let mask = mask[..2 * PAGES].as_ptr().cast::<u8>();
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            let page = self.by_strip(&STRIPS[SIXTEENS - 1][1], to);
            let page = vorrq_u8(page, self.quadrant(to, PAGES as u8 / 4));
            let low = vsliq_n_u8::<7>(self.place::<SIXTEENS>(to), page);
            let places = transmute::<uint8x16x2_t, [u16; 16]>(vzipq_u8(low, vshrq_n_u8::<1>(page)));
            // Through memory, since a load is quicker than taking a lane out of a vector.
            let (places, mut bytes) = (black_box(&places), [0; 16]);
            for (byte, &place) in bytes.iter_mut().zip(places) {
                // SAFETY: whatever the offset, a place is seven bits and a page under `PAGES`.
                *byte = *mask.add(place.into());
            }
            load(&bytes, 0)
        }
    }

    /// `see` for a mask of `PAGES` pages of 128 bytes, which reaches `16 * SIXTEENS` cells.
    #[inline(always)]
    fn see_pages<const PAGES: usize, const SIXTEENS: usize>(
        self,
        viewer: Viewer<'_>,
        columns: &[Columns],
        among: &[u64],
        seen: &mut [u64],
    ) {
        let mask = &viewer.mask[..2 * PAGES];
        let heights = load(&DISC_HEIGHTS[usize::from(viewer.range)], 0);
        // Read here, or it would be read again after each store to `seen`.
        let only_page = page(if PAGES == 1 { mask } else { &[MaskLine::CLEAR; 2] }, 0);
        for ((columns, &among), seen) in columns.iter().zip(among).zip(seen) {
            let to = quarters(
                #[inline(always)]
                |quarter| self.offsets(viewer, columns, quarter),
            );
            let paged = (PAGES == 4).then(
                #[inline(always)]
                || self.bytes_of_four_pages(mask, to),
            );
            let word = self.word(
                #[inline(always)]
                // SAFETY: `self` proves the instructions.
                |quarter| unsafe {
                    let to = to[quarter];
                    let near = self.within::<SIXTEENS>(heights, to);
                    let bytes = match (PAGES, paged) {
                        (0, _) => return near,
                        (1, _) => {
                            let at = vaddq_u8(self.place::<1>(to), self.quadrant(to, 32));
                            self.in_page(only_page, at)
                        }
                        (_, Some(paged)) => paged[quarter],
                        _ => self.loaded_bytes::<PAGES, SIXTEENS>(mask, to),
                    };
                    let bit = vqtbl1q_u8(load(&BIT, 0), vandq_u8(to.across, self.all(7)));
                    vbicq_u8(near, vtstq_u8(bytes, bit))
                },
            );
            *seen |= word & among;
        }
    }

    #[inline(always)]
    pub(super) fn see_tier(
        self,
        viewer: Viewer<'_>,
        columns: &[Columns],
        among: &[u64],
        seen: &mut [u64],
    ) {
        match viewer.tier {
            _ if viewer.mask.is_empty() && viewer.range <= 16 => {
                self.see_pages::<0, 1>(viewer, columns, among, seen)
            }
            _ if viewer.mask.is_empty() => self.see_pages::<0, 4>(viewer, columns, among, seen),
            Tier::R16 => self.see_pages::<1, 1>(viewer, columns, among, seen),
            Tier::R32 => self.see_pages::<4, 2>(viewer, columns, among, seen),
            Tier::R48 => self.see_pages::<8, 3>(viewer, columns, among, seen),
            Tier::R64 => self.see_pages::<16, 4>(viewer, columns, among, seen),
        }
    }
}

#[inline(always)]
fn page(mask: &[MaskLine], number: usize) -> [uint8x16x4_t; 2] {
    [load(&mask[2 * number].0, 0), load(&mask[2 * number + 1].0, 0)]
}
