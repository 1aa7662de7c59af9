//! An episode record as it lies in shared memory. A ring has room for those of finished games too, if its pool
//! records replays.

use crate::ring::Segment;
use serde::{Deserialize, Serialize};
use std::mem::offset_of;
use std::ops::Range;
use weiss_rules::action::ActionId;
use weiss_rules::catalog::{CardKey, Matchup};
use weiss_rules::episode::{Episode, Opening};
use weiss_rules::ids::{DECK_SIZE, Seat};
use zerocopy::{FromBytes, Immutable, IntoBytes};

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
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Extent {
    pub steps: u32,
    /// The cells that the opening and the actions take up.
    pub cells: u32,
    pub redeals: u32,
}

/// What an env remembers beside its game.
#[derive(Clone, Copy, Default, Serialize, Deserialize, FromBytes, IntoBytes, Immutable)]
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
    pub failure: u16,
}

/// Any position or state follows it, in postcard's encoding, and then the actions. Each takes cells of two bytes, and the redeals run backwards from the record's end.
#[repr(C, align(64))]
struct Head {
    progress: Progress,
    standing: Standing,
    origin: Origin,
}

/// What the env's later episodes are dealt from.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Standing {
    /// The pool's seed, or that of the pool whose run the env has taken over.
    pub seed: u64,
    pub decks: Decks,
}

/// How an episode began.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Origin {
    seed: u64,
    decks: Decks,
    /// The cells that its position or state takes up.
    opening_cells: u64,
}

/// An opening's position and state, or nothing for a deal.
fn encode(opening: &Opening) -> Vec<u8> {
    if opening.position.is_none() && opening.state.is_none() {
        return Vec::new();
    }
    postcard::to_allocvec(&(&opening.position, &opening.state)).expect("an opening can be encoded")
}

const CELL: usize = size_of::<ActionId>();

/// The step, and the two halves of the seed.
type Redeal = [u32; 3];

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

    pub fn progress(self, memory: &Segment) -> Progress {
        memory.read(self.offset + offset_of!(Head, progress))
    }

    #[inline(always)]
    pub fn set_progress(self, memory: &Segment, progress: &Progress) {
        memory.write(self.offset + offset_of!(Head, progress), progress);
    }

    /// Writes that part of the progress alone.
    #[inline(always)]
    pub fn set_extent(self, memory: &Segment, extent: &Extent) {
        memory.write(self.offset + offset_of!(Head, progress.extent), extent);
    }

    pub fn standing(self, memory: &Segment) -> Standing {
        memory.read(self.offset + offset_of!(Head, standing))
    }

    pub fn set_standing(self, memory: &Segment, standing: &Standing) {
        memory.write(self.offset + offset_of!(Head, standing), standing);
    }

    /// The bytes that are unused at this extent, if it fits.
    #[inline]
    fn gap(self, extent: Extent) -> Option<Range<usize>> {
        let start = size_of::<Head>() + extent.cells as usize * CELL;
        let end = self.bytes.checked_sub(extent.redeals as usize * size_of::<Redeal>())?;
        (start <= end).then_some(start..end)
    }

    /// Starts an episode with a deal, or else with the opening. Returns its extent, if there was room.
    pub fn begin(
        self,
        memory: &Segment,
        seed: u64,
        matchup: &Matchup,
        opening: Option<&Opening>,
    ) -> Option<Extent> {
        let encoded = opening.map(encode).unwrap_or_default();
        let extent = Extent { cells: encoded.len().div_ceil(CELL) as u32, ..Extent::default() };
        let origin = Origin { seed, decks: decks_of(matchup), opening_cells: extent.cells.into() };
        memory.write(self.offset + offset_of!(Head, origin), &origin);
        self.gap(extent)?;
        memory.write(self.offset + size_of::<Head>(), &encoded[..]);
        Some(extent)
    }

    /// Whether an empty record has room for the opening.
    pub fn has_room_for(max_decisions: u32, opening: &Opening) -> bool {
        size_of::<Head>() + encode(opening).len() <= Record::size(max_decisions)
    }

    /// Where the next action goes.
    #[inline]
    pub fn end(self, extent: Extent) -> usize {
        self.offset + size_of::<Head>() + extent.cells as usize * CELL
    }

    /// Adds an action, and returns whether there was room.
    #[inline]
    pub fn add_action(self, memory: &Segment, extent: &mut Extent, action: ActionId) -> bool {
        let Some(gap) = self.gap(*extent).filter(|gap| gap.len() >= CELL) else { return false };
        memory.write(self.offset + gap.start, &action);
        extent.cells += 1;
        true
    }

    /// Adds a redeal, and returns whether there was room.
    pub fn add_redeal(self, memory: &Segment, extent: &mut Extent, step: u32, seed: u64) -> bool {
        let Some(gap) = self.gap(*extent).filter(|gap| gap.len() >= size_of::<Redeal>()) else {
            return false;
        };
        let redeal: Redeal = [step, seed as u32, (seed >> 32) as u32];
        memory.write(self.offset + gap.end - size_of::<Redeal>(), &redeal);
        extent.redeals += 1;
        true
    }

    /// Copies an episode of this extent to a record of the target, without the env's own progress and decks.
    pub fn copy_episode(self, memory: &Segment, extent: Extent, target: &Segment, to: Record) {
        let gap = self.gap(extent).unwrap_or(size_of::<Head>()..self.bytes);
        for part in [offset_of!(Head, origin)..gap.start, gap.end..self.bytes] {
            target.copy_from(to.offset + part.start, memory, self.offset + part.start, part.len());
        }
    }

    /// The episode's cards.
    pub fn decks(self, memory: &Segment) -> Decks {
        memory.read(self.offset + offset_of!(Head, origin.decks))
    }

    /// Reads the episode. Whatever the memory holds, the result is one, though perhaps not one that replays.
    pub fn episode(self, memory: &Segment, extent: Extent) -> Episode {
        let origin: Origin = memory.read(self.offset + offset_of!(Head, origin));
        let extent = if self.gap(extent).is_some() { extent } else { Extent::default() };
        let (mut cells, mut redeals) =
            (vec![0; extent.cells as usize], vec![Redeal::default(); extent.redeals as usize]);
        memory.read_into(self.offset + size_of::<Head>(), &mut cells[..]);
        memory.read_into(self.offset + self.bytes - size_of_val(&redeals[..]), &mut redeals[..]);
        let actions = cells.split_off(origin.opening_cells.min(extent.cells.into()) as usize);
        let (position, state) = postcard::from_bytes(cells.as_bytes()).unwrap_or_default();
        let redeals =
            redeals.iter().rev().map(|&[step, low, high]| (step, u64::from(high) << 32 | u64::from(low)));
        Episode {
            seed: origin.seed,
            opening: Opening { decks: listed(&origin.decks), position, state },
            steps: extent.steps,
            actions,
            redeals: redeals.collect(),
        }
    }
}
