//! Asking for cache lines ahead of their use. No address need be valid.

/// A run of prefetches, written out, since the compiler would make a loop with three times the instructions.
#[cfg(target_arch = "x86_64")]
macro_rules! each_line {
    ($instruction:literal, $start:expr, $bytes:expr) => {
        // SAFETY: a prefetch never faults, and an x86-64 processor that lacks one kind does nothing for it.
        unsafe {
            std::arch::asm!(
                ".set weiss_offset, 0",
                ".rept ({bytes} + 63) / 64",
                concat!($instruction, " [{start} + weiss_offset]"),
                ".set weiss_offset, weiss_offset + 64",
                ".endr",
                start = in(reg) $start,
                bytes = const $bytes,
                options(nostack, readonly, preserves_flags),
            )
        }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! each_line {
    ($instruction:literal, $start:expr, $bytes:expr) => {
        _ = ($start, $bytes)
    };
}

/// The lines of a `T` that begins at the start of one.
#[inline(always)]
pub fn fetch<T>(start: *const u8) {
    each_line!("prefetcht0", start, size_of::<T>());
}

/// As [`fetch`], for lines that are to be written. They are taken from the core that last read them.
#[inline(always)]
pub fn claim<T>(start: *const u8) {
    each_line!("prefetchw", start, size_of::<T>());
}
