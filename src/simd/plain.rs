//! The types that vectors may be loaded from and stored to.

#![allow(unsafe_code)]

/// Nothing but bits.
///
/// # Safety
///
/// The type has no padding, and every pattern of bits is a value of it.
pub(crate) unsafe trait Plain: Copy {}

// SAFETY: an integer.
unsafe impl Plain for u8 {}
// SAFETY: an integer.
unsafe impl Plain for u16 {}
// SAFETY: an integer.
unsafe impl Plain for u32 {}
// SAFETY: an integer.
unsafe impl Plain for u64 {}
