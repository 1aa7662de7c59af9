//! A worker's own room to work in.

use weiss_rules::action::MAX_LEGAL;
use weiss_rules::observation::tokens::Tokens;
use weiss_rules::observation::{Cell, LENGTH, Observation};

/// Room for an observation of any format, each starting a cache line, and for sampling. An observation is built here and
/// then copied to the ring, since no reference is given to memory that another process can write.
#[repr(C, align(64))]
pub struct Scratch {
    pub narrow: Observation<i16>,
    pub wide: Observation<i32>,
    pub tokens: Tokens,
    pub sums: [f32; MAX_LEGAL],
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch {
            narrow: Observation::BLANK,
            wide: Observation::BLANK,
            tokens: Tokens::default(),
            sums: [0.0; _],
        }
    }
}

/// The observation as the vector that a row holds.
#[inline(always)]
pub fn cells<T: Cell>(observation: &Observation<T>) -> &[T; LENGTH] {
    const { assert!(size_of::<Observation<T>>() == size_of::<[T; LENGTH]>()) };
    // SAFETY: an observation is made of `T`s alone, and its size leaves no room for padding.
    unsafe { &*std::ptr::from_ref(observation).cast() }
}
