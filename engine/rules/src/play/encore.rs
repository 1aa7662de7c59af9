//! The encore step (7.7) and the Encore keyword (10.2).
//!
//! All the Encores of one card make one question, to pay or to decline. In the encore step that question also
//! picks which reversed character goes next. The answer stands if nothing comes between the character's leaving
//! and its Encore; otherwise the question is put again when the Encore resolves.

use super::Table;
use crate::Setup;
use crate::ability::Occurrence;
use crate::action::Action;
use crate::catalog::AbilityId;
use crate::catalog::code::AbilityKind;
use crate::catalog::reads::Tier;
use crate::ids::{Card, Seat, Slot};
use crate::program::{Flag, Happening, Phase};
use crate::state::Step;
use crate::state::decision::{Choice, Context, DecisionKind, Prompt, Purpose};
use crate::state::effects::{Hold, Waiting};

impl Table<'_> {
    /// Visits the Encores of a character on the stage.
    #[inline(always)]
    fn for_each_encore(&mut self, card: Card, mut visit: impl FnMut(&mut Self, AbilityId)) {
        let Setup { catalog, matchup, .. } = self.setup;
        if !(self.rules().enable_encore
            & matchup.characters.has(card)
            & !self.game.has_flag(card, Flag::CannotEncore))
        {
            return;
        }
        if matchup.encores.has(card) | self.game.derived.tier(Tier::Abilities).altered.has(card) {
            let mut index = 0;
            while let Some(encore) = self.own_encore(card, index) {
                visit(self, encore);
                index += 1;
            }
        }
        visit(self, catalog.builtin.encore);
    }

    #[inline(never)]
    fn own_encore(&self, card: Card, index: usize) -> Option<AbilityId> {
        let all = self.game.abilities(self.setup, card).map(|held| held.ability);
        all.filter(|&ability| matches!(self.setup.catalog[ability].kind, AbilityKind::Encore { .. }))
            .nth(index)
    }

    /// The card is about to go from the stage to the waiting room.
    #[inline(always)]
    pub(super) fn trigger_encores(&mut self, card: Card) {
        let occurrence = Occurrence { leaving: card.into(), ..Occurrence::about(Happening::Leaves, card) };
        self.for_each_encore(card, |table, encore| {
            let waiting = table.game.waiting_for(card, encore, Some(&occurrence));
            table.wait(waiting);
        });
    }

    pub(super) fn is_encore(&self, waiting: &Waiting) -> bool {
        matches!(self.setup.catalog[waiting.ability].kind, AbilityKind::Encore { .. })
    }

    /// The card cannot pay with itself, whether or not it has left the stage yet.
    #[inline(always)]
    fn can_afford(&self, card: Card, encore: AbilityId) -> bool {
        matches!(&self.setup.catalog[encore].kind, AbilityKind::Encore { price } if self.query_for(card).can_pay_without(price, card.into()))
    }

    pub(super) fn can_pay_encore(&self, waiting: &Waiting) -> bool {
        waiting.cards[0].hold == Hold::Live
            && !self.game.has_flag(waiting.source(), Flag::CannotEncore)
            && self.can_afford(waiting.source(), waiting.ability)
    }

    fn can_afford_any(&mut self, card: Card) -> bool {
        let mut can = false;
        self.for_each_encore(card, |table, encore| can |= table.can_afford(card, encore));
        can
    }

    #[inline(never)]
    pub(super) fn encore_step(&mut self) {
        let board = &self.game.board;
        let seat = self.game.turn_player.other_if(board.reversed[self.game.turn_player].is_empty());
        let (reversed, occupants) = (board.reversed[seat], *board.occupants(seat));
        if reversed.is_empty() {
            return self.game.step = Step::Begin(Phase::End);
        }
        self.open(seat, DecisionKind::Encore);
        let payable = reversed.filter(seat, |card| self.can_afford_any(card));
        for (slot, card) in Slot::ALL.into_iter().zip(occupants) {
            self.allow_if(payable.has(card), Action::EncorePay { slot });
        }
        for (slot, card) in Slot::ALL.into_iter().zip(occupants) {
            self.allow_if(reversed.has(card), Action::EncoreDecline { slot });
        }
        self.ask();
    }

    /// Resolves the card's waiting Encores, of which at least one can be paid.
    pub(super) fn offer_encore(&mut self, card: Card, answer: Option<(Card, bool)>) {
        if let Some((_, pay)) = answer.filter(|&(answered, _)| answered == card) {
            return self.settle_encore(card, pay);
        }
        let slot = self.game.board.slot(card);
        self.open(card.owner(), DecisionKind::Encore);
        self.game.decision.context.subject = Some(card);
        self.allow(Action::EncorePay { slot });
        self.allow(Action::EncoreDecline { slot });
        self.ask();
    }

    pub(super) fn answer_encore(&mut self, seat: Seat, slot: Slot, pay: bool) {
        if let Some(card) = self.game.decision.context.subject {
            return self.settle_encore(card, pay);
        }
        let card = self.game.board.at(seat, slot).expect("the slot has a reversed character");
        self.game.encore_answer = self.can_afford_any(card).then_some((card, pay));
        self.discard_character(card);
        self.check_then(Step::Encore);
    }

    fn settle_encore(&mut self, card: Card, pay: bool) {
        let context = Context {
            prompt: Prompt::EncoreCost,
            purpose: Purpose::ToStage,
            subject: Some(card),
            ..Context::default()
        };
        self.open_choice(card.owner(), context);
        let mut index = 0;
        while let Some(&waiting) = self.game.tables.waiting().get(index) {
            if waiting.source() != card || !self.is_encore(&waiting) {
                index += 1;
                continue;
            }
            self.game.tables.waiting_mut().remove(index);
            let option = Choice::Ability(card, waiting.ability);
            if pay && self.can_pay_encore(&waiting) && !self.game.tables.options().contains(&option) {
                self.offer(option);
            }
        }
        match *self.game.tables.options() {
            [] => {}
            [Choice::Ability(_, encore)] => self.resolve(card, encore),
            _ => self.ask(),
        }
    }
}
