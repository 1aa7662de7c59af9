//! The cards that a pool can play, lowered from their programs to the form that games run.

mod appraisal;
mod builtin;
pub(crate) mod code;
mod facts;
mod limits;
mod listeners;
mod lower;
mod lower_costs;
mod lower_effects;
mod lower_queries;
mod matchup;
pub(crate) mod purpose;
pub(crate) mod reads;
mod shorten;

pub(crate) use appraisal::Appraisal;
pub(crate) use code::AbilityId;
pub(crate) use facts::{NO_NAMES, NO_TRAITS};
pub use limits::limits;
pub use matchup::Matchup;
pub(crate) use matchup::{Face, TABULATED};

use crate::program::{CardProgram, Filter, Icon};
use code::AbilityCode;
use std::collections::HashMap;
use std::ops::{Index, Range};
use strum::EnumCount;

/// The highest library id, so that ids fit an int16 observation.
pub const MAX_CARD_ID: u16 = i16::MAX as u16;

/// The most power that a card can print, and that effects can add.
pub(crate) const MAX_POWER: i32 = 1_000_000_000;

/// The index of a test of printed facts that every card fails.
const NO_CARD_PASSES: u16 = 0;

/// What a card's abilities, and the ones they grant or set up, can bring into a game.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    /// One bit for each channel that an AUTO listens on.
    pub channels: u32,
    /// One bit for each layer that a CONT uses.
    pub layers: u8,
    pub labels: bool,
    /// Whether a CONT may depend on one of its own layer or a later one, so that layers alone cannot order them.
    pub interdependent: bool,
    /// Whether a rule can be replaced, or some of a canceled damage can stick.
    pub replacements: bool,
    pub extra_turns: bool,
    /// Whether an ability asks what has been played in this turn.
    pub reads_plays: bool,
}

impl Features {
    fn add(&mut self, other: Features) {
        self.channels |= other.channels;
        self.layers |= other.layers;
        self.labels |= other.labels;
        self.interdependent |= other.interdependent;
        self.replacements |= other.replacements;
        self.extra_turns |= other.extra_turns;
        self.reads_plays |= other.reads_plays;
    }
}

pub(crate) struct CardCode {
    /// The printed facts. Its abilities have been taken out and lowered.
    pub printed: CardProgram,
    pub abilities: Vec<AbilityId>,
    pub appraisal: Appraisal,
    /// Where those lie in the catalog, with the abilities that they grant or set up.
    numbered: Range<usize>,
    /// The tests of printed facts that those abilities, and the ones they grant, make.
    tests: Vec<u16>,
    features: Features,
}

/// What a pool calls a card. For a card of its library that is the library id. A stored game may bring another version
/// of a card, which has the same id and a key of its own.
pub type CardKey = u16;

/// The cards that a pool can play. They are only ever added, so games in progress are not disturbed.
pub struct Catalog {
    cards: Vec<CardCode>,
    /// By key.
    card_index: Vec<Option<u16>>,
    abilities: Vec<AbilityCode>,
    tests: Vec<Filter>,
    test_index: HashMap<Filter, u16>,
    /// The tests that a card has no trait and no name, and then that it lacks each trait that a card prints or gives.
    losses: Vec<Filter>,
    pub(crate) builtin: Builtin,
}

/// The abilities that belong to the rules.
#[derive(Default)]
pub(crate) struct Builtin {
    /// What each icon does. For shot, that is the damage after a cancel.
    pub icons: [AbilityId; Icon::COUNT],
    pub encore: AbilityId,
    /// The effect of an event with no text.
    pub blank_event: AbilityId,
    /// Paying to play a card, where markers can stand in for stock.
    pub payment: AbilityId,
    tests: Vec<u16>,
    /// How many abilities there are, which come first in the catalog.
    count: usize,
}

impl Default for Catalog {
    fn default() -> Catalog {
        let mut catalog = Catalog {
            cards: Vec::new(),
            card_index: Vec::new(),
            abilities: Vec::new(),
            tests: vec![Filter::Any { of: Vec::new() }],
            test_index: HashMap::new(),
            losses: [Filter::AnyTrait, Filter::AnyName]
                .map(|any| Filter::Not { filter: Box::new(any) })
                .into(),
            builtin: Builtin::default(),
        };
        catalog.builtin = builtin::lower(&mut catalog);
        catalog
    }
}

impl Catalog {
    /// Adds a card with its id for a key, unless that key is already here.
    pub fn add(&mut self, printed: CardProgram) -> Result<(), String> {
        self.add_as(printed.id, printed)
    }

    /// Adds a card, unless the key is already here.
    pub fn add_as(&mut self, key: CardKey, mut printed: CardProgram) -> Result<(), String> {
        let (id, first) = (printed.id, self.abilities.len());
        if !(1..=MAX_CARD_ID).contains(&printed.id) {
            return Err(format!("{}: its id {id} is not between 1 and {MAX_CARD_ID}", printed.number));
        }
        if !(0..=MAX_POWER).contains(&printed.power) {
            return Err(format!("{}: its power is not between 0 and {MAX_POWER}", printed.number));
        }
        if self.card(key).is_some() {
            return Ok(());
        }
        printed.traits.iter().try_for_each(|name| self.know_trait(name))?;
        let mut lowering = lower::Lowering::new(self, printed.id);
        let abilities: Result<Vec<_>, _> =
            printed.abilities.drain(..).map(|ability| lowering.ability(ability)).collect();
        let abilities = abilities.map_err(|reason| format!("{}: {reason}", printed.number))?;
        let (tests, features) = (lowering.tests, lowering.features);
        self.card_index.resize(self.card_index.len().max(usize::from(key) + 1), None);
        self.card_index[usize::from(key)] = Some(self.cards.len() as u16);
        self.cards.push(CardCode {
            appraisal: Appraisal::of(self, &printed, &abilities, &tests),
            printed,
            abilities,
            numbered: first..self.abilities.len(),
            tests,
            features,
        });
        Ok(())
    }

    /// The abilities that the card prints, and those that they grant or set up.
    pub(crate) fn abilities_of(&self, origin: u16) -> impl Iterator<Item = &AbilityCode> {
        self.abilities.iter().filter(move |code| code.origin == origin)
    }

    /// The ability that has this number on the card, or else among the rules' own.
    pub(crate) fn numbered(&self, card: Option<&CardCode>, number: i16) -> Option<AbilityId> {
        let mut indices = card.map_or(0..self.builtin.count, |card| card.numbered.clone());
        indices.find(|&index| self.abilities[index].number == number).map(|index| AbilityId(index as u16))
    }

    pub(crate) fn card(&self, key: CardKey) -> Option<&CardCode> {
        self.card_index.get(usize::from(key))?.map(|index| &self.cards[usize::from(index)])
    }
}

impl Index<AbilityId> for Catalog {
    type Output = AbilityCode;

    fn index(&self, id: AbilityId) -> &AbilityCode {
        &self.abilities[usize::from(id.0)]
    }
}
