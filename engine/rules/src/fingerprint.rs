//! The hashes by which a replay is known to play as it did.

use crate::ids::Seat;
use crate::observation::{Observation, Visibility};
use crate::program::{Stat, Zone};
use crate::{Game, Setup};
use strum::VariantArray;
use xxhash_rust::xxh3::Xxh3;

impl Game {
    /// A hash of the position, hidden cards included, and of the decision. It reads cards by library id and
    /// leaves out the engine's bookkeeping, so it changes only when play does.
    pub fn fingerprint(&self, setup: Setup) -> u64 {
        let mut hash = Xxh3::new();
        let mut add = |value: i32| hash.update(&value.to_le_bytes());
        for seat in Seat::BOTH {
            for &zone in Zone::VARIANTS {
                add(self.board.count(seat, zone) as i32);
                self.board.pile(seat, zone).iter().for_each(|&card| add(setup.matchup.ids[card].into()));
            }
            for &card in self.board.pile(seat, Zone::Stage).iter() {
                [self.board.slot(card).index() as i32, self.board.state(card) as i32]
                    .into_iter()
                    .for_each(&mut add);
                [Stat::Power, Stat::Soul, Stat::Level]
                    .map(|stat| self.stat(setup, card, stat))
                    .into_iter()
                    .for_each(&mut add);
            }
        }
        [self.turn as i32, self.turn_player.index() as i32, self.phase as i32].into_iter().for_each(&mut add);
        add(self.decision().map_or(-1, |decision| decision.seat.index() as i32));
        self.legal_actions().iter().for_each(|&action| add(action.into()));
        hash.digest()
    }

    /// A hash of what the player to act observes, unless the game is over.
    pub fn observation_hash(&self, setup: Setup) -> Option<u64> {
        let (mut observation, mut hash) = (Observation::<i32>::BLANK, Xxh3::new());
        self.observe(setup, self.decision()?.seat, Visibility::Public, &mut observation);
        observation.for_each_cell(|cell| hash.update(&cell.to_le_bytes()));
        Some(hash.digest())
    }
}
