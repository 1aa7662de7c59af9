//! Each env's latest legal ids, against which the client checks actions and picks out logits.

use super::{Cells, Ring};
use std::mem::offset_of;
use weiss_rules::Game;
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL, is_among};
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// How many ids lie in each of the two cache lines of a [`Legal`]. Both ends copy a line whatever the count, since a copy
/// of a length that cannot be predicted costs more.
const FIRST: usize = 30;
const MORE: usize = 32;

/// An env's latest decision.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Legal {
    /// 1 once the env has had a game.
    started: u16,
    count: u16,
    ids: [ActionId; FIRST + MORE],
}

/// A bit for each of an env's legal ids, if they are more than a [`Legal`] holds.
pub type ManyIds = [u8; ACTION_COUNT.div_ceil(8)];

impl Ring {
    #[inline(always)]
    fn legal_at(&self, env: usize) -> usize {
        self.layout.legal + env * size_of::<Legal>()
    }

    fn many_ids(&self) -> Cells<'_, ManyIds> {
        self.memory.cells(self.layout.many_ids, self.layout.shape.num_envs as usize)
    }

    /// Where the env's first legal ids lie, for a prefetch.
    #[inline(always)]
    pub fn legal_address(&self, env: usize) -> *const u8 {
        self.memory.address(self.legal_at(env))
    }

    /// Whether the env has had a game.
    pub fn is_started(&self, env: usize) -> bool {
        self.memory.read::<u16>(self.legal_at(env) + offset_of!(Legal, started)) != 0
    }

    /// Whether the action is among the env's first legal ids.
    #[inline(always)]
    pub fn is_early_legal(&self, env: usize, action: ActionId) -> bool {
        let line: [u16; 2 + FIRST] = self.memory.read(self.legal_at(env));
        is_among::<FIRST>(line.last_chunk().expect("they end the line"), line[1].into(), action)
    }

    /// A few of the env's legal ids, spread over the first. Legal ids lie in a few runs, so the others are near these.
    #[inline(always)]
    pub fn some_legal(&self, env: usize) -> [ActionId; 4] {
        let line = self.memory.cells::<u16>(self.legal_at(env), 2 + FIRST);
        let last = usize::from(line.get(1)).clamp(1, FIRST) - 1;
        [0, last / 3, last * 2 / 3, last].map(|index| line.get(2 + index))
    }

    /// Copies the env's legal ids to the start of `room`, and returns them.
    #[inline(always)]
    pub fn legal<'a>(&self, env: usize, room: &'a mut [ActionId; MAX_LEGAL]) -> &'a [ActionId] {
        let (at, ids) = (self.legal_at(env), self.legal_at(env) + offset_of!(Legal, ids));
        let count = usize::from(self.memory.read::<u16>(at + offset_of!(Legal, count))).min(MAX_LEGAL);
        self.memory.read_into(ids, &mut room[..FIRST]);
        if count > FIRST + MORE {
            let bits = self.many_ids().get(env);
            let set =
                (0..ACTION_COUNT as ActionId).filter(|&id| bits[usize::from(id / 8)] >> (id % 8) & 1 != 0);
            room.iter_mut().zip(set).for_each(|(place, id)| *place = id);
        } else if count > FIRST {
            self.memory.read_into(ids + size_of::<[ActionId; FIRST]>(), &mut room[FIRST..FIRST + MORE]);
        }
        &room[..count]
    }

    /// Publishes the game's legal ids as the env's.
    #[inline(always)]
    pub fn set_legal(&self, env: usize, game: &Game) {
        let (cells, actions) =
            (self.memory.cells(self.legal_at(env), 2 + FIRST + MORE), game.legal_actions());
        let (first, more) = game.padded_legal_actions::<{ FIRST + MORE }>().split_at(FIRST);
        cells.write(0, &[1, actions.len() as u16]);
        cells.write(2, first);
        if actions.len() > FIRST {
            cells.write(2 + FIRST, more);
            if actions.len() > FIRST + MORE {
                self.set_many_ids(env, actions);
            }
        }
    }

    #[cold]
    fn set_many_ids(&self, env: usize, ids: &[ActionId]) {
        let mut bits: ManyIds = [0; _];
        ids.iter().for_each(|&id| bits[usize::from(id / 8)] |= 1 << (id % 8));
        self.many_ids().set(env, bits);
    }
}
