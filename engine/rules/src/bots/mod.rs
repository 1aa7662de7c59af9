//! The built-in policies. None of them concedes.

mod heuristic;
mod outlook;
mod picks;
mod reading;

use crate::Setup;
use crate::action::{Action, ActionId, MAX_LEGAL};
use crate::random;
use crate::state::Game;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use strum::VariantArray;

/// A built-in way to pick actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// The lowest legal id.
    First,
    /// Any legal action but conceding, each as likely.
    Random,
    /// A club player's habits.
    Heuristic,
}

/// The logarithm of one over each number.
static LOG_SHARES: LazyLock<[f32; MAX_LEGAL + 1]> =
    LazyLock::new(|| std::array::from_fn(|count| (1.0 / count as f32).ln()));

impl Policy {
    /// The log-probability of whichever action it takes in a game that is not over.
    #[inline]
    pub fn log_probability(self, game: &Game, setup: Setup) -> f32 {
        let choices = game.legal_actions().len() - usize::from(setup.settings.rules.allow_concede);
        if self == Policy::Random { LOG_SHARES[choices] } else { 0.0 }
    }

    /// The action for the seat to act in a game that is not over.
    #[inline(always)]
    pub fn choose(self, game: &Game, setup: Setup) -> ActionId {
        self.choose_by(game, setup, game.seed)
    }

    /// As [`Self::choose`], drawing from the stream of `seed` and not the game's own.
    #[inline(always)]
    pub fn choose_by(self, game: &Game, setup: Setup, seed: u64) -> ActionId {
        let (legal, concede) = (game.legal_actions(), Action::Concede.id());
        let can_concede = setup.settings.rules.allow_concede;
        let nth = |index: usize| legal[index + usize::from(can_concede && legal[index] >= concede)];
        match self {
            Policy::Random => {
                nth(random::below(game.policy_draw(seed), legal.len() - usize::from(can_concede)))
            }
            Policy::Heuristic if !game.decision.forced => heuristic::choose(game, setup),
            Policy::First | Policy::Heuristic => nth(0),
        }
    }
}
