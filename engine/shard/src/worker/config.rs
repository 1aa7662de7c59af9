//! A pool's options, which `weiss_client.Server.pool` documents.

use super::planted_fault::PlantedFault;
use crate::observe::Vectors;
use crate::ring::Shape;
use serde::Deserialize;
use weiss_rules::observation::Visibility;
use weiss_rules::settings::Settings;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub shape: Shape,
    pub settings: Settings,
    pub seed: u64,
    pub autoreset: Autoreset,
    pub skip_forced: bool,
    pub on_illegal: OnIllegal,
    pub visibility: Visibility,
    pub reward: Reward,
    #[serde(default)]
    pub testing: Testing,
}

/// What only the project's tests ask for, through a flag of the daemon.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Testing {
    pub fault: Option<PlantedFault>,
    /// The widest vectors that observations and networks may use.
    pub vectors: Option<Vectors>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Autoreset {
    SameStep,
    NextStep,
    Disabled,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnIllegal {
    /// The client refuses the whole request. An illegal action that reaches a worker anyway is ignored.
    Raise,
    Lose,
    Ignore,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reward {
    pub terminal_win: f32,
    pub terminal_loss: f32,
    pub terminal_draw: f32,
    pub damage_reward: f32,
}
