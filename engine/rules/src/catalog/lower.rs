//! Lowers abilities and the queries in them, and refuses what the engine could not run exactly.

use super::Catalog;
use super::code::{
    AbilityCode, AbilityId, AbilityKind, Alteration, ChangeCode, ClauseCode, LAYERS, Label, Op, channel,
    layer,
};
use super::reads::Reads;
use crate::program::*;
use crate::state::frame::SCRATCH;

pub(super) type Lowered<T = ()> = Result<T, String>;

/// The state of lowering one card.
pub(super) struct Lowering<'a> {
    catalog: &'a mut Catalog,
    origin: u16,
    abilities: i16,
    pub tests: Vec<u16>,
    /// One bit for each layer that a CONT of the card uses.
    pub layers: u8,
    /// What the queries lowered since these were last cleared read, and the latest layer of a stat among it.
    reads: Reads,
    layer_read: Option<usize>,
}

fn layer_of(stat: Stat) -> usize {
    match stat {
        Stat::Level | Stat::Cost => layer::LEVELS,
        Stat::Power | Stat::Soul => layer::POWER,
    }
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

/// The shorter form of a lowered `where`, if it has one.
fn matching(among: &Cards, filter: &Filter) -> Option<Cards> {
    let &Cards::Zone { who, zone } = among else { return None };
    let parts = if let Filter::All { of } = filter { of } else { std::slice::from_ref(filter) };
    match *parts {
        [Filter::Printed(test)] => Some(Cards::Matching { who, zone, test, others: false }),
        [Filter::Printed(test), Filter::Not { ref filter }] if **filter == Filter::This => {
            Some(Cards::Matching { who, zone, test, others: true })
        }
        _ => None,
    }
}

/// A program's variable, or the scratch one that icons use.
pub(super) fn variable(index: u8) -> Lowered<u8> {
    if index <= SCRATCH { Ok(index) } else { Err(format!("an ability has only {VARIABLES} variables")) }
}

fn slots_exist(slots: &[u8]) -> Lowered {
    if slots.iter().all(|&slot| slot < 5) { Ok(()) } else { Err(format!("{slots:?} are not all slots")) }
}

impl<'a> Lowering<'a> {
    pub fn new(catalog: &'a mut Catalog, origin: u16) -> Self {
        Lowering {
            catalog,
            origin,
            abilities: 0,
            tests: Vec::new(),
            layers: 0,
            reads: Reads::NOTHING,
            layer_read: None,
        }
    }

    pub fn ability(&mut self, ability: Ability) -> Lowered<AbilityId> {
        self.abilities += 1;
        let number = if self.origin == 0 { -self.abilities } else { self.abilities };
        let Ability { text, keywords, zones, body } = ability;
        let zones = if zones.is_empty() { vec![Zone::Stage, Zone::Climax] } else { zones };
        let mut script = self.script(&text, keywords.contains(&Keyword::Change));
        let kind = script.body(body, zones.contains(&Zone::Hand))?;
        let ops = script.ops;
        let zones = zones.iter().fold(0, |bits, &zone| bits | 1 << zone as u16);
        let id =
            u16::try_from(self.catalog.abilities.len()).map_err(|_| "the pool has too many abilities")?;
        self.catalog.abilities.push(AbilityCode {
            text,
            origin: self.origin,
            number,
            keywords,
            zones,
            kind,
            ops,
        });
        Ok(AbilityId(id))
    }

    /// Makes an event's effect into an icon's, which leaves its card in the resolution zone.
    pub fn keep_card(&mut self, id: AbilityId) {
        self.catalog.abilities[usize::from(id.0)].ops.pop_if(|op| matches!(op, Op::DiscardEvent));
    }

    pub fn cont(&mut self, clauses: Vec<Clause>, off_field: bool) -> Lowered<AbilityKind> {
        let mut layers: [Vec<ClauseCode>; LAYERS] = Default::default();
        let mut reads = Reads::NOTHING;
        for Clause { mut condition, mut targets, changes } in clauses {
            (self.reads, self.layer_read) = (Reads::NOTHING, None);
            self.optional_condition(&mut condition)?;
            self.cards(&mut targets)?;
            let shared_layer = self.layer_read;
            let mut by_layer: [Vec<ChangeCode>; LAYERS] = Default::default();
            for change in changes {
                self.layer_read = shared_layer;
                let change = self.change(change)?;
                let layer = match change {
                    ChangeCode::Stat(stat, _) => layer_of(stat),
                    ChangeCode::Fixed(Alteration::Icon(_)) => layer::LEVELS,
                    ChangeCode::Fixed(Alteration::Label(_)) => layer::LABELS,
                    ChangeCode::Fixed(_) => layer::ABILITIES,
                };
                let layer = match (layer, self.layer_read) {
                    (layer::LEVELS, Some(layer::LEVELS)) if off_field => layer::DEPENDENT_LEVELS_OFF_FIELD,
                    (layer::LEVELS, Some(layer::LEVELS)) => layer::DEPENDENT_LEVELS,
                    _ => layer,
                };
                self.layers |= 1 << layer;
                if self.layer_read >= Some(layer) {
                    return Err("a CONT reads a stat that is not settled before the change it makes".into());
                }
                by_layer[layer].push(change);
            }
            reads |= self.reads;
            for (layer, changes) in layers.iter_mut().zip(by_layer).filter(|(_, changes)| !changes.is_empty())
            {
                layer.push(ClauseCode { condition: condition.clone(), targets: targets.clone(), changes });
            }
        }
        Ok(AbilityKind::Cont { layers, reads })
    }

    /// Returns the channels that the triggers listen on.
    pub fn triggers(&mut self, triggers: &mut [Trigger]) -> Lowered<u32> {
        let mut channels = 0;
        for trigger in triggers {
            if (trigger.event == Happening::Begins) != trigger.phase.is_some() {
                return Err("a trigger names a phase exactly when it is `begins`".into());
            }
            for filter in [&mut trigger.subject, &mut trigger.other, &mut trigger.host].into_iter().flatten()
            {
                self.filter(filter)?;
            }
            channels |= 1 << channel(trigger.event, trigger.phase);
        }
        Ok(channels)
    }

    pub fn change(&mut self, change: Change) -> Lowered<ChangeCode> {
        let (stat, mut amount) = match change {
            Change::Power { amount } => (Stat::Power, amount),
            Change::Soul { amount } => (Stat::Soul, amount),
            Change::Level { amount } => (Stat::Level, amount),
            Change::Cost { amount } => (Stat::Cost, amount),
            Change::Icon { icon } => return Ok(ChangeCode::Fixed(Alteration::Icon(icon))),
            Change::Flag { flag } => return Ok(ChangeCode::Fixed(Alteration::Flag(flag))),
            Change::Label {
                label: label @ (Filter::Trait { .. } | Filter::Name { .. } | Filter::Color { .. }),
            } => {
                let label = Label { test: self.test(&label)?, origin: self.origin };
                return Ok(ChangeCode::Fixed(Alteration::Label(label)));
            }
            Change::Label { label } => return Err(format!("no card can gain {label:?}")),
            Change::Ability { ability } => {
                let outer = (self.reads, self.layer_read);
                let id = self.ability(*ability)?;
                (self.reads, self.layer_read) = outer;
                return Ok(ChangeCode::Fixed(Alteration::Ability(id)));
            }
        };
        self.quantity(&mut amount)?;
        Ok(ChangeCode::Stat(stat, amount))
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

    fn read_pile(&mut self, who: Who, zone: Zone) {
        self.reads |= Reads::zone(zone) | if who == Who::Opponent { Reads::ACROSS } else { Reads::NOTHING };
    }

    pub fn cards(&mut self, cards: &mut Cards) -> Lowered {
        match cards {
            Cards::This | Cards::Subject | Cards::Other | Cards::Target => {}
            Cards::Var { index } => *index = variable(*index)?,
            Cards::BattleOpponent | Cards::Attacker | Cards::Defender | Cards::InBattle => {
                self.reads |= Reads::BATTLE | Reads::ACROSS;
            }
            Cards::Facing { of } => {
                self.reads |= Reads::zone(Zone::Stage) | Reads::ACROSS;
                self.cards(of)?;
            }
            Cards::InFront { of } | Cards::Behind { of } => {
                self.reads |= Reads::zone(Zone::Stage);
                self.cards(of)?;
            }
            Cards::Markers { of } => {
                self.reads |= Reads::zone(Zone::Markers);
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
                if let Some(matching) = matching(among, filter) {
                    *cards = matching;
                }
            }
            Cards::Matching { .. } => {}
            Cards::Union { of } => of.iter_mut().try_for_each(|cards| self.cards(cards))?,
        }
        Ok(())
    }

    fn filter(&mut self, filter: &mut Filter) -> Lowered {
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
                self.layer_read = self.layer_read.max(Some(layer_of(*stat)));
                self.quantity(value)?;
            }
            Filter::State { .. } => {
                self.reads |= Reads::STATES | Reads::zone(Zone::Stage);
            }
            Filter::Slot { slots } => {
                self.reads |= Reads::zone(Zone::Stage);
                slots_exist(slots)?;
            }
            Filter::InZone { zone } => self.reads |= Reads::zone(*zone),
            Filter::Among { cards } | Filter::Namesake { cards } => self.cards(cards)?,
            Filter::Icon { .. } => self.layer_read = self.layer_read.max(Some(layer::LEVELS)),
            Filter::Keyword { .. } => self.layer_read = self.layer_read.max(Some(layer::ABILITIES)),
            Filter::Marked => self.reads |= Reads::zone(Zone::Markers),
            Filter::FromHandThisTurn => {
                self.reads |= Reads::TURN | Reads::zone(Zone::Stage);
            }
            _ => {}
        }
        Ok(())
    }

    fn test(&mut self, filter: &Filter) -> Lowered<u16> {
        let Catalog { tests, test_index, .. } = self.catalog;
        let next = u16::try_from(tests.len()).map_err(|_| "the pool's cards name too many things")?;
        let index = *test_index.entry(filter.clone()).or_insert(next);
        if index == next {
            tests.push(filter.clone());
        }
        self.tests.push(index);
        Ok(index)
    }

    pub fn quantity(&mut self, quantity: &mut Quantity) -> Lowered {
        match quantity {
            Quantity::Number { .. } | Quantity::Damage | Quantity::Noted => Ok(()),
            Quantity::Count { cards } | Quantity::Colors { cards } | Quantity::Names { cards } => {
                self.cards(cards)
            }
            Quantity::Icons { cards, .. } => {
                self.layer_read = self.layer_read.max(Some(layer::LEVELS));
                self.cards(cards)
            }
            Quantity::Total { stat, cards } => {
                self.layer_read = self.layer_read.max(Some(layer_of(*stat)));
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
            Condition::Turn { .. } => self.reads |= Reads::TURN,
            Condition::Phase { .. } => self.reads |= Reads::PHASE,
            Condition::Done | Condition::Canceled => {}
        }
        Ok(())
    }
}
