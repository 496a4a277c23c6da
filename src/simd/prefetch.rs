//! Asking for memory before it is needed.

/// Asks for `items` to be brought into the cache. In a long array only the start needs it, since
/// the processor then follows on.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    for line in 0..size_of_val(items).min(2048).div_ceil(64) {
        prefetch_line(items.as_ptr().wrapping_byte_add(64 * line));
    }
}

/// Asks for an item that is no longer than a line of the cache, but may lie across two.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(item: &T) {
    prefetch_line(item);
    prefetch_line(std::ptr::from_ref(item).wrapping_byte_add(size_of::<T>() - 1));
}

/// Asks for the start of one item. An index out of bounds does no harm.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch_line(items.as_ptr().wrapping_add(index));
}

#[inline(always)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused_variables))]
fn prefetch_line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    #[allow(unsafe_code)]
    // SAFETY: every 64-bit Arm processor has the instruction, and it never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
}
