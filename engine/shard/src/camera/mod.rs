//! Writing observations the fastest way that this processor has.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod stream;

pub use stream::{Scratch, flush};

use weiss_rules::action::ActionId;
use weiss_rules::bots::Policy;
use weiss_rules::ids::Seat;
use weiss_rules::observation::{Cell, Observation, Visibility};
use weiss_rules::{Game, Setup};

/// Turns AVX-512 off, for tests that compare the two ways.
const VARIABLE: &str = "WEISS_TEST_NARROW";

#[derive(Clone, Copy)]
pub struct Camera {
    /// Whether it has found AVX-512.
    is_wide: bool,
}

impl Camera {
    pub fn detect() -> Camera {
        #[cfg(target_arch = "x86_64")]
        let has_features = avx512::is_supported();
        #[cfg(not(target_arch = "x86_64"))]
        let has_features = false;
        Camera { is_wide: has_features && std::env::var_os(VARIABLE).is_none() }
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
        if self.is_wide {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` has found the features.
            return unsafe {
                avx512::observe(game, setup.catalog, setup.matchup, setup.settings, viewer, visibility, into)
            };
        }
        game.observe(setup, viewer, visibility, into)
    }

    /// As [`Policy::choose_by`].
    #[inline(always)]
    pub fn choose(self, policy: Policy, game: &Game, setup: Setup, seed: u64) -> ActionId {
        policy.choose_by(game, setup, seed, |seat, into| {
            _ = self.observe(game, setup, seat, Visibility::Public, into)
        })
    }
}
