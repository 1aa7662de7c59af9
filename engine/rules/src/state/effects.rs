//! Effects that outlast their cause, abilities that wait, and the values derived from them.

use crate::catalog::AbilityId;
use crate::catalog::code::{Alteration, Label};
use crate::catalog::reads::Staleness;
use crate::ids::{Card, CardSet, PerCard};
use crate::list::List;
use crate::program::Icon;

/// A change to one card, from an ability that has resolved or from the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifier {
    pub card: Card,
    pub source: Card,
    /// How many ends of turn it has left to see, or 0 if it ends with the attack.
    pub turns: u8,
    pub alteration: Alteration,
}

/// One ability of one card. A card can have the same ability several times over, each with its own limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Held {
    pub card: Card,
    pub ability: AbilityId,
    /// The card whose CONT grants it.
    pub giver: Option<Card>,
    /// Counts from 1 through equal grants, and is 0 for a printed ability.
    pub nth: u8,
}

impl Held {
    pub fn printed(card: Card, ability: AbilityId) -> Held {
        Held { card, ability, giver: None, nth: 0 }
    }
}

/// How often an ability with a limit has been used this turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Use {
    pub held: Held,
    pub times: u8,
}

/// A card as a waiting ability remembers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Remembered {
    pub card: Card,
    pub hold: Hold,
    pub was_on_stage: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hold {
    /// There is no such card.
    #[default]
    Absent,
    Live,
    /// Its coming move is the event itself, and the ability follows it there.
    Leaving,
    /// It has changed zone since.
    Lost,
}

impl Remembered {
    pub fn note_move(&mut self, cards: CardSet) {
        if cards.has(self.card) && self.hold != Hold::Absent {
            self.hold = if self.hold == Hold::Leaving { Hold::Live } else { Hold::Lost };
        }
    }
}

/// An ability about to resolve: mostly an AUTO that has triggered and waits for a check timing (8.7).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Waiting {
    pub ability: AbilityId,
    /// This card, the event's subject and other card, and this card's battle opponent.
    pub cards: [Remembered; 4],
    /// What a delayed ability was set up with.
    pub captured: List<Card, 6>,
    /// The damage that triggered it.
    pub damage: u8,
}

impl Waiting {
    pub fn source(&self) -> Card {
        self.cards[0].card
    }

    pub fn note_move(&mut self, cards: CardSet) {
        self.cards.iter_mut().for_each(|remembered| remembered.note_move(cards));
        self.captured.retain(|captured| !cards.has(*captured));
    }
}

/// An AUTO that has been set up, or a CONT that has been imposed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Delayed {
    pub waiting: Waiting,
    /// How many ends of turn it has left to see, or 0 if it never lapses.
    pub turns: u8,
}

/// How a card differs from its printed self.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Delta {
    pub power: i32,
    pub flags: u32,
    pub soul: i16,
    pub level: i8,
    pub cost: i8,
}

/// What one side's cards have been given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Gains {
    pub icons: List<(Card, Icon), 24>,
    pub abilities: List<Held, 40>,
    pub labels: List<(Card, Label), 20>,
}

/// The result of applying all continuous effects and modifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)] // What every step reads comes first.
pub(crate) struct Derived {
    pub staleness: Staleness,
    /// The cards that any effect applies to. The others' deltas are 0.
    pub altered: CardSet,
    /// The cards that have gained a trait, name or colour.
    pub labelled: CardSet,
    /// The cards that have been granted an ACT.
    pub granted_acts: CardSet,
    /// The channels that each side's granted AUTOs listen on.
    pub granted_channels: [u32; 2],
    /// Every flag that a card of each side has.
    pub flags: [u32; 2],
    /// Whether the stage or a power has changed since the rule actions last looked.
    pub unchecked: bool,
    /// The deltas that cards had when they left the stage, while an ability may still ask (8.11).
    pub departed: List<(Card, Delta), 32>,
    pub gains: [Gains; 2],
    pub deltas: PerCard<Delta>,
}

impl Derived {
    /// Gives the cards their printed numbers back.
    pub fn restore(&mut self, cards: CardSet) {
        (self.altered & cards).into_iter().for_each(|card| self.deltas[card] = Delta::default());
        self.altered -= cards;
    }
}
