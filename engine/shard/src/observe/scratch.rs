//! The worker's own room for an observation, which is built there and then copied to the ring.
//!
//! A large pool's rows would only push its games out of the caches, and each line would be read in before it was
//! overwritten. So they are sent straight to memory. That gains on Zen 5 and loses 5% on Skylake, so it is kept to the
//! processors that have the newer AVX-512.

use super::ObservationWriter;
use crate::ring::{ObsFormat, Segment, Shape};
use weiss_rules::action::MAX_LEGAL;
use weiss_rules::observation::Observation;
use weiss_rules::observation::tokens::Tokens;

/// The most bytes of observations that one worker keeps in the caches for a pool: about what a core has to itself.
const CACHED_BYTES: usize = 1 << 20;

/// Room for an observation of any format, each starting a cache line, and for sampling.
#[repr(C, align(64))]
pub struct Scratch {
    pub narrow: Observation<i16>,
    pub wide: Observation<i32>,
    pub tokens: Tokens,
    pub sums: [f32; MAX_LEGAL],
    /// Whether rows go past the caches. The processor then has AVX-512.
    streams: bool,
}

impl Scratch {
    pub fn for_pool(shape: &Shape, writer: ObservationWriter) -> Box<Scratch> {
        let bytes = shape.envs_of(0).len() * 2 * shape.observation_bytes();
        Box::new(Scratch {
            narrow: Observation::BLANK,
            wide: Observation::BLANK,
            tokens: Tokens::default(),
            sums: [0.0; _],
            streams: writer.has_avx512() && shape.obs != ObsFormat::Tokens && bytes > CACHED_BYTES,
        })
    }

    /// Copies one of its observations, which hold only integers, to an offset that starts a cache line. Nothing may read it there until [`flush`].
    #[inline(always)]
    pub fn send<T>(&self, observation: &T, memory: &Segment, offset: usize, is_read_soon: bool) {
        let (from, to) = (std::ptr::from_ref(observation), memory.place::<T>(offset));
        #[cfg(target_arch = "x86_64")]
        if self.streams && !is_read_soon {
            use std::arch::x86_64::*;

            #[target_feature(enable = "avx512f")]
            unsafe fn send_lines(from: *const __m512i, to: *mut __m512i, bytes: usize) {
                // SAFETY: the caller's promise.
                (0..bytes / 64)
                    .for_each(|line| unsafe { _mm512_stream_si512(to.add(line), *from.add(line)) });
            }

            let (from, to) = (from.cast::<__m512i>(), to.cast::<__m512i>());
            assert!(from.is_aligned() && to.is_aligned());
            // SAFETY: both are aligned and have that many bytes, and `streams` says that there is AVX-512.
            return unsafe { send_lines(from, to, size_of::<T>()) };
        }
        // SAFETY: `to` is aligned and mapped, and `from` is not in the mapping.
        unsafe { to.copy_from_nonoverlapping(from, 1) }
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
