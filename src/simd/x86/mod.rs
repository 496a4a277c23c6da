//! [`Lanes`](super::Lanes) with AVX2 and AVX-512. This module has the only unsafe code in the library.
//!
//! It is unsafe in two ways. An intrinsic needs its instructions: every one here is reached
//! through an `Avx2` or `Avx512` value, which only comes from `detect`. And vectors are moved through
//! pointers: loads come from arrays of the vector's size, and the stores are explained in place.

#![allow(unsafe_code)]

mod avx2;
mod avx512;
mod cast;
mod unpack;

use std::arch::x86_64::*;

use crate::sight::Tier;

/// Declares a level with the features that it needs.
macro_rules! level {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline]
            $(#[target_feature(enable = $feature)])+
            fn compiled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        }
    };
}

level!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
level!(Avx512: "avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt");

impl Avx512 {
    #[inline(always)]
    fn narrower(self) -> Avx2 {
        Avx2(())
    }
}

/// The `index`th vector of `items`.
#[inline(always)]
fn load<V: Copy, T: Copy>(items: &[T], index: usize) -> V {
    let length = size_of::<V>() / size_of::<T>();
    // SAFETY: the slice has the vector's size, and both are plain integers at every use.
    unsafe { items[index * length..][..length].as_ptr().cast::<V>().read_unaligned() }
}

#[inline(always)]
pub(super) fn prefetch_line<T>(address: *const T) {
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// `1 << (index % 8)`.
static BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// By tier and `|dx| / 8`: where that strip starts within its page, and the page within a quadrant.
static STRIPS: [[[u8; 16]; 2]; 4] = {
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
