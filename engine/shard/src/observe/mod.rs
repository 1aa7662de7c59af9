//! Writing observations and running networks, the fastest way that this processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod vectors;

use serde::Deserialize;
use strum::VariantArray;
use weiss_network::{Evaluation, LANES, Network};
use weiss_rules::ids::Seat;
use weiss_rules::observation::tokens::Tokens;
use weiss_rules::observation::{Cell, Observation, Visibility};
use weiss_rules::{Game, Setup};

/// Sets of vector instructions, from the narrowest up.
#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Vectors {
    None,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    fn are_supported(self) -> bool {
        match self {
            Vectors::None => true,
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => avx2::is_supported(),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => avx512::is_supported(),
        }
    }
}

/// Writes observations with one set of vector instructions.
#[derive(Clone, Copy)]
pub struct ObservationWriter {
    /// The processor has these.
    vectors: Vectors,
}

impl ObservationWriter {
    /// The fastest that the processor can run, within the limit if there is one.
    pub fn detect(limit: Option<Vectors>) -> ObservationWriter {
        let usable =
            |vectors: &Vectors| vectors.are_supported() && limit.is_none_or(|limit| *vectors <= limit);
        ObservationWriter {
            vectors: Vectors::VARIANTS.iter().copied().rfind(usable).unwrap_or(Vectors::None),
        }
    }

    pub fn has_avx512(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.vectors == Vectors::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// As [`Game::observe`].
    #[inline(always)]
    pub fn observe<T: Cell>(
        self,
        game: &Game,
        setup: Setup,
        viewer: Seat,
        visibility: Visibility,
        into: &mut Observation<T>,
    ) -> u32 {
        match self.vectors {
            Vectors::None => game.observe(setup, viewer, visibility, into),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` has found the features.
            Vectors::Avx2 => unsafe { avx2::observe(game, setup, viewer, visibility, into) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Vectors::Avx512 => unsafe { avx512::observe(game, setup, viewer, visibility, into) },
        }
    }

    /// As [`Game::tokenize`].
    #[inline(always)]
    pub fn tokenize(
        self,
        game: &Game,
        setup: Setup,
        viewer: Seat,
        visibility: Visibility,
        into: &mut Tokens,
    ) {
        match self.vectors {
            Vectors::None => game.tokenize(setup, viewer, visibility, into),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` has found the features.
            Vectors::Avx2 => unsafe { avx2::tokenize(game, setup, viewer, visibility, into) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Vectors::Avx512 => unsafe { avx512::tokenize(game, setup, viewer, visibility, into) },
        }
    }

    /// As [`Network::evaluate`].
    #[inline(never)]
    pub fn evaluate(self, network: &Network, evaluation: Evaluation) -> f32 {
        match self.vectors {
            Vectors::None => network.evaluate::<[f32; LANES]>(evaluation),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` has found the features.
            Vectors::Avx2 => unsafe { vectors::evaluate_by_avx2(network, evaluation) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Vectors::Avx512 => unsafe { vectors::evaluate_by_avx512(network, evaluation) },
        }
    }
}
