//! Episode records: all that is needed, beside the pool's settings, to play an env's game again.
//!
//! They lie in shared memory that the daemon owns and clients never map, so they outlive a worker.

use crate::ring::{Plain, Segment};
use std::path::Path;
use strum::VariantArray;
use weiss_rules::action::{Action, ActionId};
use weiss_rules::bots::Policy;
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::event::Event;
use weiss_rules::ids::{DECK_SIZE, Seat};
use weiss_rules::position::{Placement, Position};
use weiss_rules::program::{Phase, State, Zone};
use weiss_rules::settings::Settings;
use weiss_rules::state::{EndReason, Outcome};
use weiss_rules::{Game, Setup, Start, Table};

/// Stands for an illegal action that lost the game.
pub const FORFEIT: ActionId = ActionId::MAX;

/// The actions follow it. Forced ones are left out, since a replay finds them again.
#[repr(C, align(64))]
struct Head {
    /// Decisions answered, forced ones included.
    steps: u32,
    actions: u32,
    episode: u64,
    seed: u64,
    /// Library ids, with 0 after the last. For a position they are in its order.
    decks: [[u16; DECK_SIZE]; 2],
    /// The position's turn, or 0 for a deal.
    turn: u16,
    turn_player: u8,
    phase: u8,
    /// Zone, slot, state and face of each card of a position.
    places: [[[u8; 4]; DECK_SIZE]; 2],
}

// SAFETY: it is `repr(C)` and holds only integers.
unsafe impl Plain for Head {}

pub struct Records {
    memory: Segment,
    stride: usize,
}

/// Takes a legal action or a forfeit.
pub fn apply(table: &mut Table, action: ActionId) {
    match table.game.decision() {
        Some(decision) if action == FORFEIT => {
            table.game.end(Outcome::loss(decision.seat, EndReason::IllegalAction))
        }
        _ => table.act(action),
    }
}

impl Records {
    /// The bytes for one env: its head, its decisions and a concession.
    pub fn stride(max_decisions: u32) -> usize {
        (size_of::<Head>() + (max_decisions as usize + 1) * size_of::<ActionId>())
            .next_multiple_of(align_of::<Head>())
    }

    pub fn open(path: &Path, envs: usize, max_decisions: u32) -> Result<Records, String> {
        let stride = Records::stride(max_decisions);
        Ok(Records { memory: Segment::open(path, envs * stride)?, stride })
    }

    pub fn prefetch(&self, env: usize) {
        self.memory.prefetch(env * self.stride);
    }

    pub fn begin(&mut self, env: usize, episode: u64, start: Start, matchup: &Matchup) {
        let head: &mut Head = self.memory.get_mut(env * self.stride);
        (head.steps, head.actions, head.episode, head.seed, head.turn) = (0, 0, episode, start.seed, 0);
        head.decks = [[0; DECK_SIZE]; 2];
        for seat in Seat::BOTH {
            let Some(position) = start.position else {
                head.decks[seat].iter_mut().zip(matchup.deck(seat)).for_each(|(cell, id)| *cell = id);
                continue;
            };
            (head.turn, head.turn_player, head.phase) =
                (position.turn, position.turn_player.into(), position.phase as u8);
            for (index, card) in position.cards[seat].iter().enumerate() {
                head.decks[seat][index] = card.id;
                head.places[seat][index] =
                    [card.zone as u8, card.slot, card.state as u8, card.face_down.into()];
            }
        }
    }

    /// Notes the action before it is taken, so that the record holds one that brings the worker down.
    #[inline]
    pub fn note(&mut self, env: usize, action: ActionId, forced: bool) {
        let start = env * self.stride;
        let head: &mut Head = self.memory.get_mut(start);
        let gives_up = action == FORFEIT || action == Action::Concede.id();
        head.steps += u32::from(!gives_up);
        if gives_up || !forced {
            let index = head.actions as usize;
            head.actions += 1;
            *self.memory.get_mut(start + size_of::<Head>() + index * size_of::<ActionId>()) = action;
        }
    }

    /// Plays the env's episode again from its record alone. Returns its events and its final fingerprint.
    pub fn replay(
        &self,
        env: usize,
        catalog: &Catalog,
        settings: &Settings,
    ) -> Result<(Vec<Event>, u64), String> {
        let head: &Head = self.memory.get(env * self.stride);
        let mut actions = self
            .memory
            .slice::<ActionId>(env * self.stride + size_of::<Head>(), head.actions as usize)
            .iter();
        let decks = head.decks.map(|deck| deck.into_iter().take_while(|&id| id != 0).collect::<Vec<_>>());
        let position = (head.turn != 0).then(|| Position {
            turn: head.turn,
            turn_player: Seat::BOTH[usize::from(head.turn_player)],
            phase: Phase::VARIANTS[usize::from(head.phase)],
            cards: Seat::BOTH.map(|seat| {
                decks[seat].iter().zip(head.places[seat]).map(|(&id, place)| placement(id, place)).collect()
            }),
        });
        let setup = Setup { catalog, matchup: &Matchup::new(catalog, &settings.rules, &decks)?, settings };
        let (mut game, mut events) = (Game::default(), Vec::new());
        let mut table = Table::new(&mut game, setup).with_sink(&mut events);
        table.start(Start { seed: head.seed, position: position.as_ref() });
        for _ in 0..head.steps {
            let action = match table.game.decision() {
                Some(decision) if decision.forced => Some(Policy::First.choose(table.game, setup)),
                _ => actions.next().copied(),
            };
            table.act(
                action
                    .filter(|id| table.game.legal_actions().contains(id))
                    .ok_or("the record does not replay")?,
            );
        }
        actions.for_each(|&giving_up| apply(&mut table, giving_up));
        Ok((events, game.fingerprint(setup)))
    }
}

fn placement(id: u16, [zone, slot, state, face_down]: [u8; 4]) -> Placement {
    let (zone, state) = (Zone::VARIANTS[usize::from(zone)], State::VARIANTS[usize::from(state)]);
    Placement { id, zone, slot, state, face_down: face_down != 0 }
}
