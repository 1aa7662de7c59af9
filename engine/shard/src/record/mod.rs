//! An episode record as it lies in shared memory.
//!
//! The records of live games are in a segment that the daemon owns and clients never map, so they outlive a
//! worker. A ring has room for the records of finished games, if its pool records replays.

mod journal;
mod outbox;
mod store;

pub use journal::{Journal, TOTALS, Total};
pub use store::Records;

use crate::ring::{Plain, Segment};
use serde::{Deserialize, Serialize};
use std::mem::offset_of;
use std::ops::Range;
use strum::VariantArray;
use weiss_rules::Start;
use weiss_rules::action::ActionId;
use weiss_rules::catalog::Matchup;
use weiss_rules::episode::{Episode, Opening};
use weiss_rules::ids::{DECK_SIZE, Seat};
use weiss_rules::position::{Placement, Position};

/// Room for redeals beyond what a game's unused decisions leave.
const SPARE_BYTES: usize = 512;

/// Each seat's library ids, with 0 after the last.
pub type Decks = [[u16; DECK_SIZE]; 2];

pub fn decks_of(matchup: &Matchup) -> Decks {
    let mut decks = [[0; DECK_SIZE]; 2];
    for seat in Seat::BOTH {
        decks[seat].iter_mut().zip(matchup.deck(seat)).for_each(|(cell, id)| *cell = id);
    }
    decks
}

pub fn listed(decks: &Decks) -> [Vec<u16>; 2] {
    decks.map(|deck| deck.into_iter().take_while(|&id| id != 0).collect())
}

/// How much a record holds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Extent {
    pub steps: u32,
    pub actions: u32,
    pub redeals: u32,
}

/// What an env remembers beside its game.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[repr(C)]
pub struct Progress {
    /// How many episodes it has begun.
    pub episodes: u64,
    /// The stream of the caller's policies and logits: the episode's seed, or a fork's.
    pub policy_seed: u64,
    /// How many decisions of this episode each seat has answered for the caller.
    pub answered: [u32; 2],
    /// The damage that rewards have covered.
    pub rewarded: [u32; 2],
    #[serde(skip)]
    pub extent: Extent,
    /// The caller's seat that moved last.
    pub last_mover: u8,
    /// 1 if the game is over and a row has said so.
    pub reported: u8,
    /// The engine status for which the game was thrown away, or 0.
    pub failure: u8,
}

/// The actions follow it, and the redeals run backwards from the record's end.
#[repr(C, align(64))]
pub struct Head {
    pub progress: Progress,
    /// The decks that the env's next deal uses.
    pub standing: Decks,
    origin: Origin,
}

#[repr(C)]
struct Origin {
    seed: u64,
    /// For a position they are in its order.
    decks: Decks,
    /// The position's turn, or 0 for a deal.
    turn: u16,
    turn_player: u8,
    phase: u8,
    /// Zone, slot, state and face of each card of a position.
    places: [[[u8; 4]; DECK_SIZE]; 2],
}

/// The step, and the two halves of the seed.
type Redeal = [u32; 3];

// SAFETY: these are `repr(C)` and hold only integers.
unsafe impl Plain for Head {}
// SAFETY: as above.
unsafe impl Plain for Progress {}

/// Where one record lies in a segment.
#[derive(Clone, Copy)]
pub struct Record {
    pub offset: usize,
    pub bytes: usize,
}

impl Record {
    /// Room for a head, every decision and a concession.
    pub fn size(max_decisions: u32) -> usize {
        (size_of::<Head>() + (max_decisions as usize + 1) * size_of::<ActionId>() + SPARE_BYTES)
            .next_multiple_of(align_of::<Head>())
    }

    pub fn head(self, memory: &Segment) -> &Head {
        memory.get(self.offset)
    }

    pub fn head_mut(self, memory: &mut Segment) -> &mut Head {
        memory.get_mut(self.offset)
    }

    /// The bytes that are unused at this extent, if it fits.
    #[inline]
    fn gap(self, extent: Extent) -> Option<Range<usize>> {
        let start = size_of::<Head>() + extent.actions as usize * size_of::<ActionId>();
        let end = self.bytes.checked_sub(extent.redeals as usize * size_of::<Redeal>())?;
        (start <= end).then_some(start..end)
    }

    pub fn begin(self, memory: &mut Segment, start: Start, matchup: &Matchup) {
        let origin = &mut self.head_mut(memory).origin;
        (origin.seed, origin.turn, origin.decks) = (start.seed, 0, decks_of(matchup));
        let Some(position) = start.position else { return };
        (origin.turn, origin.turn_player, origin.phase) =
            (position.turn, position.turn_player.into(), position.phase as u8);
        for seat in Seat::BOTH {
            for (index, card) in position.cards[seat].iter().enumerate() {
                origin.decks[seat][index] = card.id;
                origin.places[seat][index] =
                    [card.zone as u8, card.slot, card.state as u8, card.face_down.into()];
            }
        }
    }

    /// Where the next action goes.
    #[inline]
    pub fn end(self, extent: Extent) -> usize {
        self.offset + size_of::<Head>() + extent.actions as usize * size_of::<ActionId>()
    }

    /// Returns whether there was room.
    #[inline]
    pub fn add_action(self, memory: &mut Segment, extent: &mut Extent, action: ActionId) -> bool {
        let room = self.gap(*extent).filter(|gap| gap.len() >= size_of::<ActionId>());
        room.map(|gap| {
            *memory.get_mut(self.offset + gap.start) = action;
            extent.actions += 1;
        })
        .is_some()
    }

    /// Returns whether there was room.
    pub fn add_redeal(self, memory: &mut Segment, extent: &mut Extent, step: u32, seed: u64) -> bool {
        let room = self.gap(*extent).filter(|gap| gap.len() >= size_of::<Redeal>());
        room.map(|gap| {
            *memory.get_mut::<Redeal>(self.offset + gap.end - size_of::<Redeal>()) =
                [step, seed as u32, (seed >> 32) as u32];
            extent.redeals += 1;
        })
        .is_some()
    }

    /// The parts that hold an episode of this extent, without the env's own progress and decks.
    fn episode_parts(self, memory: &Segment, extent: Extent) -> [Range<usize>; 3] {
        let gap = self.gap(extent).unwrap_or(size_of::<Head>()..self.bytes);
        let is_deal = self.head(memory).origin.turn == 0;
        let end = if is_deal { offset_of!(Head, origin.places) } else { size_of::<Head>() };
        [offset_of!(Head, origin)..end, size_of::<Head>()..gap.start, gap.end..self.bytes]
    }

    /// Copies the episode to another record of the segment.
    pub fn copy_episode(self, memory: &mut Segment, extent: Extent, to: Record) {
        for part in self.episode_parts(memory, extent) {
            memory.copy(self.offset + part.start, to.offset + part.start, part.len());
        }
    }

    /// Copies the episode and the progress to a record of another segment.
    pub fn publish(self, memory: &Segment, progress: Progress, target: &mut Segment, to: Record) {
        to.head_mut(target).progress = progress;
        for part in self.episode_parts(memory, progress.extent) {
            let bytes = memory.slice::<u8>(self.offset + part.start, part.len());
            target.slice_mut(to.offset + part.start, part.len()).copy_from_slice(bytes);
        }
    }

    /// The episode's cards, in any order.
    pub fn decks(self, memory: &Segment) -> &Decks {
        &self.head(memory).origin.decks
    }

    /// Whatever the memory holds, the result is an episode, though perhaps not one that replays.
    pub fn episode(self, memory: &Segment, extent: Extent) -> Episode {
        fn variant<T: VariantArray + Copy>(index: u8) -> T {
            T::VARIANTS[usize::from(index) % T::VARIANTS.len()]
        }
        let origin = &self.head(memory).origin;
        let decks = listed(&origin.decks);
        let placement = |(&id, [zone, slot, state, face_down]): (&u16, [u8; 4])| Placement {
            id,
            zone: variant(zone),
            slot,
            state: variant(state),
            face_down: face_down != 0,
        };
        let opening = match origin.turn {
            0 => Opening::Decks(decks),
            turn => Opening::Position(Position {
                turn,
                turn_player: Seat::BOTH[usize::from(origin.turn_player & 1)],
                phase: variant(origin.phase),
                cards: Seat::BOTH
                    .map(|seat| decks[seat].iter().zip(origin.places[seat]).map(placement).collect()),
            }),
        };
        let extent = if self.gap(extent).is_some() { extent } else { Extent::default() };
        let count = extent.redeals as usize;
        let redeals = memory.slice::<Redeal>(self.offset + self.bytes - count * size_of::<Redeal>(), count);
        Episode {
            seed: origin.seed,
            opening,
            steps: extent.steps,
            actions: memory.slice(self.offset + size_of::<Head>(), extent.actions as usize).to_vec(),
            redeals: redeals
                .iter()
                .rev()
                .map(|&[step, low, high]| (step, u64::from(high) << 32 | u64::from(low)))
                .collect(),
        }
    }
}
