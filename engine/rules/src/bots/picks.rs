//! How the heuristic answers choices, going by what the observation says each one is for.

use super::reading::{Reading, place};
use crate::ids::Slot;
use crate::observation::OPPOSING;
use crate::program::{Kind, Zone};
use crate::state::decision::{DecisionKind, Prompt, Purpose};
use strum::VariantArray;

impl Reading<'_> {
    pub(super) fn option(&self, at: usize) -> i32 {
        let choice = &self.obs.choice;
        let purpose = Purpose::VARIANTS[choice.purpose as usize];
        match Prompt::VARIANTS[choice.prompt as usize] {
            // An ACT from somewhere other than the stage.
            _ if choice.decision != 1 + DecisionKind::Choice as i32 => -1,
            Prompt::Pick | Prompt::Search | Prompt::PickForCost | Prompt::HandLimit => self.pick(at, purpose),
            Prompt::Slot => self.slot(at, purpose),
            Prompt::Pay => {
                let reserve =
                    if matches!(purpose, Purpose::DealDamage | Purpose::Heal) { 0 } else { self.reserve() };
                let affordable =
                    choice.stock_cost == 0 || self.own(Zone::Stock) >= choice.stock_cost + reserve;
                if affordable { 1 } else { -1 }
            }
            Prompt::May | Prompt::More => {
                if purpose == Purpose::ToClock {
                    -1
                } else {
                    1
                }
            }
            Prompt::Mode => {
                i32::from(choice.option_detail[at] == Purpose::ToHand as i32 && self.own(Zone::Hand) < 7)
            }
            // A card's own Encore is cheaper than three stock.
            Prompt::EncoreCost => choice.option_detail[at],
            Prompt::None | Prompt::Order | Prompt::IconOrder | Prompt::RuleOrder => 0,
        }
    }

    fn pick(&self, at: usize, purpose: Purpose) -> i32 {
        let choice = &self.obs.choice;
        let (id, from) = (choice.option_card[at], choice.option_place[at]);
        let (is_theirs, on_stage) =
            (from > OPPOSING.into(), from % i32::from(OPPOSING) == place(Zone::Stage));
        let size = 1 + self.strength(id) / 100;
        let is_center = on_stage && choice.option_index[at] <= 3;
        let is_climax = i32::from(self.is(id, Kind::Climax));
        match purpose {
            Purpose::Strengthen | Purpose::Stand if is_theirs => -size,
            Purpose::Strengthen | Purpose::Stand => size + if is_center { 500 } else { 0 },
            _ if is_theirs => size,
            Purpose::ToHand if on_stage => -size,
            Purpose::ToHand => 100 + self.worth(id),
            Purpose::ToStage => size,
            Purpose::Weaken | Purpose::Reverse => -size,
            Purpose::Rest if !is_center => 1,
            // A climax on top is wasted on a trigger in our turn, and cancels damage in theirs.
            Purpose::ToDeckTop => 2 + is_climax * if self.obs.game.own_turn == 1 { -1 } else { 1 },
            _ if on_stage => -size,
            Purpose::ToStock | Purpose::ToMemory | Purpose::ToMarkers | Purpose::ToWaitingRoom
                if from != place(Zone::Hand) =>
            {
                2 - is_climax
            }
            _ if from == place(Zone::Hand) && purpose != Purpose::Reveal => 45 - self.worth(id),
            _ => 1,
        }
    }

    fn slot(&self, at: usize, purpose: Purpose) -> i32 {
        let choice = &self.obs.choice;
        let (occupant, slot) = (choice.option_card[at], Slot::ALL[choice.option_index[at] as usize - 1]);
        let is_back = slot.facing().is_none();
        if purpose == Purpose::Reposition {
            let here =
                Slot::ALL.get((choice.source_slot - 1) as usize).map_or(0, |&here| self.opposition(here));
            return here - self.opposition(slot);
        }
        // Replacing a character that has yet to deal its damage throws that attack away.
        let game = &self.obs.game;
        let is_needed = game.attacker == choice.option_index[at]
            || (!is_back && self.obs.own.stage_state[slot.index()] == 1);
        let loss = self.strength(occupant) + if is_needed { 20_000 } else { 0 };
        -loss + if is_back == self.is_support(choice.subject) { 1000 } else { 0 }
    }
}
