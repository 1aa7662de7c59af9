//! Writing rows past the caches.
//!
//! A large pool's rows would only push its games out of the caches, and each line would be read in before it was
//! overwritten. So such a row is built in a scratch one, and then sent straight to memory. That gains on
//! Zen 5 and loses 5% on Skylake, so it is kept to the processors that have the newer AVX-512.

use super::Camera;
use crate::ring::{RowCell, Shape};
use weiss_rules::observation::{LENGTH, Observation};

/// The most bytes of observations that one worker keeps in the caches for a pool: about what a core has to itself.
const CACHED_BYTES: usize = 1 << 20;

/// Room for a row of either width.
#[repr(C, align(64))]
pub struct Scratch([i32; LENGTH]);

impl Scratch {
    /// If the pool's rows are to go through one.
    pub fn for_pool(shape: &Shape, camera: Camera) -> Option<Box<Scratch>> {
        let bytes = shape.envs_of(0).len() * shape.flight_slot() * shape.observation_bytes();
        (camera.has_avx512() && bytes > CACHED_BYTES).then(|| Box::new(Scratch([0; LENGTH])))
    }

    #[inline]
    pub fn row<T: RowCell>(&mut self) -> &mut Observation<T> {
        const { assert!(size_of::<Observation<T>>() <= size_of::<Scratch>()) };
        // SAFETY: the row fits, is aligned, and is valid whatever its bits.
        unsafe { &mut *std::ptr::from_mut(self).cast() }
    }

    /// Nothing may read `to`, which starts on a cache line, until [`flush`].
    #[inline]
    pub fn send<T: RowCell>(&mut self, to: &mut Observation<T>) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::*;

            #[target_feature(enable = "avx512f")]
            unsafe fn send_lines(from: *const __m512i, to: *mut __m512i, bytes: usize) {
                // SAFETY: the caller's promise.
                (0..bytes / 64)
                    .for_each(|line| unsafe { _mm512_stream_si512(to.add(line), *from.add(line)) });
            }

            let to = std::ptr::from_mut(to);
            assert!(to.cast::<Scratch>().is_aligned());
            // SAFETY: both rows are aligned and have that many bytes. A scratch is made only where there is AVX-512.
            unsafe { send_lines(self.0.as_ptr().cast(), to.cast(), size_of::<Observation<T>>()) }
        }
        #[cfg(not(target_arch = "x86_64"))]
        to.clone_from(self.row());
    }
}

/// Makes the rows that were sent visible before any later write.
#[inline]
pub fn flush() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
