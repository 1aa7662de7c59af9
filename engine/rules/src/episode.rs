//! An episode record: all that is needed, beside the cards and the settings, to play a game again.

use crate::action::{Action, ActionId};
use crate::bots::Policy;
use crate::catalog::CardKey;
use crate::position::Position;
use crate::state::{EndReason, Outcome};
use crate::stored::GameState;
use crate::{Start, Table};
use serde::{Deserialize, Serialize};

/// Stands for an illegal action that lost the game.
pub const FORFEIT: ActionId = ActionId::MAX;

/// The record of one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Episode {
    /// The seed of its deal and shuffles.
    pub seed: u64,
    /// How it began.
    pub opening: Opening,
    /// How many decisions were answered, forced ones included. Giving up answers none.
    pub steps: u32,
    /// The answers to the unforced decisions, and then perhaps a concession or [`FORFEIT`].
    pub actions: Vec<ActionId>,
    /// After how many steps each redeal came, and its seed.
    pub redeals: Vec<(u32, u64)>,
}

/// How an episode begins: with a deal, unless it has a position or a state.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    /// Each seat's cards, in the order that a [`crate::catalog::Matchup`] is to number them.
    pub decks: [Vec<CardKey>; 2],
    /// The position that it began at.
    pub position: Option<Position>,
    /// The state that it began at, for a stored game whose earlier decisions no longer lead to where it stood.
    pub state: Option<Box<GameState>>,
}

impl Opening {
    /// Checks that its position can be laid out with its cards.
    pub fn validate(&self) -> Result<(), String> {
        let Some(position) = &self.position else { return Ok(()) };
        position.validate()?;
        let [mut listed, mut placed] = [self.decks.clone(), position.decks()];
        listed.iter_mut().chain(&mut placed).for_each(|deck| deck.sort_unstable());
        if listed == placed { Ok(()) } else { Err("its position and its decks have different cards".into()) }
    }
}

/// Where a record stopped fitting its game.
pub struct Misfit {
    /// What does not fit.
    pub reason: String,
    /// The part that did fit.
    pub played: Episode,
}

/// Whether the action is a concession or a forfeit.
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
    pub fn replay(&self, table: &mut Table, before: impl FnMut(&mut Table, ActionId)) -> Result<(), String> {
        self.replay_what_fits(table, before)?.map_or(Ok(()), |misfit| Err(misfit.reason))
    }

    /// As [`Self::replay`], but only an opening can be an error. At an action that doesn't fit, the game stops.
    pub fn replay_what_fits(
        &self,
        table: &mut Table,
        mut before: impl FnMut(&mut Table, ActionId),
    ) -> Result<Option<Misfit>, String> {
        self.opening.validate()?;
        match &self.opening.state {
            Some(state) => *table.game = state.load(table.setup)?,
            None => table.start(Start { seed: self.seed, position: self.opening.position.as_ref() }),
        }
        let (mut actions, mut redeals) = (0, 0);
        let misfit = |steps, actions, redeals, reason| {
            let (actions, redeals) = (self.actions[..actions].to_vec(), self.redeals[..redeals].to_vec());
            let played = Episode { seed: self.seed, opening: self.opening.clone(), steps, actions, redeals };
            Ok(Some(Misfit { reason, played }))
        };
        for step in 0..=self.steps {
            while let Some(&(_, seed)) = self.redeals.get(redeals).filter(|&&(at, _)| at == step) {
                table.game.redeal(table.setup, seed);
                redeals += 1;
            }
            let is_last = step == self.steps;
            let is_implied = !is_last && table.game.decision().is_some_and(|decision| decision.forced);
            let action = match self.actions.get(actions) {
                _ if is_implied => Policy::First.choose(table.game, table.setup),
                Some(&action) => action,
                None if is_last => break,
                None => {
                    return misfit(step, actions, redeals, format!("it has no action for decision {step}"));
                }
            };
            let legal = table.game.legal_actions();
            if gives_up(action) != is_last
                || !(legal.contains(&action) || action == FORFEIT && !legal.is_empty())
            {
                return misfit(
                    step,
                    actions,
                    redeals,
                    format!("its action {action} is not legal at decision {step}"),
                );
            }
            before(table, action);
            table.take(action);
            actions += usize::from(!is_implied);
        }
        if (actions, redeals) == (self.actions.len(), self.redeals.len()) {
            return Ok(None);
        }
        misfit(self.steps, actions, redeals, format!("it goes on after its last decision, {}", self.steps))
    }
}
