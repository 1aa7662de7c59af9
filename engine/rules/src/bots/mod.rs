//! The built-in policies. None of them concedes.

mod heuristic;
mod picks;
mod reading;

use crate::Setup;
use crate::action::{Action, ActionId, MAX_LEGAL};
use crate::ids::Seat;
use crate::observation::{Observation, Visibility};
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
        self.choose_by(game, setup, game.seed, |seat, into| {
            _ = game.observe(setup, seat, Visibility::Public, into)
        })
    }

    /// As [`Self::choose`], drawing from the stream of `seed` and not the game's own. `observe` writes
    /// a seat's public observation.
    #[inline(always)]
    pub fn choose_by(
        self,
        game: &Game,
        setup: Setup,
        seed: u64,
        observe: impl FnOnce(Seat, &mut Observation<i32>),
    ) -> ActionId {
        let (legal, concede) = (game.legal_actions(), Action::Concede.id());
        let can_concede = setup.settings.rules.allow_concede;
        let nth = |index: usize| legal[index + usize::from(can_concede && legal[index] >= concede)];
        match self {
            Policy::Random => {
                nth(random::below(game.policy_draw(seed), legal.len() - usize::from(can_concede)))
            }
            Policy::Heuristic if !game.decision.forced => by_heuristic(game, setup, observe),
            Policy::First | Policy::Heuristic => nth(0),
        }
    }
}

/// It gets the seat's public observation and nothing else of the game.
#[inline(never)]
fn by_heuristic(game: &Game, setup: Setup, observe: impl FnOnce(Seat, &mut Observation<i32>)) -> ActionId {
    let mut observation = Observation::BLANK;
    observe(game.decision.seat, &mut observation);
    heuristic::choose(&observation, game.legal_actions(), setup)
}
