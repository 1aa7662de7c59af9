//! The record of each legal action.

use super::ActionRecord;
use crate::action::{ACTION_COUNT, Action, ActionId, Family};
use crate::ids::{Card, Slot};
use crate::observation::{Observer, Visibility, place_of};
use crate::program::Zone;
use crate::state::decision::Choice;
use crate::state::piles::WORD;
use crate::{Game, Setup};
use std::sync::LazyLock;
use zerocopy::FromZeros;

/// The cards that most actions name by their place: the hand, the slots from here on, and then no card.
const SLOTS: usize = 56;
const NO_CARD: usize = SLOTS + 5;
/// Stands for an action whose record takes more than a look there.
const SPECIAL: i16 = -1;
/// Stands for one that takes an option, whose number is then in `index`.
const OPTION: i16 = -2;

/// For each id, all of its record that no game changes. In place of the card, it has the index of that.
static TEMPLATES: LazyLock<[ActionRecord; ACTION_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|id| {
        let Some(action) = Action::from_id(id as ActionId) else { return ActionRecord::new_zeroed() };
        let family = Family::from(action) as u8;
        let blank = ActionRecord { card: NO_CARD as i16, family, ..ActionRecord::new_zeroed() };
        let at = |zone, first: usize, index: u8| ActionRecord {
            card: first as i16 + i16::from(index),
            place: place_of(zone) as u8,
            index: 1 + index,
            ..blank
        };
        let (in_hand, in_slot) =
            (|index| at(Zone::Hand, 0, index), |slot: Slot| at(Zone::Stage, SLOTS, slot.0));
        match action {
            Action::MulliganConfirm | Action::Pass | Action::Concede => blank,
            Action::MulliganSelect { hand_index }
            | Action::ClockFromHand { hand_index }
            | Action::MainPlayEvent { hand_index }
            | Action::ClimaxPlay { hand_index }
            | Action::CounterPlay { hand_index } => in_hand(hand_index),
            Action::MainPlayCharacter { hand_index, slot } => {
                ActionRecord { to_slot: 1 + slot.0, ..in_hand(hand_index) }
            }
            Action::MainMove { from_slot, to_slot } => {
                ActionRecord { to_slot: 1 + to_slot.0, ..in_slot(from_slot) }
            }
            Action::Attack { slot, attack_type } => {
                ActionRecord { detail: attack_type as i16, ..in_slot(slot) }
            }
            Action::EncorePay { slot }
            | Action::EncoreDecline { slot }
            | Action::MainActivateAbility { slot, .. } => ActionRecord { card: SPECIAL, ..in_slot(slot) },
            Action::LevelUp { index } | Action::TriggerOrder { index } | Action::ChoiceSelect { index } => {
                ActionRecord { card: OPTION, index, ..blank }
            }
        }
    })
});

impl Game {
    /// A record for each of [`Self::legal_actions`], as the player to act sees them.
    #[inline(always)]
    pub fn action_records<'a>(
        &'a self,
        setup: Setup<'a>,
        visibility: Visibility,
    ) -> impl Iterator<Item = ActionRecord> + 'a {
        let (seat, templates) = (self.decision.seat, &*TEMPLATES);
        let (hand, mut cards) = (self.board.padded(seat, Zone::Hand), [Card::NONE; NO_CARD + 1]);
        cards[..WORD].copy_from_slice(&hand.word(0));
        if hand.count() > WORD {
            cards[..hand.count()].copy_from_slice(hand.cards());
        }
        cards[SLOTS..NO_CARD].copy_from_slice(self.board.occupants(seat));
        let observer = Observer::new(self, setup, seat, visibility);
        self.legal_actions().iter().map(move |&id| {
            let template = templates[usize::from(id)];
            match cards.get(template.card as usize) {
                Some(&card) => ActionRecord { card: setup.matchup.ids[card] as i16, ..template },
                None if template.card == OPTION => {
                    observer.option_record(self.tables.options()[usize::from(template.index)], template)
                }
                None => observer.special_record(id, template),
            }
        })
    }
}

impl Observer<'_> {
    #[inline(never)]
    fn special_record(&self, id: ActionId, template: ActionRecord) -> ActionRecord {
        let (game, seat) = (self.game, self.viewer);
        let occupant = |slot: Slot| game.board.occupants(seat)[slot.index()];
        let option = match Action::from_id(id) {
            Some(Action::MainActivateAbility { slot, ability_index }) => {
                let held = game.acts(self.setup, occupant(slot), false).nth(ability_index.into());
                Choice::Ability(occupant(slot), held.expect("the action is legal").ability)
            }
            Some(Action::EncorePay { slot } | Action::EncoreDecline { slot }) => {
                let card = game.decision.context.subject.unwrap_or(occupant(slot));
                return ActionRecord { card: self.id_if_known(card), ..template };
            }
            _ => unreachable!("the template says which actions are special"),
        };
        self.option_record(option, template)
    }

    #[inline(never)]
    fn option_record(&self, option: Choice, template: ActionRecord) -> ActionRecord {
        let [card, place, index, detail] = self.option::<i16>(option);
        ActionRecord { card, detail, place: place as u8, index: index as u8, ..template }
    }
}
