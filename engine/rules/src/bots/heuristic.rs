//! A club player's habits: keep a playable hand, fill the center stage, attack with everything, win battles.
//!
//! Every legal action gets a score, passing scores 0, and the first of the best is taken.

use super::reading::Reading;
use crate::action::{Action, ActionId};
use crate::catalog::AbilityId;
use crate::catalog::code::{AbilityKind, Need, Spends};
use crate::ids::{Card, Slot};
use crate::program::{AttackType, Cards, Keyword, Stat, Zone};
use crate::state::decision::DecisionKind;
use crate::state::effects::Held;
use crate::{Game, Setup, Table};

pub(super) const NEVER: i32 = -1_000_000;

/// The action for the seat to act, in a game that is not over.
#[inline(never)]
pub(crate) fn choose(game: &Game, setup: Setup) -> ActionId {
    let (reading, legal) = (Reading { game, setup, seat: game.decision.seat }, game.legal_actions());
    let attackers = reading.attackers().count() as i32;
    let score = |id| Action::from_id(id).map_or(NEVER, |action| reading.score(action, attackers));
    legal.iter().copied().min_by_key(|&id| -score(id)).expect("a live game has a legal action")
}

const DIRECT_ATTACK: i32 = 50;

impl Reading<'_> {
    #[inline(always)]
    fn score(&self, action: Action, attackers: i32) -> i32 {
        let in_hand = |index: u8| self.hand()[usize::from(index)];
        // The first turn allows only one attack.
        let wants_attacker = self.game.turn > 1 || attackers == 0;
        match action {
            Action::Pass
            | Action::MulliganConfirm
            | Action::EncoreDecline { .. }
            | Action::TriggerOrder { .. } => 0,
            Action::Concede => NEVER - 1,
            Action::MulliganSelect { hand_index } => 50 - self.worth(in_hand(hand_index)),
            Action::ClockFromHand { hand_index } => self.clock(in_hand(hand_index), attackers),
            Action::MainPlayCharacter { hand_index, slot } => match slot.facing() {
                Some(_) => self.play_in_front(in_hand(hand_index), slot, wants_attacker),
                None => self.play_behind(in_hand(hand_index), slot, attackers),
            },
            Action::MainPlayEvent { hand_index } => self.event(in_hand(hand_index)),
            Action::MainMove { from_slot, to_slot } => self.shift(from_slot, to_slot, wants_attacker),
            Action::MainActivateAbility { slot, ability_index } => self.activate(slot, ability_index.into()),
            Action::ClimaxPlay { hand_index } => self.climax(in_hand(hand_index), attackers),
            Action::Attack { slot, attack_type } => self.attack(slot, attack_type),
            Action::CounterPlay { hand_index } => self.counter(in_hand(hand_index)),
            Action::EncorePay { slot } => self.encore(slot),
            Action::LevelUp { index } => {
                self.level_up(self.game.board.pile(self.seat, Zone::Clock)[usize::from(index)])
            }
            Action::ChoiceSelect { .. } if self.game.decision.kind == DecisionKind::Attack => DIRECT_ATTACK,
            Action::ChoiceSelect { index } => self.option(self.game.tables.options()[usize::from(index)]),
        }
    }

    fn clock(&self, card: Card, attackers: i32) -> i32 {
        let (level, clock, hand) = (self.own(Zone::Level), self.own(Zone::Clock), self.own(Zone::Hand));
        let is_short = || {
            let fights = |&&card: &&Card| self.setup.matchup.characters.has(card) && self.worth(card) >= 40;
            self.hand().iter().filter(fights).count() as i32 + attackers < 3
        };
        let is_wanted = match level {
            0 => hand < 8,
            1 => hand < 6 || is_short(),
            2 => hand < 4 || is_short(),
            _ => clock < 4 && is_short(),
        };
        if !is_wanted {
            return NEVER;
        }
        let color = self.need_for_color(card, &[Zone::Level, Zone::Clock]).unwrap_or(0);
        200 - self.worth(card) + 10 * (color - 1).max(0)
    }

    fn level_up(&self, card: Card) -> i32 {
        let color = self.need_for_color(card, &[Zone::Level]).map_or(0, |waiting| 10 + waiting);
        // A climax is better off in the waiting room, from where it returns to the deck.
        10 * color + i32::from(self.face(card).level) - 500 * i32::from(self.is_climax(card))
    }

    fn play_behind(&self, card: Card, slot: Slot, attackers: i32) -> i32 {
        let can_spare = self.own(Zone::Hand) > 3 - attackers;
        if self.at(slot).is_none() && can_spare && self.appraisal(card).is_support { 30_000 } else { NEVER }
    }

    fn play_in_front(&self, card: Card, slot: Slot, wants_attacker: bool) -> i32 {
        let (appraisal, occupant) = (self.appraisal(card), self.at(slot));
        let combo = |card| 3000 * i32::from((self.setup.partners(card) & self.climaxes_in_hand()).any());
        match occupant {
            None if wants_attacker => {
                let theirs = self.opposition(slot);
                let matchup = if self.face(card).power > theirs { 1000 + theirs / 4 } else { 0 };
                let reluctance = 6000 * i32::from(appraisal.backup.is_some() || appraisal.is_support);
                let cost = self.game.stat(self.setup, card, Stat::Cost);
                10_000 + appraisal.strength + combo(card) + matchup - 500 * cost - reluctance
            }
            Some(occupant) if appraisal.backup.is_none() => {
                let spare = 2000 * i32::from(self.own(Zone::Hand) > 6);
                appraisal.strength + combo(card) - self.appraisal(occupant).strength - combo(occupant) - 4000
                    + spare
            }
            _ => NEVER,
        }
    }

    fn event(&self, card: Card) -> i32 {
        let (matchup, cost) = (self.setup.matchup, self.game.stat(self.setup, card, Stat::Cost));
        let is_kept = matchup.counter_events.has(card) || self.own(Zone::Stock) < cost + self.reserve();
        if is_kept || !self.is_worth_playing(card) { NEVER } else { 5 }
    }

    fn is_worth_playing(&self, event: Card) -> bool {
        let is_effect =
            |&&ability: &&AbilityId| matches!(self.setup.catalog[ability].kind, AbilityKind::Effect);
        let effect = self.setup.matchup.abilities(event).iter().find(is_effect);
        effect.is_some_and(|&ability| self.outlook(event, ability).is_good())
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

    fn shift(&self, from: Slot, to: Slot, wants_attacker: bool) -> i32 {
        match (from.facing(), to.facing()) {
            (Some(_), Some(_)) => {
                let gain = |[power, other]: [i32; 2]| {
                    self.lane(power, to) + self.lane(other, from)
                        - self.lane(power, from)
                        - self.lane(other, to)
                };
                match gain([from, to].map(|slot| self.stat(self.at(slot), Stat::Power))) {
                    gain @ 1.. if self.swap_pays(from, to) => 1 + gain / 2000,
                    _ => NEVER,
                }
            }
            (None, Some(_)) if self.at(to).is_none() && self.stands(from) && wants_attacker => {
                let is_support = self.at(from).is_some_and(|card| self.appraisal(card).is_support);
                if self.their_level() >= 2 || !is_support { 4 } else { NEVER }
            }
            _ => NEVER,
        }
    }

    /// A bonus may belong to a slot, so the swap is tried. Since each one raises the sum of the lanes, none leads back.
    #[inline(never)]
    fn swap_pays(&self, from: Slot, to: Slot) -> bool {
        let lanes = |game| {
            let reading = Reading { game, ..*self };
            Slot::CENTER
                .map(|slot| reading.lane(reading.stat(reading.at(slot), Stat::Power), slot))
                .iter()
                .sum::<i32>()
        };
        let mut swapped = *self.game;
        swapped.swap_slots(self.seat, from, to);
        Table::new(&mut swapped, self.setup).recompute();
        lanes(&swapped) > lanes(self.game)
    }

    /// Uses an ACT when that costs no attack, no character and no needed stock.
    fn activate(&self, slot: Slot, index: usize) -> i32 {
        let card = self.at(slot).expect("the slot of a legal ACT has a character");
        let ability = self.game.acts(self.setup, card, false).nth(index).expect("a legal ACT exists").ability;
        let code = &self.setup.catalog[ability];
        let AbilityKind::Act { price, .. } = &code.kind else { return NEVER };
        let is_brainstorm = code.keywords.has(Keyword::Brainstorm);
        let reserve = if is_brainstorm && self.own(Zone::Hand) <= 5 { 0 } else { self.reserve() };
        let query = self.query_for(card);
        let is_cheap = |need: &Need| match (&need.cards, need.spends) {
            (Cards::Zone { zone: Zone::Stock, .. }, _) => {
                self.own(Zone::Stock) >= i32::from(need.count) + reserve
            }
            (cards, Spends::Standing) => {
                let is_behind = |card| self.game.board.slot(card).facing().is_none();
                (query.live(cards) & self.game.board.all_in(Zone::Stage)).filter(is_behind).len()
                    >= need.count.into()
            }
            (_, spends) => spends == Spends::Nothing,
        };
        let has_room = !is_brainstorm || self.own(Zone::Hand) < 7;
        if has_room && price.needs.iter().all(is_cheap) && self.outlook(card, ability).is_good() {
            3
        } else {
            NEVER
        }
    }

    fn climax(&self, card: Card, attackers: i32) -> i32 {
        let stage = self.game.board.side(self.seat, Zone::Stage).of(self.seat);
        let combos = stage.filter(|&character| self.setup.partners(character).has(card)).count() as i32;
        let is_spare = self.their_level() >= 3 || self.climaxes_in_hand().len() > 1;
        let enough = if is_spare || combos > 0 { 1 } else { 2 };
        if attackers >= enough && self.game.turn > 1 { 1 + combos } else { NEVER }
    }

    fn attack(&self, slot: Slot, kind: AttackType) -> i32 {
        let (power, theirs) = (self.stat(self.at(slot), Stat::Power), self.opposition(slot));
        let their_level = || self.stat(self.across(slot), Stat::Level);
        match kind {
            AttackType::Direct => DIRECT_ATTACK,
            AttackType::Frontal if power > theirs => 40,
            AttackType::Frontal if power == theirs || self.their_level() >= 3 => 30,
            AttackType::Frontal => 10,
            AttackType::Side if their_level() == 0 && power <= theirs => 35,
            AttackType::Side if self.stat(self.at(slot), Stat::Soul) > their_level() => 20,
            AttackType::Side => 5,
        }
    }

    fn counter(&self, card: Card) -> i32 {
        let Some(attack) = self.game.attack.filter(|attack| attack.attacker.and(attack.defender).is_some())
        else {
            return NEVER;
        };
        let [ours, theirs] = [attack.defender, attack.attacker].map(|card| self.stat(card, Stat::Power));
        let backup = self.appraisal(card).backup;
        let boost = backup.unwrap_or(2000);
        let is_sound =
            || backup.is_some() || !self.setup.matchup.events.has(card) || self.is_worth_playing(card);
        if ours <= theirs && ours + boost > theirs && is_sound() { 10_000 - boost } else { NEVER }
    }

    fn encore(&self, slot: Slot) -> i32 {
        let subject = self.game.decision.context.subject;
        // A character that has been replaced would only replace the other in turn.
        let Some(card) = subject.xor(self.at(slot)) else { return NEVER };
        let is_risky = |held: Held| {
            matches!(self.setup.catalog[held.ability].kind, AbilityKind::Encore { .. })
                && self.outlook(card, held.ability).is_risky
        };
        let can_spare = match self.setup.matchup.encores.has(card) {
            true => self.own(Zone::Hand) >= 2,
            false => self.own(Zone::Stock) >= 5 + self.reserve(),
        };
        let is_current = i32::from(self.face(card).level) >= self.own(Zone::Level).min(2);
        let is_wanted = can_spare && (is_current || self.own(Zone::Hand) < 3);
        if is_wanted && !self.game.abilities(self.setup, card).any(is_risky) { 1 } else { NEVER }
    }
}
