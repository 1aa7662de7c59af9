//! Where every card is.

use super::hidden::Heirs;
use crate::ids::{Card, CardSet, DECK_SIZE, PerCard, Seat, Slot};
use crate::list::List;
use crate::program::{State, Zone};
use strum::EnumCount;

/// A zone's cards in order of arrival, so the top card is last.
pub(crate) type Pile = List<Card, DECK_SIZE>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    pub zone: Zone,
    /// The slot that the card is in, or was last in.
    pub slot: Slot,
    pub state: State,
    /// For a marker, the character above it.
    pub host: Card,
}

/// Exactly where a card is to go, on its owner's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    Top(Zone),
    /// With this many cards below it.
    Within(Zone, u8),
    FaceDown(Zone),
    Stage(Slot, State),
    Marker {
        host: Card,
        face_up: bool,
    },
}

impl Destination {
    pub const HAND: Destination = Destination::Top(Zone::Hand);
    pub const WAITING_ROOM: Destination = Destination::Top(Zone::WaitingRoom);

    pub fn zone(self) -> Zone {
        match self {
            Self::Top(zone) | Self::Within(zone, _) | Self::FaceDown(zone) => zone,
            Self::Stage(..) => Zone::Stage,
            Self::Marker { .. } => Zone::Markers,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Board {
    piles: [[Pile; Zone::COUNT]; 2],
    /// The same cards as the piles, for both seats at once.
    sets: [CardSet; Zone::COUNT],
    /// The newest card in each slot. An older one is `covered`, and stays until the next check timing (9.6.2).
    slots: [[Option<Card>; 5]; 2],
    pub covered: CardSet,
    pub spots: PerCard<Spot>,
    /// In the level zone, memory and markers.
    pub face_down: CardSet,
    pub from_hand_this_turn: CardSet,
}

impl Board {
    pub fn pile(&self, seat: Seat, zone: Zone) -> &Pile {
        &self.piles[seat][zone as usize]
    }

    pub fn count(&self, seat: Seat, zone: Zone) -> usize {
        self.pile(seat, zone).len()
    }

    pub fn top(&self, seat: Seat, zone: Zone) -> Option<Card> {
        self.pile(seat, zone).last().copied()
    }

    /// Both seats' cards in the zone.
    pub fn all_in(&self, zone: Zone) -> CardSet {
        self.sets[zone as usize]
    }

    pub fn cards_in(&self, seat: Seat, zone: Zone) -> CardSet {
        self.all_in(zone) & seat.cards()
    }

    pub fn zone(&self, card: Card) -> Zone {
        self.spots[card].zone
    }

    /// How many cards of its pile are below the card.
    pub fn height(&self, card: Card) -> usize {
        self.pile(card.owner(), self.zone(card))
            .iter()
            .rposition(|&other| other == card)
            .expect("a card is in its pile")
    }

    pub fn at(&self, seat: Seat, slot: Slot) -> Option<Card> {
        self.slots[seat][slot.index()]
    }

    /// Each slot's card, or [`Card::NONE`].
    pub fn occupants(&self, seat: Seat) -> [Card; 5] {
        self.slots[seat].map(|card| card.unwrap_or(Card::NONE))
    }

    pub fn facing(&self, card: Card) -> Option<Card> {
        self.at(card.owner().other(), self.spots[card].slot.facing()?)
    }

    pub fn markers(&self, hosts: CardSet) -> CardSet {
        self.all_in(Zone::Markers).filter(|marker| hosts.has(self.spots[marker].host))
    }

    /// Whether the rules let `viewer` look at the card where it is (3.2 to 3.13).
    pub fn is_visible(&self, card: Card, viewer: Seat) -> bool {
        match self.zone(card) {
            Zone::Deck | Zone::Stock => false,
            Zone::Hand => card.owner() == viewer,
            Zone::Markers => !self.face_down.has(card),
            Zone::Level | Zone::Memory => card.owner() == viewer || !self.face_down.has(card),
            Zone::WaitingRoom | Zone::Stage | Zone::Clock | Zone::Climax | Zone::Resolution => true,
        }
    }

    /// Takes the card out of its zone. `put` must follow.
    #[inline]
    pub fn lift(&mut self, card: Card) {
        let zone = self.zone(card);
        self.piles[card.owner()][zone as usize].remove_last(card);
        self.sets[zone as usize].remove(card);
        self.face_down.remove(card);
        if zone == Zone::Stage {
            self.from_hand_this_turn.remove(card);
            self.slots[card.owner()][self.spots[card].slot.index()] = None;
            if self.covered.any() {
                self.index_slots(card.owner());
            }
        }
    }

    /// Moves the top `count` cards of a pile to the top of another, face up. Neither is the stage or the markers.
    pub fn shift(&mut self, seat: Seat, from: Zone, count: usize, to: Zone) -> CardSet {
        let [source, target] =
            self.piles[seat].get_disjoint_mut([from as usize, to as usize]).expect("two piles");
        let (staying, mut cards) = (source.len() - count, CardSet::EMPTY);
        for &card in &source[staying..] {
            target.push(card);
            self.spots[card].zone = to;
            cards |= card.into();
        }
        source.truncate(staying);
        self.sets[from as usize] -= cards;
        self.sets[to as usize] |= cards;
        cards
    }

    #[inline]
    pub fn put(&mut self, card: Card, to: Destination) {
        let zone = to.zone();
        let pile = &mut self.piles[card.owner()][zone as usize];
        match to {
            Destination::Within(_, height) => pile.insert(usize::from(height).min(pile.len()), card),
            _ => pile.push(card),
        }
        self.sets[zone as usize].insert(card);
        let spot = &mut self.spots[card];
        spot.zone = zone;
        match to {
            Destination::Stage(slot, state) => {
                (spot.slot, spot.state) = (slot, state);
                self.covered |= self.slots[card.owner()][slot.index()].replace(card).into();
            }
            Destination::Marker { host, face_up } => {
                spot.host = host;
                if !face_up {
                    self.face_down.insert(card);
                }
            }
            Destination::FaceDown(_) => self.face_down.insert(card),
            Destination::Top(_) | Destination::Within(..) => {}
        }
    }

    /// Puts each heir where its card lies. None of them is on the stage.
    pub(super) fn hand_down(&mut self, heirs: &Heirs) {
        let old_spots = self.spots;
        for (zone, cards) in
            self.sets.iter_mut().enumerate().filter(|(_, cards)| (**cards & heirs.moved).any())
        {
            for seat in Seat::BOTH {
                let mut placed = 0;
                for card in self.piles[seat][zone].iter_mut() {
                    let heir = heirs.of(*card);
                    // The slot that a card was last in is public, and stays with it.
                    self.spots[heir] = Spot { slot: old_spots[heir].slot, ..old_spots[*card] };
                    placed |= CardSet::from(heir).bits(seat);
                    *card = heir;
                }
                *cards = (*cards - seat.cards()) | CardSet::of(seat, placed);
            }
        }
        self.face_down = heirs.of_all(self.face_down);
    }

    pub fn set_slot(&mut self, card: Card, slot: Slot) {
        self.spots[card].slot = slot;
        self.index_slots(card.owner());
    }

    fn index_slots(&mut self, seat: Seat) {
        self.slots[seat] = [None; 5];
        self.covered -= seat.cards();
        for &card in self.piles[seat][Zone::Stage as usize].iter() {
            self.covered |= self.slots[seat][self.spots[card].slot.index()].replace(card).into();
        }
    }

    /// The pile in order of library id, to be shuffled. The result then owes nothing to the old order.
    pub fn sorted(&mut self, seat: Seat, zone: Zone) -> &mut [Card] {
        let pile = &mut self.piles[seat][zone as usize];
        for (place, card) in pile.iter_mut().zip(self.sets[zone as usize].owned_by(seat)) {
            *place = card;
        }
        pile
    }
}
