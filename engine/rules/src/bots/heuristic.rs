//! A club player's habits: keep a playable hand, fill the center stage, attack with everything, win battles.
//!
//! Every legal action gets a score, passing scores 0, and the first of the best is taken.

use super::reading::{Reading, size};
use crate::Setup;
use crate::action::{Action, ActionId};
use crate::catalog::code::{AbilityKind, Spends};
use crate::ids::Slot;
use crate::observation::Observation;
use crate::program::{AttackType, Cards, Kind, State, Zone};

const NEVER: i32 = -1_000_000;

pub(super) fn choose(obs: &Observation<i32>, legal: &[ActionId], setup: Setup) -> ActionId {
    let reading = Reading { obs, setup };
    let score = |id: ActionId| Action::from_id(id).map_or(NEVER, |action| reading.score(action));
    legal.iter().copied().min_by_key(|&id| -score(id)).expect("a live game has a legal action")
}

impl Reading<'_> {
    fn score(&self, action: Action) -> i32 {
        let in_hand = |index: u8| self.obs.hand.card[usize::from(index)];
        match action {
            Action::Pass
            | Action::MulliganConfirm
            | Action::EncoreDecline { .. }
            | Action::TriggerOrder { .. } => 0,
            Action::Concede => NEVER - 1,
            Action::MulliganSelect { hand_index } => 50 - self.worth(in_hand(hand_index)),
            Action::ClockFromHand { hand_index } => self.clock(in_hand(hand_index)),
            Action::MainPlayCharacter { hand_index, slot } => self.play(hand_index.into(), slot),
            Action::MainPlayEvent { hand_index } => self.event(hand_index.into()),
            Action::MainMove { from_slot, to_slot } => self.shift(from_slot, to_slot),
            Action::MainActivateAbility { slot, ability_index } => self.activate(slot, ability_index.into()),
            Action::ClimaxPlay { .. } => self.climax(),
            Action::Attack { slot, attack_type } => self.attack(slot, attack_type),
            Action::CounterPlay { hand_index } => self.counter(in_hand(hand_index)),
            Action::EncorePay { slot } => self.encore(slot),
            Action::LevelUp { index } => self.level_up(self.obs.choice.option_card[usize::from(index)]),
            Action::ChoiceSelect { index } => self.option(index.into()),
        }
    }

    fn stands(&self, slot: Slot) -> bool {
        self.obs.own.stage_state[slot.index()] == 1 + State::Stand as i32
    }

    fn attackers(&self) -> i32 {
        Slot::CENTER.into_iter().filter(|&slot| self.stands(slot)).count() as i32
    }

    /// Whether another attacker is of use: the first turn allows only one attack.
    fn wants_attacker(&self) -> bool {
        self.obs.game.turn > 1 || self.attackers() == 0
    }

    /// The power of the character across from a center slot, or 0.
    pub(super) fn opposition(&self, slot: Slot) -> i32 {
        slot.facing().map_or(0, |facing| self.obs.opponent.stage_power[facing.index()])
    }

    fn clock(&self, id: i32) -> i32 {
        let (level, clock, hand) = (self.own(Zone::Level), self.own(Zone::Clock), self.own(Zone::Hand));
        let fighters =
            self.hand().iter().filter(|&&id| self.is(id, Kind::Character) && self.worth(id) >= 40).count()
                as i32;
        let short = fighters + self.attackers() < 3;
        let wanted = match level {
            0 => hand < 8,
            1 => hand < 6 || short,
            2 => hand < 4 || short,
            _ => short && clock < 4,
        };
        let color = self.card(id).map_or(0, |card| self.need_for(card.color, &[Zone::Level, Zone::Clock]));
        if wanted { 200 - self.worth(id) + 10 * (color - 1).max(0) } else { NEVER }
    }

    fn level_up(&self, id: i32) -> i32 {
        let Some(card) = self.card(id) else { return 0 };
        let color = if self.has_color(card.color, &[Zone::Level]) {
            0
        } else {
            10 + self.need_for(card.color, &[Zone::Level])
        };
        // A climax is better off in the waiting room, from where it returns to the deck.
        10 * color + i32::from(card.level) - if card.kind == Kind::Climax { 500 } else { 0 }
    }

    fn play(&self, index: usize, slot: Slot) -> i32 {
        let (id, cost) = (self.obs.hand.card[index], self.obs.hand.cost[index]);
        let occupant = self.obs.own.stage_card[slot.index()];
        let is_counter = self.backup(id).is_some();
        if slot.facing().is_none() {
            let can_spare = self.own(Zone::Hand) > 3 - self.attackers();
            return if occupant == 0 && self.is_support(id) && can_spare { 30_000 } else { NEVER };
        }
        let wins = self.card(id).is_some_and(|card| card.power > self.opposition(slot));
        let matchup = if wins { 1000 + self.opposition(slot) / 4 } else { 0 };
        if occupant == 0 && self.wants_attacker() {
            let reluctance = if is_counter || self.is_support(id) { 6000 } else { 0 };
            10_000 + self.strength(id) + matchup - 500 * cost - reluctance
        } else if occupant != 0 && !is_counter {
            let spare = if self.own(Zone::Hand) > 6 { 2000 } else { 0 };
            self.strength(id) - self.strength(occupant) - 4000 + spare
        } else {
            NEVER
        }
    }

    fn event(&self, index: usize) -> i32 {
        let keep_for_counter = self.card(self.obs.hand.card[index]).is_some_and(|card| card.counter);
        if keep_for_counter || self.own(Zone::Stock) < self.obs.hand.cost[index] + self.reserve() {
            NEVER
        } else {
            5
        }
    }

    /// Stock to keep for next turn's characters.
    pub(super) fn reserve(&self) -> i32 {
        if self.own(Zone::Level) >= 3 { 0 } else { self.own(Zone::Level) }
    }

    /// How well a character of this power stands in a center slot: it should beat the biggest that it can.
    fn lane(&self, power: i32, slot: Slot) -> i32 {
        match self.opposition(slot) {
            _ if power == 0 => 0,
            0 => 2000,
            theirs if power > theirs => 3000 + theirs / 4,
            theirs if power == theirs => 1000,
            _ => 0,
        }
    }

    fn shift(&self, from: Slot, to: Slot) -> i32 {
        let own = &self.obs.own;
        let gain = |[power, other]: [i32; 2]| {
            self.lane(power, to) + self.lane(other, from) - self.lane(power, from) - self.lane(other, to)
        };
        match (from.facing(), to.facing()) {
            (Some(_), Some(_)) => {
                // A bonus may belong to the slot, and then chasing it would swap the two back and forth.
                let ids = [from, to].map(|slot| own.stage_card[slot.index()]);
                let is_sound =
                    ids[0] != ids[1] && gain(ids.map(|id| self.card(id).map_or(0, |card| card.power))) >= 0;
                match gain([from, to].map(|slot| own.stage_power[slot.index()])) {
                    gain @ 1.. if is_sound => 1 + gain / 2000,
                    _ => NEVER,
                }
            }
            (None, Some(_))
                if own.stage_card[to.index()] == 0 && self.stands(from) && self.wants_attacker() =>
            {
                let closing = size(&self.obs.opponent, Zone::Level) >= 2;
                if closing || !self.is_support(own.stage_card[from.index()]) { 4 } else { NEVER }
            }
            _ => NEVER,
        }
    }

    /// Uses a back-stage character's ACT when that costs no attack, no character and no needed stock.
    fn activate(&self, slot: Slot, index: usize) -> i32 {
        let acts =
            self.abilities(self.obs.own.stage_card[slot.index()]).filter_map(|code| match &code.kind {
                AbilityKind::Act { counter: false, price, .. } => Some(price),
                _ => None,
            });
        let Some(price) = acts.into_iter().nth(index) else { return NEVER };
        let is_cheap = price.needs.iter().all(|need| match (&need.cards, need.spends) {
            (Cards::Zone { zone: Zone::Stock, .. }, _) => {
                self.own(Zone::Stock) >= i32::from(need.count) + self.reserve()
            }
            (Cards::Where { cards, .. }, Spends::Standing) => {
                **cards == Cards::This && slot.facing().is_none()
            }
            (_, spends) => spends == Spends::Nothing,
        });
        if is_cheap { 3 } else { NEVER }
    }

    fn climax(&self) -> i32 {
        let is_late = size(&self.obs.opponent, Zone::Level) >= 3;
        let enough = if is_late || self.climaxes_in_hand() > 1 { 1 } else { 2 };
        if self.attackers() >= enough && self.obs.game.turn > 1 { 1 } else { NEVER }
    }

    fn attack(&self, slot: Slot, kind: AttackType) -> i32 {
        let (power, soul) = (self.obs.own.stage_power[slot.index()], self.obs.own.stage_soul[slot.index()]);
        let their_level = slot.facing().map_or(0, |facing| self.obs.opponent.stage_level[facing.index()]);
        let is_late = size(&self.obs.opponent, Zone::Level) >= 3;
        match kind {
            AttackType::Direct => 50,
            AttackType::Frontal if power > self.opposition(slot) => 40,
            AttackType::Frontal if power == self.opposition(slot) || is_late => 30,
            AttackType::Frontal => 10,
            AttackType::Side if their_level == 0 && power <= self.opposition(slot) => 35,
            AttackType::Side if soul > their_level => 20,
            AttackType::Side => 5,
        }
    }

    fn counter(&self, id: i32) -> i32 {
        let power = |side: &[i32; 5], slot: i32| side.get((slot - 1) as usize).copied();
        let ours = power(&self.obs.own.stage_power, self.obs.game.defender);
        let (Some(ours), Some(theirs)) =
            (ours, power(&self.obs.opponent.stage_power, self.obs.game.attacker))
        else {
            return NEVER;
        };
        let boost = self.backup(id).unwrap_or(2000);
        if ours <= theirs && ours + boost > theirs { 10_000 - boost } else { NEVER }
    }

    fn encore(&self, slot: Slot) -> i32 {
        let id = if self.obs.choice.subject == 0 {
            self.obs.own.stage_card[slot.index()]
        } else {
            self.obs.choice.subject
        };
        let was_replaced = self.obs.choice.subject != 0 && self.obs.own.stage_card[slot.index()] != 0;
        let has_own_encore = self.abilities(id).any(|code| matches!(code.kind, AbilityKind::Encore { .. }));
        let is_current =
            self.card(id).is_some_and(|card| i32::from(card.level) >= self.own(Zone::Level).min(2));
        let can_spare = if has_own_encore {
            self.own(Zone::Hand) >= 2
        } else {
            self.own(Zone::Stock) >= 5 + self.reserve()
        };
        if !was_replaced && can_spare && (is_current || self.own(Zone::Hand) < 3) { 1 } else { NEVER }
    }
}
