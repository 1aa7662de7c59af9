//! What a pool fixes for all of its games.

use crate::ids::Seat;
use crate::program::Icon;
use serde::{Deserialize, Serialize};

/// What a pool fixes for all of its games.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The parts of the game that are played.
    pub rules: Rules,
    /// Who goes first. `None` draws it from the episode's seed.
    pub first_player: Option<Seat>,
    /// Unforced decisions of both seats, after which the game is truncated.
    pub max_decisions: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { rules: Rules::default(), first_player: None, max_decisions: 2000 }
    }
}

/// The curriculum switches, which `weiss_client.Rules` documents. The default is the whole game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub(crate) max_moves_per_turn: u8,
    pub(crate) allow_concede: bool,
    pub(crate) allow_character: bool,
    pub(crate) allow_event: bool,
    pub(crate) enable_mulligan: bool,
    pub(crate) enable_clock_phase: bool,
    pub(crate) enable_climax_phase: bool,
    pub(crate) enable_side_attacks: bool,
    pub(crate) enable_direct_attacks: bool,
    pub(crate) enable_triggers: bool,
    pub(crate) disabled_icons: Vec<Icon>,
    pub(crate) enable_counters: bool,
    pub(crate) enable_backup: bool,
    pub(crate) enable_encore: bool,
    pub(crate) enable_auto_abilities: bool,
    pub(crate) enable_activated_abilities: bool,
    pub(crate) enable_continuous_abilities: bool,
    pub(crate) enable_refresh_penalty: bool,
    pub(crate) enable_level_up_choice: bool,
    pub(crate) enforce_color_requirement: bool,
    pub(crate) enforce_cost_requirement: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Rules {
            max_moves_per_turn: 4,
            allow_concede: false,
            allow_character: true,
            allow_event: true,
            enable_mulligan: true,
            enable_clock_phase: true,
            enable_climax_phase: true,
            enable_side_attacks: true,
            enable_direct_attacks: true,
            enable_triggers: true,
            disabled_icons: Vec::new(),
            enable_counters: true,
            enable_backup: true,
            enable_encore: true,
            enable_auto_abilities: true,
            enable_activated_abilities: true,
            enable_continuous_abilities: true,
            enable_refresh_penalty: true,
            enable_level_up_choice: true,
            enforce_color_requirement: true,
            enforce_cost_requirement: true,
        }
    }
}
