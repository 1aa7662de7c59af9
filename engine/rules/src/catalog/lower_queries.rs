//! Lowers queries to their shortest form, and notes what they read.

use super::code::{Alteration, SCRATCH, layer};
use super::facts::LOSS;
use super::lower::{Lowered, Lowering};
use super::reads::{Facts, Reads, Tier};
use super::{Catalog, shorten};
use crate::program::*;

/// What some queries read.
#[derive(Clone, Copy, Default)]
pub(super) struct Read {
    pub parts: Reads,
    pub facts: Facts,
    /// The latest layer of a stat among it.
    pub layer: Option<usize>,
    /// Whether it is power or an Encore, which no change of their own layer may read.
    pub is_final: bool,
}

pub(super) fn layer_of(stat: Stat) -> usize {
    Alteration::Stat(stat, 0).layer()
}

fn is_printed(filter: &Filter) -> bool {
    match filter {
        Filter::Kind { .. }
        | Filter::Color { .. }
        | Filter::Trait { .. }
        | Filter::Name { .. }
        | Filter::NameHas { .. } => true,
        Filter::All { of } | Filter::Any { of } => !of.is_empty() && of.iter().all(is_printed),
        _ => false,
    }
}

/// A program's variable, or the scratch one that icons use.
pub(super) fn variable(index: u8) -> Lowered<u8> {
    if index <= SCRATCH { Ok(index) } else { Err(format!("an ability has only {VARIABLES} variables")) }
}

fn slots_exist(slots: &[u8]) -> Lowered {
    if slots.iter().all(|&slot| slot < 5) { Ok(()) } else { Err(format!("{slots:?} are not all slots")) }
}

impl Lowering<'_> {
    fn read_layer(&mut self, layer: usize, facts: Facts) {
        self.read.layer = self.read.layer.max(Some(layer));
        self.read.facts |= facts;
        self.read.parts |= Reads::tier(Tier::of_layer(layer));
    }

    fn read_stat(&mut self, stat: Stat) {
        self.read_layer(layer_of(stat), Facts::of_stat(stat));
        self.read.is_final |= stat == Stat::Power;
    }

    pub fn place(&mut self, place: &mut Place) -> Lowered {
        match place {
            Place::Top { zone: Zone::Stage | Zone::Markers } => {
                Err("the stage and the markers have no top".into())
            }
            Place::Top { .. }
            | Place::Deck
            | Place::Bottom { zone: Zone::Deck | Zone::Clock | Zone::Stock }
            | Place::FaceDown { zone: Zone::Level | Zone::Memory } => Ok(()),
            Place::Bottom { .. } | Place::FaceDown { .. } => Err(format!("no card can go to {place:?}")),
            Place::Stage { slots, .. } => self.slots(slots),
            Place::Marker { under, .. } => self.cards(under),
        }
    }

    pub fn slots(&mut self, slots: &mut Slots) -> Lowered {
        match slots {
            Slots::Among { slots, .. } => slots_exist(slots),
            Slots::Of { cards } | Slots::Facing { cards } => self.cards(cards),
        }
    }

    fn read_plays(&mut self) {
        self.features.reads_plays = true;
        self.read.parts |= Reads::TURN;
    }

    fn read_pile(&mut self, who: Who, zone: Zone) {
        self.read.parts |=
            Reads::zone(zone) | if who == Who::Opponent { Reads::ACROSS } else { Reads::NOTHING };
    }

    pub fn cards(&mut self, cards: &mut Cards) -> Lowered {
        match cards {
            Cards::This | Cards::Subject | Cards::Other | Cards::Target => {}
            Cards::Var { index } => *index = variable(*index)?,
            Cards::BattleOpponent | Cards::Attacker | Cards::Defender | Cards::InBattle => {
                self.read.parts |= Reads::BATTLE | Reads::ACROSS;
            }
            Cards::Facing { of } => {
                self.read.parts |= Reads::zone(Zone::Stage) | Reads::SLOTS | Reads::ACROSS;
                self.cards(of)?;
            }
            Cards::InFront { of } | Cards::Behind { of } => {
                self.read.parts |= Reads::zone(Zone::Stage) | Reads::SLOTS;
                self.cards(of)?;
            }
            Cards::Markers { of } => {
                self.read.parts |= Reads::zone(Zone::Markers);
                self.cards(of)?;
            }
            Cards::Zone { who, zone } => self.read_pile(*who, *zone),
            Cards::Top { who, zone, count } | Cards::Bottom { who, zone, count } => {
                self.read_pile(*who, *zone);
                self.quantity(count)?;
            }
            Cards::Where { cards: among, filter } => {
                self.cards(among)?;
                self.filter(filter)?;
                if let Some(shorter) = shorten::cards(cards) {
                    *cards = shorter;
                }
            }
            Cards::Selected(_) => {}
            Cards::OfIcon { usual, .. } => self.cards(usual)?,
            Cards::Union { of } => of.iter_mut().try_for_each(|cards| self.cards(cards))?,
        }
        Ok(())
    }

    pub fn filter(&mut self, filter: &mut Filter) -> Lowered {
        if is_printed(filter) {
            *filter = Filter::Printed(self.test(filter)?);
        }
        if let Filter::All { of } = filter {
            let printed: Vec<Filter> = of.extract_if(.., |part| is_printed(part)).collect();
            if !printed.is_empty() {
                of.insert(0, Filter::All { of: printed });
            }
        }
        match filter {
            Filter::All { of } | Filter::Any { of } => {
                of.iter_mut().try_for_each(|filter| self.filter(filter))?
            }
            Filter::Not { filter } => self.filter(filter)?,
            Filter::Stat { stat, value, .. } => {
                self.read_stat(*stat);
                self.quantity(value)?;
            }
            Filter::State { .. } => {
                self.read.parts |= Reads::STATES | Reads::zone(Zone::Stage);
            }
            Filter::Slot { slots } => {
                self.read.parts |= Reads::zone(Zone::Stage) | Reads::SLOTS;
                slots_exist(slots)?;
            }
            Filter::InZone { zone } => self.read.parts |= Reads::zone(*zone),
            Filter::Among { cards }
            | Filter::Namesake { cards }
            | Filter::SharesTrait { cards }
            | Filter::SharesColor { cards } => self.cards(cards)?,
            Filter::Icon { .. } | Filter::Icons { .. } => self.read_layer(layer::LEVELS, Facts::ICONS),
            Filter::Keyword { keyword } => {
                self.read_layer(layer::ABILITIES, Facts::KEYWORDS);
                self.read.is_final |= *keyword == Keyword::Encore;
            }
            Filter::CharacterEncore => {
                self.read_layer(layer::ABILITIES, Facts::NONE);
                self.read.is_final = true;
            }
            Filter::PlayedEventName => self.read_plays(),
            Filter::Marked => self.read.parts |= Reads::zone(Zone::Markers),
            Filter::FromHandThisTurn => {
                self.read.parts |= Reads::TURN | Reads::zone(Zone::Stage);
            }
            // Every effect reads labels, and is computed anew when a card is turned over.
            Filter::Kind { .. }
            | Filter::Color { .. }
            | Filter::Trait { .. }
            | Filter::Name { .. }
            | Filter::NameHas { .. }
            | Filter::Printed(_)
            | Filter::AnyTrait
            | Filter::AnyName
            | Filter::FaceUp
            | Filter::Master { .. }
            | Filter::This
            | Filter::Lacks(_) => {}
        }
        Ok(())
    }

    pub fn test(&mut self, filter: &Filter) -> Lowered<u16> {
        let Catalog { tests, test_index, .. } = self.catalog;
        let next = u16::try_from(tests.len())
            .ok()
            .filter(|&next| next < LOSS)
            .ok_or("the pool's cards name too many things")?;
        let index = *test_index.entry(filter.clone()).or_insert(next);
        if index == next {
            tests.push(filter.clone());
        }
        self.tests.push(index);
        Ok(index)
    }

    pub fn quantity(&mut self, quantity: &mut Quantity) -> Lowered {
        self.parts_of(quantity)?;
        if let Some(shorter) = shorten::quantity(quantity) {
            *quantity = shorter;
        }
        Ok(())
    }

    fn parts_of(&mut self, quantity: &mut Quantity) -> Lowered {
        match quantity {
            Quantity::Number { .. } | Quantity::Damage | Quantity::Noted | Quantity::PerCard { .. } => Ok(()),
            Quantity::Attacks | Quantity::Turn => {
                self.read.parts |= Reads::BATTLE | Reads::TURN;
                Ok(())
            }
            Quantity::Count { cards }
            | Quantity::Traits { cards }
            | Quantity::Colors { cards }
            | Quantity::Names { cards } => self.cards(cards),
            Quantity::Icons { cards, .. } => {
                self.read_layer(layer::LEVELS, Facts::ICONS);
                self.cards(cards)
            }
            Quantity::Total { stat, cards }
            | Quantity::Highest { stat, cards }
            | Quantity::Lowest { stat, cards } => {
                self.read_stat(*stat);
                self.cards(cards)
            }
            Quantity::Sum { of } | Quantity::Product { of } => {
                of.iter_mut().try_for_each(|part| self.quantity(part))
            }
            Quantity::If { condition, then, otherwise } => {
                self.condition(condition)?;
                self.quantity(then)?;
                self.quantity(otherwise)
            }
        }
    }

    pub fn optional_condition(&mut self, condition: &mut Option<Condition>) -> Lowered {
        condition.iter_mut().try_for_each(|condition| self.condition(condition))
    }

    pub fn condition(&mut self, condition: &mut Condition) -> Lowered {
        match condition {
            Condition::All { of } | Condition::Any { of } => {
                of.iter_mut().try_for_each(|part| self.condition(part))?
            }
            Condition::Not { condition } => self.condition(condition)?,
            Condition::Exists { cards } => self.cards(cards)?,
            Condition::Compare { left, right, .. } => {
                self.quantity(left)?;
                self.quantity(right)?;
            }
            Condition::Turn { .. } => self.read.parts |= Reads::TURN,
            Condition::Phase { .. } => self.read.parts |= Reads::PHASE,
            Condition::Played { filter } if is_printed(filter) => {
                self.read_plays();
                self.filter(filter)?;
            }
            Condition::Played { .. } => return Err("only printed facts of a played card are known".into()),
            Condition::Done | Condition::Canceled | Condition::Tally { .. } => {}
        }
        if let Some(shorter) = shorten::condition(condition) {
            *condition = shorter;
        }
        Ok(())
    }
}
