//! What a game reports to its event sink. Events name hidden cards, so they are no player's view.

use crate::action::ActionId;
use crate::ids::{Seat, Slot};
use crate::program::{AttackType, Phase, State, Zone};
use crate::state::Outcome;
use serde::Serialize;

/// Something that happened in a game. Cards are given by library id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A player takes an action.
    Acts {
        /// The player.
        seat: Seat,
        /// The action.
        action: ActionId,
    },
    /// A phase begins.
    Begins {
        /// The turn player.
        seat: Seat,
        /// The turn's number.
        turn: u32,
        /// The phase.
        phase: Phase,
    },
    /// A card changes zone.
    Moves {
        /// Its owner.
        seat: Seat,
        /// The card.
        card: u16,
        /// The zone that it leaves.
        from: Zone,
        /// The zone that it enters.
        to: Zone,
    },
    /// A character moves to another slot.
    ChangesSlot {
        /// Its master.
        seat: Seat,
        /// The card.
        card: u16,
        /// Its new slot.
        slot: Slot,
    },
    /// A character stands, rests or is reversed.
    ChangesState {
        /// Its master.
        seat: Seat,
        /// The card.
        card: u16,
        /// Its new state.
        state: State,
    },
    /// A hidden card is shown to `seat`.
    Sees {
        /// The player who sees it.
        seat: Seat,
        /// The card.
        card: u16,
    },
    /// A deck is shuffled.
    Shuffles {
        /// Its owner.
        seat: Seat,
    },
    /// A deck is refreshed.
    Refreshes {
        /// Its owner.
        seat: Seat,
    },
    /// An attack is declared.
    Attacks {
        /// The turn player.
        seat: Seat,
        /// The attacker.
        card: u16,
        /// The kind of attack.
        attack_type: AttackType,
    },
    /// Damage ends.
    TakesDamage {
        /// The player who was dealt it.
        seat: Seat,
        /// How much was dealt.
        amount: i32,
        /// Whether a climax canceled it.
        canceled: bool,
    },
    /// An ability begins to resolve.
    Resolves {
        /// The ability's master.
        seat: Seat,
        /// The card that prints it, or 0 for the rules' own.
        card: u16,
        /// Its number.
        ability: i16,
        /// Its condition fails, so it does nothing.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        unmet: bool,
    },
    /// The game ends.
    Ends {
        /// How it ended.
        outcome: Outcome,
    },
}
