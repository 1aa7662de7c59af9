//! Action ids. Those up to 526 are weiss-sim's.

use crate::ids::Slot;
use crate::program::AttackType;
use serde::Serialize;
use strum::{EnumDiscriminants, VariantArray};

/// The number of an action, below [`ACTION_COUNT`].
pub type ActionId = u16;

/// How many action ids there are.
pub const ACTION_COUNT: usize = 645;
/// The most options of a choice.
pub const MAX_OPTIONS: usize = 64;
/// The most legal actions of a decision: a main phase with 50 different characters in hand has fewer.
pub const MAX_LEGAL: usize = 340;
/// How many ACTs of a character have an id of their own. The rest are options.
pub const ACTS_PER_SLOT: usize = 4;
/// How many waiting abilities have a `trigger_order` id. The rest have the `choice_select` id of their option.
pub const TRIGGER_ORDER_IDS: usize = 10;

const MULLIGAN_SELECT: u16 = 1;
const PASS: u16 = 51;
const CLOCK: u16 = 52;
const PLAY_CHARACTER: u16 = 102;
const PLAY_EVENT: u16 = 352;
const MOVE: u16 = 402;
const PLAY_CLIMAX: u16 = 422;
const ATTACK: u16 = 472;
const LEVEL_UP: u16 = 481;
const ENCORE_PAY: u16 = 488;
const ENCORE_DECLINE: u16 = 493;
const TRIGGER_ORDER: u16 = 498;
const SELECT: u16 = 508;
const PAGING: u16 = 524;
const CONCEDE: u16 = 526;
const ACTIVATE: u16 = 527;
const COUNTER: u16 = 547;
const SELECT_MORE: u16 = 597;
const END: u16 = ACTION_COUNT as u16;

/// What an action id means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumDiscriminants)]
#[serde(tag = "family", rename_all = "snake_case")]
#[strum_discriminants(name(Family), derive(Serialize, VariantArray), serde(rename_all = "snake_case"))]
#[strum_discriminants(doc = "A kind of action. Layout 2 shows the discriminant, so new ones go at the end.")]
pub enum Action {
    /// Ends the mulligan, and redraws the cards picked.
    MulliganConfirm,
    /// Picks a card to redraw.
    MulliganSelect {
        /// The card's index in hand.
        hand_index: u8,
    },
    /// Goes on, declines or stops picking.
    Pass,
    /// Puts a card into the clock, to draw two.
    ClockFromHand {
        /// The card's index in hand.
        hand_index: u8,
    },
    /// Plays a character.
    MainPlayCharacter {
        /// The card's index in hand.
        hand_index: u8,
        /// Where it goes.
        slot: Slot,
    },
    /// Plays an event in the main phase.
    MainPlayEvent {
        /// The card's index in hand.
        hand_index: u8,
    },
    /// Swaps what two slots hold.
    MainMove {
        /// The slot of the character that moves.
        from_slot: Slot,
        /// Where it goes.
        to_slot: Slot,
    },
    /// Plays a climax.
    ClimaxPlay {
        /// The card's index in hand.
        hand_index: u8,
    },
    /// Declares an attack.
    Attack {
        /// The attacker's slot.
        slot: Slot,
        /// The kind of attack.
        attack_type: AttackType,
    },
    /// Picks the card to level up with.
    LevelUp {
        /// Its place in the clock, from the bottom.
        index: u8,
    },
    /// Pays for a character's Encore.
    EncorePay {
        /// The slot that it is in, or has left.
        slot: Slot,
    },
    /// Lets a character go without Encore.
    EncoreDecline {
        /// The slot that it is in, or has left.
        slot: Slot,
    },
    /// Picks the waiting ability that resolves next.
    TriggerOrder {
        /// Its option.
        index: u8,
    },
    /// Takes an option of a choice.
    ChoiceSelect {
        /// The option.
        index: u8,
    },
    /// Gives up the game.
    Concede,
    /// Uses an ACT of a character.
    MainActivateAbility {
        /// The character's slot.
        slot: Slot,
        /// Which of its ACTs.
        ability_index: u8,
    },
    /// Plays a counter event, or uses a counter ability, from hand.
    CounterPlay {
        /// The card's index in hand.
        hand_index: u8,
    },
}

impl Action {
    /// The action's id.
    #[inline(always)]
    pub const fn id(self) -> ActionId {
        let (base, offset) = match self {
            Self::MulliganConfirm => (0, 0),
            Self::MulliganSelect { hand_index } => (MULLIGAN_SELECT, hand_index),
            Self::Pass => (PASS, 0),
            Self::ClockFromHand { hand_index } => (CLOCK, hand_index),
            Self::MainPlayCharacter { hand_index, slot } => (PLAY_CHARACTER, hand_index * 5 + slot.0),
            Self::MainPlayEvent { hand_index } => (PLAY_EVENT, hand_index),
            Self::MainMove { from_slot: Slot(from), to_slot: Slot(to) } => {
                (MOVE, from * 4 + to - (to > from) as u8)
            }
            Self::ClimaxPlay { hand_index } => (PLAY_CLIMAX, hand_index),
            Self::Attack { slot, attack_type } => (ATTACK, slot.0 * 3 + attack_type as u8),
            Self::LevelUp { index } => (LEVEL_UP, index),
            Self::EncorePay { slot } => (ENCORE_PAY, slot.0),
            Self::EncoreDecline { slot } => (ENCORE_DECLINE, slot.0),
            Self::TriggerOrder { index } => (TRIGGER_ORDER, index),
            Self::ChoiceSelect { index: index @ ..16 } => (SELECT, index),
            Self::ChoiceSelect { index } => (SELECT_MORE, index - 16),
            Self::Concede => (CONCEDE, 0),
            Self::MainActivateAbility { slot, ability_index } => {
                (ACTIVATE, slot.0 * ACTS_PER_SLOT as u8 + ability_index)
            }
            Self::CounterPlay { hand_index } => (COUNTER, hand_index),
        };
        base + offset as u16
    }

    /// The action of an id, or `None` for one that is never legal.
    #[inline]
    pub fn from_id(id: ActionId) -> Option<Action> {
        static BY_ID: [Option<Action>; ACTION_COUNT] = {
            let (mut table, mut id) = ([None; ACTION_COUNT], 0);
            while id < END {
                table[id as usize] = Action::decode(id);
                id += 1;
            }
            table
        };
        *BY_ID.get(usize::from(id))?
    }

    const fn decode(id: ActionId) -> Option<Action> {
        const fn past(id: ActionId, base: ActionId) -> u8 {
            (id - base) as u8
        }
        Some(match id {
            0 => Self::MulliganConfirm,
            MULLIGAN_SELECT..PASS => Self::MulliganSelect { hand_index: past(id, MULLIGAN_SELECT) },
            PASS => Self::Pass,
            CLOCK..PLAY_CHARACTER => Self::ClockFromHand { hand_index: past(id, CLOCK) },
            PLAY_CHARACTER..PLAY_EVENT => Self::MainPlayCharacter {
                hand_index: past(id, PLAY_CHARACTER) / 5,
                slot: Slot(past(id, PLAY_CHARACTER) % 5),
            },
            PLAY_EVENT..MOVE => Self::MainPlayEvent { hand_index: past(id, PLAY_EVENT) },
            MOVE..PLAY_CLIMAX => {
                let (from, to) = (past(id, MOVE) / 4, past(id, MOVE) % 4);
                Self::MainMove { from_slot: Slot(from), to_slot: Slot(to + (to >= from) as u8) }
            }
            PLAY_CLIMAX..ATTACK => Self::ClimaxPlay { hand_index: past(id, PLAY_CLIMAX) },
            ATTACK..LEVEL_UP => Self::Attack {
                slot: Slot(past(id, ATTACK) / 3),
                attack_type: AttackType::VARIANTS[past(id, ATTACK) as usize % 3],
            },
            LEVEL_UP..ENCORE_PAY => Self::LevelUp { index: past(id, LEVEL_UP) },
            ENCORE_PAY..ENCORE_DECLINE => Self::EncorePay { slot: Slot(past(id, ENCORE_PAY)) },
            ENCORE_DECLINE..TRIGGER_ORDER => Self::EncoreDecline { slot: Slot(past(id, ENCORE_DECLINE)) },
            TRIGGER_ORDER..SELECT => Self::TriggerOrder { index: past(id, TRIGGER_ORDER) },
            SELECT..PAGING => Self::ChoiceSelect { index: past(id, SELECT) },
            CONCEDE => Self::Concede,
            ACTIVATE..COUNTER => Self::MainActivateAbility {
                slot: Slot(past(id, ACTIVATE) / ACTS_PER_SLOT as u8),
                ability_index: past(id, ACTIVATE) % ACTS_PER_SLOT as u8,
            },
            COUNTER..SELECT_MORE => Self::CounterPlay { hand_index: past(id, COUNTER) },
            SELECT_MORE..END => Self::ChoiceSelect { index: past(id, SELECT_MORE) + 16 },
            PAGING..CONCEDE | END.. => return None,
        })
    }
}

/// Whether the action is among the first `count` ids. Comparing `N` at a time is quicker than stopping at a match.
#[inline]
pub fn is_among<const N: usize>(ids: &[ActionId; N], count: usize, action: ActionId) -> bool {
    ids.iter().zip(0..).fold(false, |found, (&id, index)| found | ((id == action) & (index < count as i16)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_but_the_paging_ones_round_trips() {
        for id in 0..END {
            assert_eq!(Action::from_id(id).map(Action::id), (id != 524 && id != 525).then_some(id));
        }
        assert_eq!(Action::from_id(END), None);
        assert_eq!(Action::ChoiceSelect { index: MAX_OPTIONS as u8 - 1 }.id(), END - 1);
    }
}
