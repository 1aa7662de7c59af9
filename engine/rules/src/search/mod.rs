//! Information-set Monte Carlo search.
//!
//! Each round draws a world that the seat cannot tell from the real one, and tries actions in it. A [`Guide`] plays both
//! seats on for two turns, each from its own view, and then judges the game. All the actions of a round meet the same
//! cards, so most of the luck drops out of their differences. Rounds go to the actions that may still be the best.

pub mod judge;
mod race;

use crate::action::{Action, ActionId, MAX_LEGAL};
use crate::bots::Policy;
use crate::ids::Seat;
use crate::list::List;
use crate::{Game, Setup, Table, random};
use race::{Race, Rival};
use serde::Serialize;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// The budget of a decision, unless another is given.
pub const DEFAULT_SIMULATIONS: u32 = 400;
/// The most, with which a decision takes a few tenths of a second.
pub const MAX_SIMULATIONS: u32 = 20_000;

/// The most decisions of a simulation.
const MAX_STEPS: u32 = 400;

/// How many turns begin before a simulation is judged.
const TURNS: u32 = 2;
/// How much worse than the heuristic's choice any other action is expected to be.
const DOUBT: f32 = 0.01;

/// How simulations are played and judged.
pub trait Guide {
    /// The action for the seat to act, at an unforced decision.
    fn act(&mut self, game: &Game, setup: Setup) -> ActionId;

    /// For each legal action, how much lower a chance to win it is expected to have than the best. The guide's own choice
    /// has 0.
    fn doubts(&mut self, game: &Game, setup: Setup, into: &mut [f32]);

    /// The seat's chance to win, or none if the game should be played further first.
    fn chance(&mut self, game: &Game, setup: Setup, seat: Seat) -> Option<f32>;
}

/// The guide that needs no network: the heuristic plays, and the [`judge`] judges.
pub struct Habits;

impl Guide for Habits {
    #[inline(always)]
    fn act(&mut self, game: &Game, setup: Setup) -> ActionId {
        Policy::Heuristic.choose(game, setup)
    }

    fn doubts(&mut self, game: &Game, setup: Setup, into: &mut [f32]) {
        let habit = self.act(game, setup);
        (into.iter_mut().zip(game.legal_actions()))
            .for_each(|(doubt, &id)| *doubt = DOUBT * f32::from(id != habit));
    }

    fn chance(&mut self, game: &Game, setup: Setup, seat: Seat) -> Option<f32> {
        let chance = judge::chance(game, setup);
        Some(if seat == game.turn_player { chance } else { 1.0 - chance })
    }
}

/// What a search has found of one legal action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Finding {
    /// How many simulations began with it.
    pub visits: u32,
    /// The seat's chance to win after it, or NaN if the budget did not reach it.
    pub value: f32,
    /// The standard error of its difference from the guide's choice.
    pub error: f32,
}

/// Takes the action in a copy of the world, and returns the seat's chance to win a few turns later.
#[inline(never)]
fn simulate(mut world: Game, setup: Setup, action: ActionId, guide: &mut impl Guide) -> f32 {
    let (seat, until) = (world.decision.seat, world.turn + TURNS);
    let mut table = Table::new(&mut world, setup);
    table.act(action);
    for _ in 0..MAX_STEPS {
        let game = &*table.game;
        let winner = game.outcome().map(|outcome| outcome.winner);
        if let Some(Some(winner)) = winner {
            return f32::from(winner == seat);
        } else if winner.is_some() {
            break;
        } else if let Some(chance) = (game.turn >= until).then(|| guide.chance(game, setup, seat)).flatten() {
            return chance;
        }
        let action =
            if game.decision.forced { Policy::First.choose(game, setup) } else { guide.act(game, setup) };
        table.act(action);
    }
    0.5
}

/// The index of an earlier legal action that does the same: two characters can be swapped from either slot.
fn twin(legal: &[ActionId], index: usize) -> Option<usize> {
    let Some(Action::MainMove { from_slot, to_slot }) = Action::from_id(legal[index]) else { return None };
    legal[..index].binary_search(&Action::MainMove { from_slot: to_slot, to_slot: from_slot }.id()).ok()
}

/// The search of one decision.
pub struct Search<'a> {
    /// A game that is not over. Only what the seat to act knows of it has any bearing on the result.
    pub game: &'a Game,
    /// What it is played with.
    pub setup: Setup<'a>,
    /// The most simulations, at least 1.
    pub budget: u32,
    /// The seed of its redeals.
    pub seed: u64,
}

impl Search<'_> {
    /// Gives a finding for each legal action, and returns the index of the one to take. It calls `beat` in every round.
    pub fn run(self, guide: &mut impl Guide, findings: &mut [Finding], beat: impl Fn()) -> usize {
        let Search { game, setup, budget, seed } = self;
        let (legal, mut doubts, mut entrants) = (game.legal_actions(), [0.0; MAX_LEGAL], List::default());
        guide.doubts(game, setup, &mut doubts[..legal.len()]);
        for index in (0..legal.len()).rev().filter(|&index| legal[index] != Action::Concede.id()) {
            match twin(legal, index) {
                Some(first) => doubts[first] = doubts[first].min(doubts[index]),
                None => entrants.push(Rival::new(index, doubts[index])),
            }
        }

        let (mut race, mut seeds, mut total) = (Race::new(entrants, budget), random::search_seeds(seed), 0.0);
        let habit = race.habit;
        while let Some(field) = race.next_round() {
            beat();
            let mut world = *game;
            // How often the opponent has had a choice is not for the seat to know.
            world.decisions = [0; 2];
            world.redeal(setup, seeds());
            let usual = simulate(world, setup, legal[habit], guide);
            total += f64::from(usual);
            field
                .iter_mut()
                .for_each(|rival| rival.note(simulate(world, setup, legal[rival.index], guide) - usual));
        }

        let usual = (total / f64::from(race.rounds)) as f32;
        findings[..legal.len()].fill(Finding::default());
        findings[habit] = Finding { visits: race.rounds, value: usual, error: 0.0 };
        for rival in race.rivals.iter() {
            let (value, error) = ((usual + rival.mean()).clamp(0.0, 1.0), rival.variance().sqrt());
            findings[rival.index] = Finding { visits: rival.visits, value, error };
        }
        for (index, first) in (0..legal.len()).filter_map(|index| Some((index, twin(legal, index)?))) {
            findings[index] = Finding { visits: 0, ..findings[first] };
        }
        race.leader().map_or(habit, |leader| leader.index)
    }
}
