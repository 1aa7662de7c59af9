//! The built-in policies. None of them concedes.

mod heuristic;
mod picks;
mod reading;

use crate::action::{Action, ActionId};
use crate::observation::{Observation, Visibility};
use crate::play::Setup;
use crate::random;
use crate::state::Game;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// The lowest legal id.
    First,
    Random,
    Heuristic,
}

impl Policy {
    /// The log-probability of whichever action it takes in a game that is not over.
    pub fn log_probability(self, game: &Game, setup: Setup) -> f32 {
        let choices = game.legal_actions().len() - usize::from(setup.settings.rules.allow_concede);
        if self == Policy::Random { (1.0 / choices as f32).ln() } else { 0.0 }
    }

    /// The action for the seat to act in a game that is not over.
    pub fn choose(self, game: &Game, setup: Setup) -> ActionId {
        self.choose_by(game, setup, game.seed)
    }

    /// As [`Self::choose`], drawing from the stream of `seed` and not the game's own.
    pub fn choose_by(self, game: &Game, setup: Setup, seed: u64) -> ActionId {
        let (legal, concede) = (game.legal_actions(), Action::Concede.id());
        let can_concede = setup.settings.rules.allow_concede;
        let nth = |index: usize| legal[index + usize::from(can_concede && legal[index] >= concede)];
        match self {
            Policy::Random => {
                nth(random::below(game.policy_draw(seed), legal.len() - usize::from(can_concede)))
            }
            Policy::Heuristic if !game.decision.forced => {
                // It gets the seat's public observation and nothing else of the game.
                let mut observation = Observation::BLANK;
                game.observe(setup, game.decision.seat, Visibility::Public, &mut observation);
                heuristic::choose(&observation, legal, setup.catalog)
            }
            Policy::First | Policy::Heuristic => nth(0),
        }
    }
}
