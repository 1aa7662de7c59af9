//! A pair of decks, with every question about their printed cards answered in advance as a set of cards.

use super::code::{AbilityId, AbilityKind, CHANNELS, LAYERS, channel};
use super::{CardCode, Catalog};
use crate::action::ACTS_PER_SLOT;
use crate::ids::{Card, CardSet, DECK_SIZE, PerCard, Seat};
use crate::program::{CardProgram, Color, Filter, Icon, Kind, Zone};
use crate::settings::Rules;
use strum::{EnumCount, VariantArray};

pub(crate) const TABULATED: usize = 8;

/// The printed numbers that play reads most.
#[derive(Clone, Copy, Default)]
pub(crate) struct Face {
    pub power: i32,
    pub level: u8,
    pub cost: u8,
    pub soul: u8,
    /// The lowest-numbered copy of this card, which stands for them all.
    pub first_copy: Card,
    pub copies: u8,
}

/// The cards whose printed AUTOs listen on one channel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listeners {
    /// Only for events of which they are the subject.
    pub for_self: CardSet,
    pub on_field: CardSet,
    pub elsewhere: CardSet,
}

/// The cards with printed ACTs of one timing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Acts {
    pub any: CardSet,
    /// Those with one that action ids may be unable to name.
    pub unnamed: CardSet,
}

/// Abilities that the rules switch off are left out of every set here.
#[derive(Default)]
pub struct Matchup {
    pub(crate) ids: PerCard<u16>,
    pub(crate) faces: PerCard<Face>,
    /// The faces' levels and costs again, as columns.
    pub(crate) levels: PerCard<u16>,
    pub(crate) costs: PerCard<u16>,
    /// The cards whose printed level, and whose printed cost, is at most each number below [`TABULATED`].
    pub(crate) level_at_most: [CardSet; TABULATED],
    pub(crate) cost_at_most: [CardSet; TABULATED],
    /// Those with a higher level or cost than that.
    pub(crate) untabulated: CardSet,
    pub(crate) cards: CardSet,
    pub(crate) characters: CardSet,
    pub(crate) events: CardSet,
    pub(crate) climaxes: CardSet,
    pub(crate) counter_events: CardSet,
    pub(crate) colors: [CardSet; Color::COUNT],
    pub(crate) icons: [CardSet; Icon::COUNT],
    /// By [`Filter::Printed`]'s index.
    pub(crate) answers: Vec<CardSet>,
    pub(crate) listeners: [Listeners; CHANNELS],
    /// The cards with a CONT that works in each zone, and with one in each layer.
    pub(crate) conts_in: [CardSet; Zone::COUNT],
    pub(crate) conts_of_layer: [CardSet; LAYERS],
    /// One bit for each layer that any CONT, printed or granted, can use.
    pub(crate) layers: u8,
    /// The lowest-numbered card of each card's printed name, which stands for the name.
    pub(crate) names: PerCard<Card>,
    /// For the main phase, and for the counter step.
    pub(crate) acts: [Acts; 2],
    abilities: Vec<AbilityId>,
    /// Where each card's abilities start, where its CONTs end, and where the rest do.
    ability_ranges: PerCard<[u16; 3]>,
}

impl Matchup {
    /// `decks` holds library ids, in any order. Deck-building limits are the caller's to check.
    pub fn new(catalog: &Catalog, rules: &Rules, decks: &[Vec<u16>; 2]) -> Result<Matchup, String> {
        let mut matchup =
            Matchup { answers: vec![CardSet::EMPTY; catalog.tests.len()], ..Matchup::default() };
        let mut kinds: Vec<(&CardCode, CardSet)> = Vec::new();
        for seat in Seat::BOTH {
            let mut ids = decks[seat].clone();
            if ids.len() > DECK_SIZE {
                return Err(format!("a side has {} cards, and at most {DECK_SIZE} fit", ids.len()));
            }
            ids.sort_unstable();
            let mut next = 0;
            for run in ids.chunk_by(PartialEq::eq) {
                let code = catalog.card(run[0]).ok_or_else(|| format!("no card has the id {}", run[0]))?;
                let copies = (next..next + run.len()).map(|index| Card::at(seat, index as u8)).collect();
                matchup.add(catalog, rules, code, copies);
                kinds.push((code, copies));
                next += run.len();
            }
        }
        for &test in kinds.iter().flat_map(|(code, _)| &code.tests).chain(&catalog.builtin.tests) {
            let passing =
                kinds.iter().filter(|(code, _)| catalog.passes(&code.printed, test, std::iter::empty()));
            matchup.answers[usize::from(test)] = passing.map(|&(_, copies)| copies).collect();
        }
        for (code, copies) in &kinds {
            let namesakes = kinds.iter().filter(|(other, _)| other.printed.name == code.printed.name);
            let first = namesakes.map(|&(_, copies)| copies).collect::<CardSet>().first().unwrap_or_default();
            copies.into_iter().for_each(|card| matchup.names[card] = first);
            matchup.layers |= code.layers;
        }
        Ok(matchup)
    }

    fn add(&mut self, catalog: &Catalog, rules: &Rules, code: &CardCode, copies: CardSet) {
        let &CardProgram { id, kind, color, level, cost, power, soul, counter, .. } = &code.printed;
        let start = self.abilities.len() as u16;
        for &ability in code.abilities.iter().filter(|&&ability| catalog[ability].is_enabled(rules)) {
            self.abilities.push(ability);
            self.index_ability(catalog, code, ability, copies);
        }
        let is_cont = |ability: &AbilityId| matches!(catalog[*ability].kind, AbilityKind::Cont { .. });
        let own = &mut self.abilities[usize::from(start)..];
        own.sort_by_key(|ability| !is_cont(ability));
        let conts_end = start + own.partition_point(is_cont) as u16;
        for card in copies {
            (self.ids[card], self.levels[card], self.costs[card]) = (id, level.into(), cost.into());
            self.faces[card] = Face {
                power,
                level,
                cost,
                soul,
                first_copy: copies.first().unwrap_or(card),
                copies: copies.len() as u8,
            };
            self.ability_ranges[card] = [start, conts_end, self.abilities.len() as u16];
        }
        self.cards |= copies;
        for (table, number) in [(&mut self.level_at_most, level), (&mut self.cost_at_most, cost)] {
            table.iter_mut().skip(number.into()).for_each(|cards| *cards |= copies);
            if usize::from(number) >= TABULATED {
                self.untabulated |= copies;
            }
        }
        self.colors[color as usize] |= copies;
        match kind {
            Kind::Character => self.characters |= copies,
            Kind::Event => self.events |= copies,
            Kind::Climax => self.climaxes |= copies,
        }
        if counter && kind == Kind::Event {
            self.counter_events |= copies;
        }
        for &icon in &code.printed.triggers {
            self.icons[icon as usize] |= copies;
        }
    }

    fn index_ability(&mut self, catalog: &Catalog, card: &CardCode, ability: AbilityId, copies: CardSet) {
        let (code, kind) = (&catalog[ability], card.printed.kind);
        match &code.kind {
            AbilityKind::Cont { layers, .. } => {
                for &zone in Zone::VARIANTS.iter().filter(|&&zone| code.works_in(zone)) {
                    self.conts_in[zone as usize] |= copies;
                }
                for (cards, _) in
                    self.conts_of_layer.iter_mut().zip(layers).filter(|(_, layer)| !layer.is_empty())
                {
                    *cards |= copies;
                }
            }
            AbilityKind::Auto { triggers, .. } => {
                for trigger in triggers {
                    let listeners = &mut self.listeners[channel(trigger.event, trigger.phase)];
                    match trigger.subject {
                        Some(Filter::This) => listeners.for_self |= copies,
                        _ if code.works_off_field() => listeners.elsewhere |= copies,
                        _ => listeners.on_field |= copies,
                    }
                }
            }
            &AbilityKind::Act { counter, .. } => {
                // Ids name a character's first few ACTs, and the one counter of a card in hand.
                let (named_zone, named) =
                    if counter { (Zone::Hand, 1) } else { (Zone::Stage, ACTS_PER_SLOT) };
                let is_alike = |id: &&AbilityId| matches!(catalog[**id].kind, AbilityKind::Act { counter: other, .. } if other == counter);
                let is_elsewhere = |&zone: &Zone| {
                    zone != named_zone
                        && (zone != Zone::Climax || kind == Kind::Climax)
                        && code.works_in(zone)
                };
                let acts = &mut self.acts[usize::from(counter)];
                acts.any |= copies;
                if kind != Kind::Character
                    || card.abilities.iter().filter(is_alike).count() > named
                    || Zone::VARIANTS.iter().any(is_elsewhere)
                {
                    acts.unnamed |= copies;
                }
            }
            AbilityKind::Encore { .. } | AbilityKind::Effect => {}
        }
    }

    /// The card's printed abilities.
    pub(crate) fn abilities(&self, card: Card) -> &[AbilityId] {
        let [start, _, end] = self.ability_ranges[card];
        &self.abilities[usize::from(start)..usize::from(end)]
    }

    pub(crate) fn conts(&self, card: Card) -> &[AbilityId] {
        let [start, end, _] = self.ability_ranges[card];
        &self.abilities[usize::from(start)..usize::from(end)]
    }

    /// The card and its owner's other copies of it.
    pub(crate) fn copies(&self, card: Card) -> CardSet {
        CardSet::run(self.faces[card].first_copy, self.faces[card].copies)
    }

    /// The lowest-numbered card of `cards` that is a copy of `card`.
    pub(crate) fn copy_among(&self, card: Card, cards: CardSet) -> Option<Card> {
        (cards & self.copies(card)).first()
    }

    /// The library ids of a seat's cards, in rising order.
    pub fn deck(&self, seat: Seat) -> impl Iterator<Item = u16> {
        self.cards.owned_by(seat).map(|card| self.ids[card])
    }
}
