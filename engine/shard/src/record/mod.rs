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
use weiss_rules::action::ActionId;
use weiss_rules::catalog::{CardKey, Matchup};
use weiss_rules::episode::{Episode, Opening};
use weiss_rules::ids::{DECK_SIZE, Seat};

/// Room for a position or a state, and for redeals, beyond what a game's unused decisions leave.
const SPARE_BYTES: usize = 1024;

/// Each seat's deck list, with 0 after the last card.
pub type Decks = [[CardKey; DECK_SIZE]; 2];

pub fn decks_of(matchup: &Matchup) -> Decks {
    let mut decks = [[0; DECK_SIZE]; 2];
    for seat in Seat::BOTH {
        decks[seat].iter_mut().zip(matchup.deck(seat)).for_each(|(cell, id)| *cell = id);
    }
    decks
}

pub fn listed(decks: &Decks) -> [Vec<CardKey>; 2] {
    decks.map(|deck| deck.into_iter().take_while(|&id| id != 0).collect())
}

/// How much a record holds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Extent {
    pub steps: u32,
    /// The cells that the opening and the actions take up.
    pub cells: u32,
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

/// Any position or state follows it, in postcard's encoding, and then the actions. Each takes cells of two bytes, and the redeals run backwards from the record's end.
#[repr(C, align(64))]
pub struct Head {
    pub progress: Progress,
    pub standing: Standing,
    origin: Origin,
}

/// What the env's later episodes are dealt from.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Standing {
    /// The pool's seed, or that of the pool whose run the env has taken over.
    pub seed: u64,
    pub decks: Decks,
}

#[repr(C)]
struct Origin {
    seed: u64,
    decks: Decks,
    /// The cells that its position or state takes up.
    opening_cells: u32,
}

/// Returns the cells that it took.
fn encode(opening: &Opening, room: &mut [u8]) -> Option<u32> {
    if opening.position.is_none() && opening.state.is_none() {
        return Some(0);
    }
    let used = postcard::to_slice(&(&opening.position, &opening.state), room).ok()?;
    Some(used.len().div_ceil(size_of::<ActionId>()) as u32)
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
        let start = size_of::<Head>() + extent.cells as usize * size_of::<ActionId>();
        let end = self.bytes.checked_sub(extent.redeals as usize * size_of::<Redeal>())?;
        (start <= end).then_some(start..end)
    }

    /// Starts an episode with a deal, or else with the opening. Returns its extent, if there was room.
    pub fn begin(
        self,
        memory: &mut Segment,
        seed: u64,
        matchup: &Matchup,
        opening: Option<&Opening>,
    ) -> Option<Extent> {
        let room = memory.slice_mut(self.offset + size_of::<Head>(), self.bytes - size_of::<Head>());
        let cells = opening.map_or(Some(0), |opening| encode(opening, room));
        self.head_mut(memory).origin =
            Origin { seed, decks: decks_of(matchup), opening_cells: cells.unwrap_or(0) };
        cells.map(|cells| Extent { cells, ..Extent::default() })
    }

    /// Whether an empty record has room for the opening.
    pub fn has_room_for(max_decisions: u32, opening: &Opening) -> bool {
        encode(opening, &mut vec![0; Record::size(max_decisions) - size_of::<Head>()]).is_some()
    }

    /// Where the next action goes.
    #[inline]
    pub fn end(self, extent: Extent) -> usize {
        self.offset + size_of::<Head>() + extent.cells as usize * size_of::<ActionId>()
    }

    /// Returns whether there was room.
    #[inline]
    pub fn add_action(self, memory: &mut Segment, extent: &mut Extent, action: ActionId) -> bool {
        let room = self.gap(*extent).filter(|gap| gap.len() >= size_of::<ActionId>());
        room.map(|gap| {
            *memory.get_mut(self.offset + gap.start) = action;
            extent.cells += 1;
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
    fn episode_parts(self, extent: Extent) -> [Range<usize>; 2] {
        let gap = self.gap(extent).unwrap_or(size_of::<Head>()..self.bytes);
        [offset_of!(Head, origin)..gap.start, gap.end..self.bytes]
    }

    /// Copies the episode to another record of the segment.
    pub fn copy_episode(self, memory: &mut Segment, extent: Extent, to: Record) {
        for part in self.episode_parts(extent) {
            memory.copy(self.offset + part.start, to.offset + part.start, part.len());
        }
    }

    /// Copies the episode and the progress to a record of another segment.
    pub fn publish(self, memory: &Segment, progress: Progress, target: &mut Segment, to: Record) {
        to.head_mut(target).progress = progress;
        for part in self.episode_parts(progress.extent) {
            let bytes = memory.slice::<u8>(self.offset + part.start, part.len());
            target.slice_mut(to.offset + part.start, part.len()).copy_from_slice(bytes);
        }
    }

    /// The episode's cards.
    pub fn decks(self, memory: &Segment) -> &Decks {
        &self.head(memory).origin.decks
    }

    /// Whatever the memory holds, the result is an episode, though perhaps not one that replays.
    pub fn episode(self, memory: &Segment, extent: Extent) -> Episode {
        let origin = &self.head(memory).origin;
        let extent = if self.gap(extent).is_some() { extent } else { Extent::default() };
        let (start, opening_cells) =
            (self.offset + size_of::<Head>(), origin.opening_cells.min(extent.cells) as usize);
        let encoded = memory.slice(start, opening_cells * size_of::<ActionId>());
        let (position, state) = postcard::from_bytes(encoded).unwrap_or_default();
        let opening = Opening { decks: listed(&origin.decks), position, state };
        let count = extent.redeals as usize;
        let redeals = memory.slice::<Redeal>(self.offset + self.bytes - count * size_of::<Redeal>(), count);
        Episode {
            seed: origin.seed,
            opening,
            steps: extent.steps,
            actions: memory.slice(start, extent.cells as usize)[opening_cells..].to_vec(),
            redeals: redeals
                .iter()
                .rev()
                .map(|&[step, low, high]| (step, u64::from(high) << 32 | u64::from(low)))
                .collect(),
        }
    }
}
