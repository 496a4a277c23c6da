//! Loading vectors, and the tables that every level looks things up in.

use crate::sight::Tier;
use crate::simd::Plain;

/// The `index`th vector of `items`.
#[inline(always)]
pub(in crate::simd) fn load<V: Plain, T: Plain>(items: &[T], index: usize) -> V {
    const { assert!(size_of::<V>().is_multiple_of(size_of::<T>())) };
    let length = size_of::<V>() / size_of::<T>();
    // SAFETY: the slice has the vector's size, and both types are nothing but bits.
    unsafe { items[index * length..][..length].as_ptr().cast::<V>().read_unaligned() }
}

/// `1 << (index % 8)`.
pub(in crate::simd) static BIT: [u8; 16] =
    [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// By tier and `|dx| / 8`: where that strip starts within its page, and the page within a quadrant.
pub(in crate::simd) static STRIPS: [[[u8; 16]; 2]; 4] = {
    let mut tables = [[[0; 16]; 2]; 4];
    let tiers = [Tier::R16, Tier::R32, Tier::R48, Tier::R64];
    let mut index = 0;
    while index < 4 * 16 {
        let (tier, strip) = (index / 16, index % 16);
        let start = tiers[tier].strips()[strip];
        tables[tier][0][strip] = (start % 128) as u8;
        tables[tier][1][strip] = (start / 128) as u8;
        index += 1;
    }
    tables
};
