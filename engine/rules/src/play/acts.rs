//! Offering and using ACTs (8.6), and the permissions to play a card that are offered beside them.

use super::Table;
use crate::Setup;
use crate::action::{ACTS_PER_SLOT, Action};
use crate::catalog::AbilityId;
use crate::catalog::code::AbilityKind;
use crate::ids::{Card, CardSet, Seat, Slot};
use crate::list::List;
use crate::program::{Flag, Keyword, Zone};
use crate::state::Game;
use crate::state::decision::Choice;
use crate::state::effects::Held;

impl Game {
    /// The card's ACTs for the main phase or for the counter step, printed ones first.
    #[inline(always)]
    pub(crate) fn acts<'a>(
        &'a self,
        setup: Setup<'a>,
        card: Card,
        as_counter: bool,
    ) -> impl Iterator<Item = Held> + 'a {
        let granted =
            if self.derived.granted_acts.has(card) { &self.gains[card.owner()].abilities[..] } else { &[] };
        self.abilities_among(setup, card, granted).filter(move |held| {
            let code = &setup.catalog[held.ability];
            let is_in_time = match code.kind {
                AbilityKind::Act { counter, .. } => counter == as_counter,
                AbilityKind::Playable => !as_counter,
                _ => false,
            };
            is_in_time && code.works_in(self.board.zone(card))
        })
    }
}

impl Table<'_> {
    #[inline(always)]
    pub(super) fn offer_main_acts(&mut self, seat: Seat) {
        let holders = self.setup.matchup.acts[0].any[seat] | self.game.derived.granted_acts[seat];
        if (holders & self.game.board.side(seat, Zone::Stage)).any() {
            for (slot, card) in Slot::ALL
                .into_iter()
                .zip(*self.game.board.occupants(seat))
                .filter(|&(_, card)| holders.has(card))
            {
                for &(index, _) in self.usable_acts(card, false).iter() {
                    if usize::from(index) < ACTS_PER_SLOT {
                        self.allow(Action::MainActivateAbility { slot, ability_index: index });
                    }
                }
            }
        }
        self.offer_unnamed_acts(seat, false);
    }

    /// Offers as options the usable ACTs that have no action id of their own.
    #[inline(always)]
    pub(super) fn offer_unnamed_acts(&mut self, seat: Seat, counter: bool) {
        let board = &self.game.board;
        let holders = self.setup.matchup.acts[usize::from(counter)].unnamed[seat]
            | self.game.derived.granted_acts[seat];
        let holders =
            holders - board.side(seat, Zone::Deck) - board.side(seat, Zone::Stock) - board.face_down[seat];
        if holders.any() {
            self.offer_acts_of(seat, CardSet::of(seat, holders), counter);
        }
    }

    #[inline(never)]
    fn offer_acts_of(&mut self, seat: Seat, holders: CardSet, counter: bool) {
        let holders = holders.filter(|card| self.unnamed_acts(card, counter).next().is_some());
        if holders.is_empty() {
            return;
        }
        for &card in self.distinct(seat, holders).iter() {
            for ability in self.unnamed_acts(card, counter) {
                self.offer(Choice::Ability(card, ability));
            }
        }
        self.game.tables.legal_mut().sort_unstable();
    }

    fn unnamed_acts(&self, card: Card, counter: bool) -> impl Iterator<Item = AbilityId> + use<> {
        let zone = self.game.board.zone(card);
        let mut acts = self.usable_acts(card, counter);
        match (zone, counter) {
            (Zone::Stage, false) => acts.retain(|&mut (index, _)| usize::from(index) >= ACTS_PER_SLOT),
            (Zone::Hand, true) if !acts.is_empty() && !self.is_counter_event(card) => _ = acts.remove(0),
            _ => {}
        }
        (0..acts.len()).map(move |index| acts[index].1)
    }

    /// Each different ACT of the card that can be used now, with its index among the card's ACTs.
    pub(super) fn usable_acts(&self, card: Card, counter: bool) -> List<(u8, AbilityId), 16> {
        let mut usable: List<(u8, AbilityId), 16> = List::default();
        for (index, held) in self.game.acts(self.setup, card, counter).enumerate() {
            if !usable.iter().any(|&(_, ability)| ability == held.ability) && self.can_use(held) {
                usable.push((index as u8, held.ability));
            }
        }
        usable
    }

    #[inline(always)]
    fn can_use(&self, held: Held) -> bool {
        let code = &self.setup.catalog[held.ability];
        let AbilityKind::Act { condition, limit, price, .. } = &code.kind else {
            return matches!(code.kind, AbilityKind::Playable) && self.can_play(held.card, false);
        };
        let query = self.query_for(held.card);
        self.game.within_limit(held, *limit)
            && !self.game.has_flag(held.card, Flag::CannotUseAct)
            && !(code.keywords.has(Keyword::Backup) && self.game.has_flag(held.card, Flag::CannotUseBackup))
            && query.holds_if_any(condition)
            && query.can_pay(price)
    }

    pub(super) fn activate_on_stage(&mut self, seat: Seat, slot: Slot, index: u8) {
        let card = self.game.board.at(seat, slot).expect("the slot of a legal ACT has a character");
        let held = self.game.acts(self.setup, card, false).nth(index.into()).expect("a legal ACT exists");
        self.activate(card, held.ability);
    }

    pub(super) fn activate(&mut self, card: Card, ability: AbilityId) {
        if let AbilityKind::Act { limit: Some(_), .. } = self.setup.catalog[ability].kind {
            let held = self
                .game
                .abilities(self.setup, card)
                .find(|&held| held.ability == ability && self.can_use(held));
            self.game.count_use(held.expect("a legal ACT can be used"));
        }
        self.resolve(card, ability);
        self.after_play();
    }
}
