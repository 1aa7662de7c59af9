//! Check timing: rule actions, then waiting AUTOs one at a time (8.5).

use super::Table;
use crate::action::{Action, TRIGGER_ORDER_IDS};
use crate::ids::{Card, CardSet, Seat};
use crate::program::{Stat, Zone};
use crate::state::board::Destination;
use crate::state::decision::{Choice, DecisionKind};
use crate::state::effects::{Hold, Remembered, Waiting};
use crate::state::{EndReason, Outcome};

const LOSING_LEVEL: usize = 4;

impl Table<'_> {
    /// Does the next thing that the check timing has to, or ends it. Returns whether it did anything.
    #[inline]
    pub(super) fn check_timing(&mut self) -> bool {
        self.settle();
        if self.check_losses() || self.clear_field() || (!self.game.waiting.is_empty() && self.next_waiting())
        {
            self.game.check_acted = true;
        } else {
            self.game.check_timing = false;
            self.game.encore_answer = None;
            self.game.derived.departed.clear();
        }
        self.game.check_timing
    }

    fn check_losses(&mut self) -> bool {
        let board = &self.game.board;
        let reason = |seat| {
            let no_cards = board.count(seat, Zone::Deck) == 0 && board.count(seat, Zone::WaitingRoom) == 0;
            (board.count(seat, Zone::Level) >= LOSING_LEVEL)
                .then_some(EndReason::Level)
                .or(no_cards.then_some(EndReason::DeckOut))
        };
        let [first, second] = Seat::BOTH;
        self.game.end(match (reason(first), reason(second)) {
            (None, None) => return false,
            (Some(reason), None) => Outcome::loss(first, reason),
            (None, Some(reason)) => Outcome::loss(second, reason),
            (Some(one), Some(other)) => Outcome::no_winner(if one == other { one } else { EndReason::Level }),
        });
        true
    }

    /// Sends off what may not stay on the stage or the climax area (9.5, 9.6).
    fn clear_field(&mut self) -> bool {
        if !std::mem::take(&mut self.game.derived.unchecked) {
            return false;
        }
        let (game, matchup) = (&*self.game, self.setup.matchup);
        let (stage, area) = (game.board.all_in(Zone::Stage), game.board.all_in(Zone::Climax));
        let mut doomed = (stage - matchup.characters) | (area - matchup.climaxes) | game.board.covered;
        for seat in Seat::BOTH {
            let powerless = |card: Card| card.only_if(game.stat(self.setup, card, Stat::Power) <= 0);
            doomed |= stage & game.board.occupants(seat).map(powerless).into_iter().collect();
            if game.board.count(seat, Zone::Climax) > 1 {
                doomed |= game.board.cards_in(seat, Zone::Climax)
                    - CardSet::from(game.board.top(seat, Zone::Climax));
            }
        }
        if doomed.any() {
            self.send_set(doomed, Destination::WAITING_ROOM);
        }
        doomed.any()
    }

    fn next_waiting(&mut self) -> bool {
        let (spots, ids) = (&self.game.board.spots, &self.setup.matchup.ids);
        // Otherwise the options' order would depend on which copy of a card was drawn, which nobody can see.
        let looks = |card: Remembered| {
            (card.hold != Hold::Absent)
                .then(|| (card.was_on_stage.then(|| spots[card.card].slot.index()), ids[card.card]))
        };
        if self.game.waiting.len() > 1 {
            self.game.waiting.sort_by_key(|waiting| waiting.cards.map(looks));
        }
        self.game.turn_player.and_other().into_iter().any(|seat| self.offer_waiting(seat))
    }

    /// Whether resolving one comes to the same as resolving the other.
    fn is_same(&self, one: &Waiting, other: &Waiting) -> bool {
        if self.is_encore(one) && self.is_encore(other) {
            return one.source() == other.source();
        }
        let ([this, rest @ ..], [that, other_rest @ ..]) = (one.cards, other.cards);
        let twins = !this.was_on_stage
            && !that.was_on_stage
            && this.hold == that.hold
            && self.game.board.zone(this.card) == self.game.board.zone(that.card)
            && self.setup.matchup.copies(this.card).has(that.card);
        one.ability == other.ability
            && (this == that || twins)
            && rest == other_rest
            && one.captured == other.captured
            && one.damage == other.damage
    }

    /// An Encore that cannot be paid is not offered. It stays while another ability might yet make it payable.
    fn offer_waiting(&mut self, seat: Seat) -> bool {
        self.open(seat, DecisionKind::TriggerOrder);
        for index in 0..self.game.waiting.len() {
            let waiting = &self.game.waiting[index];
            let is_offered = |option: &Choice| matches!(*option, Choice::Waiting(other) if self.is_same(waiting, &self.game.waiting[usize::from(other)]));
            if waiting.source().owner() == seat
                && (!self.is_encore(waiting) || self.can_pay_encore(waiting))
                && !self.game.decision.options.iter().any(is_offered)
            {
                self.offer_as(Choice::Waiting(index as u8), |index| {
                    if usize::from(index) < TRIGGER_ORDER_IDS {
                        Action::TriggerOrder { index }
                    } else {
                        Action::ChoiceSelect { index }
                    }
                });
            }
        }
        match *self.game.decision.options {
            [] => {
                self.game.waiting.retain(|waiting| waiting.source().owner() != seat);
                return false;
            }
            [Choice::Waiting(index)] => self.resolve_waiting(index.into()),
            _ => {
                self.game.encore_answer = None;
                self.ask();
            }
        }
        true
    }

    pub(super) fn resolve_waiting(&mut self, index: usize) {
        let answer = self.game.encore_answer.take();
        let waiting = self.game.waiting[index];
        if self.is_encore(&waiting) {
            self.offer_encore(waiting.source(), answer);
        } else {
            self.game.waiting.remove(index);
            self.resolve_triggered(&waiting);
        }
    }
}
