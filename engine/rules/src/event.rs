//! What a game reports to its event sink. Events name hidden cards, so they are no player's view.

use crate::action::ActionId;
use crate::ids::{Seat, Slot};
use crate::program::{AttackType, Phase, State, Zone};
use crate::state::Outcome;
use serde::Serialize;

/// Cards are given by library id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Acts {
        seat: Seat,
        action: ActionId,
    },
    Begins {
        seat: Seat,
        turn: u32,
        phase: Phase,
    },
    Moves {
        seat: Seat,
        card: u16,
        from: Zone,
        to: Zone,
    },
    ChangesSlot {
        seat: Seat,
        card: u16,
        slot: Slot,
    },
    ChangesState {
        seat: Seat,
        card: u16,
        state: State,
    },
    /// A hidden card is shown to `seat`.
    Sees {
        seat: Seat,
        card: u16,
    },
    Shuffles {
        seat: Seat,
    },
    Refreshes {
        seat: Seat,
    },
    Attacks {
        seat: Seat,
        card: u16,
        attack_type: AttackType,
    },
    TakesDamage {
        seat: Seat,
        amount: i32,
        canceled: bool,
    },
    /// `card` and `ability` are the ability's origin and number.
    Resolves {
        seat: Seat,
        card: u16,
        ability: i16,
        /// Its condition fails, so it does nothing.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        unmet: bool,
    },
    Ends {
        outcome: Outcome,
    },
}
