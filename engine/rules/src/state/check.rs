//! The invariants of a game, and its fingerprints.

use super::Game;
use super::whereabouts::pile_index;
use crate::action::Action;
use crate::ids::{CardSet, Seat, Slot};
use crate::observation::{Observation, Visibility};
use crate::play::Setup;
use crate::program::{Stat, Zone};
use strum::VariantArray;
use xxhash_rust::xxh3::Xxh3;

fn ensure(holds: bool, invariant: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(invariant)
}

impl Game {
    /// Checks all that must hold between actions, and names the first thing that doesn't.
    pub fn validate(&self, setup: Setup) -> Result<(), &'static str> {
        let board = &self.board;
        for seat in Seat::BOTH {
            let (mut found, mut count) = (CardSet::EMPTY, 0);
            for &zone in Zone::VARIANTS {
                let pile = board.pile(seat, zone);
                ensure(
                    pile.iter().copied().collect::<CardSet>() == board.cards_in(seat, zone),
                    "piles match sets",
                )?;
                ensure(pile.iter().all(|&card| board.zone(card) == zone), "a card knows its zone")?;
                found |= board.cards_in(seat, zone);
                count += pile.len();
            }
            let owned = setup.matchup.cards & seat.cards();
            ensure(
                found == owned && count == owned.len(),
                "each card is in exactly one of its owner's piles",
            )?;
            for slot in Slot::ALL {
                let newest = board.pile(seat, Zone::Stage).iter().rfind(|&&card| board.slot(card) == slot);
                ensure(board.at(seat, slot) == newest.copied(), "a slot shows its newest card")?;
            }
            let in_slots: CardSet = Slot::ALL.into_iter().map(|slot| board.at(seat, slot)).collect();
            ensure(
                board.covered & seat.cards() == board.cards_in(seat, Zone::Stage) - in_slots,
                "the rest are covered",
            )?;
            let is_critical = Zone::VARIANTS.iter().any(|&zone| board.is_critical(seat, zone));
            ensure(board.alert || !is_critical, "the board is alert to rule actions")?;
            let known = &self.knowledge[seat];
            let visible = setup.matchup.cards.filter(|card| board.is_visible(card, seat));
            let unordered = board.all_in(Zone::Deck) | board.cards_in(seat.other(), Zone::Hand);
            ensure((visible - known.located).is_empty(), "a visible card is located")?;
            ensure(
                (known.located & board.cards_in(seat.other(), Zone::Hand)).is_empty(),
                "a hand has no known order",
            )?;
            ensure(
                (known.in_pile - (unordered - known.located)).is_empty(),
                "only decks and hands are known loosely",
            )?;
            ensure(
                ((known.located | known.in_pile | owned) - known.listed).is_empty(),
                "a known card is listed",
            )?;
            for card in setup.matchup.cards - known.located {
                let (piles, actual) = (known.whereabouts.of(card), 1 << pile_index(board.zone(card)));
                ensure(piles & actual != 0, "a hidden card is in a pile that it can be in")?;
                ensure(piles == actual || !known.shown.has(card), "a card that is shown is in no doubt")?;
            }
        }
        let stage = board.all_in(Zone::Stage);
        ensure(board.markers(stage) == board.all_in(Zone::Markers), "a marker is under a character")?;
        ensure(
            ((board.rested | board.reversed) - stage).is_empty()
                && (board.rested & board.reversed).is_empty(),
            "only a character has a state, and only one",
        )?;
        let fighters = self.attack.iter().flat_map(|attack| [attack.attacker, attack.defender]);
        ensure((fighters.collect::<CardSet>() - stage).is_empty(), "attacker and defender are on the stage")?;
        let Some(decision) = self.decision() else { return Ok(()) };
        ensure(
            decision.legal.iter().any(|&id| id != Action::Concede.id()),
            "a live game has a legal action",
        )?;
        ensure(decision.legal.is_sorted_by(|a, b| a < b), "legal actions rise")?;
        ensure(self.effects_are_current(setup), "continuous effects equal a fresh computation")
    }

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
