//! How the heuristic answers choices, going by what each one is for.

use super::heuristic::NEVER;
use super::reading::Reading;
use crate::ids::{Card, Seat, Slot};
use crate::program::{Stat, Zone};
use crate::state::decision::{Choice, Context, DecisionKind, Prompt, Purpose};

impl Reading<'_> {
    pub(super) fn option(&self, option: Choice) -> i32 {
        let Context { prompt, purpose, stock_cost, .. } = self.game.decision.context;
        let agrees = |yes: bool| if yes { 1 } else { -1 };
        match (prompt, option) {
            // An ACT from somewhere other than the stage.
            _ if self.game.decision.kind != DecisionKind::Choice => -1,
            (Prompt::Pick | Prompt::Search | Prompt::PickForCost | Prompt::HandLimit, Choice::Card(card)) => {
                self.pick(card, purpose)
            }
            (Prompt::Slot, Choice::Slot(seat, slot)) => self.slot(seat, slot, purpose),
            (Prompt::Pay, _) => {
                let reserve =
                    if matches!(purpose, Purpose::DealDamage | Purpose::Heal) { 0 } else { self.reserve() };
                let can_spare = stock_cost == 0 || self.own(Zone::Stock) >= i32::from(stock_cost) + reserve;
                agrees(can_spare && self.outlook_of_agreeing().is_good())
            }
            (Prompt::May | Prompt::More, _) => {
                agrees(purpose != Purpose::ToClock && !self.outlook_of_agreeing().is_risky)
            }
            (_, Choice::Mode(_, purpose)) => {
                i32::from(purpose == Purpose::ToHand && self.own(Zone::Hand) < 7)
            }
            // A card's own Encore is cheaper than three stock, and has a higher number.
            (Prompt::EncoreCost, Choice::Ability(card, ability)) => {
                match self.outlook(card, ability).is_risky {
                    true => NEVER,
                    false => self.setup.catalog[ability].number.into(),
                }
            }
            _ => 0,
        }
    }

    fn pick(&self, card: Card, purpose: Purpose) -> i32 {
        let (known, zone, is_theirs) =
            (self.known(card), self.game.board.zone(card), card.owner() != self.seat);
        let (on_stage, size) = (zone == Zone::Stage, 1 + self.strength(known) / 100);
        let is_center = on_stage && self.game.board.slot(card).facing().is_some();
        let is_climax = i32::from(known.is_some_and(|card| self.is_climax(card)));
        let worth = || known.map_or(40, |card| self.worth(card));
        match purpose {
            Purpose::Strengthen | Purpose::Stand if is_theirs => -size,
            Purpose::Strengthen | Purpose::Stand => size + 500 * i32::from(is_center),
            _ if is_theirs => size,
            Purpose::ToHand if on_stage => -size,
            Purpose::ToHand => 100 + worth(),
            Purpose::ToStage => size,
            Purpose::Weaken | Purpose::Reverse => -size,
            Purpose::Rest if !is_center => 1,
            // A climax on top is wasted on a trigger in our turn, and cancels damage in theirs.
            Purpose::ToDeckTop => 2 + is_climax * if self.game.turn_player == self.seat { -1 } else { 1 },
            _ if on_stage => -size,
            Purpose::ToStock | Purpose::ToMemory | Purpose::ToMarkers | Purpose::ToWaitingRoom
                if zone != Zone::Hand =>
            {
                2 - is_climax
            }
            _ if zone == Zone::Hand && purpose != Purpose::Reveal => 45 - worth(),
            _ => 1,
        }
    }

    fn slot(&self, seat: Seat, slot: Slot, purpose: Purpose) -> i32 {
        let (game, is_back) = (self.game, slot.facing().is_none());
        if purpose == Purpose::Reposition {
            let source = Some(game.frame.source).filter(|&card| game.board.zone(card) == Zone::Stage);
            return self.stat(source.and_then(|card| game.board.facing(card)), Stat::Power)
                - self.opposition(slot);
        }
        // Replacing a character that has yet to deal its damage throws that attack away.
        let occupant = game.board.at(seat, slot);
        let attacks = occupant.is_some() && game.attack.is_some_and(|attack| attack.attacker == occupant);
        let loss = self.strength(occupant) + 20_000 * i32::from(attacks || (!is_back && self.stands(slot)));
        let subject = game.decision.context.subject.and_then(|card| self.known(card));
        1000 * i32::from(is_back == subject.is_some_and(|card| self.appraisal(card).is_support)) - loss
    }
}
