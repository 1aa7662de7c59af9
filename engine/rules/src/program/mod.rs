//! Ability programs: the typed form of card text that the compiler in `weiss_server.cards` emits as JSON.
//!
//! Every enum with fields is an object whose `type` is the variant's name in snake case; every other enum is
//! such a name. An `Option`, a `bool` and a field marked `default` may be left out.

mod effect;
mod query;
mod trigger;

pub use effect::*;
pub use query::*;
pub use trigger::*;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

/// A printed card.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardProgram {
    /// The library's id, from 1 to 32,767. Observations show it.
    pub id: u16,
    pub number: String,
    pub name: String,
    pub kind: Kind,
    pub color: Color,
    pub level: u8,
    pub cost: u8,
    pub power: i32,
    pub soul: u8,
    #[serde(default)]
    pub triggers: Vec<Icon>,
    #[serde(default)]
    pub traits: Vec<String>,
    /// An event with the counter icon.
    #[serde(default)]
    pub counter: bool,
    #[serde(default)]
    pub abilities: Vec<Ability>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    /// The printed words, for labels.
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub keywords: Vec<Keyword>,
    /// Where the card must be for the ability to work. Empty means the stage and the climax area.
    #[serde(default)]
    pub zones: Vec<Zone>,
    pub body: Body,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Body {
    Cont {
        clauses: Vec<Clause>,
    },
    /// Waits for a check timing once for each trigger that fires. `during` is tested at that moment ("during
    /// your turn, when..."); an "if" that follows the trigger belongs in `effects`, as does the cost.
    Auto {
        triggers: Vec<Trigger>,
        during: Option<Condition>,
        /// "Activates up to N times per turn": each activation counts, paid for or not.
        limit: Option<u8>,
        /// "N/TURN": its master may drop an activation, and plays at most this many in a turn (10.17).
        plays: Option<u8>,
        effects: Vec<Effect>,
    },
    /// Used in its master's main phase or, with `counter`, only in the counter step. It needs a cost or a
    /// limit, since a game may hold no loop of free actions.
    Act {
        #[serde(default)]
        counter: bool,
        condition: Option<Condition>,
        limit: Option<u8>,
        cost: Vec<Cost>,
        effects: Vec<Effect>,
    },
    /// Encore beyond the "Encore (3)" that every character has.
    Encore {
        cost: Vec<Cost>,
    },
    /// What an event does when played; a card has at most one. The card waits in the resolution zone, and
    /// then goes to the waiting room unless the effects moved it.
    Event {
        effects: Vec<Effect>,
    },
    /// A deck may hold `copies` cards, or with none any number, of this card's name and the `shared` names
    /// together (5.1.2.4). Decks are checked before they reach the engine.
    DeckLimit {
        copies: Option<u8>,
        #[serde(default)]
        shared: Vec<Filter>,
    },
}

/// One statement of a CONT: while `condition` holds, `targets` have `changes`.
///
/// Changes apply in layers: traits, names and colours; level, cost and icons; those of them that read a level, cost
/// or icon; abilities and flags; power and soul. A clause reads only what earlier layers settle, so none reads power
/// or soul. Where one depends on another all the same, as on the grant of a CONT, it follows that one (8.9.1.4).
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clause {
    pub condition: Option<Condition>,
    pub targets: Cards,
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Character,
    Event,
    Climax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Color {
    Yellow,
    Green,
    Red,
    Blue,
    Purple,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, EnumCount, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Icon {
    #[default]
    Soul,
    Return,
    Pool,
    Comeback,
    Draw,
    Shot,
    Treasure,
    Gate,
    Standby,
    Choice,
}

/// A label that other text can refer to. What the keyword does is spelled out in the ability's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keyword {
    Accelerate,
    Alarm,
    Assist,
    Backup,
    Bond,
    Brainstorm,
    Change,
    CxCombo,
    Encore,
    Experience,
    Fusion,
    GreatPerformance,
    Memory,
    Resonate,
    Shift,
    Sunder,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    Serialize,
    EnumCount,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Zone {
    #[default]
    Deck,
    Hand,
    WaitingRoom,
    Stage,
    Markers,
    Clock,
    Level,
    Stock,
    Memory,
    Climax,
    Resolution,
}

/// A player, seen from the ability's master.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Who {
    #[default]
    You,
    Opponent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Stand,
    Rest,
    Reverse,
}

/// The encore step counts as a phase of its own here, within the attack phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Mulligan,
    Stand,
    Draw,
    Clock,
    #[default]
    Main,
    Climax,
    Attack,
    Encore,
    End,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum AttackType {
    #[default]
    Frontal,
    Side,
    Direct,
}
