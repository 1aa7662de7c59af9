//! Asking for cache lines ahead of their use. No address need be valid.

use weiss_rules::Game;

/// A run of prefetches, written out, since the compiler would make a loop with three times the instructions.
#[cfg(target_arch = "x86_64")]
macro_rules! each_line {
    ($instruction:literal, $start:expr, $offset:expr, $bytes:expr) => {
        // SAFETY: a prefetch never faults, and an x86-64 processor that lacks one kind does nothing for it.
        unsafe {
            std::arch::asm!(
                ".set weiss_offset, {offset} / 64 * 64",
                ".rept ({offset} % 64 + {bytes} + 63) / 64",
                concat!($instruction, " [{start} + weiss_offset]"),
                ".set weiss_offset, weiss_offset + 64",
                ".endr",
                start = in(reg) $start,
                offset = const $offset,
                bytes = const $bytes,
                options(nostack, readonly, preserves_flags),
            )
        }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! each_line {
    ($instruction:literal, $start:expr, $offset:expr, $bytes:expr) => {
        _ = ($start, $offset, $bytes)
    };
}

/// The lines of a `T` that begins at the start of one.
#[inline(always)]
pub fn fetch<T>(start: *const u8) {
    each_line!("prefetcht0", start, 0, size_of::<T>());
}

/// As [`fetch`], for lines that are to be written. They are taken from the core that last read them.
#[inline(always)]
pub fn claim<T>(start: *const u8) {
    each_line!("prefetchw", start, 0, size_of::<T>());
}

macro_rules! claim_parts {
    ($game:expr, $($index:literal)*) => {
        $(each_line!("prefetchw", $game, Game::HOT_PARTS[$index].0, Game::HOT_PARTS[$index].1);)*
    };
}

#[inline(always)]
pub fn claim_game_start(game: &Game) {
    claim_parts!(game, 0 1);
}

#[inline(always)]
pub fn claim_game_rest(game: &Game) {
    claim_parts!(game, 2 3 4 5 6 7 8 9 10 11 12 13);
}
