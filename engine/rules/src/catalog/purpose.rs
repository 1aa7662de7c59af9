//! What a choice is for, read off the effects that follow it, so that an observation can say.

use crate::program::{Cards, Change, Effect, Flag, Icon, Place, Quantity, State, Who, Zone};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Observations show the discriminant, so new ones go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    #[default]
    Other,
    ToHand,
    ToStock,
    ToStage,
    ToWaitingRoom,
    ToClock,
    ToLevel,
    ToMemory,
    ToDeckTop,
    ToDeckBottom,
    ToDeck,
    ToMarkers,
    Strengthen,
    Weaken,
    Stand,
    Rest,
    Reverse,
    Reposition,
    Reveal,
    Look,
    DealDamage,
    /// A card leaves your clock.
    Heal,
    /// A card of the opponent's leaves the stage.
    Remove,
    Exchange,
    /// The character is attacked in place of the usual one.
    Attack,
}

impl Purpose {
    pub(crate) fn of_place(place: &Place) -> Purpose {
        match place {
            Place::Bottom { zone: Zone::Deck } => Self::ToDeckBottom,
            Place::Deck => Self::ToDeck,
            Place::Stage { .. } => Self::ToStage,
            Place::Marker { .. } => Self::ToMarkers,
            Place::Top { zone } | Place::Bottom { zone } | Place::FaceDown { zone } => match zone {
                Zone::Deck => Self::ToDeckTop,
                Zone::Hand => Self::ToHand,
                Zone::WaitingRoom => Self::ToWaitingRoom,
                Zone::Stage | Zone::Climax => Self::ToStage,
                Zone::Markers => Self::ToMarkers,
                Zone::Clock => Self::ToClock,
                Zone::Level => Self::ToLevel,
                Zone::Stock => Self::ToStock,
                Zone::Memory => Self::ToMemory,
                Zone::Resolution => Self::Reveal,
            },
        }
    }

    pub(crate) fn of_take(who: Who, zone: Zone, to: &Place) -> Purpose {
        if (who, zone) == (Who::You, Zone::Clock) { Self::Heal } else { Self::of_place(to) }
    }

    /// The first thing of consequence that `effects` do to the cards of `variable`, or to anything.
    pub(super) fn of(effects: &[Effect], variable: Option<u8>) -> Purpose {
        let purposes = || effects.iter().map(|effect| Self::of_effect(effect, variable));
        let minor = |purpose: &Purpose| matches!(purpose, Self::Other | Self::Reveal | Self::Look);
        purposes().find(|p| !minor(p)).or_else(|| purposes().find(|&p| p != Self::Other)).unwrap_or_default()
    }

    fn of_effect(effect: &Effect, variable: Option<u8>) -> Purpose {
        let concerns = |cards: &Cards| variable.is_none_or(|index| *cards == Cards::Var { index });
        match effect {
            Effect::Move { cards: Cards::BattleOpponent, .. } if variable.is_none() => Self::Remove,
            Effect::Move { cards, to, .. } if concerns(cards) => Self::of_place(to),
            Effect::Exchange { first, second, .. } if concerns(first) || concerns(second) => Self::Exchange,
            Effect::Reveal { cards } if concerns(cards) => Self::Reveal,
            Effect::Reposition { cards, .. } if concerns(cards) => Self::Reposition,
            Effect::Modify { cards, changes, .. } if concerns(cards) => {
                if changes.iter().any(weakens) {
                    Self::Weaken
                } else {
                    Self::Strengthen
                }
            }
            Effect::SetState { cards, state } if concerns(cards) => match state {
                State::Stand => Self::Stand,
                State::Rest => Self::Rest,
                State::Reverse => Self::Reverse,
            },
            Effect::If { then: effects, .. }
            | Effect::May { effects, .. }
            | Effect::InTurn { yours: effects, .. }
            | Effect::Repeat { effects, .. } => Self::of(effects, variable),
            Effect::Modal { modes, .. } => {
                modes.first().map_or(Self::Other, |mode| Self::of(&mode.effects, variable))
            }
            _ if variable.is_some() => Self::Other,
            Effect::Take { who, zone, to, .. } => Self::of_take(*who, *zone, to),
            Effect::Damage { who: Who::Opponent, .. } => Self::DealDamage,
            Effect::Damage { who: Who::You, .. } => Self::ToClock,
            Effect::Perform { icon: Icon::Standby } => Self::ToStage,
            Effect::Look { .. } | Effect::Peek { .. } => Self::Look,
            _ => Self::Other,
        }
    }
}

fn weakens(change: &Change) -> bool {
    match change {
        Change::Power { amount } | Change::Soul { amount } | Change::Level { amount } => is_negative(amount),
        Change::Flag { flag } => !matches!(
            flag,
            Flag::CannotReverse
                | Flag::CannotBeChosen
                | Flag::NoSidePenalty
                | Flag::TriggersTwice
                | Flag::GreatPerformance
                | Flag::IgnoresColor
                | Flag::CannotReverseByOpposingAuto
                | Flag::StopsAutoDamage
                | Flag::ReachesBackStage
                | Flag::MarkerPaysAct
                | Flag::MarkerPaysEncore
                | Flag::MarkerPaysChange
        ),
        Change::Cost { .. } | Change::Icon { .. } | Change::Label { .. } | Change::Ability { .. } => false,
    }
}

fn is_negative(amount: &Quantity) -> bool {
    match amount {
        Quantity::Number { value } => *value < 0,
        Quantity::Product { of } => of.iter().any(is_negative),
        _ => false,
    }
}
