//! How both seats play a game of a scene.

use crate::dice::Dice;
use std::mem::discriminant;
use weiss_rules::Game;
use weiss_rules::action::{Action, ActionId};
use weiss_rules::program::AttackType;
use weiss_rules::state::decision::DecisionKind;

pub struct Style {
    /// The chance in 100 of passing: in the clock and main phases, and at any other decision that allows it.
    passes: [usize; 2],
    /// That of a move between slots being considered, and that of a side attack.
    moves: usize,
    side_attacks: usize,
}

impl Style {
    pub fn new(dice: &mut Dice) -> Style {
        Style {
            passes: [dice.pick(&[5, 25, 50]), dice.pick(&[3, 10, 35])],
            moves: dice.pick(&[0, 30]),
            side_attacks: dice.pick(&[0, 100]),
        }
    }

    /// Picks a family of actions first, or the many ways to play a character would crowd out the rest.
    pub fn choose(&self, game: &Game, dice: &mut Dice) -> ActionId {
        let (moves, side_attacks) = (dice.chance(self.moves), dice.chance(self.side_attacks));
        let legal = game.legal_actions().iter().filter_map(|&id| Action::from_id(id));
        let mut actions: Vec<Action> = legal
            .filter(|action| match action {
                Action::Pass => false,
                Action::MainMove { .. } => moves,
                Action::Attack { attack_type: AttackType::Side, .. } => side_attacks,
                _ => true,
            })
            .collect();
        let kind = game.decision().map(|decision| decision.kind);
        let passes =
            self.passes[usize::from(!matches!(kind, Some(DecisionKind::Clock | DecisionKind::Main)))];
        if game.is_legal(Action::Pass.id()) && (actions.is_empty() || dice.chance(passes)) {
            return Action::Pass.id();
        }
        let mut families: Vec<_> = actions.iter().map(discriminant).collect();
        families.dedup();
        let family = dice.pick(&families);
        actions.retain(|action| discriminant(action) == family);
        dice.pick(&actions).id()
    }
}
