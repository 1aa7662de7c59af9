//! A game set up by hand.

use crate::catalog::CardKey;
use crate::ids::{DECK_SIZE, Seat};
use crate::program::{Phase, State, Zone};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    pub turn: u16,
    pub turn_player: Seat,
    /// Play begins at the start of this phase.
    pub phase: Phase,
    /// Each seat's cards in order of arrival, so a pile's bottom card first, and a marker after its character.
    pub cards: [Vec<Placement>; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    pub id: CardKey,
    pub zone: Zone,
    /// For the stage and the markers.
    pub slot: u8,
    pub state: State,
    pub face_down: bool,
}

impl Position {
    /// Each seat's cards, in order of arrival.
    pub fn decks(&self) -> [Vec<CardKey>; 2] {
        self.cards.each_ref().map(|cards| cards.iter().map(|placement| placement.id).collect())
    }

    pub fn validate(&self) -> Result<(), String> {
        for cards in &self.cards {
            if cards.len() > DECK_SIZE {
                return Err(format!("a side has {} cards, and at most {DECK_SIZE} fit", cards.len()));
            }
            for (index, placement) in cards.iter().enumerate() {
                let Placement { zone, slot, .. } = *placement;
                let hosted = cards[..index].iter().any(|host| host.zone == Zone::Stage && host.slot == slot);
                if slot >= 5 || zone == Zone::Resolution || (zone == Zone::Markers && !hosted) {
                    return Err(format!("a card cannot start as {placement:?}"));
                }
            }
        }
        Ok(())
    }
}
