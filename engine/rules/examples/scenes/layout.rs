//! Random positions that hold what an ability needs.
//!
//! They keep to what a game can come to. Only characters are on the stage, for one, and no climax is in play and no
//! character reversed before the attack phase.

use crate::dice::Dice;
use serde::Deserialize;
use std::collections::HashMap;
use weiss_rules::ids::{DECK_SIZE, Seat};
use weiss_rules::position::{Placement, Position};
use weiss_rules::program::{Kind, Phase, State, Zone};

/// The seat that has the card which a scene is about.
const YOU: Seat = Seat::BOTH[0];
const SLOTS: usize = 5;
/// How many cards of a side are kept for its deck.
const LEAST_DECK: usize = 2;

/// Some cards that may help, and where.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Need {
    seat: Seat,
    /// A position takes one of the zones and one of the counts, and any of the cards.
    zones: Vec<Zone>,
    counts: Vec<usize>,
    cards: Vec<u16>,
    /// How many positions in 100 meet it.
    percent: usize,
}

/// What positions are made from.
pub struct Supply<'a> {
    pub kinds: &'a HashMap<u16, Kind>,
    /// The first is the card that the scene is about.
    pub needs: &'a [Need],
    /// Cards without text, and cards with text that have no known part to play.
    pub blanks: &'a [u16],
    pub bystanders: &'a [u16],
}

/// One side's cards so far, with their zones.
struct Side<'a> {
    cards: Vec<(u16, Zone)>,
    kinds: &'a HashMap<u16, Kind>,
    has_played_climax: bool,
}

impl Side<'_> {
    fn count(&self, zone: Zone) -> usize {
        self.cards.iter().filter(|card| card.1 == zone).count()
    }

    /// Leaves the card out if the zone cannot hold it.
    fn add(&mut self, id: u16, zone: Zone) {
        let (kind, count) = (self.kinds[&id], self.count(zone));
        let fits = match zone {
            Zone::Stage => kind == Kind::Character && count < SLOTS,
            Zone::Climax => kind == Kind::Climax && count == 0 && self.has_played_climax,
            Zone::Level => count < 3,
            Zone::Clock => count < 6,
            Zone::Resolution => false,
            _ => true,
        };
        let reserved = if zone == Zone::Deck { 0 } else { LEAST_DECK.saturating_sub(self.count(Zone::Deck)) };
        if fits && self.cards.len() + reserved < DECK_SIZE {
            self.cards.push((id, zone));
        }
    }

    /// Each need gets one card before any gets more, since the stage has little room.
    fn meet<'n>(&mut self, needs: impl Iterator<Item = &'n Need>, dice: &mut Dice) {
        let (is_direct, mut more) = (dice.chance(30), Vec::new());
        for need in needs {
            if !dice.chance(need.percent) {
                continue;
            }
            let zone =
                if is_direct && !self.cards.is_empty() { need.zones[0] } else { dice.pick(&need.zones) };
            let zone = if zone == Zone::Climax && !self.has_played_climax { Zone::Hand } else { zone };
            let (first, are_alike) = (dice.pick(&need.cards), dice.chance(30));
            self.add(first, zone);
            for _ in 1..dice.pick(&need.counts) {
                more.push((if are_alike { first } else { dice.pick(&need.cards) }, zone));
            }
        }
        dice.shuffle(&mut more);
        more.into_iter().for_each(|(id, zone)| self.add(id, zone));
    }

    /// Brings each zone up to a random size.
    fn fill(&mut self, supply: &Supply, dice: &mut Dice) {
        let sizes: [(Zone, &[usize]); 8] = [
            (Zone::Level, &[0, 1, 2, 2, 3, 3, 3, 3]),
            (Zone::Stock, &[0, 2, 4, 6, 6, 8, 8, 10]),
            (Zone::Stage, &[0, 0, 1, 2, 3, 4, 5, 5]),
            (Zone::Clock, &[0, 0, 1, 2, 3, 4, 5, 6]),
            (Zone::Hand, &[0, 1, 2, 3, 3, 4, 5, 7]),
            (Zone::Deck, &[2, 4, 6, 8, 10, 12, 14, 16]),
            (Zone::WaitingRoom, &[0, 2, 4, 4, 6, 8]),
            (Zone::Memory, &[0, 0, 0, 1, 2]),
        ];
        let with_text = if supply.bystanders.is_empty() { 0 } else { dice.pick(&[0, 0, 20, 80]) };
        for (zone, sizes) in sizes {
            for _ in self.count(zone)..dice.pick(sizes) {
                let cards = if dice.chance(with_text) { supply.bystanders } else { supply.blanks };
                self.add(dice.pick(cards), zone);
            }
        }
    }

    /// In half the positions, the needed cards are on top of their piles, and the markers under the first of them.
    fn arrange(mut self, needed: usize, states: &[State], dice: &mut Dice) -> Vec<Placement> {
        if dice.chance(50) {
            dice.shuffle(&mut self.cards);
        } else {
            dice.shuffle(&mut self.cards[needed.min(1)..needed]);
            self.cards.reverse();
        }
        let mut slots: [u8; SLOTS] = std::array::from_fn(|slot| slot as u8);
        dice.shuffle(&mut slots);
        let (mut placements, mut taken) = (Vec::new(), 0);
        for &(id, zone) in self.cards.iter().filter(|card| card.1 != Zone::Markers) {
            let mut placement = Placement { id, zone, ..Placement::default() };
            match zone {
                Zone::Stage => {
                    (placement.slot, placement.state, taken) = (slots[taken], dice.pick(states), taken + 1)
                }
                Zone::Level | Zone::Memory => placement.face_down = dice.chance(5),
                _ => {}
            }
            placements.push(placement);
        }
        if let Some(&slot) = slots[..taken].last() {
            let (zone, face_down) = (Zone::Markers, dice.chance(50));
            let markers = self.cards.iter().filter(|card| card.1 == zone);
            placements.extend(markers.map(|&(id, _)| Placement {
                id,
                zone,
                slot,
                face_down,
                state: State::Stand,
            }));
        }
        placements
    }
}

/// The seeds of a position, one for each of its aspects, so that a position can be varied in just some of them.
#[derive(Clone, Copy, Default)]
pub struct Seeds {
    moment: u64,
    /// How the position is played.
    pub style: u64,
    /// For each seat: which needs are met, what fills the zones, and the order of the cards.
    sides: [[u64; 3]; 2],
}

impl Seeds {
    /// Draws each seed again, with this chance in 100.
    pub fn vary(mut self, percent: usize, dice: &mut Dice) -> Seeds {
        for seed in self.sides.as_flattened_mut().iter_mut().chain([&mut self.moment, &mut self.style]) {
            *seed = if dice.chance(percent) { dice.seed() } else { *seed };
        }
        self
    }
}

pub fn lay_out(supply: &Supply, seeds: Seeds) -> Position {
    use Phase::*;
    let dice = &mut Dice::new(seeds.moment);
    let turn_player = if dice.chance(70) { YOU } else { YOU.other() };
    let phase = dice.pick(&[Stand, Stand, Main, Main, Main, Main, Climax, Attack, Attack, Attack, Encore]);
    let is_late = matches!(phase, Attack | Encore);
    let states: &[State] = match dice.below(4) {
        0 if is_late => &[State::Stand, State::Rest, State::Reverse],
        1 => &[State::Stand, State::Rest],
        _ => &[State::Stand],
    };
    let cards = Seat::BOTH.map(|seat| {
        let [meeting, filling, ordering] = &mut seeds.sides[seat].map(Dice::new);
        let has_played_climax = is_late && seat == turn_player;
        let mut side = Side { cards: Vec::new(), kinds: supply.kinds, has_played_climax };
        side.meet(supply.needs.iter().filter(|need| need.seat == seat), meeting);
        let needed = side.cards.len();
        side.fill(supply, filling);
        side.arrange(needed, states, ordering)
    });
    Position { turn: if dice.chance(5) { 1 } else { 5 }, turn_player, phase, cards }
}
