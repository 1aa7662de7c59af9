//! How the heuristic reads the table, and what it thinks cards are worth.
//!
//! It is handed the whole game, and looks only at what its seat can see. The audit of random play holds it to that.

use crate::ability::Query;
use crate::catalog::{Appraisal, Face};
use crate::ids::{Card, Seat, SideSet, Slot};
use crate::program::{Stat, State, Zone};
use crate::{Game, Setup};

pub(super) struct Reading<'a> {
    pub game: &'a Game,
    pub setup: Setup<'a>,
    pub seat: Seat,
}

impl<'a> Reading<'a> {
    pub fn query_for(&self, this: Card) -> Query<'a> {
        Query { game: self.game, setup: self.setup, this, frame: None, target: None }
    }

    pub fn own(&self, zone: Zone) -> i32 {
        self.game.board.count(self.seat, zone) as i32
    }

    pub fn their_level(&self) -> usize {
        self.game.board.count(self.seat.other(), Zone::Level)
    }

    pub fn hand(&self) -> &'a [Card] {
        self.game.board.pile(self.seat, Zone::Hand)
    }

    pub fn at(&self, slot: Slot) -> Option<Card> {
        self.game.board.at(self.seat, slot)
    }

    /// The opposing character across from a slot.
    pub fn across(&self, slot: Slot) -> Option<Card> {
        self.game.board.at(self.seat.other(), slot.facing()?)
    }

    /// That of a character on the stage, or 0.
    pub fn stat(&self, card: Option<Card>, stat: Stat) -> i32 {
        card.map_or(0, |card| self.game.stat(self.setup, card, stat))
    }

    pub fn opposition(&self, slot: Slot) -> i32 {
        self.stat(self.across(slot), Stat::Power)
    }

    pub fn stands(&self, slot: Slot) -> bool {
        self.at(slot).is_some_and(|card| self.game.board.state(card) == State::Stand)
    }

    /// The center stage's characters that stand.
    pub fn attackers(&self) -> impl Iterator<Item = Card> {
        Slot::CENTER.into_iter().filter(|&slot| self.stands(slot)).filter_map(|slot| self.at(slot))
    }

    /// The card, if the seat can tell what it is.
    pub fn known(&self, card: Card) -> Option<Card> {
        let known = &self.game.knowledge[self.seat];
        (known.located.has(card) | known.in_pile.has(card)).then_some(card)
    }

    pub fn face(&self, card: Card) -> &'a Face {
        &self.setup.matchup.faces[card]
    }

    pub fn appraisal(&self, card: Card) -> &'a Appraisal {
        &self.setup.code(card).appraisal
    }

    pub fn strength(&self, card: Option<Card>) -> i32 {
        card.map_or(0, |card| self.appraisal(card).strength)
    }

    pub fn is_climax(&self, card: Card) -> bool {
        self.setup.matchup.climaxes.has(card)
    }

    pub fn climaxes_in_hand(&self) -> SideSet {
        self.game.board.side(self.seat, Zone::Hand) & self.setup.matchup.climaxes[self.seat]
    }

    /// The seat's cards of the same colour as one of its own.
    fn of_its_color(&self, card: Card) -> SideSet {
        let mut colors = self.setup.matchup.colors.iter();
        colors.find(|cards| cards.has(card)).map_or(SideSet::EMPTY, |cards| cards[self.seat])
    }

    /// If `zones` lack the card's colour, how many cards in hand wait for it.
    pub fn need_for_color(&self, card: Card, zones: &[Zone]) -> Option<i32> {
        let (board, matchup, alike) = (&self.game.board, self.setup.matchup, self.of_its_color(card));
        let alike = alike - board.face_down[self.seat];
        let colorless = matchup.level_at_most[0][self.seat] - matchup.climaxes[self.seat];
        let lacks = zones.iter().all(|&zone| (board.side(self.seat, zone) & alike).is_empty());
        lacks.then(|| ((board.side(self.seat, Zone::Hand) & alike) - colorless).len() as i32)
    }

    /// Stock to keep for next turn's characters.
    pub fn reserve(&self) -> i32 {
        if self.own(Zone::Level) >= 3 { 0 } else { self.own(Zone::Level) }
    }

    /// How much the card is wanted in hand, from about 0 to 100.
    pub fn worth(&self, card: Card) -> i32 {
        let level = self.own(Zone::Level) + i32::from(self.own(Zone::Clock) >= 5);
        match i32::from(self.face(card).level) - level {
            _ if self.is_climax(card) => {
                let board = &self.game.board;
                let near = board.side(self.seat, Zone::Hand) | board.side(self.seat, Zone::Stage);
                let combines = |other| {
                    i32::from(self.face(other).level) <= level && self.setup.partners(other).has(card)
                };
                let spare = (self.climaxes_in_hand().len() as i32 - 1).max(0);
                (if level == 0 { 30 } else { 65 }) - 25 * spare
                    + 10 * i32::from(near.of(self.seat).any(combines))
            }
            ahead @ 1.. => 55 - 15 * ahead,
            _ if self.setup.matchup.events.has(card) => 45,
            behind => 60 + 10 * behind + self.appraisal(card).strength / 1000,
        }
    }
}
