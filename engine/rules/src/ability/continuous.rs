//! Continuous effects and modifiers (8.9), applied afresh whenever something that they read has changed.

use super::query::Query;
use crate::catalog::code::{AbilityKind, Alteration, ChangeCode, ClauseCode, LAYERS};
use crate::catalog::reads::Reads;
use crate::catalog::{AbilityId, Face, MAX_POWER};
use crate::ids::{Card, CardSet, Seat};
use crate::play::{Setup, Table};
use crate::program::{Flag, Quantity, Stat, Zone};
use crate::state::Game;
use crate::state::effects::{Delta, Held, Modifier};
use strum::VariantArray;

impl Delta {
    #[inline]
    pub fn applied_to(&self, face: &Face, stat: Stat) -> i32 {
        match stat {
            Stat::Power => face.power + self.power,
            Stat::Soul => i32::from(face.soul) + i32::from(self.soul),
            Stat::Level => i32::from(face.level) + i32::from(self.level),
            Stat::Cost => i32::from(face.cost) + i32::from(self.cost),
        }
    }

    /// The limits are far past any game's, and leave room to add a printed number.
    fn add(&mut self, stat: Stat, amount: i32) {
        let sum = |old: i32, limit: i32| old.saturating_add(amount).clamp(-limit, limit);
        let small = |old: i16| sum(old.into(), 30_000) as i16;
        match stat {
            Stat::Power => self.power = sum(self.power, MAX_POWER),
            Stat::Soul => self.soul = small(self.soul),
            Stat::Level => self.level = small(self.level),
            Stat::Cost => self.cost = small(self.cost),
        }
    }
}

impl Game {
    #[inline]
    pub(crate) fn delta(&self, card: Card) -> Delta {
        self.derived.deltas[card]
    }

    #[inline]
    pub(crate) fn stat(&self, setup: Setup, card: Card, stat: Stat) -> i32 {
        self.delta(card).applied_to(&setup.matchup.faces[card], stat)
    }

    #[inline]
    pub(crate) fn has_flag(&self, card: Card, flag: Flag) -> bool {
        self.delta(card).flags >> flag as u16 & 1 != 0
    }

    /// The card's printed abilities, then its granted ones.
    pub(crate) fn abilities<'a>(&'a self, setup: Setup<'a>, card: Card) -> impl Iterator<Item = Held> + 'a {
        let printed = setup.matchup.abilities(card).iter().map(move |&ability| Held::printed(card, ability));
        printed.chain(
            self.derived.gains[card.owner()].abilities.iter().copied().filter(move |held| held.card == card),
        )
    }

    /// Whether computing the effects again would change nothing.
    pub(crate) fn effects_are_current(&self, setup: Setup) -> bool {
        let mut fresh = *self;
        Table::new(&mut fresh, setup).recompute();
        fresh.derived.gains == self.derived.gains
            && setup.matchup.cards.into_iter().all(|card| fresh.delta(card) == self.delta(card))
    }
}

impl Table<'_> {
    /// Brings the derived values up to date. Call it before reading a stat, flag or granted ability.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.game.derived.staleness.is_any_stale() {
            self.recompute_stale();
        }
    }

    /// Most effects keep to their own side, and then the other side's can stand.
    fn recompute_stale(&mut self) {
        for seat in Seat::BOTH {
            let staleness = &self.game.derived.staleness;
            if staleness.is_stale(seat) && !staleness.is_coupled() {
                self.compute(&[seat]);
            }
        }
        if self.game.derived.staleness.is_coupled() {
            self.recompute();
        }
    }

    pub(crate) fn recompute(&mut self) {
        self.compute(&Seat::BOTH);
        let staleness = &mut self.game.derived.staleness;
        if staleness.is_coupled() {
            staleness.reads = [staleness.reads[0] | staleness.reads[1]; 2];
        }
    }

    fn compute(&mut self, seats: &[Seat]) {
        let derived = &mut self.game.derived;
        derived.unchecked = true;
        for &seat in seats {
            (derived.staleness.reads[seat], derived.staleness.changed[seat]) =
                (Reads::EFFECTS, Reads::NOTHING);
            derived.restore(seat.cards());
            derived.granted_acts -= seat.cards();
            derived.granted_channels[seat] = 0;
            derived.gains[seat].abilities.clear();
            derived.gains[seat].icons.clear();
        }
        for index in 0..self.game.modifiers.len() {
            let Modifier { card, alteration, .. } = self.game.modifiers[index];
            if seats.len() == 2 || seats[0] == card.owner() {
                self.alter(card, alteration, None);
            }
        }
        let (board, matchup) = (&self.game.board, self.setup.matchup);
        let working = Zone::VARIANTS.iter().map(|&zone| matchup.conts_in[zone as usize] & board.all_in(zone));
        let sources = working.collect::<CardSet>() - board.face_down;
        let granted_by_modifiers = self.game.derived.gains.each_ref().map(|gains| gains.abilities.len());
        for layer in 0..LAYERS {
            seats.iter().for_each(|&seat| self.apply_printed(seat, sources, layer));
            for &seat in seats {
                // The list grows while layer 1 is applied. What joins it then has missed layer 0, and catches up.
                let mut index = 0;
                while let Some(&held) = self.game.derived.gains[seat].abilities.get(index) {
                    if layer == 1 && index >= granted_by_modifiers[seat] {
                        self.apply_cont(held.card, held.ability, 0);
                    }
                    self.apply_cont(held.card, held.ability, layer);
                    index += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn apply_printed(&mut self, seat: Seat, sources: CardSet, layer: usize) {
        let matchup = self.setup.matchup;
        for card in (sources & matchup.conts_of_layer[layer]).owned_by(seat) {
            for &ability in matchup.conts(card) {
                self.apply_cont(card, ability, layer);
            }
        }
    }

    #[inline(always)]
    fn apply_cont(&mut self, card: Card, ability: AbilityId, layer: usize) {
        let code = &self.setup.catalog[ability];
        if let AbilityKind::Cont { layers, reads } = &code.kind
            && !layers[layer].is_empty()
            && code.works_in(self.game.board.zone(card))
        {
            self.game.derived.staleness.reads[card.owner()] |= *reads;
            self.apply_clauses(card, &layers[layer]);
        }
    }

    fn apply_clauses(&mut self, source: Card, clauses: &[ClauseCode]) {
        for clause in clauses {
            let query = self.query_for(source);
            if !query.holds_if_any(&clause.condition) {
                continue;
            }
            for target in query.cards(&clause.targets) {
                for change in &clause.changes {
                    self.alter(target, self.query_for(source).alteration(change, target), Some(source));
                }
            }
        }
    }

    #[inline(always)]
    fn alter(&mut self, card: Card, alteration: Alteration, giver: Option<Card>) {
        let derived = &mut self.game.derived;
        derived.altered.insert(card);
        match alteration {
            Alteration::Stat(stat, amount) => derived.deltas[card].add(stat, amount),
            Alteration::Flag(flag) => derived.deltas[card].flags |= 1 << flag as u16,
            Alteration::Ability(ability) => self.grant(card, ability, giver),
            Alteration::Icon(icon) => {
                let fitted = derived.gains[card.owner()].icons.try_push((card, icon));
                self.game.require_room(fitted);
            }
            Alteration::Shot => {}
        }
    }

    #[inline(never)]
    fn grant(&mut self, card: Card, ability: AbilityId, giver: Option<Card>) {
        let (code, derived) = (&self.setup.catalog[ability], &mut self.game.derived);
        if !code.is_enabled(&self.setup.settings.rules) {
            return;
        }
        match code.kind {
            AbilityKind::Auto { channels, .. } => derived.granted_channels[card.owner()] |= channels,
            AbilityKind::Act { .. } => derived.granted_acts.insert(card),
            _ => {}
        }
        let granted = &mut derived.gains[card.owner()].abilities;
        let equal =
            granted.iter().filter(|held| (held.card, held.ability, held.giver) == (card, ability, giver));
        let fitted = granted.try_push(Held { card, ability, giver, nth: equal.count() as u8 + 1 });
        self.game.require_room(fitted);
    }

    pub(crate) fn add_modifier(&mut self, modifier: Modifier) {
        let game = &mut *self.game;
        let mut alike =
            game.modifiers.iter_mut().filter(|old| (old.card, old.turns) == (modifier.card, modifier.turns));
        let merged = alike.any(|old| match (&mut old.alteration, modifier.alteration) {
            (Alteration::Stat(stat, total), Alteration::Stat(other, amount)) if *stat == other => {
                *total = total.saturating_add(amount);
                true
            }
            _ => false,
        });
        let fitted = merged || game.modifiers.try_push(modifier);
        game.require_room(fitted);
        // No CONT reads power or soul, so those need no new computation.
        match modifier.alteration {
            Alteration::Stat(Stat::Soul, _) | Alteration::Shot => {}
            Alteration::Stat(Stat::Power, _) => game.derived.unchecked = true,
            _ => game.derived.staleness.note(modifier.card.owner(), Reads::EFFECTS),
        }
        self.alter(modifier.card, modifier.alteration, None);
    }

    pub(crate) fn expire_modifiers(&mut self, has_expired: impl Fn(&Modifier) -> bool) {
        let staleness = &mut self.game.derived.staleness;
        self.game.modifiers.retain(|modifier| {
            let expired = has_expired(modifier);
            if expired {
                staleness.note(modifier.card.owner(), Reads::EFFECTS);
            }
            !expired
        });
    }
}

impl Query<'_> {
    #[inline]
    pub fn alteration(self, change: &ChangeCode, target: Card) -> Alteration {
        match change {
            ChangeCode::Stat(stat, Quantity::Number { value }) => Alteration::Stat(*stat, *value),
            ChangeCode::Stat(stat, amount) => {
                Alteration::Stat(*stat, Query { target: Some(target), ..self }.quantity(amount))
            }
            ChangeCode::Fixed(alteration) => *alteration,
        }
    }
}
