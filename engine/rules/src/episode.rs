//! An episode record: all that is needed, beside the cards and the settings, to play a game again.

use crate::action::{Action, ActionId};
use crate::bots::Policy;
use crate::position::Position;
use crate::state::{EndReason, Outcome};
use crate::{Start, Table};
use serde::{Deserialize, Serialize};

/// Stands for an illegal action that lost the game.
pub const FORFEIT: ActionId = ActionId::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Episode {
    pub seed: u64,
    pub opening: Opening,
    /// How many decisions were answered, forced ones included. Giving up answers none.
    pub steps: u32,
    /// The answers to the unforced decisions, and then perhaps a concession or [`FORFEIT`].
    pub actions: Vec<ActionId>,
    /// After how many steps each redeal came, and its seed.
    pub redeals: Vec<(u32, u64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    /// Each seat's library ids.
    Decks([Vec<u16>; 2]),
    Position(Position),
}

impl Opening {
    pub fn decks(&self) -> [Vec<u16>; 2] {
        match self {
            Opening::Decks(decks) => decks.clone(),
            Opening::Position(position) => position.decks(),
        }
    }

    pub fn start(&self, seed: u64) -> Start<'_> {
        Start { seed, position: if let Opening::Position(position) = self { Some(position) } else { None } }
    }
}

pub fn gives_up(action: ActionId) -> bool {
    action == FORFEIT || action == Action::Concede.id()
}

impl Table<'_> {
    /// Takes a legal action or a forfeit.
    #[inline]
    pub fn take(&mut self, action: ActionId) {
        match self.game.decision() {
            Some(decision) if action == FORFEIT => {
                self.game.end(Outcome::loss(decision.seat, EndReason::IllegalAction))
            }
            _ => self.act(action),
        }
    }
}

impl Episode {
    /// Plays it at a table that is set up for its cards. `before` sees each action before it is taken.
    ///
    /// The record may be anything: each action is checked, and the error names the first that doesn't fit.
    pub fn replay(
        &self,
        table: &mut Table,
        mut before: impl FnMut(&mut Table, ActionId),
    ) -> Result<(), String> {
        let start = self.opening.start(self.seed);
        start.position.map(Position::validate).transpose()?;
        table.start(start);
        let (mut actions, mut redeals) = (self.actions.iter().copied(), self.redeals.iter().peekable());
        for step in 0..=self.steps {
            while let Some(&(_, seed)) = redeals.next_if(|&&(at, _)| at == step) {
                table.game.redeal(table.setup, seed);
            }
            let is_last = step == self.steps;
            let action = match table.game.decision() {
                Some(decision) if decision.forced && !is_last => {
                    Policy::First.choose(table.game, table.setup)
                }
                _ => match actions.next() {
                    Some(action) => action,
                    None if is_last => break,
                    None => return Err(format!("it has no action for decision {step}")),
                },
            };
            let legal = table.game.legal_actions();
            if gives_up(action) != is_last
                || !(legal.contains(&action) || action == FORFEIT && !legal.is_empty())
            {
                return Err(format!("its action {action} is not legal at decision {step}"));
            }
            before(table, action);
            table.take(action);
        }
        match (actions.next(), redeals.next()) {
            (None, None) => Ok(()),
            _ => Err(format!("it goes on after its last decision, {}", self.steps)),
        }
    }
}
