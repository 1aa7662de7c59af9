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

/// Only the worker of the lane that owns the entry writes it.
pub fn put(memory: &mut Segment, offset: usize, game: &Game) {
    let writing = memory.get::<AtomicU64>(offset).load(Relaxed) | 1;
    memory.get::<AtomicU64>(offset).store(writing, Relaxed);
    fence(Release);
    let room = memory.slice_mut::<u8>(offset + LINE, size_of::<Game>());
    // SAFETY: `room` has the size of a game, and is not part of `game`.
    unsafe { room.as_mut_ptr().cast::<Game>().copy_from_nonoverlapping(game, 1) };
    memory.get::<AtomicU64>(offset).store(writing.wrapping_add(1), Release);
}

/// Returns false, leaving a blank game, if the entry is empty or was written meanwhile, which takes a client
/// that breaks the protocol.
pub fn take(memory: &Segment, offset: usize, game: &mut Game) -> bool {
    let version = memory.get::<AtomicU64>(offset);
    let before = version.load(Acquire);
    let bytes = memory.slice::<u8>(offset + LINE, size_of::<Game>());
    let target = std::ptr::from_mut(game).cast::<MaybeUninit<Game>>();
    // SAFETY: both have the size of a game. What `game` holds on return is a value that `put` wrote whole, since
    // the version did not change and clients don't map this segment, or else a blank one.
    unsafe {
        target.copy_from_nonoverlapping(bytes.as_ptr().cast(), 1);
        fence(Acquire);
        let is_whole = before != 0 && before.is_multiple_of(2) && version.load(Relaxed) == before;
        if !is_whole {
            (*target).write(Game::default());
        }
        is_whole
    }
}
