//! The layouts, as Python reads them.

use crate::recovery::Records;
use crate::ring::{Bell, Layout, Player, Shape};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::VariantArray;
use weiss_network::features;
use weiss_rules::action::{ACTION_COUNT, Action, ActionId, Family};
use weiss_rules::bots::Policy;
use weiss_rules::observation::{self, tokens};
use weiss_rules::program::{AttackType, Color, Flag, Icon, Kind, Phase, State, Zone};
use weiss_rules::search;
use weiss_rules::state::decision::{DecisionKind, Prompt, Purpose};
use weiss_rules::state::{AttackStep, EndReason, EngineStatus};
use weiss_rules::view::name_of;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Question {
    Spec {},
    /// What layout 2 has in place of, or besides, that.
    Tokens {},
    Ring(Shape),
    Records(Shape),
    /// The bytes of one worker's bell.
    Bell {},
    /// The version of the package.
    Release {},
    /// What a card's program must keep to, and its schema.
    Limits {},
    ProgramSchema {},
    /// The numbers of the players that are not networks.
    Players {},
    /// A network's sizes, and its tensors at this width and for so many card ids.
    Network {
        width: usize,
        cards: usize,
    },
}

fn names<T: VariantArray + Serialize>() -> Vec<String> {
    T::VARIANTS.iter().map(name_of).collect()
}

pub fn answer(question: Question) -> Value {
    match question {
        Question::Ring(shape) => Layout::new(shape).describe(),
        Question::Records(shape) => Records::describe(shape),
        Question::Bell {} => size_of::<Bell>().into(),
        Question::Release {} => env!("CARGO_PKG_VERSION").into(),
        Question::Limits {} => weiss_rules::catalog::limits(),
        Question::ProgramSchema {} => weiss_rules::program::schema(),
        Question::Players {} => {
            let builtin: Vec<_> =
                Policy::VARIANTS.iter().map(|&policy| (policy, Player::of(policy))).collect();
            json!({
                "builtin": builtin, "caller": Player::CALLER, "function": Player::FUNCTION,
                "search": Player::SEARCH, "budgets": Player::BUDGETS,
                "simulations": search::DEFAULT_SIMULATIONS, "max_simulations": search::MAX_SIMULATIONS,
            })
        }
        Question::Network { width, cards } => json!({
            "version": weiss_network::VERSION,
            "max_width": weiss_network::MAX_WIDTH,
            "bag_width": weiss_network::BAG_WIDTH,
            "action_width": weiss_network::ACTION_WIDTH,
            "bags": features::BAGS,
            "max_bagged": features::MAX_BAGGED,
            "state_features": features::STATE_FEATURES,
            "action_features": features::ACTION_FEATURES,
            "facts": features::FACT_NAMES,
            "shapes": std::collections::BTreeMap::from(weiss_network::file::shapes(width, cards)),
        }),
        Question::Tokens {} => json!({
            "obs_length": size_of::<tokens::Row>(),
            "fields": tokens::Row::fields(),
            "action_fields": tokens::ActionRecord::fields(),
            "effect_fields": tokens::Effect::fields(),
            "enums": {
                "effect_kind": names::<tokens::EffectKind>(),
                "family": names::<Family>(),
                "hiding_place": tokens::hiding_place_names(),
            },
        }),
        Question::Spec {} => json!({
            "rules_version": weiss_rules::RULES_VERSION,
            "obs_length": observation::LENGTH,
            "fields": observation::fields(),
            "actions": (0..ACTION_COUNT as ActionId).map(Action::from_id).collect::<Vec<_>>(),
            "enums": {
                "attack_step": names::<AttackStep>(),
                "attack_type": names::<AttackType>(),
                "color": names::<Color>(),
                "decision_kind": names::<DecisionKind>(),
                "end_reason": names::<EndReason>(),
                "engine_status": names::<EngineStatus>(),
                "flag": names::<Flag>(),
                "icon": names::<Icon>(),
                "kind": names::<Kind>(),
                "phase": names::<Phase>(),
                "place": observation::place_names(),
                "policy": names::<Policy>(),
                "prompt": names::<Prompt>(),
                "purpose": names::<Purpose>(),
                "state": names::<State>(),
                "zone": names::<Zone>(),
            },
        }),
    }
}
