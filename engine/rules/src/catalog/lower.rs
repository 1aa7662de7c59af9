//! Lowers abilities, and refuses what the engine could not run exactly.

use super::code::{
    AbilityCode, AbilityId, AbilityKind, Alteration, ChangeCode, ClauseCode, Guard, Keywords, LAYERS, Label,
    Op, channel, layer,
};
use super::facts::{NO_NAMES, NO_TRAITS};
use super::lower_queries::{Read, layer_of};
use super::reads::{Facts, Reads};
use super::{Catalog, Features, shorten};
use crate::ids::SlotSet;
use crate::program::*;
use std::sync::Arc;
use strum::VariantArray;

pub(super) type Lowered<T = ()> = Result<T, String>;

/// The state of lowering one card.
pub(super) struct Lowering<'a> {
    pub catalog: &'a mut Catalog,
    origin: u16,
    abilities: i16,
    pub tests: Vec<u16>,
    pub features: Features,
    /// What the queries lowered since this was last cleared read.
    pub read: Read,
}

fn is_character_encore(body: &Body) -> bool {
    let Body::Encore { cost } = body else { return false };
    let characters = Cards::Where {
        cards: Box::new(Cards::Zone { who: Who::You, zone: Zone::Hand }),
        filter: Box::new(Filter::Kind { kind: Kind::Character }),
    };
    let [Cost::Move { cards, count: 1, to, .. }] = &cost[..] else { return false };
    *cards == characters && to.zone() == Zone::WaitingRoom
}

impl<'a> Lowering<'a> {
    pub fn new(catalog: &'a mut Catalog, origin: u16) -> Self {
        Lowering {
            catalog,
            origin,
            abilities: 0,
            tests: Vec::new(),
            features: Features::default(),
            read: Read::default(),
        }
    }

    pub fn ability(&mut self, ability: Ability) -> Lowered<AbilityId> {
        let Ability { text, keywords, zones, body } = ability;
        let zones = if zones.is_empty() { vec![Zone::Stage, Zone::Climax] } else { zones };
        let mut code = AbilityCode {
            keywords: Keywords::of(&keywords),
            is_character_encore: is_character_encore(&body),
            zones: zones.iter().fold(0, |bits, &zone| bits | 1 << zone as u16),
            ..self.blank(&text, AbilityKind::Effect)
        };
        let mut script = self.script(&text, code.keywords);
        code.kind = script.body(body, code.zones)?;
        code.ops = script.ops;
        self.keep(code)
    }

    /// An ability with no operations, which takes the card's next number.
    pub fn blank(&mut self, text: &str, kind: AbilityKind) -> AbilityCode {
        self.abilities += 1;
        AbilityCode {
            text: text.into(),
            origin: self.origin,
            number: if self.origin == 0 { -self.abilities } else { self.abilities },
            keywords: Keywords::NONE,
            is_character_encore: false,
            zones: 0,
            kind,
            ops: Vec::new(),
        }
    }

    pub fn keep(&mut self, code: AbilityCode) -> Lowered<AbilityId> {
        let id =
            u16::try_from(self.catalog.abilities.len()).map_err(|_| "the pool has too many abilities")?;
        self.catalog.abilities.push(code);
        Ok(AbilityId(id))
    }

    /// For the abilities of the rules that no program can state.
    pub fn ops(&mut self, id: AbilityId) -> &mut Vec<Op> {
        &mut self.catalog.abilities[usize::from(id.0)].ops
    }

    /// Lowers the queries of a replacement, and takes out any effects that it has.
    pub fn replacement(&mut self, rule: &mut Replacement) -> Lowered<Vec<Effect>> {
        self.features.replacements = true;
        match rule {
            Replacement::MarkersPay { markers: 0, .. } | Replacement::DiscardPays { cards: 0, .. } => {
                return Err("nothing stands in for a cost".into());
            }
            Replacement::MarkersPay { cost, .. } | Replacement::DiscardPays { cost, .. } => {
                self.filter(&mut cost.payer)?
            }
            Replacement::IconTargets { cards, .. } => self.cards(cards)?,
            Replacement::Shield { source, .. } | Replacement::Milling { source, .. } => {
                self.filter(source)?
            }
            Replacement::AttackDamage { effects } => return Ok(std::mem::take(effects)),
            Replacement::DamageFromBottom
            | Replacement::ShotDamage { .. }
            | Replacement::LosingLevel { .. } => {}
        }
        Ok(Vec::new())
    }

    /// Lowers a CONT. `zones` has a bit for each zone that it works in.
    pub fn cont(&mut self, clauses: Vec<Clause>, zones: u16) -> Lowered<AbilityKind> {
        let mut layers: [Vec<Arc<ClauseCode>>; LAYERS] = Default::default();
        for Clause { condition, mut targets, changes } in clauses {
            // Any test of printed facts reads labels.
            self.read = Read { facts: Facts::LABELS, ..Read::default() };
            let (guard, conditions) = self.guard(condition, zones)?;
            self.cards(&mut targets)?;
            let shared = self.read;
            let mut by_layer: [Option<ClauseCode>; LAYERS] = Default::default();
            for change in changes {
                self.read = shared;
                let change = self.change(change)?;
                let layer = match change {
                    ChangeCode::Stat(stat, _) => layer_of(stat),
                    ChangeCode::Fixed(alteration) => alteration.layer(),
                    ChangeCode::ThisAbility => return Err("a CONT cannot give itself".into()),
                };
                let layer = self.layer_after_reads(layer, &change)?;
                self.features.layers |= 1 << layer;
                let clause = by_layer[layer].get_or_insert_with(|| ClauseCode {
                    guard,
                    reads: Reads::NOTHING,
                    facts_read: Facts::NONE,
                    facts_changed: Facts::NONE,
                    conditions: conditions.clone(),
                    targets: targets.clone(),
                    changes: Vec::new(),
                });
                clause.reads |= self.read.parts;
                clause.facts_read |= self.read.facts;
                clause.facts_changed |= self.facts_changed(&change);
                clause.changes.push(change);
            }
            layers.iter_mut().zip(by_layer).for_each(|(layer, clause)| layer.extend(clause.map(Arc::new)));
        }
        Ok(AbilityKind::Cont { layers })
    }

    /// The layer in which a change of `layer` applies, given what it reads.
    fn layer_after_reads(&mut self, layer: usize, change: &ChangeCode) -> Lowered<usize> {
        if self.read.layer < Some(layer) {
            return Ok(layer);
        }
        match (layer, change) {
            _ if self.read.layer > Some(layer) || self.read.is_final => {}
            (layer::LEVELS, _) => return Ok(layer::DEPENDENT_LEVELS),
            (layer::POWER, ChangeCode::Stat(Stat::Power, _)) => return Ok(layer::DEPENDENT_POWER),
            (layer::ABILITIES, _) => {
                self.features.interdependent = true;
                return Ok(layer);
            }
            _ => {}
        }
        Err("a CONT reads a stat that is not settled before the change it makes".into())
    }

    fn facts_changed(&self, change: &ChangeCode) -> Facts {
        match *change {
            ChangeCode::Stat(stat, _) | ChangeCode::Fixed(Alteration::Stat(stat, _)) => Facts::of_stat(stat),
            ChangeCode::Fixed(Alteration::Icon(_)) => Facts::ICONS,
            ChangeCode::Fixed(Alteration::Label(_)) => Facts::LABELS,
            ChangeCode::Fixed(Alteration::Flag(_) | Alteration::Shot) | ChangeCode::ThisAbility => {
                Facts::NONE
            }
            ChangeCode::Fixed(Alteration::Ability(ability)) => {
                let has_keyword = self.catalog[ability].keywords.without(Keyword::Encore).any();
                let mut facts = if has_keyword { Facts::KEYWORDS } else { Facts::NONE };
                self.catalog[ability].clauses_before_power().for_each(|clause| facts |= clause.facts_changed);
                facts
            }
        }
    }

    /// Splits a clause's condition into a guard and the parts left over, whose reads it leaves noted.
    fn guard(&mut self, condition: Option<Condition>, zones: u16) -> Lowered<(Guard, Vec<Condition>)> {
        let parts = match condition {
            Some(Condition::All { of }) => of,
            other => other.into_iter().collect(),
        };
        let mut guard = Guard { zones, slots: SlotSet::ALL, turns: [true; 2], reads: Reads::NOTHING };
        let (mut rest, mut reads) = (Vec::new(), Reads::NOTHING);
        for mut part in parts {
            self.read.parts = Reads::NOTHING;
            self.condition(&mut part)?;
            if shorten::absorb(&mut guard, &part) {
                guard.reads |= self.read.parts;
            } else {
                reads |= self.read.parts;
                rest.push(part);
            }
        }
        self.read.parts = reads;
        Ok((guard, rest))
    }

    /// Lowers the triggers, and returns the channels that they listen on.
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
        self.features.channels |= channels;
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
                self.features.labels = true;
                label.trait_name().map(|name| self.catalog.know_trait(name)).transpose()?;
                let label = Label { test: self.test(&label)?, origin: self.origin };
                return Ok(ChangeCode::Fixed(Alteration::Label(label)));
            }
            Change::ThisAbility => return Ok(ChangeCode::ThisAbility),
            Change::Label { label } => {
                let losses = [(Filter::AnyTrait, NO_TRAITS), (Filter::AnyName, NO_NAMES)];
                let (_, test) = losses
                    .into_iter()
                    .find(|(any, _)| label.is_lack_of(any))
                    .ok_or_else(|| format!("no card can gain {label:?}"))?;
                // A loss can undo the reason for a gain, which no order of layers allows for.
                (self.features.labels, self.features.interdependent) = (true, true);
                return Ok(ChangeCode::Fixed(Alteration::Label(Label { test, origin: self.origin })));
            }
            Change::Ability { mut ability } => {
                if ability.zones.is_empty() {
                    ability.zones = Zone::VARIANTS.to_vec();
                }
                let outer = self.read;
                let change = ChangeCode::Fixed(Alteration::Ability(self.ability(*ability)?));
                self.read = outer;
                self.features.interdependent |= self.facts_changed(&change).meets(Facts::BEFORE_ABILITIES);
                return Ok(change);
            }
        };
        self.quantity(&mut amount)?;
        Ok(ChangeCode::Stat(stat, amount))
    }
}
