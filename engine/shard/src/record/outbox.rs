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

fn holds_game(version: u64) -> bool {
    version != 0 && version.is_multiple_of(2)
}

/// Only the worker of the lane that owns the entry writes it. The lines that it leaves alone stay in the reader's cache.
pub fn put(memory: &mut Segment, offset: usize, game: &Game) {
    let before = memory.get::<AtomicU64>(offset).load(Relaxed);
    memory.get::<AtomicU64>(offset).store(before | 1, Relaxed);
    fence(Release);
    let room = memory.slice_mut::<u8>(offset + LINE, size_of::<Game>()).as_mut_ptr().cast::<Game>();
    assert!(room.is_aligned());
    // SAFETY: `room` has the size of a game, and is not part of `game`. Clients don't map this segment, so the
    // version tells whether an earlier `put` left a whole game there.
    unsafe { if holds_game(before) { (*room).copy_from(game) } else { room.write(*game) } };
    memory.get::<AtomicU64>(offset).store((before | 1).wrapping_add(1), Release);
}

/// Returns false, leaving `game` as it was, if the entry is empty or was written meanwhile, which takes a client
/// that breaks the protocol.
#[inline(never)]
pub fn take(memory: &Segment, offset: usize, game: &mut Game) -> bool {
    let version = memory.get::<AtomicU64>(offset);
    let before = version.load(Acquire);
    let (bytes, mut copy) =
        (memory.slice::<u8>(offset + LINE, size_of::<Game>()), MaybeUninit::<Game>::uninit());
    // SAFETY: both have the size of a game.
    unsafe { copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    fence(Acquire);
    let is_whole = holds_game(before) && version.load(Relaxed) == before;
    if is_whole {
        // SAFETY: it is a value that `put` wrote whole, since the version did not change.
        game.copy_from(unsafe { copy.assume_init_ref() });
    }
    is_whole
}
