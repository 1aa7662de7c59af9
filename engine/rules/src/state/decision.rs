//! The question that a game has stopped at.

use crate::action::{ActionId, MAX_LEGAL, MAX_OPTIONS};
use crate::catalog::AbilityId;
pub use crate::catalog::purpose::Purpose;
use crate::ids::{Card, CardSet, Seat, Slot};
use crate::list::List;
use crate::program::Icon;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    #[default]
    Mulligan,
    Clock,
    Main,
    Climax,
    Attack,
    LevelUp,
    Encore,
    TriggerOrder,
    Choice,
    Counter,
}

/// What kind of choice it is. Observations show the discriminant, so new ones go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Prompt {
    #[default]
    None,
    Pick,
    Search,
    /// Which card pays a part of a cost.
    PickForCost,
    /// Which card arrives next, so that the last one ends on top, or at the very bottom.
    Order,
    Slot,
    May,
    Pay,
    /// Whether to go on to one more card of an "up to".
    More,
    Mode,
    HandLimit,
    IconOrder,
    /// Whether the refresh or the level-up comes first.
    RuleOrder,
    /// Which of a card's Encores to pay for.
    EncoreCost,
}

/// One option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Choice {
    #[default]
    Yes,
    Card(Card),
    Slot(Seat, Slot),
    Ability(Card, AbilityId),
    /// An index into the waiting abilities.
    Waiting(u8),
    Mode(u8, Purpose),
    Icon(Icon),
    Refresh,
    LevelUp,
}

/// What asks, beyond the kind of decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Context {
    pub prompt: Prompt,
    pub purpose: Purpose,
    /// The card that is being placed, or whose Encore it is.
    pub subject: Option<Card>,
    /// How many more may be picked.
    pub remaining: u8,
    pub stock_cost: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)] // The first legal actions share a cache line with the rest.
pub struct Decision {
    pub seat: Seat,
    pub kind: DecisionKind,
    /// Whether there is only one legal action, conceding aside.
    pub forced: bool,
    pub(crate) context: Context,
    pub(crate) mulligan_picks: CardSet,
    pub(crate) legal: List<ActionId, MAX_LEGAL>,
    pub(crate) options: List<Choice, MAX_OPTIONS>,
}

impl Decision {
    pub(crate) fn open(&mut self, seat: Seat, kind: DecisionKind) {
        (self.seat, self.kind, self.context) = (seat, kind, Context::default());
        self.legal.clear();
        self.options.clear();
    }
}
