//! A network as the guide of a search.

use super::players::Evaluator;
use weiss_rules::action::ActionId;
use weiss_rules::ids::Seat;
use weiss_rules::search::Guide;
use weiss_rules::{Game, Setup};

/// How much lower a chance to win an action is expected to have, for each unit that its logit is below the best, and at most.
const DOUBT_A_LOGIT: f32 = 0.005;
const MOST_DOUBT: f32 = 0.04;

/// It takes its best action for both seats. Its values are taken to run from -1 for a loss to 1 for a win.
impl Guide for Evaluator<'_> {
    fn act(&mut self, game: &Game, setup: Setup) -> ActionId {
        let (gaps, _) = self.gaps(game, setup, None);
        game.legal_actions()[gaps.iter().position(|&gap| gap == 0.0).expect("one logit is the highest")]
    }

    fn doubts(&mut self, game: &Game, setup: Setup, into: &mut [f32]) {
        let gaps = self.gaps(game, setup, None).0.iter();
        into.iter_mut().zip(gaps).for_each(|(doubt, gap)| *doubt = (-DOUBT_A_LOGIT * gap).min(MOST_DOUBT));
    }

    /// A network has learned the values of rows in which its seat has a choice.
    fn chance(&mut self, game: &Game, setup: Setup, seat: Seat) -> Option<f32> {
        game.decision().filter(|decision| decision.seat == seat && !decision.forced)?;
        let value = self.value(game, setup, seat);
        Some(if value.is_nan() { 0.5 } else { 0.5 + 0.5 * value.clamp(-1.0, 1.0) })
    }
}
