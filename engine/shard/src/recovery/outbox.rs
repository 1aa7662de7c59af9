//! A game on its way from one worker to another, as raw memory. A pool's workers run one build and hold its
//! cards in one order, so the value means the same to each.

use crate::ring::Segment;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};
use weiss_rules::Game;

const LINE: usize = 64;
/// A version, which is odd during a write and 0 before the first, and then the game.
pub const BYTES: usize = LINE + size_of::<Game>().next_multiple_of(LINE);

fn version(memory: &Segment, offset: usize) -> &AtomicU64 {
    // SAFETY: it is an atomic.
    unsafe { memory.atomics(offset) }
}

fn holds_game(version: u64) -> bool {
    version != 0 && version.is_multiple_of(2)
}

/// Writes a game to an entry, which only the worker of its lane does.
pub fn put(memory: &Segment, offset: usize, game: &Game) {
    let before = version(memory, offset).load(Relaxed);
    version(memory, offset).store(before | 1, Relaxed);
    fence(Release);
    let room = memory.place::<Game>(offset + LINE);
    // SAFETY: `room` is aligned and mapped, and no other process writes to it: clients don't map this segment, and
    // other workers only copy from here.
    unsafe { room.copy_from_nonoverlapping(game, 1) };
    version(memory, offset).store((before | 1).wrapping_add(1), Release);
}

/// Reads an entry's game. Returns false, leaving `game` as it was, if the entry is empty or was written meanwhile, which takes a client
/// that breaks the protocol.
#[inline(never)]
pub fn take(memory: &Segment, offset: usize, game: &mut Game) -> bool {
    let version = version(memory, offset);
    let before = version.load(Acquire);
    // SAFETY: the place is aligned and mapped, and the copy is not taken for a game until it is known to be whole.
    let copy = unsafe { memory.place::<MaybeUninit<Game>>(offset + LINE).read() };
    fence(Acquire);
    let is_whole = holds_game(before) && version.load(Relaxed) == before;
    if is_whole {
        // SAFETY: it is a value that `put` wrote whole, since the version did not change.
        *game = unsafe { copy.assume_init() };
    }
    is_whole
}
