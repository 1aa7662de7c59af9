//! The encore step (7.7) and the Encore keyword (10.2).
//!
//! All the Encores of one card make one question, to pay or to decline. In the encore step that question also
//! picks which reversed character goes next. The answer stands if nothing comes between the character's leaving
//! and its Encore; otherwise the question is put again when the Encore resolves.

use super::Table;
use crate::action::Action;
use crate::catalog::AbilityId;
use crate::catalog::code::AbilityKind;
use crate::ids::{Card, Seat, Slot};
use crate::program::{Flag, Phase, State};
use crate::state::Step;
use crate::state::board::Destination;
use crate::state::decision::{Choice, Context, DecisionKind, Prompt, Purpose};
use crate::state::effects::{Hold, Waiting};

impl Table<'_> {
    /// The Encores of a character on the stage.
    pub(crate) fn encores(&self, card: Card) -> impl Iterator<Item = AbilityId> {
        let catalog = self.setup.catalog;
        let own = self.game.abilities(self.setup, card).map(|held| held.ability);
        let allowed = self.rules().enable_encore
            && self.setup.matchup.characters.has(card)
            && !self.game.has_flag(card, Flag::CannotEncore);
        let own = own.filter(|&ability| matches!(catalog[ability].kind, AbilityKind::Encore { .. }));
        own.chain([catalog.builtin.encore]).take_while(move |_| allowed)
    }

    pub(super) fn is_encore(&self, waiting: &Waiting) -> bool {
        matches!(self.setup.catalog[waiting.ability].kind, AbilityKind::Encore { .. })
    }

    /// The card cannot pay with itself, whether or not it has left the stage yet.
    fn can_afford(&self, card: Card, encore: AbilityId) -> bool {
        matches!(&self.setup.catalog[encore].kind, AbilityKind::Encore { price } if self.query_for(card).can_pay_without(price, card.into()))
    }

    pub(super) fn can_pay_encore(&self, waiting: &Waiting) -> bool {
        waiting.cards[0].hold == Hold::Live
            && !self.game.has_flag(waiting.source(), Flag::CannotEncore)
            && self.can_afford(waiting.source(), waiting.ability)
    }

    fn can_afford_any(&self, card: Card) -> bool {
        self.encores(card).any(|encore| self.can_afford(card, encore))
    }

    pub(super) fn encore_step(&mut self) {
        for seat in self.game.turn_player.and_other() {
            let board = &self.game.board;
            let reversed =
                board.occupants(seat).map(|card| card.only_if(board.spots[card].state == State::Reverse));
            if reversed != [Card::NONE; 5] {
                self.open(seat, DecisionKind::Encore);
                for (slot, card) in Slot::ALL.into_iter().zip(reversed) {
                    self.allow_if(
                        card != Card::NONE && self.can_afford_any(card),
                        Action::EncorePay { slot },
                    );
                }
                for (slot, card) in Slot::ALL.into_iter().zip(reversed) {
                    self.allow_if(card != Card::NONE, Action::EncoreDecline { slot });
                }
                return self.ask();
            }
        }
        self.game.step = Step::Begin(Phase::End);
    }

    /// Resolves the card's waiting Encores, of which at least one can be paid.
    pub(super) fn offer_encore(&mut self, card: Card, answer: Option<(Card, bool)>) {
        if let Some((_, pay)) = answer.filter(|&(answered, _)| answered == card) {
            return self.settle_encore(card, pay);
        }
        let slot = self.game.board.spots[card].slot;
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
        self.send(card, Destination::WAITING_ROOM);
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
        while let Some(&waiting) = self.game.waiting.get(index) {
            if waiting.source() != card || !self.is_encore(&waiting) {
                index += 1;
                continue;
            }
            self.game.waiting.remove(index);
            let option = Choice::Ability(card, waiting.ability);
            if pay && self.can_pay_encore(&waiting) && !self.game.decision.options.contains(&option) {
                self.offer(option);
            }
        }
        match *self.game.decision.options {
            [] => {}
            [Choice::Ability(_, encore)] => self.resolve(card, encore),
            _ => self.ask(),
        }
    }
}
