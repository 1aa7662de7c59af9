//! A game set up by hand.

use crate::catalog::CardKey;
use crate::ids::{DECK_SIZE, Seat};
use crate::program::{Phase, State, Zone};
use serde::{Deserialize, Serialize};

/// Where every card lies at the start of a phase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// The turn's number, from 1.
    pub turn: u16,
    /// Whose turn it is.
    pub turn_player: Seat,
    /// The phase at whose start play begins.
    pub phase: Phase,
    /// Each seat's cards in order of arrival, so a pile's bottom card first, and a marker after its character.
    pub cards: [Vec<Placement>; 2],
}

/// Where one card lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// The card.
    pub id: CardKey,
    /// Its zone.
    pub zone: Zone,
    /// Its slot, for the stage and the markers.
    pub slot: u8,
    /// Its state, on the stage.
    pub state: State,
    /// Whether it lies face down, in the level zone, memory or markers.
    pub face_down: bool,
}

impl Position {
    /// Each seat's cards, in order of arrival.
    pub fn decks(&self) -> [Vec<CardKey>; 2] {
        self.cards.each_ref().map(|cards| cards.iter().map(|placement| placement.id).collect())
    }

    /// Checks that every card can lie where it is said to.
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
