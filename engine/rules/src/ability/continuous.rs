//! Continuous effects and modifiers (8.9), applied afresh whenever something that they read has changed.

use super::query::Query;
use crate::catalog::code::{AbilityKind, Alteration, ChangeCode, ClauseCode, Label, layer};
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
        let small = |old: i8| sum(old.into(), i8::MAX.into()) as i8;
        match stat {
            Stat::Power => self.power = sum(self.power, MAX_POWER),
            Stat::Soul => self.soul = sum(self.soul.into(), 30_000) as i16,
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
        self.delta(card).flags >> flag as u32 & 1 != 0
    }

    /// The seat's characters that have the flag.
    #[inline]
    pub(crate) fn flagged(&self, seat: Seat, flag: Flag) -> CardSet {
        if self.derived.flags[seat] >> flag as u32 & 1 == 0 {
            return CardSet::EMPTY;
        }
        self.board.cards_in(seat, Zone::Stage).filter(|card| self.has_flag(card, flag))
    }

    /// The traits, names and colours that the card has gained.
    pub(crate) fn labels(&self, card: Card) -> impl Iterator<Item = Label> + Clone {
        let all = self.derived.gains[card.owner()].labels.iter();
        all.filter(move |(holder, _)| *holder == card).map(|&(_, label)| label)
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
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        if self.game.derived.staleness.is_any_stale() {
            self.recompute_stale();
        }
    }

    /// Most effects keep to their own side, and then the other side's can stand.
    #[inline(never)]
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
            derived.gains[seat].labels.clear();
            derived.labelled -= seat.cards();
            derived.flags[seat] = 0;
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
        let uses = |layer: usize| matchup.layers >> layer & 1 != 0;
        if uses(layer::LABELS) {
            self.apply_labels(seats, sources, granted_by_modifiers);
        }
        // Each call is inlined for its own layer.
        if uses(layer::LEVELS) {
            self.apply_layer(seats, sources, layer::LEVELS, granted_by_modifiers);
        }
        if uses(layer::DEPENDENT_LEVELS) | uses(layer::DEPENDENT_LEVELS_OFF_FIELD) {
            self.apply_dependent_levels(seats, sources, granted_by_modifiers);
        }
        if uses(layer::ABILITIES) {
            self.apply_layer(seats, sources, layer::ABILITIES, granted_by_modifiers);
        }
        self.apply_layer(seats, sources, layer::POWER, granted_by_modifiers);
        if !self.game.delayed.is_empty() {
            self.apply_imposed(seats);
        }
    }

    /// One gain can bring another (8.9.1.4).
    #[inline(never)]
    fn apply_labels(&mut self, seats: &[Seat], sources: CardSet, granted_by_modifiers: [usize; 2]) {
        let labels = |game: &Game| game.derived.gains[0].labels.len() + game.derived.gains[1].labels.len();
        let mut known = None;
        while known.replace(labels(self.game)) != Some(labels(self.game)) {
            self.apply_layer(seats, sources, layer::LABELS, granted_by_modifiers);
        }
    }

    #[inline(never)]
    fn apply_dependent_levels(&mut self, seats: &[Seat], sources: CardSet, granted_by_modifiers: [usize; 2]) {
        for layer in [layer::DEPENDENT_LEVELS, layer::DEPENDENT_LEVELS_OFF_FIELD] {
            self.apply_layer(seats, sources, layer, granted_by_modifiers);
        }
    }

    #[inline(always)]
    fn apply_layer(
        &mut self,
        seats: &[Seat],
        sources: CardSet,
        layer: usize,
        granted_by_modifiers: [usize; 2],
    ) {
        for &seat in seats {
            self.apply_printed(seat, sources, layer);
        }
        for &seat in seats {
            // The list grows while abilities are granted. What joins it then has missed layers, and catches up.
            let mut index = 0;
            while let Some(&held) = self.game.derived.gains[seat].abilities.get(index) {
                if layer == layer::ABILITIES && index >= granted_by_modifiers[seat] {
                    (0..layer).for_each(|missed| self.apply_cont(held.card, held.ability, missed));
                }
                self.apply_cont(held.card, held.ability, layer);
                index += 1;
            }
        }
    }

    /// No CONT reads a flag, so these can come last.
    fn apply_imposed(&mut self, seats: &[Seat]) {
        for index in 0..self.game.delayed.len() {
            let waiting = self.game.delayed[index].waiting;
            let seat = waiting.source().owner();
            if let AbilityKind::Cont { layers, reads } = &self.setup.catalog[waiting.ability].kind
                && seats.contains(&seat)
            {
                self.game.derived.staleness.reads[seat] |= *reads;
                self.apply_clauses(waiting.source(), &layers[layer::ABILITIES]);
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
            Alteration::Flag(flag) => {
                derived.deltas[card].flags |= 1 << flag as u32;
                derived.flags[card.owner()] |= 1 << flag as u32;
            }
            Alteration::Label(label) => self.label(card, label),
            Alteration::Ability(ability) => self.grant(card, ability, giver),
            Alteration::Icon(icon) => {
                let fitted = derived.gains[card.owner()].icons.try_push((card, icon));
                self.game.require_room(fitted);
            }
            Alteration::Shot => {}
        }
    }

    #[inline(never)]
    fn label(&mut self, card: Card, label: Label) {
        if self.game.labels(card).all(|gained| gained.test != label.test) {
            self.game.derived.labelled.insert(card);
            let fitted = self.game.derived.gains[card.owner()].labels.try_push((card, label));
            self.game.require_room(fitted);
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
